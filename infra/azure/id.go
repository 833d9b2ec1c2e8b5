package azure

import (
	"cmp"
	"path"
	"regexp"
	"strings"
)

// Resource types. Azure ignores their case, and that of names, and its replies do not keep it.
const (
	typeGroup         = "Microsoft.Resources/subscriptions/resourceGroups"
	typeVNet          = "Microsoft.Network/virtualNetworks"
	typeSubnet        = typeVNet + "/subnets"
	typeSecurityGroup = "Microsoft.Network/networkSecurityGroups"
	typeAddress       = "Microsoft.Network/publicIPAddresses"
	typeLoadBalancer  = "Microsoft.Network/loadBalancers"
	typeInterface     = "Microsoft.Network/networkInterfaces"
	typePublicZone    = "Microsoft.Network/dnszones"
	typePrivateZone   = "Microsoft.Network/privateDnsZones"
	typeLink          = typePrivateZone + "/virtualNetworkLinks"
	typeIdentity      = "Microsoft.ManagedIdentity/userAssignedIdentities"
	typeAssignment    = "Microsoft.Authorization/roleAssignments"
	typeAccount       = "Microsoft.Storage/storageAccounts"
	typeMachine       = "Microsoft.Compute/virtualMachines"
	typeDisk          = "Microsoft.Compute/disks"
	typeSnapshot      = "Microsoft.Compute/snapshots"
)

const (
	guidPattern  = `[0-9a-fA-F]{8}(?:-[0-9a-fA-F]{4}){3}-[0-9a-fA-F]{12}`
	groupPattern = `[\w().-]{0,89}[\w()-]`
	namePattern  = `[0-9A-Za-z](?:[\w.-]*\w)?`
)

var (
	guid      = regexp.MustCompile(`^` + guidPattern + `$`)
	groupName = regexp.MustCompile(`^` + groupPattern + `$`)
)

func same(a, b string) bool { return strings.EqualFold(a, b) }

// inside reports whether an ID is that of the scope or of something in it.
func inside(id, scope string) bool {
	return strings.HasPrefix(strings.ToLower(id)+"/", strings.ToLower(scope)+"/")
}

// segment returns the nth part of an ID, or nothing.
func segment(id string, n int) string {
	if parts := strings.Split(id, "/"); n < len(parts) {
		return parts[n]
	}
	return ""
}

func subscriptionOf(id string) string { return segment(id, 2) }

func groupOf(id string) string { return segment(id, 4) }

// topOf returns the ID of the resource that a part, such as an IP configuration, belongs to.
func topOf(id string) string {
	parts := strings.Split(id, "/")
	return strings.Join(parts[:min(len(parts), 9)], "/")
}

// typeOf returns the type of what is at a path, be that one resource or a list.
func typeOf(id string) string {
	parts := strings.Split(id, "/")
	kind := "Microsoft.Resources"
	for i := 1; i < len(parts); i += 2 {
		if same(parts[i], "providers") && i+2 < len(parts) {
			kind = parts[i+1]
		} else {
			kind += "/" + parts[i]
		}
	}
	return kind
}

// idShape matches the IDs of one type.
func idShape(kind string) *regexp.Regexp {
	namespace, types, _ := strings.Cut(kind, "/")
	return regexp.MustCompile(`(?i)^/subscriptions/` + guidPattern + `/resourceGroups/` + groupPattern + `/providers/` +
		regexp.QuoteMeta(namespace) + `/` + strings.ReplaceAll(types, "/", "/"+namePattern+"/") + `/` + namePattern + `$`)
}

// normal spells an ID of the given type as HyperShift's schema demands. Names keep their case.
func normal(id, kind string) string {
	parts, words := strings.Split(id, "/"), strings.Split(kind, "/")
	if len(parts) != 5+2*len(words) {
		return id
	}
	parts[1], parts[2], parts[3], parts[5], parts[6] = "subscriptions", strings.ToLower(parts[2]), "resourceGroups", "providers", words[0]
	for i, word := range words[1:] {
		parts[7+2*i] = word
	}
	return strings.Join(parts, "/")
}

func (s *session) subscriptionID() string { return "/subscriptions/" + s.subscription }

func (s *session) groupID(name string) string { return s.subscriptionID() + "/resourceGroups/" + name }

// allOf is the path of a list of one type, in a group or else in the whole subscription.
func (s *session) allOf(kind, group string) string {
	if group == "" {
		return s.subscriptionID() + "/providers/" + kind
	}
	return s.groupID(group) + "/providers/" + kind
}

func (s *session) idOf(kind, group, name string) string { return s.allOf(kind, group) + "/" + name }

func nameOf(id string) string { return path.Base(cmp.Or(id, "unknown")) }
