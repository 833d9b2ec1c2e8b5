package azurecloud

import (
	"slices"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/network/armnetwork/v8"
	"github.com/google/uuid"
)

const (
	typeInterface       = "Microsoft.Network/networkInterfaces"
	typeIPConfiguration = typeInterface + "/ipConfigurations"
	typeEndpoint        = "Microsoft.Network/privateEndpoints"
)

var endpointInterfaces = ref{
	path: "properties.networkInterfaces", to: typeInterface, back: "properties.privateEndpoint", sole: "NicInUseWithPrivateEndpoint",
	owns: func(_, _ Object) bool { return true },
}

func interfaceKinds() []*kind {
	return []*kind{
		network(kind{
			typ: typeInterface, label: "network-interface", model: model[armnetwork.Interface],
			admit: admitInterface, inUseCode: "NicInUse",
			refs: []ref{{path: "properties.networkSecurityGroup", to: typeNSG, join: true, back: "properties.networkInterfaces"}},
		}),
		{
			typ: typeIPConfiguration, parent: typeInterface, inline: true, readOnly: true,
			refs: append(slices.Clone(addressRefs),
				ref{path: "properties.loadBalancerBackendAddressPools", to: typePool, join: true, back: "properties.backendIPConfigurations"}),
		},
		network(kind{
			typ: typeEndpoint, label: "private-endpoint", model: model[armnetwork.PrivateEndpoint],
			admit: admitEndpoint, computed: []string{"networkInterfaces"},
			refs: []ref{{path: "properties.subnet", to: typeSubnet, join: true, back: "properties.privateEndpoints"}, endpointInterfaces},
		}),
	}
}

func admitInterface(t *turn, r, _ *resource) *Error {
	configurations := t.s.all(typeIPConfiguration, r.id)
	if len(configurations) == 0 || slices.ContainsFunc(configurations, func(c *resource) bool { return c.text("subnet", "id") == "" }) {
		return invalid("SubnetIsRequired", "Network interface %s needs an IP configuration, and each of those a subnet.", r.id)
	}
	return nil
}

// admitEndpoint gives a private endpoint the interface that Azure makes for it.
func admitEndpoint(t *turn, r, old *resource) *Error {
	subnet := r.text("subnet", "id")
	if subnet == "" {
		return invalid("SubnetIsRequired", "Private endpoint %s needs a subnet.", r.id)
	}
	if old != nil {
		return t.attach(r, old.body.find(endpointInterfaces.path)[0].ID())
	}
	name := r.name()[:min(len(r.name()), 39)] + ".nic." + uuid.NewString()
	nic, err := t.makeBeside(r, typeInterface, name, Object{"properties": Object{"ipConfigurations": []any{
		Object{"name": "privateEndpointIpConfig", "properties": Object{"subnet": Object{"id": subnet}}},
	}}})
	if err != nil {
		return err
	}
	return t.attach(r, nic.id)
}

func (t *turn) attach(endpoint *resource, nic string) *Error {
	entry := Object{"id": nic}
	endpoint.set([]any{entry}, "networkInterfaces")
	return t.link(endpoint, endpointInterfaces, entry)
}

// makeBeside stores what a provider makes by itself, in r's group and location.
func (t *turn) makeBeside(r *resource, typ, name string, body Object) (*resource, *Error) {
	body["location"] = r.body["location"]
	provider := &turn{s: t.s, own: true}
	return provider.store(kindOf(typ), t.s.find(r.holder), name, body, true)
}
