package azure

import (
	"context"
	"slices"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/network/armnetwork/v8"

	"github.com/berth-hcp/berth/infra"
	"github.com/berth-hcp/berth/k8s/api/v1alpha1"
)

const (
	standardSKU = "Standard"
	probePort   = 30595
	probePath   = "/healthz"
)

type (
	address       = found[armnetwork.PublicIPAddressPropertiesFormat]
	balancerParts = armnetwork.LoadBalancerPropertiesFormat
	balancer      = found[balancerParts]
)

// The load balancer is the nodes' way out. HyperShift finds it, and its parts, by the infra ID.
func (l *look) balancerID() string {
	return l.idOf(typeLoadBalancer, l.layout.ResourceGroup, l.names.id)
}

func (l *look) addressID() string { return l.idOf(typeAddress, l.layout.ResourceGroup, l.names.id) }

func (l *look) readBalancer(ctx context.Context) error {
	return getting(l.session, l.balancerID(), &l.balancer)(ctx)
}

func (l *look) readAddresses(ctx context.Context) error {
	return listing(l.session, l.allOf(typeAddress, l.layout.ResourceGroup), &l.addresses)(ctx)
}

func (l *look) drawBalancer() {
	ip, usable := l.drawAddress()
	id, parts := l.balancerID(), &balancerParts{}
	l.wire(parts)
	n := l.placeTagged(id, l.balancer.item, &infra.Node{
		Kind: kindLoadBalancer, Group: v1alpha1.GroupNetwork, Needs: []*infra.Node{ip, usable},
		Create: l.creator(id, armnetwork.LoadBalancer{
			Location: &l.spec.Location, Tags: l.ownTags().sdk(), Properties: parts,
			SKU: &armnetwork.LoadBalancerSKU{Name: new(armnetwork.LoadBalancerSKUNameStandard)},
		}),
	})
	l.requireStandard(n, l.balancer.item)
	rewired := l.wire(new(l.balancer.is))
	l.require(n, n.Missing() || !rewired && !l.balancer.failed(), "Its outbound rule, or a part that goes with it, is missing or changed.",
		func(ctx context.Context) error {
			return amend(ctx, l.session, id, func(p *balancerParts) { l.wire(p) })
		}, ip, usable)
}

func (l *look) drawAddress() (n, usable *infra.Node) {
	id := l.addressID()
	ip := byID(l.addresses, id)
	n = l.placeTagged(id, ip.item, &infra.Node{
		Kind: kindAddress, Group: v1alpha1.GroupNetwork,
		Create: l.creator(id, armnetwork.PublicIPAddress{
			Location: &l.spec.Location, Tags: l.ownTags().sdk(),
			SKU: &armnetwork.PublicIPAddressSKU{Name: new(armnetwork.PublicIPAddressSKUNameStandard)},
			Properties: &armnetwork.PublicIPAddressPropertiesFormat{
				PublicIPAddressVersion:   new(armnetwork.IPVersionIPv4),
				PublicIPAllocationMethod: new(armnetwork.IPAllocationMethodStatic),
				IdleTimeoutInMinutes:     new(int32(4)),
			},
		}),
	})
	l.requireStandard(n, ip.item)
	return n, revive(l, n, ip)
}

func (l *look) requireStandard(n *infra.Node, it item) {
	l.require(n, n.Missing() || same(it.SKU.Name, standardSKU), "Its SKU is not Standard.", nil)
}

// wire puts right the four parts that are named after the infra ID, and reports whether any was wrong.
// It leaves an admin free to add addresses to the outbound rule, and to tune its ports.
func (l *look) wire(p *balancerParts) (changed bool) {
	name := &l.names.id
	frontend, pool := l.balancerID()+"/frontendIPConfigurations/"+*name, l.balancerID()+"/backendAddressPools/"+*name
	return slices.Contains([]bool{
		ensure(&p.FrontendIPConfigurations, &armnetwork.FrontendIPConfiguration{Name: name, Properties: &armnetwork.FrontendIPConfigurationPropertiesFormat{
			PrivateIPAllocationMethod: new(armnetwork.IPAllocationMethodDynamic), PublicIPAddress: &armnetwork.PublicIPAddress{ID: new(l.addressID())},
		}}, func(f armnetwork.FrontendIPConfiguration) (*string, bool) {
			return f.Name, same(val(val(val(f.Properties).PublicIPAddress).ID), l.addressID())
		}),
		ensure(&p.BackendAddressPools, &armnetwork.BackendAddressPool{Name: name},
			func(b armnetwork.BackendAddressPool) (*string, bool) { return b.Name, true }),
		ensure(&p.Probes, &armnetwork.Probe{Name: name, Properties: &armnetwork.ProbePropertiesFormat{
			Protocol: new(armnetwork.ProbeProtocolHTTP), Port: new(int32(probePort)), RequestPath: new(probePath),
			IntervalInSeconds: new(int32(5)), ProbeThreshold: new(int32(2)),
		}}, func(probe armnetwork.Probe) (*string, bool) {
			return probe.Name, val(val(probe.Properties).Port) == probePort && val(val(probe.Properties).RequestPath) == probePath
		}),
		ensure(&p.OutboundRules, &armnetwork.OutboundRule{Name: name, Properties: &armnetwork.OutboundRulePropertiesFormat{
			Protocol: new(armnetwork.LoadBalancerOutboundRuleProtocolAll), AllocatedOutboundPorts: new(int32(1024)),
			EnableTCPReset: new(true), IdleTimeoutInMinutes: new(int32(4)),
			FrontendIPConfigurations: []*armnetwork.SubResource{{ID: &frontend}}, BackendAddressPool: &armnetwork.SubResource{ID: &pool},
		}}, func(r armnetwork.OutboundRule) (*string, bool) {
			is := val(r.Properties)
			return r.Name, val(is.Protocol) == armnetwork.LoadBalancerOutboundRuleProtocolAll && same(val(val(is.BackendAddressPool).ID), pool) && leadsOut(&r, *name)
		}),
	}, true)
}

// ensure replaces the part of the same name unless it is sound, and reports whether it did. It leaves the old slice as it was.
func ensure[T any](parts *[]*T, want *T, judge func(T) (name *string, sound bool)) bool {
	wanted, _ := judge(*want)
	kept := []*T{want}
	for _, part := range *parts {
		if name, sound := judge(val(part)); !same(val(name), *wanted) {
			kept = append(kept, part)
		} else if sound {
			return false
		}
	}
	*parts = kept
	return true
}

func leadsOut(rule *armnetwork.OutboundRule, frontend string) bool {
	return slices.ContainsFunc(val(val(rule).Properties).FrontendIPConfigurations, func(f *armnetwork.SubResource) bool {
		return same(nameOf(val(val(f).ID)), frontend)
	})
}

// strip removes what the cloud provider adds for Services, and reports whether there was any.
func (l *look) strip(p *balancerParts) bool {
	count := func() int {
		return len(p.FrontendIPConfigurations) + len(p.Probes) + len(p.LoadBalancingRules) + len(p.InboundNatRules)
	}
	before := count()
	p.FrontendIPConfigurations = slices.DeleteFunc(slices.Clone(p.FrontendIPConfigurations), func(f *armnetwork.FrontendIPConfiguration) bool {
		name := val(val(f).Name)
		return !same(name, l.names.id) && !slices.ContainsFunc(p.OutboundRules, func(r *armnetwork.OutboundRule) bool { return leadsOut(r, name) })
	})
	p.Probes = slices.DeleteFunc(slices.Clone(p.Probes), func(probe *armnetwork.Probe) bool { return !same(val(val(probe).Name), l.names.id) })
	p.LoadBalancingRules, p.InboundNatRules = []*armnetwork.LoadBalancingRule{}, []*armnetwork.InboundNatRule{}
	return count() < before
}

// drawBalancerRules returns the leftover that stands for all that Services added, if there is one.
func (l *look) drawBalancerRules() []*infra.Node {
	id := l.balancerID()
	if !l.owns(l.node(id)) || !l.strip(new(l.balancer.is)) {
		return nil
	}
	n := l.leftover(kindBalancerRules, id+"/loadBalancingRules")
	n.Name, n.Holds = l.names.id, l.nodesOf(id, l.layout.SubnetID)
	n.Delete = func(ctx context.Context) error {
		return unlessGone(amend(ctx, l.session, id, func(p *balancerParts) { l.strip(p) }))
	}
	return []*infra.Node{n}
}

// drawBalancerUsers finds the interfaces in its pools, which keep it from being deleted.
func (l *look) drawBalancerUsers() {
	for _, pool := range l.balancer.is.BackendAddressPools {
		for _, user := range val(val(pool).Properties).BackendIPConfigurations {
			l.hold(topOf(val(val(user).ID)), l.balancerID())
		}
	}
}
