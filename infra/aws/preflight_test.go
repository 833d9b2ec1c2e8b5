package aws_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/route53"

	"github.com/berth-hcp/berth/e2e/sandbox/awscloud"
	"github.com/berth-hcp/berth/infra"
	"github.com/berth-hcp/berth/infra/aws"
	"github.com/berth-hcp/berth/k8s/api/v1alpha1"
)

func checksWith(plan infra.Plan, result infra.CheckResult) (names []string) {
	for _, check := range plan.Checks {
		if check.Result == result {
			names = append(names, check.Name)
		}
	}
	return names
}

func TestAPlanForAnEmptyAccountPassesEveryCheckAndCreatesEverything(t *testing.T) {
	h := newAccount(t).hci("heron", "abc")
	plan, actions := h.plan(infra.PlanApply)
	same(t, "checks", checksWith(plan, infra.CheckPassed), []string{"Infra ID", "OIDC bucket", "Credential", "Public zone", "Zones", "Quotas", "Permissions"})
	same(t, "actions", actions, map[infra.Action]int{infra.ActionCreate: 32, infra.ActionKeep: 1})
	same(t, "account", plan.Account, h.ID)
}

func quota(change func(*awscloud.Quotas)) func(*hci) { return func(h *hci) { h.SetQuotas(change) } }

func TestPreflightStopsBeforeAnythingIsMade(t *testing.T) {
	t.Parallel()
	const zones, credentialField = "spec.platform.aws.zones", "spec.cloudProvider.name"
	for name, c := range map[string]struct {
		arrange              func(*hci)
		reason, field, words string
	}{
		"no secret key": {
			func(h *hci) { h.Credential = credential(awscloud.Key{AccessKeyID: h.AccessKeyID}) },
			"CredentialInvalid", credentialField, "aws_secret_access_key",
		},
		"a revoked key":     {func(h *hci) { h.Revoke(h.Key) }, "CredentialRefused", credentialField, "InvalidClientTokenId"},
		"no base domain":    {func(h *hci) { h.Credential = credential(h.Key, "baseDomain", "") }, "InvalidSpec", "spec.baseDomain", "base domain"},
		"no OIDC bucket":    {func(h *hci) { h.Host = infra.Host{} }, "OIDCBucketNotConfigured", "", "oidc-storage-provider-s3-config"},
		"an unknown zone":   {func(h *hci) { h.aws.Zones = []string{"us-east-1z"} }, "InvalidSpec", zones, "us-east-1a, us-east-1b"},
		"a malformed range": {func(h *hci) { h.aws.VPCCIDR = "10.0.0.1/16" }, "InvalidSpec", "spec.platform.aws.vpcCIDR", "host bits"},
		"only a private zone": {
			func(h *hci) { h.spec.BaseDomain = "example.org"; h.privateZone(h.vpc("10.1.0.0/16"), "example.org") },
			"PublicZoneMissing", "spec.baseDomain", "no public zone named example.org",
		},
		"another cluster's wildcard": {func(h *hci) { h.record(h.publicZone, "*.apps.heron.example.com") }, "DomainInUse", "spec.subDomain", "*.apps.heron"},
		"a delegated subdomain": {
			func(h *hci) {
				h.spec.ManageDNS = true
				h.putRecord(h.publicZone, "heron.example.com", "NS", "ns.example.net")
			},
			"DomainInUse", "spec.subDomain", "delegates",
		},
		"a site that delegating would hide": {
			func(h *hci) {
				h.spec.ManageDNS = true
				h.record(h.publicZone, "www.heron.example.com")
			},
			"DomainInUse", "spec.subDomain", "www.heron.example.com",
		},
		"the VPC quota":      {quota(func(q *awscloud.Quotas) { q.VPCs = 1 }), "QuotaExceeded", "", "VPCs in us-east-1 is 1"},
		"the address quota":  {quota(func(q *awscloud.Quotas) { q.Addresses = 2 }), "QuotaExceeded", "", "Elastic IPs in us-east-1 is 2"},
		"the NAT quota":      {quota(func(q *awscloud.Quotas) { q.NATsPerZone = 0 }), "QuotaExceeded", "", "NAT gateways"},
		"the role quota":     {quota(func(q *awscloud.Quotas) { q.Roles = 7 }), "QuotaExceeded", "", "IAM roles is 7"},
		"the provider quota": {quota(func(q *awscloud.Quotas) { q.OIDCProviders = 0 }), "QuotaExceeded", "", "OIDC providers"},
		"a missing right":    {func(h *hci) { h.Deny("ec2:DeleteNatGateway") }, "PermissionDenied", credentialField, "ec2:DeleteNatGateway"},
	} {
		t.Run(name, func(t *testing.T) {
			h := newAccount(t).hci("heron", "abc")
			c.arrange(h)
			p := h.refuses(infra.Apply, c.reason, c.words)
			same(t, "field", p.Field, c.field)
			plan, _ := h.plan(infra.PlanApply)
			if !slices.ContainsFunc(plan.Checks, func(c infra.Check) bool { return c.Result == infra.CheckFailed && c.Message == p.Message() }) {
				t.Errorf("the plan has %+v", plan.Checks)
			}
			if h.ResetCalls(); h.Record != nil || len(h.destroy().Calls()) > 0 {
				t.Error("there is something to destroy")
			}
		})
	}
}

func TestTheAdminPicksBetweenTwoPublicZones(t *testing.T) {
	h := newAccount(t).hci("heron", "a")
	second := must(h.CreatePublicZone(h.ctx, baseDomain))
	p := h.refuses(infra.Apply, infra.ReasonAmbiguous, h.publicZone, second)
	same(t, "field", p.Field, "spec.infrastructure.dns.publicZoneID")
	same(t, "choices", slices.Sorted(slices.Values(p.Choices)), slices.Sorted(slices.Values([]string{h.publicZone, second})))

	h.spec.Infrastructure = &v1alpha1.Infrastructure{DNS: v1alpha1.DNSZones{PublicZoneID: second}}
	same(t, "public zone", h.apply().report.Infrastructure.DNS.PublicZoneID, second)
}

func TestAPublicZoneThatComesOrGoesLaterDoesNotDisturbTheHCI(t *testing.T) {
	h := newAccount(t).hci("heron", "a").apply()
	second := must(h.CreatePublicZone(h.ctx, baseDomain))
	same(t, "public zone", h.verify().report.Infrastructure.DNS.PublicZoneID, h.publicZone)
	for _, id := range []string{h.publicZone, second} {
		must(h.route53.DeleteHostedZone(h.ctx, &route53.DeleteHostedZoneInput{Id: &id}))
	}
	h.destroy().wantInventory(nil)
}

func TestWhatAWSWillNotTellIsNoFailureAndAQuotaHitLaterIsNamed(t *testing.T) {
	h := newAccount(t).hci("heron", "abc")
	h.Deny("servicequotas:*", "iam:SimulatePrincipalPolicy")
	plan, _ := h.plan(infra.PlanApply)
	same(t, "unknown", checksWith(plan, infra.CheckUnknown), []string{"Quotas", "Permissions"})

	h.SetQuotas(func(q *awscloud.Quotas) { q.VPCs = 1 })
	same(t, "step", h.fails(infra.Apply, "QuotaExceeded", "VpcLimitExceeded").Step, "create VPC heron-vpc")
	h.destroy().wantInventory(h.empty)
	h.wantNoEmptyParameters()
}

func TestAQuotaWithoutAValueIsUnknownAndNotZero(t *testing.T) {
	h := newAccount(t).hci("heron", "a")
	h.through(func(w http.ResponseWriter, r *http.Request, emulator http.Handler) {
		if strings.HasSuffix(r.Header.Get("X-Amz-Target"), ".GetServiceQuota") {
			fmt.Fprint(w, `{"Quota": {"ErrorReason": {"ErrorCode": "DEPENDENCY_ACCESS_DENIED_ERROR"}}}`)
			return
		}
		emulator.ServeHTTP(w, r)
	})
	plan, _ := h.plan(infra.PlanApply)
	same(t, "unknown", checksWith(plan, infra.CheckUnknown), []string{"Quotas"})
}

func (a *account) wantNoEmptyParameters() {
	a.t.Helper()
	for _, call := range a.Calls() {
		for name, values := range call.Params {
			if slices.Contains(values, "") && call.Service != "s3" && name != "Body" {
				a.t.Errorf("%s went out with an empty %s", call.Action, name)
			}
		}
	}
}

func TestTheDefaultZoneIsNeverALocalZone(t *testing.T) {
	h := newAccountIn(t, "us-west-2").hci("heron", "")
	same(t, "the zone after a Local Zone", h.apply().values().Zones[0].Zone, "us-west-2a")
}

func TestTheDefaultZoneIsOneThatOffersTheDefaultSize(t *testing.T) {
	h := newAccount(t).hci("heron", "")
	h.through(func(w http.ResponseWriter, r *http.Request, emulator http.Handler) {
		reply := httptest.NewRecorder()
		emulator.ServeHTTP(reply, r)
		w.WriteHeader(reply.Code)
		fmt.Fprint(w, strings.ReplaceAll(reply.Body.String(), "<location>us-east-1a<", "<location>us-east-1e<"))
	})
	same(t, "zone", h.apply().values().Zones[0].Zone, "us-east-1b")
}

func TestAZoneWithoutTheDefaultSizeIsBuiltAndSaysWhatItOffers(t *testing.T) {
	h := newAccount(t).hci("heron", "ea")
	offerings := h.apply().report.Offerings
	if sizes := offerings[0].MachineSizes; len(sizes) == 0 || slices.Contains(sizes, "m5.large") || offerings[1].MachineSizes[0] != "m5.large" {
		t.Errorf("got %v", offerings)
	}
}

func TestAKeyForAnotherAccountBlocksAndChangesNothing(t *testing.T) {
	h := newAccount(t).hci("heron", "a").apply()
	other := emulator.NewAccount()
	h.Credential = credential(other.Key)
	for _, op := range []operation{infra.Apply, infra.Sweep, infra.Destroy} {
		h.refuses(op, v1alpha1.ReasonAccountChanged, h.ID, other.ID)
	}
	same(t, "writes to the other account", len(other.Writes()), 0)

	h.Credential = credential(h.NewSessionKey())
	h.destroy().wantInventory(h.empty)
}

func TestACredentialCanNameARoleInAnotherAccount(t *testing.T) {
	h := newAccount(t).hci("heron", "a")
	role, keys := h.role("berth", trustEC2), emulator.NewAccount()
	h.Credential = credential(keys.Key, "role_arn", role+"-misspelt")
	h.refuses(infra.Apply, v1alpha1.ReasonCredentialRefused, "AssumeRole")

	h.Credential = credential(keys.Key, "role_arn", role, "external_id", "shibboleth")
	same(t, "account", h.apply().Record.Account, h.ID)
	for _, call := range keys.Calls()[1:] {
		same(t, "a call with the key itself", []string{call.Action, call.Params.Get("ExternalId")}, []string{"AssumeRole", "shibboleth"})
	}
}

func TestTheEnvironmentsKeysAreNeverUsed(t *testing.T) {
	theirs := emulator.NewAccount()
	t.Setenv("AWS_ACCESS_KEY_ID", theirs.AccessKeyID)
	t.Setenv("AWS_SECRET_ACCESS_KEY", theirs.SecretAccessKey)
	_, err := aws.New(aws.Settings{Endpoint: emulator.URL}).Survey(t.Context(), credential(awscloud.Key{}), "us-east-1", infra.Host{})
	if p := infra.AsProblem(err); p == nil || p.Reason != v1alpha1.ReasonCredentialInvalid || len(theirs.Calls()) > 0 {
		t.Errorf("got %v after %d calls", err, len(theirs.Calls()))
	}
}

func TestNoKeyThatAWSEchoesReachesAProblem(t *testing.T) {
	t.Parallel()
	for _, code := range []string{"SignatureDoesNotMatch", "AccessDenied", "Throttling", "Unheard"} {
		t.Run(code, func(t *testing.T) {
			h := newAccount(t).hci("heron", "a")
			key := h.NewSessionKey()
			secrets := []string{key.AccessKeyID, key.SecretAccessKey, key.SessionToken, "ASIAOFANASSUMEDROLE1"}
			h.Credential = credential(key)
			h.through(func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
				w.WriteHeader(http.StatusBadRequest)
				fmt.Fprintf(w, "<ErrorResponse><Error><Code>%s</Code><Message>%v</Message></Error></ErrorResponse>", code, secrets)
			})

			err := h.run(h.ctx, infra.Apply)
			text := fmt.Sprintf("%v %+v", err, *infra.AsProblem(err))
			if !strings.Contains(text, code) || slices.ContainsFunc(secrets, func(s string) bool { return strings.Contains(text, s) }) {
				t.Errorf("got %s", text)
			}
		})
	}
}
