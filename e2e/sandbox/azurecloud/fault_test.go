package azurecloud_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/network/armnetwork/v8"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/storage/armstorage"

	"github.com/berth-hcp/berth/e2e/sandbox/azurecloud"
)

func TestFaultsStrikeWhenTold(t *testing.T) {
	for want, fault := range map[string]azurecloud.Fault{
		"[429 200 200 200]": azurecloud.Throttle("*"),
		"[200 429 200 429]": azurecloud.Throttle("*/read").Every(2),
		"[200 500 500 200]": azurecloud.Fail("*/resourcegroups/*", "InternalServerError").After(1).Times(2),
		"[400 400 400 400]": azurecloud.Fail("*", "Odd").Always(),
		"[200 200 200 200]": azurecloud.Throttle("*/write"),
	} {
		t.Run(want, func(t *testing.T) {
			s := newScene(t)
			lift := s.Inject(fault)
			var got []int
			for range 4 {
				got = append(got, s.send("GET", "$group", "").status)
			}
			equal(s, "statuses", fmt.Sprint(got), want)
			lift()
			s.want(s.send("GET", "$group", ""), 200, "")
		})
	}
}

func createNSG(s scene) error {
	_, err := finish(client(s, armnetwork.NewSecurityGroupsClient).BeginCreateOrUpdate(s.Context(), "Main", "nsg", as[armnetwork.SecurityGroup](s, here), nil))(s)
	return err
}

func TestTheSDKRidesOutThrottling(t *testing.T) {
	s := newScene(t)
	s.Inject(azurecloud.Throttle("*/write").Times(2), azurecloud.Throttle(azurecloud.ActionPoll))
	s.wantCode(createNSG(s), "")
	equal(s, "writes", len(s.Writes()), 3)
}

func TestAFailedOperationLeavesItsResource(t *testing.T) {
	s := newScene(t)
	s.given("$net/virtualNetworks/vnet", vnet)
	s.Inject(azurecloud.FailLRO("*/write", "InternalServerError").Times(2))
	s.want(s.send("PUT", "$ids/disk", here), 201, "")
	s.wantCode(createNSG(s), "InternalServerError")
	_, err := finish(client(s, armstorage.NewAccountsClient).BeginCreate(s.Context(), "Main", s.account(), as[armstorage.AccountCreateParameters](s, storage), nil))(s)
	s.wantCode(err, "InternalServerError")
	equal(s, "state", s.get("$net/networkSecurityGroups/nsg").Text("properties", "provisioningState"), "Failed")
	s.wantCode(s.try("$net/virtualNetworks/vnet/subnets/a", subnet), "ReferencedResourceNotProvisioned")
	s.wantCode(createNSG(s), "")
}

func TestADroppedReplyStillTakesEffect(t *testing.T) {
	s := newScene(t)
	s.Inject(azurecloud.DropReply("*/write"))
	_, err := s.trySend("PUT", "$ids/disk", here)
	equal(s, "the call failed", err != nil, true)
	s.wantInventory("group Main", "identity Main/disk")
}

func TestACrashedClientWritesNoMore(t *testing.T) {
	s := newScene(t)
	crashed := make(chan bool, 3)
	s.Inject(azurecloud.CrashAtWrite(2, func() { crashed <- true }))
	for i := range 3 {
		_, err := s.trySend("PUT", fmt.Sprint("$ids/identity", i), here)
		equal(s, fmt.Sprint("write ", i, " was cut"), err != nil, i > 0)
	}
	equal(s, "crashes", len(crashed), 1)
	equal(s, "identities", s.Counts()["identity"], 2)
	s.credential = s.CredentialFor(s.NewKey())
	s.want(s.send("PUT", "$ids/identity2", here), 201, "")
}

func TestAPrincipalIsUnknownForSomeTries(t *testing.T) {
	s := newScene(t)
	s.given("$ids/disk", here)
	s.Inject(azurecloud.UnknownPrincipal(4))
	for range 4 {
		s.want(s.send("PUT", roleID, s.assignment("disk")), 400, "PrincipalNotFound")
	}
	s.want(s.send("PUT", roleID, s.assignment("disk")), 201, "")
	s.Inject(azurecloud.PrincipalNeverAppears())
	s.want(s.send("PUT", roleID, s.assignment("disk")), 400, "PrincipalNotFound")
}

func TestOverlappingCredentialWritesConflict(t *testing.T) {
	s := newScene(t)
	s.given("$ids/disk", here)
	const id = "$ids/disk/federatedIdentityCredentials/node"
	s.want(s.send("PUT", id, trust), 201, "")
	s.want(s.send("PUT", id, trust), 200, "")
	s.SetDelay(4 * time.Second)
	statuses := make(chan int)
	for range 2 {
		go func() { statuses <- must(s.trySend("PUT", id, trust)).status }()
	}
	first, second := <-statuses, <-statuses
	equal(s, "statuses", [2]int{min(first, second), max(first, second)}, [2]int{200, 409})
}

// The log's own times are checked, so a slow machine can only make fewer calls be refused.
func TestIdentityWritesKeepToTheDocumentedRates(t *testing.T) {
	s := newScene(t)
	s.Inject(azurecloud.IdentityWriteLimits())
	for _, name := range []string{"aaa", "aaa", "bbb", "ccc", "ddd"} {
		if r := s.send("PUT", "$ids/"+name, here); r.status == 429 && r.header.Get("Retry-After") == "" {
			t.Error("a 429 has no Retry-After")
		}
	}
	var passed []azurecloud.Call
	for _, call := range s.Writes() {
		recent, sameIdentity := 0, false
		for _, earlier := range passed {
			if call.Time.Sub(earlier.Time) < time.Second {
				recent++
			}
			sameIdentity = sameIdentity || earlier.Path == call.Path && call.Time.Sub(earlier.Time) < 4*time.Second
		}
		equal(s, call.Path+" is throttled", call.Status == 429, recent >= 2 || sameIdentity)
		if call.Status != 429 {
			passed = append(passed, call)
		}
	}
}
