package console

import (
	"net/http"
	"net/url"
	"slices"

	"github.com/berth-hcp/berth/infra"
	"github.com/berth-hcp/berth/k8s/access"
	"github.com/berth-hcp/berth/k8s/catalog"
	"github.com/berth-hcp/berth/ui"
)

// The fields of the search, named as its use case names them.
const (
	searchCredentialField = "credential"
	searchRegionField     = "region"
	orphanField           = "infraID"
)

func orphanSearch(r *http.Request) catalog.Search {
	search := catalog.Search{Region: r.Form.Get(searchRegionField)}
	search.Namespace, search.Credential = catalog.SplitKey(r.Form.Get(searchCredentialField))
	return search
}

func (c *Console) findOrphans(r *http.Request, user access.User) (page, error) {
	credentials, err := c.usableCredentials(r.Context(), user)
	if err != nil {
		return page{}, err
	}
	if len(credentials) == 0 {
		return c.noCredentialPage(r, user, orphansPath)
	}
	chosen, search := chosenCredential(credentials, r.Form.Get(searchCredentialField)), orphanSearch(r)
	searching := search.Region != "" && r.Form.Get(ui.Intent) != ui.IntentRefresh
	words, regions := cloudOf(chosen.Platform).words(), c.options.Hub.Cloud(chosen.Platform).Regions()
	if searching { // else the region may be that of another credential's cloud
		regions = items(slices.Concat(regions, []string{search.Region})...)
	}
	view := ui.Orphans{
		Heading: ui.Heading{Title: "Orphans", Summary: "Cloud resources under an infra ID that no infrastructure and no cluster on this hub explains."},
		Form:    ui.Form{URL: orphansPath, Get: true, Submit: ui.Button{Label: "Search", Weight: ui.Primary}},
		Fields: []ui.Field{
			credentialChoice(searchCredentialField, credentials, chosen),
			{Name: searchRegionField, Label: capital(words.region), Half: true, Control: ui.Select, Options: plainOptions(regions), Values: []string{search.Region}},
		},
		Nothing: ui.Empty{Icon: "search", Title: "Pick a credential and a " + words.region, Text: "A search only reads. It never offers the hub's own resources, or those of a cluster that may be running."},
	}
	var failure error
	if searching {
		var found []infra.Footprint
		found, failure = c.options.Catalog.Orphans(r.Context(), user, search)
		view.Found = each(found, func(f infra.Footprint) ui.Orphan {
			return orphanView(words, r.Form.Get(searchCredentialField), search.Region, f)
		})
		if failure == nil {
			view.Nothing = ui.Empty{Icon: "ok", Title: "No orphans in " + search.Region, Text: "Every infra ID there is explained, or may have a cluster running on it."}
		}
	}
	status := c.place(r, failure, &view.Form, slotsOf(ui.Group{Fields: view.Fields}))
	return page{title: "Orphans", section: orphansPath, body: ui.OrphansPage(view), status: status}, nil
}

func orphanView(words vocabulary, credential, region string, f infra.Footprint) ui.Orphan {
	adopt := withQuery(orphansPath, url.Values{searchCredentialField: {credential}, searchRegionField: {region}, orphanField: {f.InfraID}})
	return ui.Orphan{
		InfraID: f.InfraID,
		Facts: known(
			fact(capital(words.region), f.Region), fact("Base domain", f.BaseDomain), ui.Fact{Name: "Created", Value: ui.Value{Time: f.Since}},
			fact("If adopted", "It starts with the policies Report and Orphan, so nothing is repaired or destroyed until you say so."),
		),
		Summary: count(len(f.Resources), "resource"), Table: resourceTable(f.Resources),
		Adopt: []ui.Action{{Label: "Adopt", Of: f.InfraID, URL: adopt, Post: true}},
	}
}

func (c *Console) adoptOrphan(r *http.Request, user access.User) (page, error) {
	e, err := c.options.Catalog.Adopt(r.Context(), user, orphanSearch(r), r.Form.Get(orphanField))
	if err != nil {
		return page{}, err
	}
	return redirect(infrastructureURL(e.HCI.Namespace, e.HCI.Name)), nil
}
