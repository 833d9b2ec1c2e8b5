package e2e_test

import (
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"strings"

	hyperv1 "github.com/openshift/hypershift/api/hypershift/v1beta1"
	corev1 "k8s.io/api/core/v1"

	"github.com/berth-hcp/berth/e2e/sandbox/azurecloud"
	"github.com/berth-hcp/berth/k8s/api/v1alpha1"
)

const (
	testLocation = "eastus"

	madeUpSubscription = "33333333-3333-3333-3333-333333333333"
	madeUpNetworks     = "/subscriptions/" + madeUpSubscription + "/resourceGroups/network/providers/Microsoft.Network/"
)

type object = azurecloud.Object

type azureSubscription struct{ s *scene }

func (a azureSubscription) facts() facts {
	return facts{
		accountID: a.s.Subscription.ID,
		manifest:  `{type: Azure, azure: {location: westeurope, vnetCIDR: 10.8.0.0/16, resourceTags: [{key: budget, value: "17"}]}}`,
		pools:     1, networkKind: "virtual network", denial: "AuthorizationFailed", madeUpSubnet: madeUpNetworks + "virtualNetworks/main/subnets/default",
	}
}

func (a azureSubscription) credential() *corev1.Secret {
	credential := a.s.AzureCredential
	credential.Key = a.s.Subscription.NewKey()
	return credential.Secret(a.s.Namespace)
}

func (azureSubscription) platform() v1alpha1.Platform {
	return v1alpha1.Platform{Type: v1alpha1.PlatformAzure, Azure: &v1alpha1.AzurePlatform{Location: testLocation}}
}

// values spell the subnet's ID as Azure sometimes does, and as the HostedCluster's CRD refuses.
func (a azureSubscription) values(name string) *v1alpha1.Infrastructure {
	id := func(n int) v1alpha1.AzureIdentity {
		return v1alpha1.AzureIdentity{ClientID: fmt.Sprint("00000000-0000-4000-8000-00000000000", n)}
	}
	return &v1alpha1.Infrastructure{
		IssuerURL:                "https://oidc.example.com/" + name,
		ServiceAccountSigningKey: a.s.supplySigningKey(),
		DNS: v1alpha1.DNSZones{
			PublicZoneID: madeUpNetworks + "dnszones/example.com", PrivateZoneID: madeUpNetworks + "privateDnsZones/" + name + ".example.com",
		},
		Platform: v1alpha1.PlatformInfrastructure{Azure: &v1alpha1.AzureInfrastructure{
			SubscriptionID: madeUpSubscription, TenantID: "22222222-2222-2222-2222-222222222222", ResourceGroup: name,
			VNetID: madeUpNetworks + "virtualNetworks/main", SecurityGroupID: madeUpNetworks + "networkSecurityGroups/main",
			SubnetID: strings.Replace(a.facts().madeUpSubnet, "resourceGroups", "resourcegroups", 1),
			WorkloadIdentities: v1alpha1.AzureWorkloadIdentities{
				CloudProvider: id(1), Disk: id(2), File: id(3), ImageRegistry: id(4), Ingress: id(5), Network: id(6), NodePoolManagement: id(7),
			},
		}},
	}
}

func (azureSubscription) networkOf(h *HCI) string {
	return h.Status.Infrastructure.Platform.Azure.VNetID
}

func (azureSubscription) subnetOf(hc *hyperv1.HostedCluster) string {
	return hc.Spec.Platform.Azure.SubnetID
}

func (a azureSubscription) inventory() []string { return a.s.Subscription.Inventory() }

func (a azureSubscription) counts() map[string]int { return a.s.Subscription.Counts() }

func (a azureSubscription) calls() (calls []cloudCall) {
	for _, call := range a.s.Subscription.Calls() {
		calls = append(calls, cloudCall{call.Action + " on " + call.Path, call.Write})
	}
	return calls
}

func (a azureSubscription) resetCalls() { a.s.Subscription.ResetCalls() }

func (a azureSubscription) stripRole(h *HCI) (repaired func() error) {
	principal := a.s.ingressIdentity(h).Text("properties", "principalId")
	assignments := func() []object {
		return a.s.azureList("Microsoft.Authorization/roleAssignments", "principalId", principal)
	}
	before := assignments()
	a.s.must(a.s.Subscription.Delete(before[0].ID()))
	return func() error {
		if len(assignments()) != len(before) {
			return errors.New("the ingress identity lacks a role")
		}
		return nil
	}
}

func (a azureSubscription) startMachine(h *HCI) string {
	values, name := h.Status.Infrastructure.Platform.Azure, "stray-"+strings.ToLower(rand.Text()[:5])
	providers := a.s.Subscription.GroupID(values.ResourceGroup) + "/providers/"
	put := func(id string, properties object) string {
		_, err := a.s.Subscription.Put(id, object{
			"location": testLocation, "properties": properties,
			"tags": object{"sigs.k8s.io_cluster-api-provider-azure_cluster_" + h.InfraID(): "owned"},
		})
		a.s.must(err)
		return id
	}
	nic := put(providers+"Microsoft.Network/networkInterfaces/"+name, object{
		"ipConfigurations": []any{object{"name": "primary", "properties": object{"subnet": object{"id": values.SubnetID}}}},
	})
	put(providers+"Microsoft.Compute/virtualMachines/"+name, object{
		"hardwareProfile": object{"vmSize": "Standard_D4s_v5"},
		"networkProfile":  object{"networkInterfaces": []any{object{"id": nic}}},
		"storageProfile":  object{"osDisk": object{"name": name + "_OSDisk", "createOption": "FromImage"}},
	})
	return name
}

func (a azureSubscription) denyNetworkDeletion() {
	a.s.Subscription.Deny("Microsoft.Network/virtualNetworks/delete")
}

func (a azureSubscription) crashAtWrite(n int, crash func()) (lift func()) {
	return a.s.Subscription.Inject(azurecloud.CrashAtWrite(n, crash))
}

// azureList returns the subscription's resources of a type that have a property's value.
func (s *scene) azureList(kind, property, value string) []object {
	s.t.Helper()
	all, err := s.Subscription.List("/subscriptions/" + s.Subscription.ID + "/providers/" + kind)
	s.must(err)
	return slices.DeleteFunc(all, func(o object) bool { return o.Text("properties", property) != value })
}

func (s *scene) ingressIdentity(h *HCI) object {
	s.t.Helper()
	clientID := h.Status.Infrastructure.Platform.Azure.WorkloadIdentities.Ingress.ClientID
	return s.azureList("Microsoft.ManagedIdentity/userAssignedIdentities", "clientId", clientID)[0]
}
