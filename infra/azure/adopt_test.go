package azure_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/berth-hcp/berth/infra"
	"github.com/berth-hcp/berth/k8s/api/v1alpha1"
)

func (h *hci) supplyIssuer(url string) {
	h.supply()
	h.spec.Infrastructure.IssuerURL, h.spec.Infrastructure.ServiceAccountSigningKey = url, &v1alpha1.SecretReference{Name: "key"}
}

func TestWhatTheCLIMadeIsAdoptedFromTheInfraIDAlone(t *testing.T) {
	for name, options := range map[string]func(*site, *cli){
		"defaults":         func(*site, *cli) {},
		"the user's group": func(s *site, c *cli) { c.group = "Mine"; must(s.CreateGroup(c.group, s.location)) },
		"the user's network": func(s *site, c *cli) {
			c.securityGroup = s.put("net", network+"networkSecurityGroups", "guard", object{})
			c.vnet, _ = s.vnet("net", "shared", "nodes", "10.7", c.securityGroup)
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSite(t)
			c := cli{name: "demo", id: "demo-x7k2p", issuer: s.issuer(firstKey)}
			options(s, &c)
			must(s.CreateGroup("identities", s.location))
			users := s.Inventory()
			s.runCLI(c)
			made := s.Inventory()

			h := s.adopter(c.id)
			h.supplyIssuer(c.issuer)
			_, actions := h.plan(infra.PlanApply)
			equal(t, "created, deleted and blocked", []int{actions["create"], actions["delete"], actions["blocked"]}, []int{0, 0, 0})
			h.spec.DriftPolicy = v1alpha1.DriftReport
			h.verify()
			h.spec.DriftPolicy = v1alpha1.DriftRepair
			h.do(infra.Apply).verify().holds(made)
			equal(t, "subdomain and leftovers", []any{h.Record.SubDomain, len(h.report.Leftovers)}, []any{"demo", 0})
			equal(t, "mark", h.get(h.id("Load balancer", "")).Text("tags", ownerTag), "infra/adopter")

			h.runCluster()
			h.do(infra.Sweep).holds(made)
			h.do(infra.Destroy).holds(users)
		})
	}
}

func TestAdoptedIdentitiesAreGivenAnIssuerOnceNoClusterRuns(t *testing.T) {
	s := newSite(t)
	worker := s.machine("demo-x1", s.runCLI(cli{name: "demo", id: "x1", issuer: "https://old.invalid"}), "x1")
	h := s.adopter("x1")
	trusted := func() string { return h.get(h.id("Federated credential", "ingress")).Text("properties", "issuer") }

	h.fails(infra.Apply, v1alpha1.ReasonDrifted, "another issuer")
	equal(t, "issuer under a cluster", trusted(), "https://old.invalid")

	s.remove(worker)
	h.do(infra.Apply).verify()
	equal(t, "issuer", trusted(), h.report.Infrastructure.IssuerURL)
	equal(t, "keys", h.publishedKeys(trusted()), []string{kidOf(firstKey)})
}

func TestIdentitiesAloneAreAdoptedAndTheRestIsBuilt(t *testing.T) {
	s := newSite(t)
	ids := s.runIAM(cli{name: "demo", id: "x1", issuer: "https://old.invalid"})
	h := s.adopter("x1").do(infra.Apply).verify()
	equal(t, "group", h.values().ResourceGroup, "demo-x1")
	equal(t, "client ID", h.values().WorkloadIdentities.Disk.ClientID, s.get(ids["disk"]).Text("properties", "clientId"))
}

func TestNothingIsAdoptedUnlessTheInfraIDIsWrittenOut(t *testing.T) {
	s := newSite(t)
	s.runCLI(cli{name: "prod", id: "prod", issuer: "https://old.invalid"})
	h := s.hci("prod")
	h.refuses(infra.Apply, v1alpha1.ReasonInfraIDConflict, "prod-prod")
	s.quietly(func() { h.do(infra.Destroy) })
}

func TestAnAdoptionThatDoesNotFitIsRefused(t *testing.T) {
	s := newSite(t)
	s.runCLI(cli{name: "demo", id: "x1", issuer: "https://old.invalid"})
	for field, change := range map[string]func(*hci){
		"spec.platform.azure.location": func(h *hci) { h.spec.Platform.Azure.Location = "westeurope" },
		"spec.platform.azure.vnetCIDR": func(h *hci) { h.spec.Platform.Azure.VNetCIDR = "10.5.0.0/16" },
		"spec.subDomain":               func(h *hci) { h.spec.SubDomain = "other" },
		"spec.baseDomain":              func(h *hci) { h.spec.BaseDomain = "example.org" },
	} {
		h := s.adopter("x1")
		change(h)
		s.quietly(func() { equal(t, "field", h.fails(infra.Apply, v1alpha1.ReasonInvalidSpec).Field, field) })
	}
}

func TestSuppliedValuesAreUsedAndNeverDeleted(t *testing.T) {
	for name, supply := range map[string]func(*hci){
		"a group": func(h *hci) {
			h.supply().ResourceGroup = "ibis-ibis"
			h.disk("ibis-ibis", "theirs", nil)
		},
		"a network with no security group": func(h *hci) {
			h.supply().VNetID, h.supply().SubnetID = h.vnet("net", "shared", "nodes", "10.7", "")
			h.supply().SubnetID = strings.Replace(h.supply().SubnetID, "resourceGroups", "resourcegroups", 1)
		},
		"a network with a security group that another cluster uses": func(h *hci) {
			guard := h.put("net", network+"networkSecurityGroups", "guard", object{})
			h.rule(guard, "k8s-azure-lb_allow_IPv4_theirs", 400, "192.0.2.9")
			h.supply().VNetID, h.supply().SubnetID = h.vnet("net", "shared", "nodes", "10.7", guard)
		},
		"a private zone": func(h *hci) {
			h.supply()
			h.spec.Infrastructure.DNS.PrivateZoneID = h.put("zones", network+"privateDnsZones", "lab.example.com", object{"location": "global"})
		},
		"an issuer and identities": func(h *hci) {
			h.supplyIssuer(h.issuer(firstKey))
			ids := h.runIAM(cli{name: "their", id: "own", issuer: h.spec.Infrastructure.IssuerURL})
			h.federate(ids["ingress"], "too", h.spec.Infrastructure.IssuerURL, "system:serviceaccount:kube-system:capi-provider")
			both := v1alpha1.AzureIdentity{ClientID: h.get(ids["ingress"]).Text("properties", "clientId")}
			h.supply().WorkloadIdentities = v1alpha1.AzureWorkloadIdentities{Ingress: both, NodePoolManagement: both}
		},
	} {
		t.Run(name, func(t *testing.T) {
			h := newSite(t).hci("ibis")
			supply(h)
			users := h.Inventory()
			h.do(infra.Apply).verify().runCluster()
			subnet := h.get(h.values().SubnetID)
			equal(t, "security group", strings.ToLower(subnet.Text("properties", "networkSecurityGroup", "id")), strings.ToLower(h.values().SecurityGroupID))
			equal(t, "machine network", h.report.Infrastructure.Networking.MachineNetwork[0].CIDR, strings.Replace(subnet.Text("properties", "addressPrefix"), "/24", "/16", 1))

			h.spec.Infrastructure = nil // what was once supplied stays so
			h.do(infra.Destroy).holds(users)
		})
	}
}

func TestSuppliedValuesThatCannotWorkAreRefusedBeforeAnyWrite(t *testing.T) {
	s := newSite(t)
	issuer := s.issuer(firstKey)
	untrusting := s.get(s.put("net", identities, "untrusting", object{})).Text("properties", "clientId")
	vnet, subnet := s.vnet("net", "shared", "nodes", "10.7", "")
	for words, supply := range map[string]func(*hci){
		"no " + s.GroupID("absent"): func(h *hci) { h.supply().ResourceGroup = "absent" },
		"no " + subnet + "2":        func(h *hci) { h.supply().VNetID, h.supply().SubnetID = vnet, subnet+"2" },
		"credential's subscription": func(h *hci) { h.supply().SubscriptionID = s.TenantID },
		"not behind": func(h *hci) {
			h.supply().VNetID, h.supply().SubnetID = vnet, subnet
			h.supply().SecurityGroupID = s.put("net", network+"networkSecurityGroups", "guard", object{})
		},
		"no managed identity":      func(h *hci) { h.supplyIssuer(issuer); h.supply().WorkloadIdentities.Disk.ClientID = s.ID },
		"no federated credential":  func(h *hci) { h.supplyIssuer(issuer); h.supply().WorkloadIdentities.Disk.ClientID = untrusting },
		"serviceAccountSigningKey": func(h *hci) { h.supply(); h.spec.Infrastructure.IssuerURL = issuer },
		"https":                    func(h *hci) { h.supplyIssuer(strings.Replace(issuer, "https", "http", 1)) },
	} {
		h := s.hci("ibis")
		supply(h)
		h.refuses(infra.Apply, v1alpha1.ReasonInvalidSpec, words)
	}
}

func TestASuppliedIssuerMustPublishTheKeyAndIsNeverWritten(t *testing.T) {
	h := newSite(t).hci("ibis")
	issuer := h.issuer(secondKey)
	h.supplyIssuer(issuer + "2")
	h.refuses(infra.Apply, "IssuerInvalid", "openid-configuration")
	h.supplyIssuer(issuer)
	h.refuses(infra.Apply, "IssuerInvalid", kidOf(firstKey))

	h.IssuerKey = secondKey
	h.do(infra.Apply).runCluster()
	h.IssuerKey = firstKey
	h.do(infra.Sweep)
	equal(t, "keys and accounts", []any{h.publishedKeys(issuer), h.Counts()["storage-account"]}, []any{[]string{kidOf(secondKey)}, 1})

	must(h, h.PutBlob(issuer+"/.well-known/openid-configuration", []byte("private words")))
	if p := h.fails(infra.Apply, "IssuerInvalid"); strings.Contains(p.Message(), "private words") {
		t.Errorf("%q quotes the document", p.Message())
	}
}

func TestASurveyFindsEachInfraIDWithItsResources(t *testing.T) {
	s := newSite(t)
	h := s.hci("ibis").do(infra.Apply)
	s.machine("demo-x1", s.runCLI(cli{name: "demo", id: "x1", issuer: "https://old.invalid"}), "x1")
	s.runCLI(cli{name: "demo2", id: "x10", issuer: "https://old.invalid", group: "mine"})
	far := s.hci("far")
	far.spec.Platform.Azure.Location = "westeurope"
	far.do(infra.Apply)
	s.address("app-vnet-prod", "prod", nil)

	var got []any
	s.quietly(func() {
		for _, f := range must(h.cloud.Survey(t.Context(), h.Credential, "eastus", infra.Host{})) {
			got = append(got, f.InfraID, len(slices.DeleteFunc(f.Resources, func(r v1alpha1.Resource) bool { return r.Kind == "Network link" })), f.Live, f.BaseDomain, f.Since.IsZero())
		}
	})
	equal(t, "footprints", got, []any{"ibis", 17, false, "example.com", false, "x1", 16, true, "example.com", false, "x10", 13, false, "example.com", false})
}
