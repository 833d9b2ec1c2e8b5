package azurecloud_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/berth-hcp/berth/e2e/sandbox/azurecloud"
)

func TestABadPutIsRefusedAndChangesNothing(t *testing.T) {
	swap := func(body, from, to string) string { return strings.Replace(body, from, to, 1) }
	for name, c := range map[string]struct{ id, body, code string }{
		"a field that the model lacks":     {"$ids/new", `{$here,"properties":{"colour":"red"}}`, "InvalidRequestContent"},
		"such a field inside a list":       {"$net/loadBalancers/lb", swap(balancer, `"port"`, `"prt"`), "InvalidRequestContent"},
		"a field of the wrong type":        {"$ids/new", `{"location":1}`, "InvalidRequestContent"},
		"no location":                      {"$ids/new", `{}`, "LocationRequired"},
		"another cloud's location":         {"$ids/new", `{"location":"usgovvirginia"}`, "LocationNotAvailableForResourceType"},
		"a group that moves":               {"$group", `{"location":"westus"}`, "InvalidResourceGroupLocation"},
		"a missing group":                  {"$other/networkSecurityGroups/nsg", here, "ResourceGroupNotFound"},
		"a missing parent":                 {"$ids/none/federatedIdentityCredentials/node", trust, "ParentResourceNotFound"},
		"a group with a final dot":         {"$sub/resourceGroups/a.", here, "InvalidResourceGroup"},
		"a VNet name of 65":                {"$net/virtualNetworks/" + strings.Repeat("a", 65), vnet, "InvalidResourceName"},
		"an identity with a dot":           {"$ids/a.b.c", here, "InvalidResourceName"},
		"a storage name with a hyphen":     {"$accounts/a-b-c", storage, "AccountNameInvalid"},
		"a tag with a slash":               {"$ids/new", `{$here,"tags":{"a/b":"c"}}`, "InvalidTagNameCharacters"},
		"a reference to nothing":           {"$net/virtualNetworks/vnet/subnets/default", swap(subnet, "/nsg", "/none"), "InvalidResourceReference"},
		"a reference across locations":     {"$net/networkInterfaces/far", swap(nic, "$here", `"location":"westus"`), "InvalidResourceReference"},
		"a subnet outside its VNet":        {"$net/virtualNetworks/vnet/subnets/b", swap(subnet, "10.0.", "10.1."), "NetcfgSubnetRangeOutsideVnet"},
		"subnets that overlap":             {"$net/virtualNetworks/vnet/subnets/b", swap(subnet, "/24", "/23"), "NetcfgSubnetRangesOverlap"},
		"a used subnet that moves":         {"$net/virtualNetworks/vnet/subnets/default", swap(subnet, "0.0/24", "1.0/24"), "InUseSubnetCannotBeUpdated"},
		"a VNet that drops a used subnet":  {"$net/virtualNetworks/vnet", swap(vnet, `"addressSpace"`, `"subnets":[],"addressSpace"`), "InUseSubnetCannotBeDeleted"},
		"a prefix with host bits":          {"$net/virtualNetworks/new", swap(vnet, "0.0/16", "0.1/16"), "InvalidCIDRNotation"},
		"two rules at one priority":        {"$net/networkSecurityGroups/nsg/securityRules/b", `{"properties":{"priority":500,"access":"Deny","direction":"Inbound","protocol":"*"}}`, "SecurityRuleConflict"},
		"a dynamic standard address":       {"$net/publicIPAddresses/new", swap(publicIP, "Static", "Dynamic"), "StandardSkuPublicIPAddressesMustBeStatic"},
		"an address with two users":        {"$net/loadBalancers/second", balancer, "PublicIPAddressInUse"},
		"a rule whose frontend is dropped": {"$net/loadBalancers/lb", swap(balancer, `"name":"out"`, `"name":"in"`), "InvalidResourceReference"},
		"a second link to one VNet":        {"$net/privateDnsZones/wren.example.com/virtualNetworkLinks/again", vnetLink, "Conflict"},
		"a CNAME beside an address":        {"$net/dnsZones/example.com/CNAME/*.apps.wren", `{"properties":{"TTL":1,"CNAMERecord":{"cname":"a.example"}}}`, "Conflict"},
		"a repeated issuer and subject":    {"$ids/disk/federatedIdentityCredentials/again", trust, "BadRequest"},
		"two audiences":                    {"$ids/disk/federatedIdentityCredentials/node", swap(trust, `["`, `["x","`), "BadRequest"},
		"an unknown role":                  {roleID, `{"properties":{"roleDefinitionId":"Contributor","principalId":"x"}}`, "RoleDefinitionDoesNotExist"},
		"an assignment's new principal":    {roleID, `{"properties":{"roleDefinitionId":"$contributor","principalId":"x"}}`, "RoleAssignmentUpdateNotPermitted"},
		"an unknown VM size":               {"$compute/virtualMachines/vm", swap(vm, "D4s", "D5s"), "InvalidParameter"},
		"an interface on two VMs":          {"$compute/virtualMachines/second", vm, "NicInUse"},
	} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t)
			s.givenEverything()
			inventory := s.Inventory()
			before, _ := s.Get(s.expand(c.id))
			s.wantCode(s.try(c.id, c.body), c.code)
			after, _ := s.Get(s.expand(c.id))
			equal(s, "the resource", fmt.Sprint(after), fmt.Sprint(before))
			s.wantInventory(inventory...)
		})
	}
}

func TestWhatIsInUseCannotBeDeleted(t *testing.T) {
	s := newScene(t)
	s.givenEverything()
	before := s.Inventory()
	for id, code := range map[string]string{
		"$net/networkSecurityGroups/nsg":            "InUseNetworkSecurityGroupCannotBeDeleted",
		"$net/virtualNetworks/vnet":                 "InUseSubnetCannotBeDeleted",
		"$net/virtualNetworks/vnet/subnets/default": "InUseSubnetCannotBeDeleted",
		"$net/publicIPAddresses/ip":                 "PublicIPAddressCannotBeDeleted",
		"$net/loadBalancers/lb":                     "LoadBalancerBackendAddressPoolInUse",
		"$net/networkInterfaces/nic":                "NicInUse",
		"$compute/disks/vm_OSDisk":                  "OperationNotAllowed",
		"$net/privateDnsZones/wren.example.com":     "CannotDeleteResource",
		"$net/dnsZones/example.com/NS/@":            "BadRequest",
	} {
		s.wantCode(s.Delete(s.expand(id)), code)
	}
	s.wantInventory(before...)
}

func TestRepliesNameTheUsersOfAResource(t *testing.T) {
	s := newScene(t)
	s.givenEverything()
	const subnetID, configuration = "$net/virtualNetworks/vnet/subnets/default", "$net/networkInterfaces/nic/ipConfigurations/ip"
	for _, c := range [][3]string{
		{"$net/networkSecurityGroups/nsg", "subnets", subnetID},
		{subnetID, "ipConfigurations", configuration},
		{"$net/publicIPAddresses/ip", "ipConfiguration", "$net/loadBalancers/lb/frontendIPConfigurations/out"},
		{"$net/loadBalancers/lb/backendAddressPools/pool", "backendIPConfigurations", configuration},
		{"$net/networkInterfaces/nic", "virtualMachine", "$compute/virtualMachines/vm"},
	} {
		if got := fmt.Sprint(s.get(c[0]).At("properties", c[1])); !strings.Contains(got, s.get(c[2]).ID()) {
			t.Errorf("%s has %s %s, want %s", c[0], c[1], got, c[2])
		}
	}
}

func TestAPutReplaces(t *testing.T) {
	s := newScene(t)
	s.givenEverything()
	s.given("$net/networkSecurityGroups/nsg", here, "$net/virtualNetworks/vnet", vnet, "$group", `{$here,"tags":{"a":"1"}}`, "$group", here)
	equal(s, "rules", s.Counts()["security-rule"], 0)
	equal(s, "subnets after a PUT with no list of them", s.Counts()["subnet"], 1)
	equal(s, "tags", s.get("$group").At("tags"), nil)

	s.given("$net/virtualNetworks/vnet", strings.Replace(vnet, `"addressSpace"`, `"subnets":[{"name":"default","properties":{"addressPrefix":"10.0.0.0/24"}}],"addressSpace"`, 1))
	s.wantCode(s.Delete(s.expand("$net/networkSecurityGroups/nsg")), "")
}

func TestIDsComeBackInAnotherCase(t *testing.T) {
	s := newScene(t)
	s.givenEverything()
	for _, id := range []string{"$net/virtualNetworks/vnet/subnets/default", "$ids/disk", "$net/dnsZones/example.com", "$accounts/$account", roleID} {
		if got := s.get(strings.ToUpper(s.expand(id))).ID(); got == s.expand(id) || !strings.EqualFold(got, s.expand(id)) {
			t.Errorf("%s came back as %s", s.expand(id), got)
		}
	}
}

func TestAGroupGoesWithAllThatItHolds(t *testing.T) {
	s := newScene(t)
	s.givenEverything()
	must(0, s.PutBlob(cloud.URL+"/blob/"+s.account()+"/oidc/keys", nil))
	equal(s, "kinds", len(s.Counts()), 24)
	s.wantCode(s.Delete(s.GroupID("main")), "")
	s.wantInventory()
	equal(s, "a second delete finds nothing", azurecloud.IsNotFound(s.Delete(s.GroupID("main"))), true)
}

func TestABlockedGroupIsLeftHalfEmptied(t *testing.T) {
	s := newScene(t)
	s.given("$net/networkSecurityGroups/nsg", here, "$ids/disk", here, "$ids/locked", here,
		"$sub/resourceGroups/other", here, "$other/virtualNetworks/vnet", vnet, "$other/virtualNetworks/vnet/subnets/default", subnet)
	unlock := s.Lock(s.expand("$ids/locked"))
	s.want(s.send("DELETE", "$ids/locked", ""), 409, "ScopeLocked")
	s.want(s.send("GET", s.send("DELETE", "$group", "").header.Get("Location"), ""), 409, "ResourceGroupDeletionBlocked")
	s.wantInventory("group Main", "group other", "identity Main/locked", "security-group Main/nsg", "subnet other/vnet/default", "vnet other/vnet")
	equal(s, "state", s.get("$group").Text("properties", "provisioningState"), "Succeeded")
	unlock()
	s.wantCode(s.Delete(s.expand("$ids/locked")), "")
}

func TestAVNetLinksOneZoneOfANameAndTakesItsLinksAlong(t *testing.T) {
	s := newScene(t)
	s.given("$net/virtualNetworks/vnet", vnet, "$sub/resourceGroups/other", here,
		"$net/privateDnsZones/a.example", global, "$other/privateDnsZones/a.example", global, "$net/privateDnsZones/a.example/virtualNetworkLinks/a", vnetLink)
	s.wantCode(s.try("$other/privateDnsZones/a.example/virtualNetworkLinks/a", vnetLink), "BadRequest")
	s.wantCode(s.Delete(s.expand("$net/virtualNetworks/vnet")), "")
	equal(s, "links", s.Counts()["link"], 0)
}

func TestAnIdentityHoldsTwentyCredentials(t *testing.T) {
	s := newScene(t)
	s.given("$ids/disk", here)
	for i := range 21 {
		err := s.try(fmt.Sprint("$ids/disk/federatedIdentityCredentials/node", i), strings.Replace(trust, `"a"`, fmt.Sprintf(`"%d"`, i), 1))
		equal(s, fmt.Sprint("credential ", i, " is refused"), err != nil, i == 20)
	}
}

func TestRoleAssignments(t *testing.T) {
	s := newScene(t)
	s.given("$ids/disk", here, "$ids/file", here)
	disk, principal := s.assignment("disk"), s.get("$ids/disk").Text("properties", "principalId")
	const otherName = "/00000000-0000-0000-0000-000000000001"
	s.want(s.send("PUT", roleID, strings.Replace(disk, `"principalType":"ServicePrincipal",`, "", 1)), 400, "PrincipalNotFound")
	s.want(s.send("PUT", roleID, disk), 201, "")
	s.want(s.send("PUT", roleID, disk), 200, "")
	s.want(s.send("PUT", "$group$roles"+otherName, disk), 409, "RoleAssignmentExists")
	s.given("$sub$roles"+otherName, s.assignment("file"))
	must(0, s.Delete(s.expand("$ids/disk")))
	s.want(s.send("PUT", "$sub$roles/00000000-0000-0000-0000-000000000002", disk), 400, "PrincipalNotFound")
	for path, want := range map[string]int{
		"$sub$roles":                                            2,
		"$sub$roles?$filter=atScope()":                          1,
		"$group$roles?$filter=atScope()":                        2,
		"$sub$roles?$filter=principalId eq '" + principal + "'": 1,
	} {
		equal(s, path, len(must(s.List(s.expand(path)))), want)
	}
}

func TestTagsMergeByTheirOwnAPIAndAreReplacedByPatch(t *testing.T) {
	s := newScene(t)
	s.given("$ids/disk", `{$here,"tags":{"Team":"a","keep":"1"}}`, "$ids/file", here)
	const tags = "$ids/disk/providers/Microsoft.Resources/tags/default"
	s.want(s.send("PATCH", tags, `{"operation":"Merge","properties":{"tags":{"team":"b","new":"2"}}}`), 200, "")
	s.want(s.send("PATCH", tags, `{"operation":"Delete","properties":{"tags":{"new":"2"}}}`), 200, "")
	equal(s, "tags", fmt.Sprint(s.get("$ids/disk").At("tags")), "map[Team:b keep:1]")

	found := must(s.List(s.expand("$sub/resources?$filter=tagName eq 'team' and tagValue eq 'b'")))
	if len(found) != 1 || found[0].Name() != "disk" || found[0].At("tags") != nil {
		t.Errorf("found %v, want disk alone, without its tags", found)
	}
	s.want(s.send("PATCH", "$ids/disk", `{"tags":{"only":"3"}}`), 200, "")
	equal(s, "tags", fmt.Sprint(s.get("$ids/disk").At("tags")), "map[only:3]")
	s.want(s.send("PATCH", "$group/providers/Microsoft.Resources/tags/default", `{"operation":"Merge","properties":{"tags":{"first":"4"}}}`), 200, "")
	equal(s, "tagged groups", len(must(s.List(s.expand("$sub/resourceGroups?$filter=tagName eq 'first'")))), 1)
}

func TestQuotasAreReportedAsEnforced(t *testing.T) {
	s := newScene(t)
	s.givenEverything()
	s.SetQuotas(func(q *azurecloud.Quotas) { q.PublicIPs, q.Cores = 1, 7 })
	s.wantCode(s.try("$net/publicIPAddresses/second", publicIP), "PublicIPCountLimitReached")
	s.given("$net/publicIPAddresses/far", `{"location":"westus"}`, "$net/networkInterfaces/nic2", nic)
	s.wantCode(s.try("$compute/virtualMachines/second", strings.Replace(vm, `/nic"`, `/nic2"`, 1)), "OperationNotAllowed")
	usages := map[string]string{}
	for _, provider := range []string{"Network", "Compute"} {
		for _, u := range must(s.List(s.expand("$sub/providers/Microsoft." + provider + "/locations/eastus/usages"))) {
			usages[u.Text("name", "value")] = fmt.Sprint(u["currentValue"], " of ", u["limit"])
		}
	}
	equal(s, "addresses", usages["PublicIPAddresses"], "1 of 1")
	equal(s, "cores", usages["cores"], "4 of 7")
}

func TestEncryptionAtHostNeedsItsFeature(t *testing.T) {
	s := newScene(t)
	s.givenEverything()
	const feature = "$sub/providers/Microsoft.Features/providers/Microsoft.Compute/features/EncryptionAtHost"
	encrypted := strings.Replace(vm, `"hardwareProfile"`, `"securityProfile":{"encryptionAtHost":true},"hardwareProfile"`, 1)
	equal(s, "state", s.get(feature).Text("properties", "state"), "NotRegistered")
	s.wantCode(s.try("$compute/virtualMachines/vm", encrypted), "InvalidParameter")
	s.SetFeature(azurecloud.EncryptionAtHost, true)
	equal(s, "state", s.get(feature).Text("properties", "state"), "Registered")
	s.wantCode(s.try("$compute/virtualMachines/vm", encrypted), "")
}

func TestAVMNeedsAZoneThatOffersItsSize(t *testing.T) {
	for location, code := range map[string]string{"eastus": "", "westus2": "SkuNotAvailable", "westus": "LocationNotSupportAvailabilityZones"} {
		t.Run(location, func(t *testing.T) {
			s := newScene(t)
			move := strings.NewReplacer("$here", `"location":"`+location+`"`).Replace
			s.given("$net/virtualNetworks/vnet", move(vnet), "$net/virtualNetworks/vnet/subnets/a", `{"properties":{"addressPrefix":"10.0.0.0/24"}}`,
				"$net/networkInterfaces/nic", move(`{$here,"properties":{"ipConfigurations":[{"name":"ip","properties":{"subnet":{"id":"$net/virtualNetworks/vnet/subnets/a"}}}]}}`))
			s.wantCode(s.try("$compute/virtualMachines/vm", move(strings.Replace(vm, "$here", `$here,"zones":["3"]`, 1))), code)
		})
	}
}

func TestADelegationIsFoundByItsSuffix(t *testing.T) {
	s := newScene(t)
	parent, child := must(s.CreatePublicZone("dns", "example.com")), must(s.CreatePublicZone("Main", "wren.example.com"))
	server := s.get(child).Texts("properties", "nameServers")[0]
	equal(s, "the zones share a name server", s.get(parent).Texts("properties", "nameServers")[0] == server, false)
	delegation := `{"properties":{"TTL":300,"NSRecords":[{"nsdname":"` + server + `"}]}}`
	s.given(parent+"/NS/wren", delegation, parent+"/NS/notwren", delegation)
	found := must(s.List(parent + "/all?$recordsetnamesuffix=wren"))
	if len(found) != 1 || found[0].Text("properties", "fqdn") != "wren.example.com." {
		t.Errorf("found %v, want wren alone", found)
	}
}
