package azurecloud

import (
	"slices"
	"strings"
)

// Inventory lists all that the subscription holds, sorted, one "<kind> <path>"
// a line, so that two inventories can be compared, even of two subscriptions.
// The path is the names from the group down, as in "subnet main/vnet/default".
// A record's has its type before its name. A role assignment's is its scope,
// followed by the role and the name of its identity, or its principal ID if that
// is no identity's. A zone's own NS and SOA records are left out.
//
// The kinds are group, security-group, security-rule, vnet, subnet, peering, public-ip,
// load-balancer, frontend, network-interface, private-endpoint, vm, disk,
// snapshot, zone, record, private-zone, private-record, link, identity,
// federated-credential, role-assignment, storage-account, container and blob.
func (s *Subscription) Inventory() (lines []string) {
	s.locked(func() {
		for _, r := range s.resources {
			if r.kind.label != "" && !r.isZonesOwn() {
				lines = append(lines, r.kind.label+" "+s.pathOf(r))
			}
			for name := range r.blobs {
				lines = append(lines, "blob "+s.pathOf(r)+"/"+name)
			}
		}
	})
	slices.Sort(lines)
	return lines
}

func (s *Subscription) pathOf(r *resource) string {
	above := ""
	if holder := s.find(r.holder); holder != nil {
		above = s.pathOf(holder) + "/"
	}
	switch {
	case r.kind.typ == typeRole:
		return above + " " + nameOf(r.text("roleDefinitionId")) + " " + s.principalName(r.text("principalId"))
	case r.isRecord():
		return above + nameOf(r.kind.typ) + "/" + r.name()
	default:
		return above + r.name()
	}
}

func (s *Subscription) principalName(id string) string {
	for _, identity := range s.all(typeIdentity, s.scope()) {
		if identity.text("principalId") == id {
			return identity.name()
		}
	}
	return id
}

// Counts is the number of Inventory's lines for each kind.
func (s *Subscription) Counts() map[string]int {
	counts := map[string]int{}
	for _, line := range s.Inventory() {
		label, _, _ := strings.Cut(line, " ")
		counts[label]++
	}
	return counts
}
