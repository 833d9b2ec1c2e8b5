package azurecloud

import (
	"regexp"
	"strings"
)

// address is what a path of Resource Manager names.
type address struct {
	path         string // without doubled slashes
	subscription string
	group        string
	typ          string // in lower case: "microsoft.network/virtualnetworks/subnets"
	name         string // empty for a list or an action
	holder       string // the ID of the parent, scope, group or subscription
}

// parseAddress reads a path as pairs of type and name. Each "providers" pair
// starts the type afresh, but in the features API, where it is a type itself.
func parseAddress(path string) address {
	parts := strings.FieldsFunc(path, func(r rune) bool { return r == '/' })
	a := address{path: "/" + strings.Join(parts, "/"), typ: "microsoft.resources"}
	afterProvider := false
	for i := 0; i < len(parts); i += 2 {
		key := strings.ToLower(parts[i])
		a.name = ""
		if i+1 < len(parts) {
			a.name = parts[i+1]
		}
		if !afterProvider && !strings.HasSuffix(a.typ, "/blobservices") {
			a.holder = "/" + strings.Join(parts[:i], "/")
		}
		afterProvider = key == "providers" && i+2 < len(parts) && a.typ != "microsoft.features"
		if afterProvider {
			a.typ = strings.ToLower(a.name)
		} else {
			a.typ += "/" + key
		}
		if i == 0 && key == "subscriptions" {
			a.subscription = a.name
		} else if i == 2 && key == "resourcegroups" {
			a.group = a.name
		}
	}
	return a
}

// top is the ID of the resource directly in a group that the path is in.
func (a address) top() string {
	const partsOfID = 9
	parts := strings.Split(a.path, "/")
	return strings.Join(parts[:min(len(parts), partsOfID)], "/")
}

func nameOf(id string) string { return id[strings.LastIndex(id, "/")+1:] }

// within reports whether id is scope or lies under it.
func within(id, scope string) bool {
	return len(id) >= len(scope) && strings.EqualFold(id[:len(scope)], scope) && (len(id) == len(scope) || id[len(scope)] == '/')
}

var groupInID = regexp.MustCompile(`/resourceGroups/[^/]+`)

// The providers give back IDs in another case than they were sent in.

func upperGroup(id string) string { return respellGroup(id, strings.ToUpper) }

func lowerGroup(id string) string {
	return strings.Replace(respellGroup(id, strings.ToLower), "/dnsZones/", "/dnszones/", 1)
}

func lowerKeyword(id string) string {
	return strings.Replace(id, "/resourceGroups/", "/resourcegroups/", 1)
}

func respellGroup(id string, spell func(string) string) string {
	return groupInID.ReplaceAllStringFunc(id, func(part string) string { return "/resourceGroups/" + spell(nameOf(part)) })
}
