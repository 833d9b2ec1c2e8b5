package azure_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/uuid"

	"github.com/berth-hcp/berth/e2e/sandbox/azurecloud"
	"github.com/berth-hcp/berth/infra"
	"github.com/berth-hcp/berth/k8s/api/v1alpha1"
)

func TestAnHCIIsBuiltVerifiedAndDestroyedInEveryCloud(t *testing.T) {
	t.Parallel()
	for cloud, location := range map[string]string{
		azurecloud.PublicCloud: "eastus", azurecloud.USGovernmentCloud: "usgovvirginia", azurecloud.ChinaCloud: "chinanorth3",
	} {
		t.Run(cloud, func(t *testing.T) {
			h := newSiteIn(t, cloud, location).hci("ibis")
			_, actions := h.plan(infra.PlanApply)
			equal(t, "plan", actions, map[infra.Action]int{"create": 47, "keep": 1})

			h.do(infra.Apply)
			equal(t, "resources", h.Counts(), map[string]int{
				"group": 5, "zone": 1, "security-group": 1, "vnet": 1, "subnet": 1, "public-ip": 1, "load-balancer": 1, "frontend": 1, "private-zone": 1,
				"link": 1, "storage-account": 1, "container": 1, "blob": 2, "identity": 7, "federated-credential": 12, "role-assignment": 15,
			})
			equal(t, "keys", h.publishedKeys(h.report.Infrastructure.IssuerURL), []string{kidOf(firstKey)})
			equal(t, "cloud", h.values().Cloud, cloud)
			equal(t, "client ID", h.values().WorkloadIdentities.Ingress.ClientID, h.get(h.id("Managed identity", "ingress")).Text("properties", "clientId"))
			built := must(json.Marshal(h.report.Infrastructure))
			equal(t, "values after a verify", string(must(json.Marshal(h.verify().report.Infrastructure))), string(built))

			_, actions = h.plan(infra.PlanDestroy)
			equal(t, "plan to destroy", actions, map[infra.Action]int{"delete": 47, "keep": 1})
			h.do(infra.Destroy).holds(h.bare)
		})
	}
}

func TestResourcesHaveTheNamesOfTheCLI(t *testing.T) {
	h := newSite(t).adopter("demo-abcde")
	h.spec.SubDomain = "demo"
	h.do(infra.Apply)
	theirs := &site{Subscription: emulator.NewSubscription(), location: h.location}
	must(theirs.CreatePublicZone("dns", "example.com"))
	theirs.runCLI(cli{name: "demo", id: "demo-abcde", issuer: "https://issuer.invalid"})
	ours := strings.Join(h.Inventory(), "\n") + "\n"
	for _, line := range theirs.Inventory() {
		line = strings.Replace(line, " identities", " demo-id-demo-abcde", 1)
		if !strings.Contains(ours, line+"\n") && !strings.Contains(line, "control-plane-operator") {
			t.Errorf("only the CLI makes %s", line)
		}
	}
	name := uuid.NewSHA1(uuid.NameSpaceDNS, []byte("demo-abcde-capz-"+h.GroupID("demo-demo-abcde"))).String()
	equal(t, "assignment", h.id("Role assignment", "node-pool-mgmt on demo-demo-abcde"), h.idOf("demo-demo-abcde", roles, name))
}

func TestTheLongestNamesFit(t *testing.T) {
	h := newSite(t).hci(strings.Repeat("a", 30) + "-b")
	h.do(infra.Apply).verify()
	equal(t, "private zone", h.get(h.report.Infrastructure.DNS.PrivateZoneID).Name(), h.HCI.Name+".example.com")
	h.do(infra.Destroy).holds(h.bare)
}

func TestTheWholeLifeNeedsOnlyThePublishedRole(t *testing.T) {
	var role struct{ Actions []string }
	must(role, json.Unmarshal(must(os.ReadFile("../../docs/azure-role.json")), &role))
	s := newSite(t)
	s.AllowOnly(role.Actions...)
	for _, namespace := range []string{"Microsoft.Network", "Microsoft.Storage", "Microsoft.ManagedIdentity"} {
		s.UnregisterProvider(namespace)
	}
	for _, manageDNS := range []bool{false, true} {
		h := s.adopter("ibis")
		h.spec.ManageDNS = manageDNS
		h.do(infra.Apply).runCluster()
		h.federate(h.id("Managed identity", "disk"), "theirs", "https://ci.invalid", "pipeline")
		h.spec.Platform.Azure.ResourceTags = []v1alpha1.AzureTag{{Key: "team", Value: "a"}}
		h.IssuerKey = secondKey
		h.do(infra.Sweep, infra.Apply)
		must(h.cloud.Survey(t.Context(), h.Credential, h.location, infra.Host{}))
		h.do(infra.Destroy).holds(s.bare)
	}
	for _, call := range s.Calls() { // even those whose answer may stay unknown
		if call.Status == http.StatusForbidden {
			t.Errorf("the role lacks %s", call.Action)
		}
	}
}

// atEveryWrite kills an operation at each of its writes in turn, and checks what running it again leads to.
func atEveryWrite(t *testing.T, prepare func(*hci), op operation, check func(h *hci, clean []string)) {
	start := func(t *testing.T) *hci {
		h := newSite(t).hci("ibis")
		h.spec.ManageDNS = true
		prepare(h)
		h.ResetCalls()
		return h
	}
	clean := start(t).do(op)
	for n := 1; n <= len(clean.Writes()); n++ {
		t.Run(fmt.Sprint("write ", n), func(t *testing.T) {
			h := start(t)
			ctx, kill := context.WithCancel(t.Context())
			defer kill()
			lift := h.Inject(azurecloud.CrashAtWrite(n, kill))
			crashed := h.run(ctx, op) != nil
			lift()
			if !crashed && len(h.Writes()) >= n {
				t.Fatal("the operation outlived its crash")
			}
			check(h, clean.Inventory())
		})
	}
}

func TestACrashAtAnyWriteOfCreateEndsLikeACleanRun(t *testing.T) {
	atEveryWrite(t, func(*hci) {}, infra.Apply, func(h *hci, clean []string) {
		h.do(infra.Apply)
		anyAccount := func(lines []string) string { // its name depends on the subscription
			return regexp.MustCompile(`ibis[0-9a-f]{14}`).ReplaceAllString(strings.Join(lines, "\n"), "account")
		}
		equal(h.t, "resources", anyAccount(h.Inventory()), anyAccount(clean))
		equal(h.t, "keys", h.publishedKeys(h.report.Infrastructure.IssuerURL), []string{kidOf(firstKey)})
	})
}

func TestWhatACrashedCreateMadeIsDestroyed(t *testing.T) {
	atEveryWrite(t, func(*hci) {}, infra.Apply, func(h *hci, _ []string) { h.do(infra.Destroy).holds(h.bare) })
}

func TestACrashAtAnyWriteOfDestroyLeavesNothing(t *testing.T) {
	atEveryWrite(t, func(h *hci) { h.do(infra.Apply).runCluster() }, infra.Destroy, func(h *hci, _ []string) { h.do(infra.Destroy).holds(h.bare) })
}

func TestARestoredHCIFindsItsResources(t *testing.T) {
	s := newSite(t)
	before := s.hci("ibis").do(infra.Apply)
	after := s.hci("ibis").verify() // without even its record
	equal(t, "values", *after.values(), *before.values())
	after.do(infra.Destroy).holds(s.bare)
}

func TestManagedDNSKeepsAClusterOutOfTheParentZone(t *testing.T) {
	h := newSite(t).hci("ibis")
	h.spec.ManageDNS = true
	zone := h.do(infra.Apply).report.Infrastructure.DNS.PublicZoneID
	equal(t, "zone", zone, h.idOf("ibis-ibis", network+"dnszones", "ibis.example.com"))
	servers := func() (names []string) {
		for _, record := range h.get(h.zone+"/NS/ibis").Objects("properties", "NSRecords") {
			names = append(names, record.Text("nsdname"))
		}
		return names
	}
	equal(t, "delegation", servers(), h.get(zone).Texts("properties", "nameServers"))
	if slices.ContainsFunc(h.Inventory(), func(line string) bool { return strings.HasPrefix(line, "role-assignment dns") }) {
		t.Error("an identity has a role on the parent zone's group")
	}

	h.remove(zone)
	h.do(infra.Apply).verify()
	equal(t, "delegation to a new zone", servers(), h.get(zone).Texts("properties", "nameServers"))
	h.do(infra.Destroy).holds(h.bare)
}

func TestADelegationCannotBeLeftBehindInAnotherParentZone(t *testing.T) {
	h := newSite(t).hci("ibis")
	other := must(h.CreatePublicZone("dns2", "example.com"))
	h.spec.ManageDNS = true
	h.do(infra.Apply).supply()
	h.spec.Infrastructure.DNS.PublicZoneID = other
	h.refuses(infra.Apply, v1alpha1.ReasonInvalidSpec, h.zone)

	h.remove(h.zone)
	h.do(infra.Apply)
	equal(t, "the new zone delegates", h.has(other+"/NS/ibis"), true)
}
