package azurecloud_test

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/authorization/armauthorization/v2"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/compute/armcompute/v9"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/dns/armdns"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/msi/armmsi"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/network/armnetwork/v8"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/privatedns/armprivatedns"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/resources/armresources/v3"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/resources/armsubscriptions"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/storage/armstorage"

	"github.com/berth-hcp/berth/e2e/sandbox/azurecloud"
)

func as[T any](s scene, body string) (model T) {
	must(0, json.Unmarshal([]byte(s.expand(body)), &model))
	return model
}

func TestTheSDKBuildsAndRemovesEveryKind(t *testing.T) {
	for _, who := range []string{"the code under test", "a stand-in"} {
		t.Run(who, func(t *testing.T) {
			s := newScene(t)
			if who == "a stand-in" {
				s.credential = s.Credential()
				s.SetLRODuration(time.Hour)
				s.Deny("*")
			}
			undo := slices.Concat(buildNetwork(s), buildMachine(s), buildDNS(s), buildTrust(s))
			equal(s, "resources", len(s.Inventory()), 19)
			for _, remove := range slices.Backward(undo) {
				remove()
			}
			s.wantInventory("group Main")
			must(finish(client(s, armresources.NewResourceGroupsClient).BeginDelete(s.Context(), "main", nil))(s))
			s.wantInventory()
			equal(s, "calls are logged", len(s.Calls()) > 0, who != "a stand-in")
		})
	}
}

func buildNetwork(s scene) (undo []func()) {
	ctx, f := s.Context(), client(s, armnetwork.NewClientFactory)
	groups, vnets, subnets := f.NewSecurityGroupsClient(), f.NewVirtualNetworksClient(), f.NewSubnetsClient()
	ips, balancers := f.NewPublicIPAddressesClient(), f.NewLoadBalancersClient()
	must(finish(groups.BeginCreateOrUpdate(ctx, "Main", "nsg", as[armnetwork.SecurityGroup](s, here), nil))(s))
	must(finish(vnets.BeginCreateOrUpdate(ctx, "Main", "vnet", as[armnetwork.VirtualNetwork](s, vnet), nil))(s))
	must(finish(subnets.BeginCreateOrUpdate(ctx, "Main", "vnet", "default", as[armnetwork.Subnet](s, subnet), nil))(s))
	must(finish(ips.BeginCreateOrUpdate(ctx, "Main", "ip", as[armnetwork.PublicIPAddress](s, publicIP), nil))(s))
	made := must(finish(balancers.BeginCreateOrUpdate(ctx, "Main", "lb", as[armnetwork.LoadBalancer](s, balancer), nil))(s))
	equal(s, "state", *made.Properties.ProvisioningState, armnetwork.ProvisioningStateSucceeded)
	return []func(){
		func() { must(finish(groups.BeginDelete(ctx, "Main", "nsg", nil))(s)) },
		func() { must(finish(vnets.BeginDelete(ctx, "Main", "vnet", nil))(s)) },
		func() { must(finish(subnets.BeginDelete(ctx, "Main", "vnet", "default", nil))(s)) },
		func() { must(finish(ips.BeginDelete(ctx, "Main", "ip", nil))(s)) },
		func() { must(finish(balancers.BeginDelete(ctx, "Main", "lb", nil))(s)) },
	}
}

func buildMachine(s scene) (undo []func()) {
	ctx, nics := s.Context(), client(s, armnetwork.NewInterfacesClient)
	vms, disks := client(s, armcompute.NewVirtualMachinesClient), client(s, armcompute.NewDisksClient)
	must(finish(nics.BeginCreateOrUpdate(ctx, "Main", "nic", as[armnetwork.Interface](s, nic), nil))(s))
	must(finish(vms.BeginCreateOrUpdate(ctx, "Main", "vm", as[armcompute.VirtualMachine](s, vm), nil))(s))
	empty := as[armcompute.Disk](s, `{$here,"properties":{"creationData":{"createOption":"Empty"}}}`)
	made := must(finish(disks.BeginCreateOrUpdate(ctx, "Main", "data", empty, nil))(s))
	equal(s, "disk state", *made.Properties.DiskState, armcompute.DiskStateUnattached)
	return []func(){
		func() {
			must(finish(client(s, armresources.NewClient).BeginDeleteByID(ctx, s.expand("$net/networkInterfaces/nic"), "2025-03-01", nil))(s))
		},
		func() { must(finish(vms.BeginDelete(ctx, "Main", "vm", nil))(s)) },
		func() { must(finish(disks.BeginDelete(ctx, "Main", "data", nil))(s)) },
	}
}

func buildDNS(s scene) (undo []func()) {
	ctx, public := s.Context(), client(s, armdns.NewZonesClient)
	zones, links := client(s, armprivatedns.NewPrivateZonesClient), client(s, armprivatedns.NewVirtualNetworkLinksClient)
	made := must(public.CreateOrUpdate(ctx, "Main", "example.com", as[armdns.Zone](s, global), nil))
	equal(s, "name servers", len(made.Properties.NameServers), 4)
	must(finish(zones.BeginCreateOrUpdate(ctx, "Main", "a.example.com", as[armprivatedns.PrivateZone](s, global), nil))(s))
	must(finish(links.BeginCreateOrUpdate(ctx, "Main", "a.example.com", "link", as[armprivatedns.VirtualNetworkLink](s, vnetLink), nil))(s))
	return []func(){
		func() { must(finish(public.BeginDelete(ctx, "Main", "example.com", nil))(s)) },
		func() { must(finish(zones.BeginDelete(ctx, "Main", "a.example.com", nil))(s)) },
		func() { must(finish(links.BeginDelete(ctx, "Main", "a.example.com", "link", nil))(s)) },
	}
}

func buildTrust(s scene) (undo []func()) {
	ctx, identities := s.Context(), client(s, armmsi.NewUserAssignedIdentitiesClient)
	accounts, roles := client(s, armstorage.NewAccountsClient), client(s, armauthorization.NewRoleAssignmentsClient)
	must(identities.CreateOrUpdate(ctx, "Main", "disk", as[armmsi.Identity](s, here), nil))
	must(client(s, armmsi.NewFederatedIdentityCredentialsClient).CreateOrUpdate(ctx, "Main", "disk", "node", as[armmsi.FederatedIdentityCredential](s, trust), nil))
	must(roles.CreateByID(ctx, s.expand(roleID), as[armauthorization.RoleAssignmentCreateParameters](s, s.assignment("disk")), nil))
	made := must(finish(accounts.BeginCreate(ctx, "Main", s.account(), as[armstorage.AccountCreateParameters](s, storage), nil))(s))
	equal(s, "blob endpoint", *made.Properties.PrimaryEndpoints.Blob, cloud.URL+"/blob/"+s.account()+"/")
	must(client(s, armstorage.NewBlobContainersClient).Create(ctx, "Main", s.account(), "oidc", armstorage.BlobContainer{}, nil))
	return []func(){
		func() { must(identities.Delete(ctx, "Main", "disk", nil)) },
		func() { must(roles.DeleteByID(ctx, s.expand(roleID), nil)) },
		func() { must(accounts.Delete(ctx, "Main", s.account(), nil)) },
	}
}

func TestRepliesSurviveTheSDKsModels(t *testing.T) {
	s := newScene(t)
	s.givenEverything()
	for path, model := range map[string]any{
		"$sub":                                 &armsubscriptions.Subscription{},
		"$sub/locations":                       &armsubscriptions.LocationListResult{},
		"$sub/providers":                       &armresources.ProviderListResult{},
		"$sub/resourceGroups":                  &armresources.ResourceGroupListResult{},
		"$group/resources?$expand=createdTime": &armresources.ResourceListResult{},
		"$group/providers/Microsoft.Resources/tags/default":         &armresources.TagsResource{},
		"$net/networkSecurityGroups":                                &armnetwork.SecurityGroupListResult{},
		"$net/virtualNetworks":                                      &armnetwork.VirtualNetworkListResult{},
		"$net/publicIPAddresses":                                    &armnetwork.PublicIPAddressListResult{},
		"$net/loadBalancers":                                        &armnetwork.LoadBalancerListResult{},
		"$net/networkInterfaces":                                    &armnetwork.InterfaceListResult{},
		"$net/privateEndpoints":                                     &armnetwork.PrivateEndpointListResult{},
		"$net/dnsZones":                                             &armdns.ZoneListResult{},
		"$net/dnsZones/example.com/all":                             &armdns.RecordSetListResult{},
		"$net/privateDnsZones":                                      &armprivatedns.PrivateZoneListResult{},
		"$net/privateDnsZones/wren.example.com/ALL":                 &armprivatedns.RecordSetListResult{},
		"$net/privateDnsZones/wren.example.com/virtualNetworkLinks": &armprivatedns.VirtualNetworkLinkListResult{},
		"$compute/virtualMachines":                                  &armcompute.VirtualMachineListResult{},
		"$compute/disks":                                            &armcompute.DiskList{},
		"$compute/snapshots":                                        &armcompute.SnapshotList{},
		"$ids":                                                      &armmsi.UserAssignedIdentitiesListResult{},
		"$ids/disk/federatedIdentityCredentials":                    &armmsi.FederatedIdentityCredentialsListResult{},
		"$sub$roles":                                                &armauthorization.RoleAssignmentListResult{},
		"$group/providers/Microsoft.Authorization/permissions":      &armauthorization.PermissionGetResult{},
		"$accounts":                                                 &armstorage.AccountListResult{},
		container:                                                   &armstorage.BlobContainer{},
		"$sub/providers/Microsoft.Compute/skus":                     &armcompute.ResourceSKUsResult{},
		"$sub/providers/Microsoft.Compute/locations/eastus/usages": &armcompute.ListUsagesResult{},
		"$sub/providers/Microsoft.Network/locations/eastus/usages": &armnetwork.UsagesListResult{},
		"$sub/providers/Microsoft.Storage/locations/eastus/usages": &armstorage.UsageListResult{},
	} {
		sent := s.get(path)
		if sent.ID() == "" && len(sent.Objects("value")) == 0 {
			t.Errorf("%s is empty", path)
		}
		must(0, sent.Decode(model))
		var carried azurecloud.Object
		must(0, json.Unmarshal(must(json.Marshal(model)), &carried))
		if !reflect.DeepEqual(sent, carried) {
			t.Errorf("%s:\nsent    %v\ncarried %v", path, sent, carried)
		}
	}
}

func TestWhatIsReadCanBePutBackUnchanged(t *testing.T) {
	s := newScene(t)
	s.givenEverything()
	before := s.Inventory()
	for _, summary := range must(s.List(s.expand("$group/resources"))) {
		read := s.get(summary.ID())
		if written := must(s.Put(read.ID(), read)); withoutETags(written) != withoutETags(read) {
			t.Errorf("read %v\nwritten %v", read, written)
		}
	}
	s.wantInventory(before...)
}

func withoutETags(o azurecloud.Object) string {
	return strings.ReplaceAll(fmt.Sprint(o), "etag:"+o.Text("etag"), "etag:")
}

func TestALongListStartsWithAnEmptyPageAndSurvivesDeletes(t *testing.T) {
	s := newScene(t)
	for i := range 9 {
		s.given(fmt.Sprint("$ids/identity", i), here)
	}
	var sizes []int
	for pager := client(s, armmsi.NewUserAssignedIdentitiesClient).NewListBySubscriptionPager(nil); pager.More(); {
		page := must(pager.NextPage(s.Context()))
		sizes = append(sizes, len(page.Value))
		for _, identity := range page.Value {
			must(0, s.Delete(*identity.ID))
		}
	}
	equal(s, "page sizes", fmt.Sprint(sizes), "[0 4 4 1]")
	s.wantInventory("group Main")
}

func TestSizesAndZonesDifferByLocation(t *testing.T) {
	s := newScene(t)
	for location, want := range map[string]string{"eastus": "3 zones, 0 closed", "westus2": "3 zones, 1 closed", "westus": "0 zones, 0 closed"} {
		var got []string
		options := &armcompute.ResourceSKUsClientListOptions{Filter: new("location eq '" + location + "'")}
		for _, page := range pages(s, client(s, armcompute.NewResourceSKUsClient).NewListPager(options)) {
			for _, sku := range page.Value {
				if *sku.Name == "Standard_D4s_v5" {
					got = append(got, fmt.Sprintf("%d zones, %d closed", len(sku.LocationInfo[0].Zones), len(sku.Restrictions)))
				}
			}
		}
		equal(s, location, strings.Join(got, ";"), want)
	}
}

func TestTheSDKRegistersAProviderUnasked(t *testing.T) {
	s := newScene(t)
	s.UnregisterProvider("Microsoft.ManagedIdentity")
	s.want(s.send("PUT", "$ids/disk", here), 409, "MissingSubscriptionRegistration")
	must(client(s, armmsi.NewUserAssignedIdentitiesClient).CreateOrUpdate(s.Context(), "Main", "disk", as[armmsi.Identity](s, here), nil))
	equal(s, "state", s.get("$sub/providers/Microsoft.ManagedIdentity").Text("registrationState"), "Registered")
}
