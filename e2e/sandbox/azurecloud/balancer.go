package azurecloud

import "github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/network/armnetwork/v8"

const (
	typeBalancer = "Microsoft.Network/loadBalancers"
	typeFrontend = typeBalancer + "/frontendIPConfigurations"
	typePool     = typeBalancer + "/backendAddressPools"
	typeProbe    = typeBalancer + "/probes"
)

// addressRefs are those of a frontend, and of an interface's IP configuration.
var addressRefs = []ref{
	{path: "properties.publicIPAddress", to: typePublicIP, join: true, back: "properties.ipConfiguration", sole: "PublicIPAddressInUse"},
	{path: "properties.subnet", to: typeSubnet, join: true, back: "properties.ipConfigurations"},
}

func balancerKinds() []*kind {
	// part is a child that only a PUT of the whole balancer changes.
	part := func(typ string, refs ...ref) *kind {
		return &kind{typ: typ, parent: typeBalancer, inline: true, readOnly: true, refs: refs, inUseCode: "InvalidResourceReference"}
	}
	frontend := part(typeFrontend, addressRefs...)
	frontend.label, frontend.admit = "frontend", admitFrontend
	const rules, outbound = "properties.loadBalancingRules", "properties.outboundRules"
	return []*kind{
		network(kind{
			typ: typeBalancer, label: "load-balancer", model: model[armnetwork.LoadBalancer],
			admit: func(_ *turn, r, old *resource) *Error { return settleSKU(r, old) },
		}),
		frontend,
		{
			typ: typePool, parent: typeBalancer, inline: true, model: model[armnetwork.BackendAddressPool],
			inUseCode: "LoadBalancerBackendAddressPoolInUse",
		},
		part(typeProbe),
		part(typeBalancer+"/loadBalancingRules",
			ref{path: "properties.frontendIPConfiguration", to: typeFrontend, back: rules},
			ref{path: "properties.backendAddressPool", to: typePool, back: rules},
			ref{path: "properties.backendAddressPools", to: typePool, back: rules},
			ref{path: "properties.probe", to: typeProbe, back: rules}),
		part(typeBalancer+"/outboundRules",
			ref{path: "properties.frontendIPConfigurations", to: typeFrontend, back: outbound},
			ref{path: "properties.backendAddressPool", to: typePool, back: outbound}),
		part(typeBalancer+"/inboundNatRules",
			ref{path: "properties.frontendIPConfiguration", to: typeFrontend, back: "properties.inboundNatRules"}),
	}
}

func admitFrontend(t *turn, r, _ *resource) *Error {
	if len(r.links) != 1 {
		return invalid("FrontendIPConfigurationHasNoSubnetOrPublicIP", "Frontend %s must refer to either a subnet or a public IP.", r.id)
	}
	r.body.setDefault("Dynamic", "properties", "privateIPAllocationMethod")
	address := t.s.find(r.links[0].id)
	if address.kind.typ == typePublicIP && address.body.Text("sku", "name") != t.s.root(r).body.Text("sku", "name") {
		return invalid("PublicIPAndLBSkuDoNotMatch", "Load balancer %s and public IP %s have different SKUs.", r.holder, address.id)
	}
	return nil
}
