package console

import (
	"net/http"
	"net/url"

	"github.com/berth-hcp/berth/k8s/access"
	"github.com/berth-hcp/berth/k8s/api/v1alpha1"
	"github.com/berth-hcp/berth/ui"
)

// idParam carries the leftovers that the review listed. One that appears later is not given up with them.
const idParam = "id"

func (c *Console) reviewRemoval(r *http.Request, user access.User) (page, error) {
	e, err := c.changeable(r, user)
	if err != nil {
		return page{}, err
	}
	doomed := unexplained(e)
	if len(doomed) == 0 {
		return redirect(infrastructureURL(object(r))), nil
	}
	return confirmInfrastructure(r, ui.Review{
		Heading: ui.Heading{Title: "Remove leftovers of " + e.HCI.Name, Summary: "They carry its infra ID, but no cluster that ran on it explains them."},
		Notices: []ui.Notice{{Tone: ui.Warning, Title: "Make sure that nobody uses them", Text: "Machines and disks are deleted, with all their data."}},
		Panels:  []ui.Panel{{Title: "What will go", Summary: count(len(doomed), "resource"), Table: resourceTable(doomed)}},
		Form: ui.Form{
			Hidden: url.Values{idParam: each(doomed, func(r v1alpha1.Resource) string { return r.ID })},
			Submit: ui.Button{Label: "Remove them"},
		},
	}), nil
}

func (c *Console) confirmRemoval(r *http.Request, user access.User) (page, error) {
	if !confirmed(r) {
		return c.reviewRemoval(r, user)
	}
	namespace, name := object(r)
	_, err := c.options.Catalog.ConfirmRemoval(r.Context(), user, namespace, name, r.PostForm[idParam])
	return redirect(infrastructureURL(namespace, name)), err
}
