package aws_test

import (
	"testing"

	"github.com/berth-hcp/berth/infra"
	"github.com/berth-hcp/berth/k8s/api/v1alpha1"
)

func supply(values v1alpha1.AWSInfrastructure) *v1alpha1.Infrastructure {
	return &v1alpha1.Infrastructure{Platform: v1alpha1.PlatformInfrastructure{AWS: &values}}
}

func TestSuppliedBeatsTaggedEvenAfterItLeavesTheSpec(t *testing.T) {
	h := newAccount(t).adopter("wren")
	h.spec.Infrastructure = cli{zones: "ab"}.make(h.account, "wren")
	values, before := h.spec.Infrastructure.DeepCopy(), h.inventory()

	same(t, "infrastructure", h.verify().report.Infrastructure, values)
	h.wantOrigins(v1alpha1.OriginSupplied)
	h.spec.Infrastructure = nil
	same(t, "infrastructure", h.verify().report.Infrastructure, values)
	h.runCluster().destroy().wantInventory(before)
}

func TestSuppliedSubnetsGetZonesAndIdentitiesAndNothingElse(t *testing.T) {
	h := newAccount(t).hci("heron", "")
	vpc := h.vpc("10.5.0.0/16")
	subnet := h.subnet(vpc, "us-east-1b", "10.5.0.0/24")
	h.networkInterface(subnet)
	h.spec.Infrastructure = supply(v1alpha1.AWSInfrastructure{VPC: *vpc, Zones: []v1alpha1.AWSZone{{Zone: "us-east-1b", Subnet: v1alpha1.AWSSubnet{ID: *subnet}}}})
	before := h.inventory()

	h.apply().wantCounts(map[string]int{"vpc": 1, "subnet": 1, "hosted-zone": 3, "oidc-provider": 1, "role": 8, "instance-profile": 1})
	same(t, "range", h.report.Infrastructure.Networking.MachineNetwork[0].CIDR, "10.5.0.0/16")
	same(t, "tags", len(h.tagsOf(vpc))+len(h.tagsOf(subnet)), 0)
	h.verify().destroy().wantInventory(before)
}

func TestSubnetsAreBuiltInASuppliedVPCAroundWhatItHas(t *testing.T) {
	h := newAccount(t).hci("heron", "ab")
	vpc := h.vpc("10.0.0.0/16")
	h.subnet(vpc, "us-east-1a", "10.0.0.0/19")
	gateway, main := h.gateway(vpc), h.mainTable(vpc).RouteTableId
	h.spec.Infrastructure = supply(v1alpha1.AWSInfrastructure{VPC: *vpc})
	before := h.inventory()

	h.apply().verify().wantRouting()
	same(t, "gateway", h.id("Internet gateway", ""), gateway)
	same(t, "main table", h.mainTable(vpc).RouteTableId, main)
	h.destroy().wantInventory(before)
}

func TestWhatWasCreatedAndIsThenSuppliedIsKept(t *testing.T) {
	h := newAccount(t).hci("heron", "a").apply()
	h.spec.Infrastructure = h.report.Infrastructure
	h.verify()
	h.spec.Infrastructure = nil
	h.destroy().wantCounts(map[string]int{"vpc": 1, "dhcp-options": 1, "subnet": 2, "hosted-zone": 3, "role": 8, "instance-profile": 1, "oidc-provider": 1})
}

func TestAnHCICannotMoveToAnotherVPCAndStillDestroysItsOwn(t *testing.T) {
	h := newAccount(t).hci("heron", "a")
	other := h.vpc("10.1.0.0/16")
	before := h.inventory()
	h.apply().spec.Infrastructure = supply(v1alpha1.AWSInfrastructure{VPC: *other})
	h.refuses(infra.Apply, v1alpha1.ReasonInvalidSpec, "cannot move")
	h.destroy().wantInventory(before)
}

func TestAWrongSuppliedValueIsRefusedAtItsField(t *testing.T) {
	a := newAccount(t)
	good := cli{}.make(a, "wren")
	strange := a.vpc("10.1.0.0/16")
	a.setHostnames(strange, false)
	type values = v1alpha1.Infrastructure
	for name, c := range map[string]struct {
		field string
		spoil func(*values)
	}{
		"no such VPC":             {"platform.aws.vpc", func(v *values) { v.Platform.AWS.VPC = "vpc-0000" }},
		"a VPC without names":     {"platform.aws.vpc", func(v *values) { *v = *supply(v1alpha1.AWSInfrastructure{VPC: *strange}) }},
		"another range":           {"networking.machineNetwork", func(v *values) { v.Networking.MachineNetwork[0].CIDR = "10.9.0.0/16" }},
		"a subnet elsewhere":      {"platform.aws.zones[0].publicSubnet.id", func(v *values) { v.Platform.AWS.Zones[0].Zone = "us-east-1c" }},
		"a public zone":           {"dns.privateZoneID", func(v *values) { v.DNS.PrivateZoneID = a.publicZone }},
		"a private zone":          {"dns.publicZoneID", func(v *values) { v.DNS.PublicZoneID = v.DNS.PrivateZoneID }},
		"another VPC's zone":      {"dns.privateZoneID", func(v *values) { v.DNS.PrivateZoneID = a.privateZone(strange, "wren.example.com") }},
		"no such role":            {"platform.aws.rolesRef.storageARN", func(v *values) { v.Platform.AWS.RolesRef.StorageARN += "x" }},
		"another operator's role": {"platform.aws.rolesRef.storageARN", func(v *values) { v.Platform.AWS.RolesRef.StorageARN = v.Platform.AWS.RolesRef.IngressARN }},
		"another issuer":          {"platform.aws.rolesRef.ingressARN", func(v *values) { v.IssuerURL += "2" }},
		"no such profile":         {"platform.aws.instanceProfile", func(v *values) { v.Platform.AWS.InstanceProfile = "absent" }},
	} {
		h := a.hci("heron", "")
		h.spec.Infrastructure = good.DeepCopy()
		c.spoil(h.spec.Infrastructure)
		if p := infra.AsProblem(h.run(h.ctx, infra.Apply)); p == nil || p.Field != "spec.infrastructure."+c.field {
			t.Errorf("%s: got %+v, want a failure at %s", name, p, c.field)
		}
	}
	a.wantNoWrites()
}
