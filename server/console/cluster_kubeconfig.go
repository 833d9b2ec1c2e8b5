package console

import (
	"mime"
	"net/http"

	"github.com/berth-hcp/berth/k8s/access"
)

func (c *Console) downloadKubeconfig(w http.ResponseWriter, r *http.Request) {
	namespace, name := object(r)
	kubeconfig, err := c.options.Clusters.Kubeconfig(r.Context(), access.UserFrom(r.Context()), namespace, name)
	if err != nil {
		c.write(w, r, errorPage(c.explain(r, err)))
		return
	}
	w.Header().Set("Content-Type", "application/yaml")
	w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": name + "-kubeconfig.yaml"}))
	w.Header().Set("Cache-Control", "no-store")
	_, _ = w.Write(kubeconfig) //nolint:gosec // an attachment, never a page
}
