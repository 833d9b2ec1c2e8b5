package console

import (
	"net/http"

	"github.com/berth-hcp/berth/k8s/access"
)

func (c *Console) verifyInfrastructure(r *http.Request, user access.User) (page, error) {
	namespace, name := object(r)
	_, err := c.options.Catalog.Verify(r.Context(), user, namespace, name)
	return redirect(infrastructureURL(namespace, name)), err
}

func (c *Console) setPaused(paused bool) handler {
	return func(r *http.Request, user access.User) (page, error) {
		namespace, name := object(r)
		_, err := c.options.Catalog.SetPaused(r.Context(), user, namespace, name, paused)
		return redirect(infrastructureURL(namespace, name)), err
	}
}
