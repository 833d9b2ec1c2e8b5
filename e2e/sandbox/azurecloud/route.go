package azurecloud

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"
)

// route is one method on one type.
type route struct {
	version, older string // the API versions that it takes
	action         string
	open           bool // needs no permission
	write          bool // though it is a POST
	handle         func(*turn) *Error
}

var (
	kinds  = map[string]*kind{} // by lower-case type
	routes = map[string]route{} // by routeKey
)

func init() {
	for _, k := range slices.Concat(groupKinds(), networkKinds(), balancerKinds(), interfaceKinds(), computeKinds(),
		dnsKinds(), identityKinds(), roleKinds(), storageKinds()) {
		k.register()
	}
	for _, add := range []func(){
		addOperationRoutes, addGroupRoutes, addTagRoutes, addCatalogRoutes, addQuotaRoutes, addSizeRoutes,
		addDNSRoutes, addRoleRoutes, addStorageRoutes,
	} {
		add()
	}
}

func routeKey(method, typ string, named bool) string {
	if named {
		typ += "/*"
	}
	return method + " " + strings.ToLower(typ)
}

var verbs = map[string]string{
	http.MethodGet: "read", http.MethodHead: "read", http.MethodPut: "write", http.MethodPatch: "write",
	http.MethodDelete: "delete", http.MethodPost: "action",
}

// addRoute serves a method on a type: on one item of it if the pattern ends in
// "/*", else on its list or action. The RBAC action follows from both, unless given.
func addRoute(method, pattern string, r route) {
	typ, named := strings.CutSuffix(pattern, "/*")
	if r.action == "" {
		r.action = typ + "/" + verbs[method]
	}
	routes[routeKey(method, typ, named)] = r
}

func routeARM(t *turn) *Error {
	t.target = parseAddress(t.Path)
	r, ok := routes[routeKey(t.Method, t.target.typ, t.target.name != "")]
	if !ok || t.target.subscription == "" && !strings.EqualFold(t.target.path, "/subscriptions") {
		return unknownRoute(t)
	}
	t.Action, t.handle, t.rbac, t.Write = r.action, r.handle, !r.open, t.Write || r.write
	switch version := t.Query.Get("api-version"); {
	case t.whole:
	case version == "":
		return invalid("MissingApiVersionParameter", "The api-version query parameter is required for all requests.")
	case version != r.version && version != r.older:
		return invalid("InvalidApiVersionParameter", "The api-version '%s' is invalid for '%s'. The supported version is '%s'.", version, t.target.typ, r.version)
	}
	if t.Body != "" && json.Unmarshal([]byte(t.Body), &t.body) != nil {
		return invalid("InvalidRequestContent", "The request content is not a JSON object.")
	}
	return checkSubscription(t)
}

// unknownRoute is not a 404, which a client would take for "already gone".
func unknownRoute(t *turn) *Error {
	return invalid("InvalidResourceType", "The emulator does not serve %s %s.", t.Method, t.Path)
}

func checkSubscription(t *turn) *Error {
	id := t.target.subscription
	if t.s.guest && !t.own && id != "" {
		t.s = t.s.sibling(id)
	}
	if id == "" || strings.EqualFold(id, t.s.ID) {
		return nil
	}
	if t.s.cloud.Subscription(id) != nil {
		return refuse(http.StatusUnauthorized, "InvalidAuthenticationTokenTenant", "The access token is not from the tenant of subscription '%s'.", id)
	}
	return missing("SubscriptionNotFound", "The subscription '%s' could not be found.", id)
}
