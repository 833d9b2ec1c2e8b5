package console

import (
	"net/http"

	"github.com/berth-hcp/berth/k8s/access"
	"github.com/berth-hcp/berth/ui"
)

func (c *Console) reviewRelease(r *http.Request, user access.User) (page, error) {
	e, err := c.changeable(r, user)
	if err != nil {
		return page{}, err
	}
	return confirmInfrastructure(r, ui.Review{
		Heading: ui.Heading{Title: "Release " + e.HCI.Name, Summary: "It was restored from a backup, and the cluster that held it was not."},
		Notices: []ui.Notice{{
			Tone: ui.Warning, Title: "Only if that cluster will not be restored", Facts: known(ui.Fact{Name: "Cluster", Value: holder(e)}),
			Text: "Berth removes what the cluster left in the cloud, then offers the infrastructure to the next one.",
		}},
		Form: ui.Form{Submit: ui.Button{Label: "Release infrastructure"}},
	}), nil
}

func (c *Console) releaseInfrastructure(r *http.Request, user access.User) (page, error) {
	if !confirmed(r) {
		return c.reviewRelease(r, user)
	}
	namespace, name := object(r)
	_, err := c.options.Catalog.Release(r.Context(), user, namespace, name)
	return redirect(infrastructureURL(namespace, name)), err
}
