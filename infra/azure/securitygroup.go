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

func (l *look) readSecurityGroup(ctx context.Context) error {
	return getting(l.session, l.layout.SecurityGroupID, &l.securityGroup)(ctx)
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

// drawSecurityRules leaves the rules that people added. In a group that other clusters may share, it
// takes only those that lead to this cluster's addresses.
func (l *look) drawSecurityRules() {
	guard := l.node(l.layout.SecurityGroupID)
	next := []*infra.Node{guard} // one at a time, as Azure takes them
	for _, rule := range l.securityGroup.is.SecurityRules {
		name := val(val(rule).Name)
		addresses := l.leftAddressesOf(val(val(rule).Properties))
		if serviceRule.MatchString(name) && (l.owns(guard) || addresses != nil) {
			n := l.leftover(kindSecurityRule, guard.ID+"/securityRules/"+name)
			n.Holds, next = slices.Concat(next, addresses), []*infra.Node{n}
		}
	}
}

// leftAddressesOf returns the destinations of a rule, if all are addresses that the cluster left.
func (l *look) leftAddressesOf(rule armnetwork.SecurityRulePropertiesFormat) (nodes []*infra.Node) {
	for _, ip := range append([]*string{rule.DestinationAddressPrefix}, rule.DestinationAddressPrefixes...) {
		if val(ip) == "" {
			continue
		}
		n := l.node(first(l.addresses, func(a address) bool { return val(a.is.IPAddress) == *ip }).ID)
		if n == nil || n.Role != infra.Leftover {
			return nil
		}
		nodes = append(nodes, n)
	}
	return nodes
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
