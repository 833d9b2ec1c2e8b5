package azurecloud

import (
	"net/http"
	"regexp"
	"strings"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/resources/armresources/v3"
)

const (
	resourcesVersion = "2025-04-01"
	typeSubscription = "Microsoft.Resources/subscriptions"
	typeGroup        = typeSubscription + "/resourceGroups"
)

func groupKinds() []*kind {
	return []*kind{{
		typ: typeGroup, label: "group", version: resourcesVersion, model: model[armresources.ResourceGroup],
		names: regexp.MustCompile(`^[-\pL\d_.()]{0,89}[-\pL\d_()]$`), place: regional, slowDelete: true,
		show: func(_ *Subscription, r *resource, view Object) {
			view["type"] = "Microsoft.Resources/resourceGroups"
			view.Set(r.state, "properties", "provisioningState")
		},
	}}
}

func addGroupRoutes() {
	addRoute(http.MethodHead, typeGroup+"/*", route{version: resourcesVersion, handle: func(t *turn) *Error {
		if t.s.find(t.target.path) == nil {
			return groupNotFound(t.target.name)
		}
		return t.reply(http.StatusNoContent, nil)
	}})
	addRoute(http.MethodGet, typeGroup, route{version: resourcesVersion, handle: listGroups})
	addRoute(http.MethodGet, typeGroup+"/resources", route{version: resourcesVersion, handle: listResources})
	addRoute(http.MethodGet, typeSubscription+"/resources", route{version: resourcesVersion, handle: listResources})
}

func listGroups(t *turn) *Error {
	terms, err := t.filter("tagName", "tagValue")
	if err != nil {
		return err
	}
	return t.page(t.s.where(func(r *resource) bool { return r.kind.typ == typeGroup && r.passes(terms) }), t.s.view)
}

// listResources lists what has a location of its own, and so no subnet, record,
// credential, container or role assignment. It silently leaves out what the caller may not read.
func listResources(t *turn) *Error {
	if _, err := t.holder(); err != nil {
		return err
	}
	terms, err := t.filter("tagName", "tagValue")
	byTag := len(terms) > 0
	if err != nil {
		if terms, err = t.filter("resourceType", "name", "location", "resourceGroup"); err != nil {
			return err
		}
	}
	found := t.s.where(func(r *resource) bool {
		return r.kind.place != nowhere && r.kind.typ != typeGroup && within(r.id, t.target.holder) && r.passes(terms) && t.may(r.kind.typ+"/read")
	})
	return t.page(found, func(r *resource) Object {
		summary := t.s.summary(r, t.Query.Get("$expand"))
		if byTag {
			delete(summary, "tags") // as the API documents
		}
		return summary
	})
}

func (r *resource) passes(terms map[string]string) bool {
	if name, ok := terms["tagName"]; ok {
		tags := r.body.object("tags")
		key, tagged := tagKey(tags, name)
		value, byValue := terms["tagValue"]
		return tagged && (!byValue || tags.Text(key) == value)
	}
	has := map[string]string{
		"resourceType": r.kind.typ, "name": r.name(), "location": r.body.Text("location"), "resourceGroup": parseAddress(r.id).group,
	}
	for field, want := range terms {
		if !strings.EqualFold(has[field], want) {
			return false
		}
	}
	return true
}

func (s *Subscription) summary(r *resource, expand string) Object {
	view, summary := s.view(r), Object{}
	for _, field := range []string{"id", "name", "type", "location", "tags", "sku", "kind", "managedBy"} {
		if view[field] != nil {
			summary[field] = view[field]
		}
	}
	if r.kind.parent != "" {
		summary["name"] = nameOf(r.holder) + "/" + r.name()
	}
	for field, value := range map[string]string{"createdTime": timestamp(r.created), "changedTime": timestamp(r.changed), "provisioningState": r.state} {
		if strings.Contains(expand, field) {
			summary[field] = value
		}
	}
	return summary
}

func timestamp(t time.Time) string { return t.UTC().Format(time.RFC3339Nano) }
