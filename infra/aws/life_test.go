package aws_test

import (
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/route53"

	"github.com/berth-hcp/berth/k8s/api/v1alpha1"
)

func TestThreeZonesAreBuiltVerifiedAndDestroyedWithinTheCallBudget(t *testing.T) {
	h := newAccount(t).hci("heron", "abc")
	within := func(what string, budget int) {
		t.Helper()
		if t.Logf("%d calls to %s", len(h.Calls()), what); len(h.Calls()) > budget {
			t.Errorf("the budget is %d", budget)
		}
		h.ResetCalls()
	}

	h.apply().wantCounts(built(3))
	within("create", 140)
	h.verify()
	within("verify", 55)
	h.destroy().wantInventory(h.empty)
	within("destroy", 140)
}

// wantRouting wants each private subnet to leave by its zone's NAT gateway, and each public one by the internet gateway.
func (h *hci) wantRouting() {
	h.t.Helper()
	for _, zone := range h.values().Zones {
		same(h.t, "private way out", h.wayOut(zone.Subnet.ID), h.id("NAT gateway", zone.Zone))
		same(h.t, "public way out", h.wayOut(zone.PublicSubnet.ID), h.id("Internet gateway", ""))
	}
}

func TestTheNetworkHasTheCLIsNamesRangesAndTags(t *testing.T) {
	h := newAccount(t).hci("heron", "ba")
	h.aws.ResourceTags = []v1alpha1.AWSTag{{Key: "cost-center", Value: "4711"}}
	h.apply().wantRouting()
	h.wantOrigins(v1alpha1.OriginCreated)

	var ranges []string
	for _, zone := range h.values().Zones {
		ranges = append(ranges, zone.Zone, h.rangeOf(zone.PublicSubnet.ID), h.rangeOf(zone.Subnet.ID))
	}
	same(t, "ranges", ranges, []string{"us-east-1b", "10.0.0.0/20", "10.0.128.0/20", "us-east-1a", "10.0.16.0/20", "10.0.144.0/20"})
	same(t, "tags", h.tagsOf(h.id("Private subnet", "1a")), map[string]string{
		"Name": "heron-private-us-east-1a", "kubernetes.io/cluster/heron": "owned", "kubernetes.io/role/internal-elb": "1",
		"karpenter.sh/discovery": "heron", "hypershift.openshift.io/infra-id": "heron", "hypershift.openshift.io/cluster-name": "heron",
		"hypershift.openshift.io/source": "berth", ownerTag: "infra/heron", "cost-center": "4711",
	})
	for kind, name := range map[string]string{
		"VPC": "heron-vpc", "Internet gateway": "heron-igw", "Public subnet": "heron-public-us-east-1b", "Elastic IP": "heron-eip-us-east-1b",
		"NAT gateway": "heron-nat-us-east-1b", "Public route table": "heron-public", "Private route table": "heron-private-us-east-1b",
		"DHCP options": "", "S3 endpoint": "",
	} {
		tags := h.tagsOf(h.id(kind, ""))
		same(t, kind, []string{tags["Name"], tags["kubernetes.io/cluster/heron"]}, []string{name, "owned"})
	}
	same(t, "main table", h.mainTable(h.id("VPC", "")).RouteTableId, h.id("Public route table", ""))
	for kind, name := range map[string]string{"Private zone": "heron.example.com", "Local zone": "heron.hypershift.local"} {
		soa := strings.Fields(h.recordValues(*h.id(kind, name), name, "SOA")[0])
		same(t, "negative caching", soa[6:], []string{"60"})
	}
}

func TestASingleNATGatewayServesEveryZone(t *testing.T) {
	h := newAccount(t).hci("heron", "ab")
	h.aws.NATGateways, h.aws.VPCCIDR = v1alpha1.NATSingle, "172.31.0.0/16"
	want := built(2)
	want["address"], want["nat-gateway"] = 1, 1
	h.apply().verify().wantCounts(want)
	same(t, "way out", h.wayOut(h.values().Zones[1].Subnet.ID), h.id("NAT gateway", "1a"))
	same(t, "range", h.rangeOf(h.values().Zones[1].Subnet.ID), "172.31.144.0/20")
}

func TestAnHCIThatLostItsRecordFindsItsResourcesByTheirMarks(t *testing.T) {
	h := newAccount(t).hci("heron", "ab").apply()
	again := h.hci("heron", "").verify()
	again.wantOrigins(v1alpha1.OriginCreated)
	same(t, "infrastructure", again.report.Infrastructure, h.report.Infrastructure)
}

func TestAnHCIWhoseKeyFitsNoTagIsStillMarked(t *testing.T) {
	h := newAccount(t).hci(strings.Repeat("heron.", 42)+"x", "a")
	h.apply().verify().destroy().wantInventory(h.empty)
}

func TestManagedDNSIsDelegatedFromTheParentAndIsAllThatIngressMayWrite(t *testing.T) {
	h := newAccount(t).hci("heron", "a")
	h.spec.ManageDNS, h.spec.SubDomain = true, "shop"
	own := h.apply().verify().report.Infrastructure.DNS.PublicZoneID
	servers := h.recordValues(own, "shop.example.com", "NS")
	if len(servers) == 0 {
		t.Fatalf("%s is not a zone for shop.example.com", own)
	}
	same(t, "delegation", h.recordValues(h.publicZone, "shop.example.com", "NS"), servers)
	if policy := h.policy("openshift-ingress"); !strings.Contains(policy, own) || strings.Contains(policy, h.publicZone) {
		t.Errorf("the ingress role has %s", policy)
	}

	h.putRecord(h.publicZone, "shop.example.com", "NS", "ns.example.net")
	h.apply()
	same(t, "repaired delegation", h.recordValues(h.publicZone, "shop.example.com", "NS"), servers)
	h.runCluster().destroy().wantInventory(h.empty)
}

func TestDestroyLeavesADelegationThatWasPointedElsewhere(t *testing.T) {
	h := newAccount(t).hci("heron", "a")
	h.spec.ManageDNS = true
	h.apply().putRecord(h.publicZone, "heron.example.com", "NS", "ns.example.net")
	h.destroy().destroy().wantCounts(map[string]int{"hosted-zone": 1, "record": 1})
	same(t, "delegation", h.recordValues(h.publicZone, "heron.example.com", "NS"), []string{"ns.example.net"})
}

func TestDestroyRemovesADelegationWhoseZoneIsGone(t *testing.T) {
	h := newAccount(t).hci("heron", "a")
	h.spec.ManageDNS = true
	must(h.route53.DeleteHostedZone(h.ctx, &route53.DeleteHostedZoneInput{Id: h.apply().id("Public zone", "heron.example.com")}))
	h.destroy().wantInventory(h.empty)
}
