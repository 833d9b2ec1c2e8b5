// Package rest serves the REST API. A handler reads its request, calls one use case
// for the signed-in user, and writes the reply; the use case checks input and access.
package rest

import (
	"log/slog"
	"net/http"

	"github.com/go-chi/chi/v5"

	"github.com/berth-hcp/berth/k8s/access"
	"github.com/berth-hcp/berth/k8s/catalog"
	"github.com/berth-hcp/berth/k8s/cluster"
	"github.com/berth-hcp/berth/k8s/credential"
	"github.com/berth-hcp/berth/k8s/hosting"
	"github.com/berth-hcp/berth/server/api"
)

const root = "/api/v1"

// Options holds the use cases.
type Options struct {
	Catalog     *catalog.Service
	Clusters    *cluster.Service
	Credentials *credential.Service
	Hosting     *hosting.Service
}

// API is the REST API.
type API struct {
	use Options
	log *slog.Logger
}

// New returns the API over the use cases.
func New(use Options, log *slog.Logger) *API { return &API{use: use, log: log} }

// Routes adds the API to a router whose middleware puts the user in the context.
func (a *API) Routes(r chi.Router) {
	const (
		namespace  = root + "/namespaces/{namespace}"
		credential = namespace + "/credentials/{name}"
		hci        = namespace + "/infrastructures/{name}"
		cluster    = namespace + "/clusters/{name}"
	)
	list := takes{query: []string{"limit", "continue"}}
	body, nothing := takes{body: true}, takes{}

	r.Get(root+"/user", a.handle(a.getUser, nothing))
	r.Get(root+"/hosting-clusters", a.handle(a.listHostingClusters, list))

	r.Get(root+"/credentials", a.handle(a.listCredentials, list))
	r.Get(namespace+"/credentials", a.handle(a.listCredentials, list))
	r.Get(credential+"/orphans", a.handle(a.listOrphans, takes{query: append([]string{"region"}, list.query...)}))
	r.Post(credential+"/adopt", a.handle(a.adopt, body))

	r.Get(root+"/infrastructures", a.handle(a.listInfrastructures, list))
	r.Get(namespace+"/infrastructures", a.handle(a.listInfrastructures, list))
	r.Post(namespace+"/infrastructures", a.handle(a.createInfrastructure, body))
	r.Post(namespace+"/infrastructure-plans", a.handle(a.plan, body))
	r.Get(hci, a.handle(a.getInfrastructure, nothing))
	r.Put(hci, a.handle(a.updateInfrastructure, body))
	r.Delete(hci, a.handle(a.deleteInfrastructure, takes{query: []string{"deletionPolicy"}}))
	r.Get(hci+"/destroy-plan", a.handle(a.planDestroy, nothing))
	r.Get(hci+"/launch-options", a.handle(a.launchOptions, nothing))
	r.Post(hci+"/verify", a.handle(a.verify, nothing))
	r.Post(hci+"/pause", a.handle(a.setPaused(true), nothing))
	r.Post(hci+"/resume", a.handle(a.setPaused(false), nothing))
	r.Post(hci+"/confirm-removal", a.handle(a.confirmRemoval, body))
	r.Post(hci+"/release-lease", a.handle(a.releaseLease, nothing))
	r.Post(hci+"/abandon", a.handle(a.abandon, nothing))

	r.Get(root+"/clusters", a.handle(a.listClusters, list))
	r.Get(namespace+"/clusters", a.handle(a.listClusters, list))
	r.Post(namespace+"/clusters", a.handle(a.launch, body))
	r.Get(cluster, a.handle(a.getCluster, nothing))
	r.Delete(cluster, a.handle(a.deleteCluster, nothing))
	r.Get(cluster+"/kubeconfig", a.handle(a.kubeconfig, nothing))
}

// request is an HTTP request with its user, and the object that its path names, if any.
type request struct {
	*http.Request
	user            access.User
	namespace, name string
}

type handler func(http.ResponseWriter, request) error

// handle turns what a handler returns into a problem. An error that is no refusal goes to the log alone.
func (a *API) handle(serve handler, takes takes) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		err := takes.check(r)
		if err == nil {
			err = serve(w, request{r, access.UserFrom(r.Context()), r.PathValue("namespace"), r.PathValue("name")})
		}
		if err == nil {
			return
		}
		problem := problemOf(err)
		if problem == nil {
			if r.Context().Err() == nil { // a client that hung up is no fault of Berth's
				a.log.ErrorContext(r.Context(), "A request failed", "method", r.Method, "path", r.URL.Path, "error", err)
			}
			problem = api.NewProblem(http.StatusInternalServerError, "Berth could not finish this request. Try again; its log has the details.")
		}
		WriteProblem(w, problem)
	}
}
