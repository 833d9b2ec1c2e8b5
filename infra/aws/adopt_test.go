package aws_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	iamtypes "github.com/aws/aws-sdk-go-v2/service/iam/types"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	"github.com/berth-hcp/berth/infra"
	"github.com/berth-hcp/berth/k8s/api/v1alpha1"
)

func (h *hci) wantOrigins(want v1alpha1.Origin) {
	h.t.Helper()
	for _, row := range h.report.Resources {
		if row.Origin != want && row.ID != h.publicZone {
			h.t.Errorf("%s %s is %q, want %s", row.Kind, row.Name, row.Origin, want)
		}
	}
}

func TestWhatTheCLIMadeIsAdoptedWithNoNewResource(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		cli
		subDomain string
	}{
		"defaults":               {cli{}, "example"},
		"zones in another order": {cli{name: "wren", zones: "cab"}, "wren"},
		"a prefix and a range":   {cli{name: "wren", prefix: "shop", network: "172.20"}, "shop"},
		"no prefix":              {cli{prefix: "none"}, ""},
		"a single NAT gateway":   {cli{zones: "ba", singleNAT: true}, "example"},
		"public only":            {cli{zones: "ab", publicOnly: true}, "example"},
		"a proxy":                {cli{zones: "ab", proxy: true}, "example"},
		"zones with no tags":     {cli{untaggedZones: true}, "example"},
	} {
		t.Run(name, func(t *testing.T) {
			h := newAccount(t).adopter("wren-x7k2p")
			output := c.make(h.account, "wren-x7k2p")
			before := h.inventory()

			if _, actions := h.plan(infra.PlanApply); actions[infra.ActionAdopt] == 0 || len(actions) != 2 || actions[infra.ActionKeep] != 1 {
				t.Errorf("the plan is to %v, want to keep the public zone and adopt the rest", actions)
			}
			h.apply().wantInventory(before)
			for _, call := range h.Writes() {
				if !slices.Contains([]string{"CreateTags", "ChangeTagsForResource", "PutRolePolicy", "ChangeResourceRecordSets"}, call.Action) && call.Action[:3] != "Tag" {
					t.Errorf("adoption called %s", call.Action)
				}
			}
			same(t, "infrastructure", h.report.Infrastructure, output)
			same(t, "subdomain", h.Record.SubDomain, c.subDomain)
			same(t, "leftovers", h.report.Leftovers, []string{})
			same(t, "mark", h.tagsOf(h.id("VPC", ""))[ownerTag], "infra/adopter")
			h.verify().wantOrigins(v1alpha1.OriginAdopted)
			h.destroy().wantInventory(h.empty)
		})
	}
}

func TestAdoptionTakesAlongWhatElseTheCLILeft(t *testing.T) {
	h := newAccount(t).adopter("wren")
	cli{}.make(h.account, "wren")
	h.address(ownedBy("wren", "Name", "wren-eip-us-east-1a")...)
	h.role("wren-karpenter", trustEC2, iamtypes.Tag{Key: new("hypershift.openshift.io/infra-id"), Value: new("wren")})
	h.apply().verify().destroy().wantInventory(h.empty)
}

func TestAdoptionAddsTheZonesOfTheSpecToThoseItFinds(t *testing.T) {
	h := newAccount(t).adopter("wren")
	cli{zones: "cb", singleNAT: true}.make(h.account, "wren")
	h.aws.Zones = []string{"us-east-1a", "us-east-1b"}
	zones := h.apply().values().Zones
	same(t, "zones", []string{zones[0].Zone, zones[1].Zone, zones[2].Zone}, []string{"us-east-1c", "us-east-1b", "us-east-1a"})
	same(t, "the new zone's way out", h.wayOut(zones[2].Subnet.ID), h.id("NAT gateway", "1c"))
}

func TestAdoptionUnderReportWritesNothingAndCanStillBeDestroyed(t *testing.T) {
	h := newAccount(t).adopter("wren")
	cli{}.make(h.account, "wren")
	must(h.ec2.DeleteVpcEndpoints(h.ctx, &ec2.DeleteVpcEndpointsInput{
		VpcEndpointIds: []string{*must(h.ec2.DescribeVpcEndpoints(h.ctx, nil)).VpcEndpoints[0].VpcEndpointId},
	}))
	h.spec.DriftPolicy = v1alpha1.DriftReport
	for range 2 {
		h.refuses(infra.Apply, v1alpha1.ReasonDrifted, "S3 endpoint", "missing")
	}
	same(t, "an unmarked VPC", h.row("VPC", "").State, v1alpha1.StateReady)
	h.destroy().wantInventory(h.empty)
}

func TestAHandMadeVPCOfAnyRangeGetsTheRestBuiltInIt(t *testing.T) {
	t.Parallel()
	for cidr, firstSubnet := range map[string]string{"192.168.0.0/16": "192.168.128.0/20", "10.9.8.0/21": "10.9.12.0/25", "10.1.2.0/24": "10.1.2.128/27"} {
		t.Run(cidr, func(t *testing.T) {
			h := newAccount(t).adopter("wren")
			h.aws.Zones = []string{"us-east-1a", "us-east-1b", "us-east-1c"}
			vpc := h.vpc(cidr, ownedBy("wren")...)
			h.apply().verify().wantCounts(built(3))
			same(t, "VPC", []string{h.values().VPC, h.report.Infrastructure.Networking.MachineNetwork[0].CIDR}, []string{*vpc, cidr})
			same(t, "range", h.rangeOf(h.values().Zones[0].Subnet.ID), firstSubnet)
			same(t, "name", h.tagsOf(vpc)["Name"], "wren-vpc")
			h.destroy().wantInventory(h.empty)
		})
	}
}

func TestSomeoneElsesPartOfAHandMadeVPCIsLeftAsItIs(t *testing.T) {
	h := newAccount(t).adopter("wren")
	vpc := h.vpc("10.0.0.0/16", ownedBy("wren")...)
	subnet, gateway, main := h.subnet(vpc, "us-east-1a", "10.0.0.0/24"), h.gateway(vpc), h.mainTable(vpc).RouteTableId
	before := h.inventory()

	h.apply().verify()
	same(t, "the main table, which their subnet follows", h.mainTable(vpc).RouteTableId, main)
	same(t, "way out", h.wayOut(h.values().Zones[0].PublicSubnet.ID), gateway)
	h.fails(infra.Destroy, infra.ReasonBlocked)
	for _, id := range []string{*subnet, *gateway} {
		if !slices.ContainsFunc(h.report.Leftovers, func(r v1alpha1.Resource) bool { return r.ID == id && r.State == v1alpha1.StateBlocking }) {
			t.Errorf("%s is not among the blockers %v", id, h.report.Leftovers)
		}
	}
	h.wantInventory(append(before, "dhcp-options "+h.row("DHCP options", "").ID))
}

func TestAnotherToolsClusterOfTheSameNameIsNeverTouched(t *testing.T) {
	t.Parallel()
	for name, theirs := range map[string]func(*account){
		"its network": func(a *account) { cli{}.make(a, "prod") },
		"only a machine": func(a *account) {
			a.machine(a.subnet(a.vpc("10.0.0.0/16"), "us-east-1a", "10.0.0.0/24"), nil, ownedBy("prod")...)
		},
		"only a role":     func(a *account) { a.role("prod-node-pool", trustEC2) },
		"an orphaned HCI": func(a *account) { other := a.hci("other", "a"); other.spec.InfraID = "prod"; other.apply() },
	} {
		t.Run(name, func(t *testing.T) {
			h := newAccount(t).hci("prod", "a")
			theirs(h.account)
			h.refuses(infra.Apply, v1alpha1.ReasonInfraIDConflict, "prod", "spec.infraID")
			if h.destroy().wantNoWrites(); h.Record != nil {
				t.Error("an HCI that made nothing has a record")
			}
		})
	}
}

func TestAClusterThatTakesTheTagLaterSurvivesDestroy(t *testing.T) {
	h := newAccount(t).hci("prod", "a").apply()
	before := h.inventory()
	vpc := h.vpc("10.1.0.0/16", ownedBy("prod")...)
	h.gateway(vpc, ownedBy("prod")...)
	h.group(vpc, "nodes", ownedBy("prod")...)
	h.address(ownedBy("prod")...)
	theirs := slices.DeleteFunc(h.inventory(), func(line string) bool { return slices.Contains(before, line) })

	h.refuses(infra.Apply, v1alpha1.ReasonInfraIDConflict)
	h.destroy().wantInventory(append(theirs, h.empty...))
}

func TestTheHubsInfraIDIsRefusedWithoutACall(t *testing.T) {
	h := newAccount(t).adopter("hub-x1")
	h.fails(infra.Apply, v1alpha1.ReasonInfraIDConflict, "hub's own")
	h.Record = &v1alpha1.Record{Account: h.ID}
	h.fails(infra.Destroy, v1alpha1.ReasonInfraIDConflict)
	same(t, "calls", len(h.Calls()), 0)
}

func TestAnOrphanedHCIPassesToTheOneThatAdoptsIt(t *testing.T) {
	first := newAccount(t).hci("heron", "ab")
	first.spec.ManageDNS = true
	before := first.apply().inventory()

	second := first.adopter("heron")
	second.spec.ManageDNS = true
	second.apply().verify().wantOrigins(v1alpha1.OriginAdopted)
	same(t, "infrastructure", second.report.Infrastructure, first.report.Infrastructure)
	second.wantInventory(before)

	before = second.runCluster().inventory()
	first.destroy().wantInventory(before)
	second.destroy().wantInventory(first.empty)
}

func TestTwoCandidatesForOneResourceAreNamedAndNeitherIsChosen(t *testing.T) {
	h := newAccount(t).adopter("wren")
	one, other := h.vpc("10.0.0.0/16", ownedBy("wren")...), h.vpc("10.1.0.0/16", ownedBy("wren")...)
	h.refuses(infra.Apply, infra.ReasonAmbiguous, *one, *other)
}

func TestAdoptionDoesNotTakeTheRolesOfAnotherHubsCluster(t *testing.T) {
	h := newAccount(t).adopter("wren")
	output := cli{}.make(h.account, "wren")
	h.machine(&output.Platform.AWS.Zones[0].Subnet.ID, nil, ownedBy("wren")...)
	h.Host.OIDCBucket = "another-hub"
	h.refuses(infra.Apply, v1alpha1.ReasonInfraIDConflict, "another hosting cluster")
}

func TestAdoptionDoesNotTakeTheRolesOfAClusterInAnotherRegion(t *testing.T) {
	h := newAccount(t).adopter("wren")
	h.makeIAM("wren", h.issuer("wren"))
	bucket, key := new(h.oidcBucket()), new("wren/openid/v1/jwks")
	must(0, h.CreateBucket(h.ctx, h.region, *bucket))
	must(h.s3.PutObject(h.ctx, &s3.PutObjectInput{Bucket: bucket, Key: key, Body: strings.NewReader("{}")}))
	h.Host.OIDCBucket = "another-hub"
	h.refuses(infra.Apply, v1alpha1.ReasonInfraIDConflict, h.issuer("wren"))

	must(h.s3.DeleteObject(h.ctx, &s3.DeleteObjectInput{Bucket: bucket, Key: key}))
	h.apply()
}

func TestAdoptionKeepsTheIssuerOfARunningCluster(t *testing.T) {
	h := newAccount(t).adopter("wren")
	issuer := cli{}.make(h.account, "wren").IssuerURL
	h.Host.OIDCBucket, h.InUse = "a-newer-bucket", true
	same(t, "field", h.refuses(infra.Apply, v1alpha1.ReasonInfraIDConflict, issuer).Field, "spec.infrastructure.issuerURL")

	h.spec.Infrastructure = &v1alpha1.Infrastructure{IssuerURL: issuer}
	same(t, "issuer", h.apply().report.Infrastructure.IssuerURL, issuer)
}

func TestAnHCIOfTheSameNameOnAnotherHubIsNotTakenOver(t *testing.T) {
	theirs := newAccount(t).hci("heron", "a").apply()
	h := theirs.hci("heron", "a")
	h.Host.OIDCBucket = "another-hub"
	h.refuses(infra.Apply, v1alpha1.ReasonInfraIDConflict, "another hosting cluster")
	h.destroy().wantNoWrites()
	theirs.verify()
}

func TestNeighboursWithSimilarNamesAreUntouched(t *testing.T) {
	a := newAccount(t)
	for _, name := range []string{"dev-2", "my-dev", "dev-image-registry-x"} {
		a.hci(name, "a").apply().runCluster()
	}
	// An HCI of the same name on another hub, and a CLI cluster of the same name in another VPC.
	twin := a.hci("dev", "a")
	twin.spec.InfraID, twin.spec.SubDomain = "de", "twin"
	twin.apply()
	cli{name: "dev"}.make(a, "dev-x7k2p")
	before := a.inventory()

	h := a.hci("dev", "a").apply()
	h.wantOrigins(v1alpha1.OriginCreated)
	same(t, "leftovers", h.report.Leftovers, []string{})
	h.runCluster().sweep().destroy().wantInventory(before)
}
