package azure

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/berth-hcp/berth/infra"
)

// discover finds where things were made under the infra ID. The CLI sets no tags, so names and references must tell.
func (l *look) discover(ctx context.Context) error {
	var groups, balancers, identities []item
	err := concurrently(ctx,
		listing(l.session, l.subscriptionID()+"/resourcegroups", &groups),
		listing(l.session, l.allOf(typeLoadBalancer, ""), &balancers),
		listing(l.session, l.allOf(typeIdentity, ""), &identities))
	if err != nil {
		return err
	}
	if err := l.discoverGroup(groups, balancers); err != nil {
		return err
	}
	if err := l.discoverZone(ctx); err != nil {
		return err
	}
	if err := l.discoverName(groups, identities); err != nil {
		return err
	}
	return l.discoverIdentities(identities)
}

// only returns the one candidate, or nothing if there is none.
func (l *look) only(what, field string, candidates []string) (string, error) {
	slices.Sort(candidates)
	if candidates = slices.CompactFunc(candidates, same); len(candidates) <= 1 {
		return cmp.Or(candidates...), nil
	}
	return "", &infra.Problem{
		Reason: infra.ReasonAmbiguous, Field: field, Choices: candidates,
		Cause:  fmt.Sprintf("There is more than one %s for the infra ID %s: %s.", what, l.HCI.InfraID(), strings.Join(candidates, ", ")),
		Remedy: fmt.Sprintf("Say which in %s, or delete what does not belong.", field),
	}
}

// discoverGroup finds the main group by its load balancer, which is named after the infra ID alone.
func (l *look) discoverGroup(groups, balancers []item) (err error) {
	if l.layout.ResourceGroup != "" {
		return nil
	}
	var candidates []string
	for _, b := range balancers {
		if !same(b.Name, l.HCI.InfraID()) {
			continue
		}
		for _, g := range groups { // which has the name in its true case
			if same(g.Name, groupOf(b.ID)) {
				candidates = append(candidates, g.Name)
			}
		}
	}
	if own := namesFor(l.record.SubDomain, l.HCI.InfraID()).main(); slices.Contains(candidates, own) {
		candidates = []string{own}
	}
	l.layout.ResourceGroup, err = l.only("resource group", "spec.subDomain", candidates)
	return err
}

// discoverZone finds the private zone by the name of its link, and so the domain and the network.
func (l *look) discoverZone(ctx context.Context) error {
	if l.layout.ResourceGroup == "" || l.layout.PrivateZoneID != "" {
		return nil
	}
	zones, err := list[item](ctx, l.session, l.allOf(typePrivateZone, l.layout.ResourceGroup))
	if err != nil {
		return err
	}
	for _, z := range zones {
		name, _, _ := strings.Cut(z.Name, ".")
		var linked link
		if err := getting(l.session, z.ID+"/virtualNetworkLinks/"+namesFor(name, l.HCI.InfraID()).main(), &linked)(ctx); err != nil {
			return err
		}
		if linked.exists() {
			l.layout.VNetID = cmp.Or(l.layout.VNetID, normal(networkOf(linked), typeVNet))
			return l.takeDomainOf(z.ID)
		}
	}
	return nil
}

// discoverName serves where the private zone or its link was never made.
func (l *look) discoverName(groups, identities []item) (err error) {
	if l.record.SubDomain != "" {
		return nil
	}
	id := l.HCI.InfraID()
	if name, ok := strings.CutSuffix(l.layout.ResourceGroup, "-"+id); ok && l.values.ResourceGroup == "" {
		l.record.SubDomain = strings.ToLower(name)
		return nil
	}
	var candidates []string
	for _, n := range namesAmong(groups, identities) {
		if n.id == id {
			candidates = append(candidates, n.name)
		}
	}
	l.record.SubDomain, err = l.only("cluster name", "spec.subDomain", candidates)
	return err
}

// discoverIdentities finds their group, which the CLI is told and records nowhere.
func (l *look) discoverIdentities(identities []item) (err error) {
	n := namesFor(cmp.Or(l.record.SubDomain, l.HCI.InfraID()), l.HCI.InfraID())
	var candidates []string
	for _, it := range identities {
		if slices.ContainsFunc(workloads, func(w *workload) bool { return l.suppliedClient(w) == "" && same(it.Name, n.with(w.suffix)) }) {
			candidates = append(candidates, strings.ToLower(groupOf(it.ID)))
		}
	}
	l.layout.IdentityGroup, err = l.only("group of identities", fieldValues+"workloadIdentities", candidates)
	return err
}
