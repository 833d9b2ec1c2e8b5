package azurecloud_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/resources/armsubscriptions"

	"github.com/berth-hcp/berth/e2e/sandbox/azurecloud"
)

func TestSignInIsChecked(t *testing.T) {
	for want, change := range map[string]func(scene, *azurecloud.Key){
		"AADSTS7000215": func(s scene, k *azurecloud.Key) { s.Revoke(*k) },
		"AADSTS700016":  func(s scene, k *azurecloud.Key) { k.ClientID = s.ID },
		"AADSTS90002":   func(s scene, k *azurecloud.Key) { k.TenantID = s.ID },
		"AADSTS500011":  func(s scene, _ *azurecloud.Key) { s.SetCloud(azurecloud.ChinaCloud) },

		"InvalidAuthenticationTokenTenant": func(_ scene, k *azurecloud.Key) { *k = cloud.NewSubscription().Key },
	} {
		t.Run(want, func(t *testing.T) {
			s := newScene(t)
			key, options := s.NewKey(), s.ClientOptions()
			change(s, &key)
			_, err := must(armsubscriptions.NewClient(s.CredentialFor(key), options)).Get(s.Context(), s.ID, nil)
			if err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v", err)
			}
			if strings.Contains(fmt.Sprint(err, s.Calls()), key.ClientSecret) {
				t.Error("the secret is in the error or the call log")
			}
		})
	}
}

func TestEachCloudHasItsOwnLocations(t *testing.T) {
	for name, want := range map[string]string{
		azurecloud.PublicCloud: "eastus", azurecloud.USGovernmentCloud: "usgovvirginia", azurecloud.ChinaCloud: "chinanorth3",
	} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t)
			s.SetCloud(name)
			pager := must(armsubscriptions.NewClient(s.credential, s.ClientOptions())).NewListLocationsPager(s.ID, nil)
			equal(s, "first location", *pages(s, pager)[0].Value[0].Name, want)
		})
	}
}

func TestATokenEndsWithItsSecret(t *testing.T) {
	s := newScene(t)
	s.want(s.send("GET", "$group", ""), 200, "")
	s.Revoke(s.Key)
	s.want(s.send("GET", "$group", ""), 401, "InvalidAuthenticationToken")
}

func TestWhatIsMissingOrUnknown(t *testing.T) {
	s := newScene(t)
	for _, c := range []struct {
		method, path string
		status       int
		code         string
	}{
		{"GET", "$net/virtualNetworks/none", 404, "ResourceNotFound"},
		{"GET", "$other/virtualNetworks/none", 404, "ResourceGroupNotFound"},
		{"DELETE", "$net/virtualNetworks/none", 204, ""},
		{"DELETE", "$sub/resourceGroups/none", 404, "ResourceGroupNotFound"},
		{"HEAD", "$group", 204, ""},
		{"HEAD", "$sub/resourceGroups/none", 404, ""},
		{"GET", "/subscriptions/none/resourceGroups", 404, "SubscriptionNotFound"},
		{"GET", "$net/natGateways/nat", 400, "InvalidResourceType"},
		{"GET", "$sub/providers/Microsoft.Network/virtualNetworks/vnet", 400, "InvalidResourceType"},
		{"POST", "$group", 400, "InvalidResourceType"},
		{"GET", "$group?api-version=2020-01-01", 400, "InvalidApiVersionParameter"},
		{"GET", "$group?", 400, "MissingApiVersionParameter"},
		{"GET", "$group/resources?api-version=2025-04-01&$filter=colour", 400, "InvalidFilterInQueryString"},
	} {
		s.want(s.send(c.method, c.path, ""), c.status, c.code)
	}
}

func TestEachProviderStartsOperationsInItsOwnWay(t *testing.T) {
	s := newScene(t)
	describe := func(r reply) string {
		text := fmt.Sprint(r.status)
		for _, name := range []string{"Azure-AsyncOperation", "Location"} {
			if r.header.Get(name) != "" {
				text += " " + name
			}
		}
		return text
	}
	const both = "202 Azure-AsyncOperation Location"
	for _, c := range [][5]string{ // ID, body, create, update, delete
		{"$net/virtualNetworks/vnet", vnet, "201 Azure-AsyncOperation", "200 Azure-AsyncOperation", both},
		{"$net/privateDnsZones/a.example", global, both, both, both},
		{"$net/dnsZones/a.example", global, "201", "200", both},
		{"$accounts/$account", storage, "202 Location", "200", "200"},
		{"$ids/disk", here, "201", "200", "200"},
		{"$sub/resourceGroups/other", here, "201", "200", "202 Location"},
	} {
		equal(s, "create "+c[0], describe(s.send("PUT", c[0], c[1])), c[2])
		equal(s, "update "+c[0], describe(s.send("PUT", c[0], c[1])), c[3])
		equal(s, "delete "+c[0], describe(s.send("DELETE", c[0], "")), c[4])
	}
}

func TestARunningOperationKeepsItsResourceBusy(t *testing.T) {
	s := newScene(t)
	s.given("$net/virtualNetworks/vnet", vnet)
	s.SetLRODuration(time.Hour)
	started := s.send("PUT", "$net/networkSecurityGroups/nsg", here)
	equal(s, "state", started.body.Text("properties", "provisioningState"), "Updating")
	equal(s, "Retry-After", started.header.Get("Retry-After"), "3600")
	equal(s, "Retry-After-Ms", started.header.Get("Retry-After-Ms"), "")
	equal(s, "status", s.send("GET", started.header.Get("Azure-AsyncOperation"), "").body.Text("status"), "InProgress")
	s.want(s.send("DELETE", "$net/networkSecurityGroups/nsg", ""), 409, "AnotherOperationInProgress")
	s.want(s.send("PUT", "$net/virtualNetworks/vnet/subnets/a", subnet), 429, "RetryableError")
	s.want(s.send("PUT", "$net/virtualNetworks/vnet/subnets/a", `{"properties":{"addressPrefix":"10.0.1.0/24"}}`), 201, "")
	s.want(s.send("PUT", "$net/virtualNetworks/vnet/subnets/b", `{"properties":{"addressPrefix":"10.0.2.0/24"}}`), 409, "AnotherOperationInProgress")

	s.want(s.send("GET", s.send("DELETE", "$group", "").header.Get("Location"), ""), 202, "")
	s.want(s.send("DELETE", "$group", ""), 202, "")
	s.want(s.send("PUT", "$ids/disk", here), 409, "ResourceGroupBeingDeleted")
}

func TestConditionalWrites(t *testing.T) {
	s := newScene(t)
	const id = "$net/virtualNetworks/vnet"
	s.want(s.send("PUT", id, vnet, "If-Match", "*"), 412, "PreconditionFailed")
	s.want(s.send("PUT", id, vnet, "If-None-Match", "*"), 201, "")
	s.want(s.send("PUT", id, vnet, "If-None-Match", "*"), 412, "PreconditionFailed")
	stale := s.get(id).Text("etag")
	s.given(id+"/subnets/a", `{"properties":{"addressPrefix":"10.0.1.0/24"}}`)
	s.want(s.send("PUT", id, vnet, "If-Match", stale), 412, "PreconditionFailed")
	s.want(s.send("DELETE", id, "", "If-Match", stale), 412, "PreconditionFailed")
	s.want(s.send("PUT", id, vnet, "If-Match", s.get(id).Text("etag")), 200, "")
}

func TestPermissionsAreReportedAsEnforced(t *testing.T) {
	s := newScene(t)
	s.given("$net/virtualNetworks/vnet", vnet, "$net/networkSecurityGroups/nsg", here)
	s.AllowOnly("Microsoft.Network/*")
	s.Deny("*/join/action")
	s.want(s.send("GET", "$net/virtualNetworks/vnet", ""), 200, "")
	s.want(s.send("PUT", "$ids/disk", here), 403, "AuthorizationFailed")
	s.want(s.send("PUT", "$net/virtualNetworks/vnet/subnets/a", subnet), 403, "LinkedAuthorizationFailed")
	last := s.Writes()[1]
	equal(s, "actions", fmt.Sprint(last.Action, last.AlsoNeeds),
		"Microsoft.Network/virtualNetworks/subnets/write[Microsoft.Network/networkSecurityGroups/join/action]")
	reported := s.send(http.MethodGet, "$group/providers/Microsoft.Authorization/permissions", "").body.Objects("value")[0]
	equal(s, "permissions", fmt.Sprint(reported["actions"], reported["notActions"]), "[Microsoft.Network/*] [*/join/action]")
	s.ResetCalls()
	equal(s, "calls", len(s.Calls()), 0)
}
