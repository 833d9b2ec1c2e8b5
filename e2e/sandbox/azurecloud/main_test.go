package azurecloud_test

import (
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/arm"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/policy"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/runtime"

	"github.com/berth-hcp/berth/e2e/sandbox/azurecloud"
)

var cloud *azurecloud.Cloud

func TestMain(m *testing.M) { os.Exit(azurecloud.Main(m, &cloud)) }

// scene is a fresh subscription with a group "Main", as the code under test meets it.
type scene struct {
	*testing.T
	*azurecloud.Subscription
	credential azcore.TokenCredential
}

func newScene(t *testing.T) scene {
	t.Parallel()
	subscription := cloud.NewSubscription()
	s := scene{t, subscription, subscription.CredentialFor(subscription.Key)}
	must(s.CreateGroup("Main", "eastus"))
	return s
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// client makes an SDK client with the scene's key.
func client[C any](s scene, newClient func(string, azcore.TokenCredential, *arm.ClientOptions) (C, error)) C {
	return must(newClient(s.ID, s.credential, s.ClientOptions()))
}

func finish[T any](poller *runtime.Poller[T], err error) func(scene) (T, error) {
	return func(s scene) (result T, _ error) {
		if err != nil {
			return result, err
		}
		return poller.PollUntilDone(s.Context(), nil)
	}
}

func pages[T any](s scene, pager *runtime.Pager[T]) (all []T) {
	for pager.More() {
		all = append(all, must(pager.NextPage(s.Context())))
	}
	return all
}

// expand writes out the short forms that the tests use in paths and bodies.
func (s scene) expand(text string) string {
	group := s.GroupID("Main")
	return strings.NewReplacer(
		"$sub", "/subscriptions/"+s.ID,
		"$group", group,
		"$net", group+"/providers/Microsoft.Network",
		"$other", s.GroupID("other")+"/providers/Microsoft.Network",
		"$compute", group+"/providers/Microsoft.Compute",
		"$ids", group+"/providers/Microsoft.ManagedIdentity/userAssignedIdentities",
		"$accounts", group+"/providers/Microsoft.Storage/storageAccounts",
		"$account", s.account(),
		"$roles", "/providers/Microsoft.Authorization/roleAssignments",
		"$contributor", "/providers/Microsoft.Authorization/roleDefinitions/b24988ac-6180-42a0-ab88-20f7382dd24c",
		"$here", `"location":"eastus"`,
	).Replace(text)
}

func (s scene) account() string { return "oidc" + s.ID[:8] }

func (s scene) try(id, body string) error {
	_, err := s.Put(s.expand(id), json.RawMessage(s.expand(body)))
	return err
}

// given makes resources from pairs of ID and body.
func (s scene) given(pairs ...string) {
	s.Helper()
	for pair := range slices.Chunk(pairs, 2) {
		if err := s.try(pair[0], pair[1]); err != nil {
			s.Fatalf("put %s: %v", pair[0], err)
		}
	}
}

func (s scene) get(id string) azurecloud.Object { return must(s.Get(s.expand(id))) }

type reply struct {
	status int
	header http.Header
	body   azurecloud.Object
}

func (r reply) code() string { return r.body.Text("error", "code") }

var versions = [][2]string{
	{"/tags/default", "2025-04-01"},
	{"Microsoft.Authorization", "2022-04-01"},
	{"/privateDnsZones", "2024-06-01"},
	{"/dnsZones", "2018-05-01"},
	{"Microsoft.Network", "2025-03-01"},
	{"Microsoft.ManagedIdentity", "2024-11-30"},
	{"Microsoft.Storage", "2024-01-01"},
	{"", "2025-04-01"},
}

// send makes one call with the scene's key, without the SDK's retries and polling.
func (s scene) send(method, path, body string, header ...string) reply {
	s.Helper()
	r, err := s.trySend(method, path, body, header...)
	if err != nil {
		s.Fatal(err)
	}
	return r
}

func (s scene) trySend(method, path, body string, header ...string) (reply, error) {
	path = strings.TrimPrefix(s.expand(path), cloud.URL)
	for _, v := range versions {
		if !strings.Contains(path, "?") && strings.Contains(path, v[0]) {
			path += "?api-version=" + v[1]
		}
	}
	token, err := s.credential.GetToken(s.Context(), policy.TokenRequestOptions{Scopes: []string{"https://management.azure.com/.default"}})
	if err != nil {
		return reply{}, err
	}
	request := must(http.NewRequestWithContext(s.Context(), method, cloud.URL+path, strings.NewReader(s.expand(body))))
	request.Header.Set("Authorization", "Bearer "+token.Token)
	for pair := range slices.Chunk(header, 2) {
		request.Header.Set(pair[0], pair[1])
	}
	response, err := cloud.Client.Do(request)
	if err != nil {
		return reply{}, err
	}
	defer response.Body.Close()
	r := reply{status: response.StatusCode, header: response.Header}
	if err := json.NewDecoder(response.Body).Decode(&r.body); err != nil && !errors.Is(err, io.EOF) {
		return reply{}, err
	}
	return r, nil
}

func (s scene) want(r reply, status int, code string) {
	s.Helper()
	if r.status != status || r.code() != code {
		s.Errorf("got %d %v, want %d %s", r.status, r.body, status, code)
	}
}

func (s scene) wantCode(err error, code string) {
	s.Helper()
	got := ""
	if e, ok := errors.AsType[*azcore.ResponseError](err); ok {
		got = e.ErrorCode
	} else if e, ok := errors.AsType[*azurecloud.Error](err); ok {
		got = e.Code
	} else if err != nil {
		got = err.Error()
	}
	if got != code {
		s.Errorf("got %v, want code %q", err, code)
	}
}

func equal[T comparable](s scene, what string, got, want T) {
	s.Helper()
	if got != want {
		s.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func (s scene) wantInventory(want ...string) {
	s.Helper()
	if got := s.Inventory(); !slices.Equal(got, want) {
		s.Errorf("the subscription holds %q, want %q", got, want)
	}
}

const (
	here      = `{$here}`
	global    = `{"location":"global"}`
	vnet      = `{$here,"properties":{"addressSpace":{"addressPrefixes":["10.0.0.0/16"]}}}`
	subnet    = `{"properties":{"addressPrefix":"10.0.0.0/24","networkSecurityGroup":{"id":"$net/networkSecurityGroups/nsg"}}}`
	publicIP  = `{$here,"sku":{"name":"Standard"},"properties":{"publicIPAllocationMethod":"Static"}}`
	vnetLink  = `{"location":"global","properties":{"registrationEnabled":false,"virtualNetwork":{"id":"$net/virtualNetworks/vnet"}}}`
	trust     = `{"properties":{"issuer":"https://issuer.example","subject":"a","audiences":["openshift"]}}`
	storage   = `{$here,"kind":"StorageV2","sku":{"name":"Standard_LRS"},"properties":{"allowBlobPublicAccess":true}}`
	container = "$accounts/$account/blobServices/default/containers/oidc"
	roleID    = "$group$roles/626297fa-f64a-50bc-98fd-05c107ea535e"
	balancer  = `{$here,"sku":{"name":"Standard"},"properties":{
		"frontendIPConfigurations":[{"name":"out","properties":{"publicIPAddress":{"id":"$net/publicIPAddresses/ip"}}}],
		"backendAddressPools":[{"name":"pool"}],
		"probes":[{"name":"probe","properties":{"protocol":"Http","port":30595,"requestPath":"/healthz"}}],
		"outboundRules":[{"name":"out","properties":{"protocol":"All",
			"frontendIPConfigurations":[{"id":"$net/loadBalancers/lb/frontendIPConfigurations/out"}],
			"backendAddressPool":{"id":"$net/loadBalancers/lb/backendAddressPools/pool"}}}]}}`
	nic = `{$here,"properties":{"ipConfigurations":[{"name":"ip","properties":{"subnet":{"id":"$net/virtualNetworks/vnet/subnets/default"},
		"loadBalancerBackendAddressPools":[{"id":"$net/loadBalancers/lb/backendAddressPools/pool"}]}}]}}`
	vm = `{$here,"properties":{"hardwareProfile":{"vmSize":"Standard_D4s_v5"},
		"storageProfile":{"osDisk":{"createOption":"FromImage","deleteOption":"Delete"}},
		"networkProfile":{"networkInterfaces":[{"id":"$net/networkInterfaces/nic"}]}}}`
)

func (s scene) assignment(identity string) string {
	return `{"properties":{"roleDefinitionId":"$sub$contributor","principalType":"ServicePrincipal","principalId":"` +
		s.get("$ids/"+identity).Text("properties", "principalId") + `"}}`
}

// givenEverything makes one resource of each kind, as for a running cluster.
func (s scene) givenEverything() {
	s.Helper()
	s.given(
		"$net/networkSecurityGroups/nsg", here,
		"$net/networkSecurityGroups/nsg/securityRules/web", `{"properties":{"priority":500,"access":"Allow","direction":"Inbound","protocol":"Tcp"}}`,
		"$net/virtualNetworks/vnet", vnet,
		"$net/virtualNetworks/vnet/subnets/default", subnet,
		"$net/publicIPAddresses/ip", publicIP,
		"$net/loadBalancers/lb", balancer,
		"$net/networkInterfaces/nic", nic,
		"$net/privateEndpoints/api", `{$here,"properties":{"subnet":{"id":"$net/virtualNetworks/vnet/subnets/default"}}}`,
		"$compute/virtualMachines/vm", vm,
		"$compute/snapshots/copy", `{$here,"properties":{"creationData":{"createOption":"Copy","sourceResourceId":"$compute/disks/vm_OSDisk"}}}`,
		"$net/dnsZones/example.com", global,
		"$net/dnsZones/example.com/A/*.apps.wren", `{"properties":{"TTL":30,"ARecords":[{"ipv4Address":"192.0.2.1"}]}}`,
		"$net/privateDnsZones/wren.example.com", global,
		"$net/privateDnsZones/wren.example.com/A/*.apps", `{"properties":{"ttl":30,"aRecords":[{"ipv4Address":"192.0.2.1"}]}}`,
		"$net/privateDnsZones/wren.example.com/virtualNetworkLinks/link", vnetLink,
		"$ids/disk", here,
		"$ids/disk/federatedIdentityCredentials/node", trust,
		"$accounts/$account", storage,
		container, `{"properties":{"publicAccess":"Blob"}}`,
	)
	s.given(roleID, s.assignment("disk"))
}
