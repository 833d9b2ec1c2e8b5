package azure

import (
	"context"
	"regexp"
	"slices"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/network/armnetwork/v8"

	"github.com/berth-hcp/berth/infra"
	"github.com/berth-hcp/berth/k8s/api/v1alpha1"
)

type securityGroup = found[armnetwork.SecurityGroupPropertiesFormat]

// serviceRule matches the names that the cloud provider gives the rules of Services, today and formerly.
var serviceRule = regexp.MustCompile(`^(k8s-azure-lb_|a[0-9a-f]{31}-)`)

func isServiceRule(rule *armnetwork.SecurityRule) bool {
	return serviceRule.MatchString(val(val(rule).Name))
}

// readSecurityGroup goes on to where rules may lead only if there are some to sweep.
func (l *look) readSecurityGroup(ctx context.Context) error {
	err := getting(l.session, l.layout.SecurityGroupID, &l.securityGroup)(ctx)
	if err != nil || !l.wantsLeftovers() || !slices.ContainsFunc(l.securityGroup.is.SecurityRules, isServiceRule) {
		return err
	}
	return concurrently(ctx, listing(l.session, l.allOf(typeAddress, ""), &l.everyAddress), listing(l.session, l.allOf(typeLoadBalancer, ""), &l.everyBalancer))
}

func (l *look) drawSecurityGroup() {
	id := l.layout.SecurityGroupID
	n := l.placeTagged(id, l.securityGroup.item, &infra.Node{
		Kind: kindSecurityGroup, Group: v1alpha1.GroupNetwork,
		Create: l.creator(id, armnetwork.SecurityGroup{Location: &l.spec.Location, Tags: l.ownTags().sdk()}),
	})
	l.refer(n, id, fieldSecurityGroup)
	l.securityGroupUsable = revive(l, n, l.securityGroup)
}

// drawSecurityRules leaves the rules that people added, and those that lead to another cluster. In a
// supplied group, it takes only those that lead to this cluster's addresses.
func (l *look) drawSecurityRules() {
	guard := l.node(l.layout.SecurityGroupID)
	next := []*infra.Node{guard} // one at a time, as Azure takes them
	for _, rule := range l.securityGroup.is.SecurityRules {
		ips := destinationsOf(val(val(rule).Properties))
		addresses := l.leftAddressesAt(ips)
		if isServiceRule(rule) && (addresses != nil || l.owns(guard) && !slices.ContainsFunc(ips, l.isNeighbours)) {
			n := l.leftover(kindSecurityRule, guard.ID+"/securityRules/"+val(rule.Name))
			n.Holds, next = slices.Concat(next, addresses), []*infra.Node{n}
		}
	}
}

func destinationsOf(rule armnetwork.SecurityRulePropertiesFormat) (ips []string) {
	for _, ip := range append([]*string{rule.DestinationAddressPrefix}, rule.DestinationAddressPrefixes...) {
		if val(ip) != "" {
			ips = append(ips, *ip)
		}
	}
	return ips
}

func (l *look) addressAt(ip string) address {
	return first(l.everyAddress, func(a address) bool { return val(a.is.IPAddress) == ip })
}

// leftAddressesAt returns the addresses that the cluster left, if all of the IPs are such.
func (l *look) leftAddressesAt(ips []string) (nodes []*infra.Node) {
	for _, ip := range ips {
		n := l.node(l.addressAt(ip).ID)
		if n == nil || n.Role != infra.Leftover {
			return nil
		}
		nodes = append(nodes, n)
	}
	return nodes
}

// isNeighbours reports whether an IP is that of someone else's public address, or load balancer in the HCI's network.
func (l *look) isNeighbours(ip string) bool {
	if public := l.addressAt(ip); public.exists() {
		return l.node(public.ID) == nil
	}
	listens := func(f *armnetwork.FrontendIPConfiguration) bool {
		is := val(val(f).Properties)
		return val(is.PrivateIPAddress) == ip && inside(val(val(is.Subnet).ID), l.layout.VNetID)
	}
	return slices.ContainsFunc(l.everyBalancer, func(b balancer) bool {
		return l.node(b.ID) == nil && slices.ContainsFunc(b.is.FrontendIPConfigurations, listens)
	})
}

func (l *look) drawSecurityGroupUsers() {
	for _, user := range l.securityGroup.is.Subnets {
		if id := val(val(user).ID); !same(id, l.layout.SubnetID) {
			l.hold(id, l.layout.SecurityGroupID)
		}
	}
	for _, user := range l.securityGroup.is.NetworkInterfaces {
		l.hold(val(val(user).ID), l.layout.SecurityGroupID)
	}
}
