package console

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"

	"github.com/berth-hcp/berth/k8s/access"
	"github.com/berth-hcp/berth/k8s/credential"
	"github.com/berth-hcp/berth/ui"
)

var noCredentials = ui.Empty{
	Icon: "key", Title: "No cloud credential to use",
	Text: "Add one on the Credentials page of the ACM console, or as a Secret labelled cluster.open-cluster-management.io/type. " +
		"You see those in the namespaces where you may list Secrets.",
}

func (c *Console) listCredentials(r *http.Request, user access.User) (page, error) {
	all, err := c.options.Credentials.List(r.Context(), user, "")
	if err != nil {
		return page{}, err
	}
	usable, err := c.usable(r.Context(), user, all)
	if err != nil {
		return page{}, err
	}
	rows := each(all, func(s credential.Summary) ui.Row {
		var actions []ui.Action
		if slices.Contains(usable, s) {
			create := withQuery(createPath, url.Values{credentialField: {credentialKey(s)}})
			actions = []ui.Action{{Label: "Create infrastructure", Of: "with " + s.Name, Icon: "plus", URL: create}}
		}
		return ui.Row{Key: "credential/" + credentialKey(s), Cells: []ui.Value{{Text: s.Name}, {Text: s.Namespace}, {Text: string(s.Platform)}, {Actions: actions}}}
	})
	return listPage(r, ui.List{
		Heading: ui.Heading{Title: "Credentials", Summary: "The cloud credentials stored on this hub. Berth never shows what is in them."},
		Panel:   ui.Panel{Table: ui.Table{Columns: []string{"Name", "Namespace", "Type", ""}, Rows: rows}, Empty: noCredentials},
	}), nil
}

// noCredentialPage stands in for a page that needs a credential.
func (c *Console) noCredentialPage(r *http.Request, user access.User, section string) (page, error) {
	if creates, err := c.mayCreate(r.Context(), user); !creates {
		return page{}, cmp.Or(err, errMayNotCreate)
	}
	view := noCredentials
	view.Actions = []ui.Action{{Label: "Enter existing infrastructure instead", URL: enterPath}}
	p := messagePage(http.StatusOK, view)
	p.section = section
	return p, nil
}
