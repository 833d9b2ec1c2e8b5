package azure

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/authorization/armauthorization/v2"

	"github.com/berth-hcp/berth/infra"
)

// actionsToCreate holds what it takes to create each kind.
var actionsToCreate = map[string][]string{
	kindGroup:         {typeGroup + "/write"},
	kindSecurityGroup: {typeSecurityGroup + "/write"},
	kindVNet:          {typeVNet + "/write"},
	kindSubnet:        {typeSubnet + "/write", typeSecurityGroup + "/join/action"},
	kindAddress:       {typeAddress + "/write"},
	kindLoadBalancer:  {typeLoadBalancer + "/write", typeAddress + "/join/action"},
	kindPublicZone:    {typePublicZone + "/write"},
	kindDelegation:    {typePublicZone + "/NS/write"},
	kindPrivateZone:   {typePrivateZone + "/write"},
	kindLink:          {typeLink + "/write", typeVNet + "/join/action"},
	kindAccount:       {typeAccount + "/write"},
	kindIssuer:        {typeAccount + "/blobServices/containers/write", typeAccount + "/listKeys/action"},
	kindIdentity:      {typeIdentity + "/write"},
	kindCredential:    {typeIdentity + "/federatedIdentityCredentials/write"},
	kindAssignment:    {typeAssignment + "/write"},
}

// checkPermissions asks about the public zone's group, the one that must be there already. That shows
// the roles on the subscription, which a new group inherits, but not those on other groups.
func (l *look) checkPermissions(ctx context.Context) (string, *infra.Problem, error) {
	if l.record.PublicZoneID == "" {
		return "", nil, untold("the credential's permissions")
	}
	granted, err := list[armauthorization.Permission](ctx, l.session, l.allOf("Microsoft.Authorization/permissions", groupOf(l.record.PublicZoneID)))
	if err != nil {
		return "", nil, err
	}
	var lacking []string
	newGroup := false
	for _, n := range l.graph.Nodes {
		if n.Missing() && !n.Supplied {
			newGroup = newGroup || n.Kind == kindGroup
			lacking = append(lacking, slices.DeleteFunc(slices.Clone(actionsToCreate[n.Kind]), func(action string) bool { return allows(granted, action) })...)
		}
	}
	slices.Sort(lacking)
	actions := strings.Join(slices.Compact(lacking), ", ")
	switch {
	case len(lacking) == 0:
		return "The credential may create all that is missing.", nil, nil
	case !newGroup:
		return "", nil, untold("whether the credential may perform " + actions + " in the HCI's groups")
	}
	return "", &infra.Problem{
		Reason: reasonPermissionDenied, Field: fieldCredential, Remedy: remedyRole,
		Cause: fmt.Sprintf("The credential %s may not perform %s.", l.Credential.Name(), actions),
	}, nil
}

func allows(granted []armauthorization.Permission, action string) bool {
	// In a role, unlike in a path, a star also matches slashes.
	flat := func(s string) string { return strings.ToLower(strings.ReplaceAll(s, "/", " ")) }
	covers := func(pattern *string) bool {
		ok, _ := path.Match(flat(val(pattern)), flat(action))
		return ok
	}
	return slices.ContainsFunc(granted, func(p armauthorization.Permission) bool {
		return slices.ContainsFunc(p.Actions, covers) && !slices.ContainsFunc(p.NotActions, covers)
	})
}
