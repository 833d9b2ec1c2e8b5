package azurecloud

import (
	"cmp"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/authorization/armauthorization/v2"
)

const (
	authorizationVersion = "2022-04-01"
	typeRole             = "Microsoft.Authorization/roleAssignments"
	roleDefinitions      = "/providers/Microsoft.Authorization/roleDefinitions/"
	// replicationTime is how long a new principal is found only if its type is given.
	replicationTime = time.Minute
)

var builtInRoles = []string{
	"8e3af657-a8ff-443c-a75c-2fe8c4bcb635", // Owner
	"b24988ac-6180-42a0-ab88-20f7382dd24c", // Contributor
	"acdd72a7-3385-48ef-bd42-f606fba81ae7", // Reader
	"18d7d88d-d35e-4fb5-a5c3-7773c20a72d9", // User Access Administrator
	"4d97b98b-1d4f-4787-a291-c67834d212e7", // Network Contributor
	"befefa01-2a29-4197-83a8-272ff33ce314", // DNS Zone Contributor
	"a1f96423-95ce-4224-ab27-4e3dc72facd4", // OpenShift's cloud provider
	"0336e1d3-7a87-462b-b6db-342b63f7802c", // ingress
	"0d7aedc0-15fd-4a67-a412-efad370c947e", // file storage
	"5b7237c5-45e1-49d6-bc18-a1f62f400748", // disk storage
	"be7a6435-15ae-4171-8f30-4a343eff9e8f", // network
	"8b32b316-c2f5-4ddf-b05b-83dacd2d08b5", // image registry
	"7d8bb4e4-6fa7-4545-96cf-20fce11b705d", // control plane operator
}

func roleKinds() []*kind {
	return []*kind{{
		typ: typeRole, label: "role-assignment", version: authorizationVersion, model: model[armauthorization.RoleAssignmentCreateParameters],
		names: regexp.MustCompile(`^(?i)[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`), spell: lowerKeyword,
		anyScope: true, missingCode: "RoleAssignmentNotFound", admit: admitAssignment,
	}}
}

func addRoleRoutes() {
	addRoute(http.MethodGet, typeRole, route{version: authorizationVersion, handle: listAssignments})
	addRoute(http.MethodGet, "Microsoft.Authorization/permissions", route{version: authorizationVersion, open: true, handle: listPermissions})
}

func admitAssignment(t *turn, r, old *resource) *Error {
	definition := r.text("roleDefinitionId")
	role := strings.ToLower(nameOf(definition))
	if !slices.Contains(builtInRoles, role) || !fits(definition, "*"+roleDefinitions+role) {
		return invalid("RoleDefinitionDoesNotExist", "The specified role definition with ID '%s' does not exist.", definition)
	}
	r.set(t.s.scope()+roleDefinitions+role, "roleDefinitionId")
	r.set(strings.ToLower(r.text("principalId")), "principalId")
	for _, other := range t.s.all(typeRole, t.s.scope()) {
		if other == r {
			other = old
		}
		if other == nil {
			continue
		}
		sameName := strings.EqualFold(other.name(), r.name())
		sameGrant := other.holder == r.holder && other.text("principalId") == r.text("principalId") && other.text("roleDefinitionId") == r.text("roleDefinitionId")
		if sameName && !sameGrant {
			return invalid("RoleAssignmentUpdateNotPermitted", "Tenant ID, application ID, principal ID, and scope are not allowed to be updated.")
		}
		if sameGrant && !sameName {
			return conflict("RoleAssignmentExists", "The role assignment already exists.")
		}
	}
	if !t.own && !t.s.knowsPrincipal(r.text("principalId"), r.text("principalType") != "") {
		return t.s.principalNotFound(r.text("principalId"))
	}
	r.body.setDefault("ServicePrincipal", "properties", "principalType")
	r.set(lowerKeyword(r.holder), "scope")
	r.set(timestamp(r.created), "createdOn")
	return nil
}

func (s *Subscription) knowsPrincipal(id string, typed bool) bool {
	return slices.ContainsFunc(s.all(typeIdentity, s.scope()), func(identity *resource) bool {
		return identity.text("principalId") == id && (typed || time.Since(identity.created) > replicationTime)
	})
}

// listAssignments lists those at and above a scope and, without atScope(), below it.
func listAssignments(t *turn) *Error {
	if _, err := t.holder(); err != nil {
		return err
	}
	terms, err := t.filter("atScope", "principalId", "assignedTo")
	if err != nil {
		return err
	}
	_, atScope := terms["atScope"]
	scope, principal := t.target.holder, cmp.Or(terms["principalId"], terms["assignedTo"])
	return t.page(t.s.where(func(r *resource) bool {
		return r.kind.typ == typeRole && (within(scope, r.holder) || !atScope && within(r.holder, scope)) &&
			(principal == "" || strings.EqualFold(r.text("principalId"), principal))
	}), t.s.view)
}

func listPermissions(t *turn) *Error {
	if _, err := t.holder(); err != nil {
		return err
	}
	allowed := t.s.allowed
	if len(allowed) == 0 {
		allowed = []string{"*"}
	}
	return t.pageFixed([]Object{{"actions": listOf(allowed), "notActions": listOf(t.s.denied), "dataActions": []any{}, "notDataActions": []any{}}})
}
