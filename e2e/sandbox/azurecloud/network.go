package azurecloud

import (
	"fmt"
	"net/netip"
	"regexp"
	"slices"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/network/armnetwork/v8"
	"github.com/google/uuid"
)

const (
	networkVersion = "2025-03-01"
	typeNSG        = "Microsoft.Network/networkSecurityGroups"
	typeVNet       = "Microsoft.Network/virtualNetworks"
	typeSubnet     = typeVNet + "/subnets"
	typePublicIP   = "Microsoft.Network/publicIPAddresses"
)

var networkNames = regexp.MustCompile(`^[a-zA-Z0-9]([-\w.]{0,78}\w)?$`)

// network completes a kind with what all regional network resources share.
func network(k kind) *kind {
	k.version, k.spell, k.place, k.etags = networkVersion, upperGroup, regional, true
	k.creation, k.slowDelete, k.busyCode = byStatus, true, "AnotherOperationInProgress"
	if k.names == nil {
		k.names = networkNames
	}
	return &k
}

func networkKinds() []*kind {
	return []*kind{
		network(kind{
			typ: typeNSG, label: "security-group", model: model[armnetwork.SecurityGroup],
			inUseCode: "InUseNetworkSecurityGroupCannotBeDeleted",
		}),
		{
			typ: typeNSG + "/securityRules", label: "security-rule", parent: typeNSG, inline: true,
			model: model[armnetwork.SecurityRule], admit: admitSecurityRule,
		},
		network(kind{
			typ: typeVNet, label: "vnet", model: model[armnetwork.VirtualNetwork],
			names: regexp.MustCompile(`^[a-zA-Z0-9][-\w.]{0,62}\w$`), admit: admitVNet,
		}),
		{
			typ: typeSubnet, label: "subnet", parent: typeVNet, inline: true, keptIfOmitted: true,
			model: model[armnetwork.Subnet], admit: admitSubnet, inUseCode: "InUseSubnetCannotBeDeleted",
			refs: []ref{{path: "properties.networkSecurityGroup", to: typeNSG, join: true, back: "properties.subnets"}},
		},
		{
			typ: typeVNet + "/virtualNetworkPeerings", label: "peering", parent: typeVNet, inline: true, keptIfOmitted: true,
			model: model[armnetwork.VirtualNetworkPeering],
		},
		network(kind{
			typ: typePublicIP, label: "public-ip", model: model[armnetwork.PublicIPAddress],
			admit: admitPublicIP, inUseCode: "PublicIPAddressCannotBeDeleted",
		}),
	}
}

func admitSecurityRule(t *turn, r, _ *resource) *Error {
	priority := r.body.number("properties", "priority")
	if priority < 100 || priority > 4096 {
		return invalid("SecurityRuleInvalidPriority", "Security rule %s has priority %d, which is not from 100 to 4096.", r.name(), priority)
	}
	for _, property := range []string{"access", "direction", "protocol"} {
		if r.text(property) == "" {
			return invalid("SecurityRuleParametersMissing", "Security rule %s lacks its %s.", r.name(), property)
		}
	}
	for _, other := range t.s.siblings(r) {
		if other.body.number("properties", "priority") == priority && other.text("direction") == r.text("direction") {
			return invalid("SecurityRuleConflict", "Security rules %s and %s have the same priority and direction.", r.name(), other.name())
		}
	}
	return nil
}

func parsePrefixes(r *resource, texts []string) (prefixes []netip.Prefix, refusal *Error) {
	if len(texts) == 0 {
		return nil, invalid("InvalidAddressPrefixFormat", "Resource %s has no address prefix.", r.id)
	}
	for _, text := range texts {
		prefix, err := netip.ParsePrefix(text)
		if err != nil {
			return nil, invalid("InvalidAddressPrefixFormat", "Address prefix '%s' of resource %s is not formatted correctly.", text, r.id)
		}
		if prefix != prefix.Masked() {
			return nil, invalid("InvalidCIDRNotation", "The address prefix %s of resource %s should be %s.", text, r.id, prefix.Masked())
		}
		prefixes = append(prefixes, prefix)
	}
	return prefixes, nil
}

func addressSpace(vnet *resource) ([]netip.Prefix, *Error) {
	return parsePrefixes(vnet, vnet.body.Texts("properties", "addressSpace", "addressPrefixes"))
}

func subnetPrefixes(subnet *resource) ([]netip.Prefix, *Error) {
	if prefix := subnet.text("addressPrefix"); prefix != "" {
		return parsePrefixes(subnet, []string{prefix})
	}
	return parsePrefixes(subnet, subnet.body.Texts("properties", "addressPrefixes"))
}

func admitVNet(t *turn, r, old *resource) *Error {
	r.keep(old, "resourceGuid", uuid.NewString())
	_, err := addressSpace(r)
	for _, subnet := range t.s.all(typeSubnet, r.id) {
		if err == nil {
			err = t.s.checkRange(subnet)
		}
	}
	return err
}

func admitSubnet(t *turn, r, old *resource) *Error {
	r.body.setDefault("Disabled", "properties", "privateEndpointNetworkPolicies")
	r.body.setDefault("Enabled", "properties", "privateLinkServiceNetworkPolicies")
	if err := t.s.checkRange(r); err != nil || old == nil {
		return err
	}
	now, _ := subnetPrefixes(r)
	if before, _ := subnetPrefixes(old); !slices.Equal(before, now) && t.s.checkUnused(r, nil) != nil {
		return invalid("InUseSubnetCannotBeUpdated", "Subnet %s is in use and cannot be updated.", r.name())
	}
	return nil
}

func (s *Subscription) checkRange(subnet *resource) *Error {
	space, _ := addressSpace(s.root(subnet))
	prefixes, err := subnetPrefixes(subnet)
	for _, prefix := range prefixes {
		if prefix.Addr().Is4() && prefix.Bits() > 29 {
			return invalid("NetcfgInvalidSubnet", "Subnet '%s' is smaller than /29.", subnet.name())
		}
		if !slices.ContainsFunc(space, func(p netip.Prefix) bool { return p.Contains(prefix.Addr()) && p.Bits() <= prefix.Bits() }) {
			return invalid("NetcfgSubnetRangeOutsideVnet", "The range of subnet '%s' is outside that of virtual network '%s'.", subnet.name(), nameOf(subnet.holder))
		}
		for _, other := range s.siblings(subnet) {
			if taken, _ := subnetPrefixes(other); slices.ContainsFunc(taken, prefix.Overlaps) {
				return invalid("NetcfgSubnetRangesOverlap", "The range of subnet '%s' overlaps that of '%s'.", subnet.name(), other.name())
			}
		}
	}
	return err
}

// settleSKU gives a public IP or load balancer its SKU, which cannot change.
func settleSKU(r, old *resource) *Error {
	r.body.setDefault("Basic", "sku", "name")
	r.body.setDefault("Regional", "sku", "tier")
	if old != nil && old.body.Text("sku", "name") != r.body.Text("sku", "name") {
		return invalid("SkuCannotBeChangedOnUpdate", "The SKU of %s cannot be changed.", r.id)
	}
	return nil
}

func admitPublicIP(t *turn, r, old *resource) *Error {
	if err := settleSKU(r, old); err != nil {
		return err
	}
	r.body.setDefault("Dynamic", "properties", "publicIPAllocationMethod")
	r.body.setDefault("IPv4", "properties", "publicIPAddressVersion")
	r.body.setDefault(4, "properties", "idleTimeoutInMinutes")
	if r.body.Text("sku", "name") == "Standard" && r.text("publicIPAllocationMethod") != "Static" {
		return invalid("StandardSkuPublicIPAddressesMustBeStatic", "Standard public IP %s must have its allocation method set to Static.", r.id)
	}
	n := t.s.next()
	r.keep(old, "ipAddress", fmt.Sprintf("198.18.%d.%d", n/250%256, n%250+1)) // a range that is never routed
	return t.s.checkZones(r)
}
