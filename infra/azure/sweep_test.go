package azure_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"

	"github.com/berth-hcp/berth/e2e/sandbox/azurecloud"
	"github.com/berth-hcp/berth/infra"
	"github.com/berth-hcp/berth/k8s/api/v1alpha1"
)

func TestASweepShutsTheTeamOutAndThenRemovesAllThatItLeft(t *testing.T) {
	h := newSite(t).hci("ibis").do(infra.Apply)
	issuer, disk := h.report.Infrastructure.IssuerURL, h.id("Managed identity", "disk")
	theirs := h.put("theirs", identities, "monitoring", object{})
	h.rule(h.values().SecurityGroupID, "office", 100, "*")
	h.grant("ibis-ibis", uuid.NewString(), uuid.NewString(), contributor) // a person's
	h.assign("ibis-ibis", uuid.NewString(), theirs, contributor)          // no cluster can grant a role
	h.record(h.zone, "*.apps.ibis2")
	h.record(h.zone, "*.apps.xibis")
	clean := h.Inventory()

	h.runCluster()
	h.federate(disk, "pipeline", "https://ci.invalid", "pipeline")
	h.assign("theirs", uuid.NewString(), disk, contributor)
	h.InUse = true
	equal(t, "leftovers under a cluster", len(h.verify().report.Leftovers), 0)

	h.InUse, h.IssuerKey = false, secondKey
	h.ResetCalls()
	h.do(infra.Sweep).holds(clean)
	equal(t, "keys", h.publishedKeys(issuer), []string{kidOf(secondKey)})
	for _, write := range h.Writes()[:2] {
		if !write.Is("Microsoft.Storage/*") || write.Is("*/delete") {
			t.Errorf("%s came before the new key", write.Action)
		}
	}
	h.verify()
}

func TestNothingIsSweptWhileTheOldKeyStillWorks(t *testing.T) {
	h := newSite(t).hci("ibis").do(infra.Apply)
	h.runCluster()
	before := h.Inventory()
	h.IssuerKey = secondKey
	h.Deny("*/listKeys/action")
	h.fails(infra.Sweep, "PermissionDenied", "listKeys")
	h.holds(before)
}

func TestMachinesAndDataThatNoLeaseExplainsWaitForAnAdmin(t *testing.T) {
	for name, leave := range map[string]func(*hci) string{
		"a disk from before the lease": func(h *hci) string {
			defer func() { h.LeasedSince = time.Now().Add(time.Minute) }()
			return h.disk("ibis-ibis", "data", object{"kubernetes.io_cluster.ibis": "owned"})
		},
		"a disk without the cluster's tag": func(h *hci) string { h.lease(); return h.disk("ibis-vnet-ibis", "data", nil) },
		"a machine and no lease":           func(h *hci) string { return h.machine("ibis-ibis", h.values().SubnetID, "ibis") },
	} {
		t.Run(name, func(t *testing.T) {
			h := newSite(t).hci("ibis").do(infra.Apply)
			id, issuer := leave(h), h.report.Infrastructure.IssuerURL
			h.refuses(infra.Sweep, v1alpha1.ReasonUnexplainedMachines, id)
			before := h.Inventory()
			h.fails(infra.Destroy, v1alpha1.ReasonUnexplainedMachines, id)
			h.holds(before)
			equal(t, "a key is published", len(h.publishedKeys(issuer)) > 0, h.LeasedSince.IsZero())
			h.refuses(infra.Destroy, v1alpha1.ReasonUnexplainedMachines, id)
			for _, row := range h.report.Leftovers {
				h.Confirmed = append(h.Confirmed, row.ID)
			}
			h.do(infra.Destroy).holds(h.bare)
		})
	}
}

func TestDestroyNamesAndLeavesWhatIsSomeoneElses(t *testing.T) {
	for name, intrude := range map[string]func(*hci) string{
		"an address in the group":    func(h *hci) string { return h.address("ibis-ibis", "ibis2", object{"k8s-azure-cluster-name": "ibis2"}) },
		"an identity beside ours":    func(h *hci) string { return h.put("ibis-id-ibis", identities, "theirs", object{}) },
		"an interface in the subnet": func(h *hci) string { return h.nic("dns", "theirs", h.values().SubnetID, nil) },
		"a subnet behind the security group": func(h *hci) string {
			vnet, _ := h.vnet("dns", "theirs", "nodes", "10.9", h.values().SecurityGroupID)
			return vnet
		},
	} {
		t.Run(name, func(t *testing.T) {
			h := newSite(t).hci("ibis").do(infra.Apply)
			id := intrude(h)
			h.fails(infra.Destroy, infra.ReasonBlocked, id)
			counts := h.Counts()
			equal(t, "theirs is there, and load balancers and roles", []any{h.has(id), counts["load-balancer"], counts["role-assignment"]}, []any{true, 0, 0})
			h.remove(id)
			h.do(infra.Destroy).holds(h.bare)
		})
	}
}

func TestDestroySucceedsAfterAGroupWasDeletedByHand(t *testing.T) {
	t.Parallel()
	for _, groups := range []string{"ibis-ibis", "ibis-id-ibis", "ibis-ibis ibis-vnet-ibis ibis-nsg-ibis ibis-id-ibis"} {
		t.Run(groups, func(t *testing.T) {
			h := newSite(t).hci("ibis")
			h.spec.ManageDNS = groups == "ibis-ibis"
			h.do(infra.Apply)
			for group := range strings.FieldsSeq(groups) {
				h.remove(h.GroupID(group))
			}
			h.do(infra.Destroy).holds(h.bare)
		})
	}
}

func TestALockIsNamedAndDestroyFinishesOnceItIsGone(t *testing.T) {
	h := newSite(t).hci("ibis").do(infra.Apply)
	unlock := h.Lock(h.values().SecurityGroupID)
	p := h.fails(infra.Destroy, infra.ReasonBlocked, "lock")
	equal(t, "blocker, and a request ID", []any{p.BlockerID, p.RequestID != ""}, []any{h.id("Security group", ""), true})
	unlock()
	h.do(infra.Destroy).holds(h.bare)
}

func TestTheIssuersNameIsKeptWhileAnIdentityTrustsIt(t *testing.T) {
	h := newSite(t).hci("ibis").do(infra.Apply)
	h.Inject(azurecloud.Fail(identities+"/delete", "AuthorizationFailed"))
	h.fails(infra.Destroy, "PermissionDenied")
	equal(t, "identities and accounts", []int{h.Counts()["identity"], h.Counts()["storage-account"]}, []int{1, 1})
}

func TestNeighboursCannotHarmEachOther(t *testing.T) {
	s := newSite(t)
	named := func(subDomain, infraID string) *hci {
		h := s.hci(subDomain)
		h.spec.SubDomain, h.spec.InfraID = subDomain, infraID
		return h
	}
	ours := named("a", "b-c").do(infra.Apply)
	ours.runCluster()
	before := s.Inventory()

	named("a-b", "c").refuses(infra.Apply, v1alpha1.ReasonInfraIDConflict, "a-b-c")
	similar := named("a2", "b-c2").do(infra.Apply)
	similar.runCluster()
	similar.do(infra.Destroy).holds(before)

	// On another hub, the same infra ID gives the same name to the assignment on the public zone's group.
	twin := s.hci("b-c").do(infra.Apply).verify()
	twin.do(infra.Destroy).holds(before)
}

func TestAnHCIThatWasTakenOverDestroysNothing(t *testing.T) {
	s := newSite(t)
	former := s.hci("ibis").do(infra.Apply)
	s.adopter("ibis").do(infra.Apply).runCluster()
	former.lease()
	s.quietly(func() { former.do(infra.Destroy) })
	if !slices.ContainsFunc(former.report.Resources, func(r v1alpha1.Resource) bool { return r.Kind == "Virtual network" && r.State == v1alpha1.StateKept }) {
		t.Errorf("the network is not shown as kept: %v", former.report.Resources)
	}
}

func TestAGroupIsNotDeletedByACredentialThatCannotSeeAllOfIt(t *testing.T) {
	h := newSite(t).hci("ibis").do(infra.Apply)
	theirs := h.disk("ibis-ibis", "theirs", nil)
	h.Deny("Microsoft.Compute/*")
	h.fails(infra.Destroy, "PermissionDenied", "*/read")
	h.Deny()
	h.AllowOnly("Microsoft.Resources/*", "Microsoft.Authorization/*", "Microsoft.Network/*", "Microsoft.Storage/*", "Microsoft.ManagedIdentity/*")
	h.fails(infra.Destroy, "PermissionDenied", "*/read")
	equal(t, "the unseen disk is there", h.has(theirs), true)
}

func TestADepartedTeamIsShutOutWhileItsLeftoversWaitForAnAdmin(t *testing.T) {
	h := newSite(t).hci("ibis").do(infra.Apply)
	issuer := h.report.Infrastructure.IssuerURL
	h.runCluster()
	disk := h.disk("ibis-ibis", "data", nil)
	waiting, since := h.Inventory(), h.LeasedSince
	h.federate(h.id("Managed identity", "disk"), "pipeline", "https://ci.invalid", "pipeline")

	h.IssuerKey, h.LeasedSince = secondKey, time.Time{} // without a lease, the key may be a running cluster's
	h.refuses(infra.Sweep, v1alpha1.ReasonUnexplainedMachines)

	h.LeasedSince = since
	h.fails(infra.Sweep, v1alpha1.ReasonUnexplainedMachines, disk)
	h.holds(waiting)
	equal(t, "keys", h.publishedKeys(issuer), []string{kidOf(secondKey)})
}

func TestMarksThatAClusterChangedAreDriftAndNoTakeover(t *testing.T) {
	t.Parallel()
	for _, tag := range []string{ownerTag, "hci.hypershift.openshift.io_infra-id"} {
		t.Run(tag, func(t *testing.T) {
			h := newSite(t).hci("ibis").do(infra.Apply)
			issuer, clean := h.report.Infrastructure.IssuerURL, h.Inventory()
			marked := []string{h.GroupID("ibis-ibis"), h.id("Load balancer", ""), h.id("Public IP", "")}
			retag := func() {
				for _, id := range marked {
					h.edit(id, "other", "tags", tag)
				}
			}
			h.runCluster()
			retag()
			h.IssuerKey = secondKey
			h.do(infra.Sweep).holds(clean)
			equal(t, "keys", h.publishedKeys(issuer), []string{kidOf(secondKey)})
			h.do(infra.Apply).verify()
			equal(t, "the tag is still wrong", h.get(marked[0]).Text("tags", tag) == "other", false)
			retag()
			h.do(infra.Destroy).holds(h.bare)
		})
	}
}

func TestWhatATeamMayHaveAddedIsNotHandedToTheNext(t *testing.T) {
	t.Parallel()
	for name, leave := range map[string]func(h *hci, theirs string){
		"an untagged storage account": func(h *hci, _ string) {
			h.put("ibis-ibis", accounts, "data"+h.ID[:8], object{"kind": "StorageV2", "sku": object{"name": "Standard_LRS"}})
		},
		"an identity beside the network": func(h *hci, _ string) { h.put("ibis-vnet-ibis", identities, "theirs", object{}) },
		"a peering": func(h *hci, theirs string) {
			must(h.Put(h.values().VNetID+"/virtualNetworkPeerings/theirs", object{"properties": object{"remoteVirtualNetwork": ref(theirs)}}))
		},
		"a link to the private zone": func(h *hci, theirs string) {
			must(h.Put(h.id("Private zone", "")+"/virtualNetworkLinks/theirs",
				object{"location": "global", "properties": object{"virtualNetwork": ref(theirs), "registrationEnabled": false}}))
		},
		"a route table on the subnet": func(h *hci, _ string) {
			h.edit(h.values().SubnetID, ref(h.idOf("dns", network+"routeTables", "theirs")), "properties", "routeTable")
		},
	} {
		t.Run(name, func(t *testing.T) {
			h := newSite(t).hci("ibis").do(infra.Apply)
			theirs, _ := h.vnet("dns", "theirs", "nodes", "10.9", "")
			clean := h.Inventory()
			h.lease()
			leave(h, theirs)

			left := h.verify().report.Leftovers
			if len(left) != 1 || left[0].State != v1alpha1.StateUnexplained {
				t.Fatalf("got the leftovers %v, want one that is unexplained", left)
			}
			h.refuses(infra.Sweep, v1alpha1.ReasonUnexplainedMachines, left[0].ID)
			h.Confirmed = []string{left[0].ID}
			h.do(infra.Sweep).verify().holds(clean)
			equal(t, "leftovers", len(h.report.Leftovers), 0)
		})
	}
}

func TestASweepSparesAClusterThatWasLentTheNetwork(t *testing.T) {
	s := newSite(t)
	issuer := s.issuer(firstKey)
	s.runCLI(cli{name: "demo", id: "x1", issuer: issuer})
	lender, borrower := s.adopter("x1"), s.hci("wren")
	lender.spec.DriftPolicy = v1alpha1.DriftReport // so its groups have no mark, which would refuse a borrower
	lender.supplyIssuer(issuer)
	lent := lender.do(infra.Apply).values()
	borrower.supply().VNetID, borrower.supply().SubnetID = lent.VNetID, lent.SubnetID
	borrower.do(infra.Apply).runCluster()
	s.put("wren-wren", network+"loadBalancers", "wren-internal", object{"sku": standard(), "properties": object{"frontendIPConfigurations": []any{
		object{"name": "inside", "properties": object{"subnet": ref(lent.SubnetID), "privateIPAllocationMethod": "Static", "privateIPAddress": "10.0.0.77"}},
	}}})
	s.rule(lent.SecurityGroupID, "k8s-azure-lb_allow_IPv4_inside", 600, "10.0.0.77")
	running := s.Inventory()

	s.rule(lent.SecurityGroupID, "k8s-azure-lb_allow_IPv4_released", 601, "192.0.2.9")
	lender.do(infra.Sweep).holds(running)

	lender.spec.DriftPolicy = v1alpha1.DriftRepair
	lender.do(infra.Apply)
	late := s.hci("late")
	late.supply().VNetID, late.supply().SubnetID = lent.VNetID, lent.SubnetID
	late.refuses(infra.Apply, v1alpha1.ReasonInfraIDConflict, "another HCI's groups")
}

func TestTwoHCIsCannotShareADomainEvenWhileIdle(t *testing.T) {
	s := newSite(t)
	zone := s.hci("ibis").do(infra.Apply).id("Private zone", "")
	second := s.hci("wren")
	second.spec.SubDomain = "ibis"
	second.refuses(infra.Apply, "DomainInUse", zone)
	second.supply()
	second.spec.Infrastructure.DNS.PrivateZoneID = zone
	second.refuses(infra.Apply, "DomainInUse", zone)
}
