package azure_test

import (
	"testing"

	"github.com/berth-hcp/berth/infra"
	"github.com/berth-hcp/berth/k8s/api/v1alpha1"
)

func TestDriftIsReportedOrRepaired(t *testing.T) {
	t.Parallel()
	set := func(kind, name string, value any, path ...string) func(*hci) func() any {
		return func(h *hci) func() any {
			id, path := h.id(kind, name), append([]string{"properties"}, path...)
			was := h.get(id).At(path...)
			h.edit(id, value, path...)
			return func() any { return (was == nil) == (h.get(id).At(path...) == nil) }
		}
	}
	deleted := func(kind, name string) func(*hci) func() any {
		return func(h *hci) func() any {
			id := h.id(kind, name)
			h.remove(id)
			return func() any { return h.has(id) }
		}
	}
	for name, damage := range map[string]func(*hci) (mended func() any){
		"the subnet lost its security group": set("Subnet", "", nil, "networkSecurityGroup"),
		"the outbound rule is gone":          set("Load balancer", "", nil, "outboundRules"),
		"the link registers machines":        set("Network link", "", true, "registrationEnabled"),
		"a credential has another subject":   set("Federated credential", "ingress", "someone", "subject"),
		"a credential has another issuer":    set("Federated credential", "ingress", "https://other.invalid", "issuer"),
		"a credential has another audience":  set("Federated credential", "ingress", []any{"other"}, "audiences"),
		"the account is private":             set("Storage account", "", false, "allowBlobPublicAccess"),
		"the container is private":           set("OIDC issuer", "", "None", "publicAccess"),
		"the subnet is gone":                 deleted("Subnet", ""),
		"the link is gone":                   deleted("Network link", ""),
		"the storage account is gone":        deleted("Storage account", ""),
		"a credential is gone":               deleted("Federated credential", "node-pool"),
		"an assignment is gone":              deleted("Role assignment", "ingress on dns"),
		"the main group is gone":             deleted("Resource group", "ibis-ibis"),
		"the identities' group is gone":      deleted("Resource group", "ibis-id-ibis"),
		"the key set was replaced": func(h *hci) func() any {
			must(h, h.PutBlob(h.report.Infrastructure.IssuerURL+"/openid/v1/jwks", []byte(`{"keys": [{"kid": "theirs"}]}`)))
			return func() any { return true }
		},
	} {
		t.Run(name, func(t *testing.T) {
			h := newSite(t).hci("ibis").do(infra.Apply).verify()
			whole := h.Inventory()
			mended := damage(h)
			h.spec.DriftPolicy = v1alpha1.DriftReport
			h.refuses(infra.Apply, v1alpha1.ReasonDrifted)
			h.spec.DriftPolicy = v1alpha1.DriftRepair
			h.do(infra.Apply).verify().holds(whole)
			equal(t, "mended", mended(), true)
			equal(t, "keys", h.publishedKeys(h.report.Infrastructure.IssuerURL), []string{kidOf(firstKey)})
		})
	}
}

func TestARepairKeepsWhatOthersAdded(t *testing.T) {
	h := newSite(t).hci("ibis").do(infra.Apply)
	h.runCluster()
	h.InUse = true
	must(h.Put(h.values().VNetID+"/subnets/extra", object{"properties": object{"addressPrefix": "10.0.9.0/24"}}))
	balancer, before := h.id("Load balancer", ""), h.Inventory()
	h.edit(balancer, nil, "properties", "outboundRules")
	h.edit(h.values().SubnetID, nil, "properties", "networkSecurityGroup")

	h.do(infra.Apply).holds(before)
	for _, part := range []string{"loadBalancingRules", "outboundRules"} {
		equal(t, part, len(h.get(balancer).Objects("properties", part)), 1)
	}
}

func TestAnAssignmentWithOurNameAndADeletedPrincipalIsReplaced(t *testing.T) {
	h := newSite(t).hci("ibis").do(infra.Apply)
	identity, assignment, whole := h.id("Managed identity", "ingress"), h.id("Role assignment", "ingress on dns"), h.Inventory()
	h.remove(identity)

	h.InUse = true
	h.refuses(infra.Apply, v1alpha1.ReasonDrifted, "running cluster")
	h.InUse = false
	h.do(infra.Apply).verify().holds(whole)
	equal(t, "principal", h.get(assignment).Text("properties", "principalId"), h.get(identity).Text("properties", "principalId"))
}

func TestANewKeyIsPublishedEvenUnderReport(t *testing.T) {
	h := newSite(t).hci("ibis")
	h.spec.DriftPolicy = v1alpha1.DriftReport
	h.do(infra.Apply)
	h.IssuerKey = secondKey
	equal(t, "keys", h.publishedKeys(h.do(infra.Apply).report.Infrastructure.IssuerURL), []string{kidOf(secondKey)})
}

func TestTagsAreEditedInPlace(t *testing.T) {
	h := newSite(t).hci("ibis")
	h.spec.DriftPolicy = v1alpha1.DriftReport
	h.spec.Platform.Azure.ResourceTags = []v1alpha1.AzureTag{{Key: "team", Value: "a"}, {Key: "old", Value: "x"}}
	vnet := h.do(infra.Apply).values().VNetID
	h.edit(vnet, "kept", "tags", "theirs")

	h.spec.Platform.Azure.ResourceTags = []v1alpha1.AzureTag{{Key: "Team", Value: "b c"}}
	h.do(infra.Apply).verify()
	tagged := 0
	for _, row := range h.report.Resources {
		if o := h.get(row.ID); o.Text("tags", ownerTag) != "" {
			tagged++
			equal(t, row.Name, o.Text("tags", "team")+o.Text("tags", "Team")+o.Text("tags", "old"), "b c")
		}
	}
	equal(t, "tagged resources", tagged, 18)
	equal(t, "someone else's tag", h.get(vnet).Text("tags", "theirs"), "kept")
}
