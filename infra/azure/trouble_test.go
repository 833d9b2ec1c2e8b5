package azure_test

import (
	"context"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/berth-hcp/berth/e2e/sandbox/azurecloud"
	"github.com/berth-hcp/berth/infra"
	"github.com/berth-hcp/berth/infra/azure"
	"github.com/berth-hcp/berth/k8s/api/v1alpha1"
)

func TestPassingTroubleShowsAsWaitingAndEndsWell(t *testing.T) {
	t.Parallel()
	const overlapping = "ConcurrentFederatedIdentityCredentialsWritesForSingleManagedIdentity"
	for name, c := range map[string]struct {
		fault azurecloud.Fault
		shown string
	}{
		"a new principal is unknown for four tries":  {azurecloud.UnknownPrincipal(4), "Azure has not caught up with a new identity."},
		"overlapping writes to one identity get 409": {azurecloud.Fail("*/federatedIdentityCredentials/write", overlapping).Every(2), "Azure is busy with another change to it."},
		"every third call is throttled":              {azurecloud.Throttle("*").Every(3), "Azure is throttling requests."},
		"replies are lost":                           {azurecloud.DropReply("*/write").Every(5), ""},
		"sign-in is down for a moment":               {azurecloud.Fail(azurecloud.ActionToken, "ServiceUnavailable").Times(2), ""},
		"a zone thinks that it still has links":      {azurecloud.Fail("*/privateDnsZones/delete", "CannotDeleteResource").Times(3), "It is still in use."},
	} {
		t.Run(name, func(t *testing.T) {
			h := newSite(t).hci("ibis")
			h.Inject(c.fault)
			h.do(infra.Apply).verify()
			equal(t, "credentials and assignments", []int{h.Counts()["federated-credential"], h.Counts()["role-assignment"]}, []int{12, 15})
			h.do(infra.Destroy).holds(h.bare)
			if _, shown := h.waits.Load(c.shown); !shown && c.shown != "" {
				t.Errorf("no row said %q", c.shown)
			}
		})
	}
}

func TestAPrincipalThatNeverAppearsFailsWithTheReason(t *testing.T) {
	h := newSite(t).hci("ibis")
	h.Inject(azurecloud.PrincipalNeverAppears())
	if p := h.fails(infra.Apply, infra.ReasonCloudError, "never appeared", "PrincipalNotFound"); p.Passing {
		t.Error("it still shows as waiting")
	}
}

func TestAResourceWhoseCreationFailedIsNotReadyUntilMended(t *testing.T) {
	t.Parallel()
	for _, kind := range []string{"virtualNetworks", "subnets", "networkSecurityGroups", "publicIPAddresses", "loadBalancers", "privateDnsZones", "virtualNetworkLinks", "storageAccounts"} {
		t.Run(kind, func(t *testing.T) {
			h := newSite(t).hci("ibis")
			h.Inject(azurecloud.FailLRO("*/"+kind+"/write", "InternalOperationError"))
			h.fails(infra.Apply, infra.ReasonCloudError, "InternalOperationError")
			for _, row := range h.do(infra.Apply).verify().report.Resources {
				if h.get(row.ID).Text("properties", "provisioningState") == "Failed" {
					t.Errorf("%s is ready, and failed", row.ID)
				}
			}
		})
	}
}

func TestAnOperationThatOutlivedItsProcessIsAwaited(t *testing.T) {
	t.Parallel()
	for name, op := range map[string]operation{"apply": infra.Apply, "destroy": infra.Destroy} {
		t.Run(name, func(t *testing.T) {
			h := newSite(t).hci("ibis")
			h.SetLRODuration(300 * time.Millisecond)
			ctx, kill := context.WithCancel(t.Context())
			defer kill()
			lift := h.Inject(azurecloud.CrashAtWrite(20, kill))
			_ = h.run(ctx, infra.Apply)
			lift()
			if h.do(op); name == "apply" {
				h.verify().do(infra.Destroy)
			}
			h.holds(h.bare)
		})
	}
}

func TestIdentityWritesKeepWithinAzuresLimits(t *testing.T) {
	h := newSite(t).hci("ibis")
	h.cloud = newCloud()
	h.Inject(azurecloud.IdentityWriteLimits())
	h.do(infra.Apply)
	// A busy machine can deliver two requests closer together than they were sent.
	if refused := slices.DeleteFunc(h.Calls(), func(c azurecloud.Call) bool { return c.Status != http.StatusTooManyRequests }); len(refused) > 3 {
		t.Errorf("%d writes were throttled", len(refused))
	}
	tokens := slices.DeleteFunc(h.Calls(), func(c azurecloud.Call) bool { return c.Action != azurecloud.ActionToken })
	equal(t, "tokens", len(tokens), 1)
	if h.verify(); slices.ContainsFunc(h.Calls(), func(c azurecloud.Call) bool { return c.Action == azurecloud.ActionToken }) {
		t.Error("the second operation signed in again")
	}
}

func TestPreflightStopsBeforeAnyWrite(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		spoil         func(*hci)
		reason, words string
	}{
		"a wrong secret": {func(h *hci) { h.Revoke(h.Key) }, v1alpha1.ReasonCredentialRefused, "azure-dev"},
		"no principal":   {func(h *hci) { h.Credential = h.credential(h.Key, "osServicePrincipal.json", " ") }, v1alpha1.ReasonCredentialInvalid, "osServicePrincipal.json"},
		"an empty secret": {
			func(h *hci) { h.Credential = h.credential(azurecloud.Key{TenantID: h.TenantID, ClientID: h.ClientID}) }, v1alpha1.ReasonCredentialInvalid, "clientSecret",
		},
		"an unknown cloud":    {func(h *hci) { h.Credential = h.credential(h.Key, "cloudName", "AzureStackCloud") }, v1alpha1.ReasonCredentialInvalid, "cloudName"},
		"the wrong cloud":     {func(h *hci) { h.Credential = h.credential(h.Key, "cloudName", "AzureChinaCloud") }, v1alpha1.ReasonCredentialRefused, "cloudName"},
		"no public zone":      {func(h *hci) { h.spec.BaseDomain = "example.org" }, "PublicZoneMissing", "example.org"},
		"a domain in use":     {func(h *hci) { h.record(h.zone, "*.apps.ibis") }, "DomainInUse", "*.apps.ibis"},
		"an unknown location": {func(h *hci) { h.spec.Platform.Azure.Location = "moon" }, v1alpha1.ReasonInvalidSpec, "moon"},
		"no encryption":       {func(h *hci) { h.SetFeature(azurecloud.EncryptionAtHost, false) }, "NodesCannotRun", "az feature register"},
		"no address left":     {func(h *hci) { h.SetQuotas(func(q *azurecloud.Quotas) { q.PublicIPs = 0 }) }, "QuotaExceeded", "PublicIP"},
		"no account left":     {func(h *hci) { h.SetQuotas(func(q *azurecloud.Quotas) { q.StorageAccounts = 0 }) }, "QuotaExceeded", "StorageAccounts"},
		"a mere Contributor":  {func(h *hci) { h.Deny("Microsoft.Authorization/*/write") }, "PermissionDenied", "roleAssignments/write"},
		"two zones of the name": {func(h *hci) {
			must(h.CreatePublicZone("dns2", "example.com"))
			h.Credential = h.credential(h.Key, "baseDomainResourceGroupName", "")
		}, infra.ReasonAmbiguous, "dns2"},
	} {
		t.Run(name, func(t *testing.T) {
			h := newSite(t).hci("ibis")
			c.spoil(h)
			h.refuses(infra.Apply, c.reason, c.words)
			plan, _ := h.plan(infra.PlanApply)
			if !slices.ContainsFunc(plan.Checks, func(c infra.Check) bool { return c.Result == infra.CheckFailed }) {
				t.Errorf("the plan passes: %v", plan.Checks)
			}
		})
	}
}

func TestWhatAzureWillNotTellIsUnknownAndNoFailure(t *testing.T) {
	h := newSite(t).hci("ibis")
	h.Inject(azurecloud.Fail("*/permissions/read", "ServiceUnavailable").Always())
	h.Deny("*/usages/read", "*/skus/read", "Microsoft.Features/*", "*/subscriptions/locations/read")
	plan, _ := h.plan(infra.PlanApply)
	equal(t, "unknown checks", len(slices.DeleteFunc(plan.Checks, func(c infra.Check) bool { return c.Result != infra.CheckUnknown })), 5)
	h.do(infra.Apply)
}

func TestOfferingsTellWhichZoneLacksASize(t *testing.T) {
	offered := map[string]bool{}
	for _, o := range newSiteIn(t, azurecloud.PublicCloud, "westus2").hci("ibis").do(infra.Apply).report.Offerings {
		offered[o.Zone] = slices.Contains(o.MachineSizes, "Standard_D4s_v5")
	}
	equal(t, "zones with the default size", offered, map[string]bool{"": true, "1": true, "2": true, "3": false})
}

func TestAnHCIIsPinnedToItsSubscription(t *testing.T) {
	h := newSite(t).hci("ibis").do(infra.Apply)
	other := &site{Subscription: emulator.NewSubscription()}
	h.Credential = other.credential(other.Key)
	for _, op := range []operation{infra.Apply, infra.Sweep, infra.Destroy} {
		h.refuses(op, v1alpha1.ReasonAccountChanged, h.ID, other.ID)
	}
	equal(t, "calls to the other subscription", len(other.Calls()), 0)

	// A principal that cannot see the subscription must not take it for empty.
	if h.Credential = h.credential(other.Key); h.run(t.Context(), infra.Destroy) == nil {
		t.Error("it was reported destroyed")
	}
}

func TestEndpointsComeAsAPairOfHTTPSURLs(t *testing.T) {
	t.Parallel()
	for _, s := range []azure.Settings{
		{AuthorityHost: emulator.URL},
		{ResourceManager: emulator.URL},
		{AuthorityHost: emulator.URL, ResourceManager: "http://127.0.0.1"},
		{AuthorityHost: emulator.URL + "/tenant", ResourceManager: emulator.URL},
		{AuthorityHost: emulator.URL, ResourceManager: emulator.URL, CAFile: "azure.go"},
	} {
		if _, err := azure.New(s); err == nil {
			t.Errorf("%+v was taken", s)
		}
	}
}
