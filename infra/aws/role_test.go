package aws_test

import (
	"encoding/json"
	"net/url"
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/iam"
	iamtypes "github.com/aws/aws-sdk-go-v2/service/iam/types"

	"github.com/berth-hcp/berth/e2e/sandbox/awscloud"
	"github.com/berth-hcp/berth/infra"
	"github.com/berth-hcp/berth/k8s/api/v1alpha1"
)

func (h *hci) policy(suffix string) string {
	name := h.HCI.InfraID() + "-" + suffix
	in := &iam.GetRolePolicyInput{RoleName: &name, PolicyName: new(strings.Replace(name, "-worker-role", "-worker-policy", 1))}
	return must(url.PathUnescape(*must(h.iam.GetRolePolicy(h.ctx, in)).PolicyDocument))
}

func (h *hci) getRole(suffix string) *iamtypes.Role {
	return must(h.iam.GetRole(h.ctx, &iam.GetRoleInput{RoleName: new(h.HCI.InfraID() + "-" + suffix)})).Role
}

type statement struct {
	Effect           string
	Action, Resource []string
	Condition        any
}

// statement returns the one of a role that has an action.
func (h *hci) statement(suffix, action string) statement {
	h.t.Helper()
	var doc struct{ Statement []statement }
	must(0, json.Unmarshal([]byte(h.policy(suffix)), &doc))
	i := slices.IndexFunc(doc.Statement, func(s statement) bool { return slices.Contains(s.Action, action) })
	if i < 0 {
		h.t.Fatalf("the %s role has no %s", suffix, action)
	}
	return doc.Statement[i]
}

func TestRolesReachTheHCIsZonesAndNeverTheOIDCBucket(t *testing.T) {
	h := newAccount(t).hci("heron", "a").apply()
	const zone, change = "arn:aws:route53:::hostedzone/", "route53:ChangeResourceRecordSets"
	zones, bucket := h.report.Infrastructure.DNS, "arn:aws:s3:::"+h.oidcBucket()
	same(t, "ingress", h.statement("openshift-ingress", change).Resource, []string{zone + h.publicZone, zone + zones.PrivateZoneID})
	same(t, "control plane", h.statement("control-plane-operator", change).Resource, []string{zone + zones.LocalZoneID})
	same(t, "registry", h.statement("openshift-image-registry", "s3:*"), statement{"Deny", []string{"s3:*"}, []string{bucket, bucket + "/*"}, nil})
	// The CLI's destroy removes one policy, by name, and fails on any other.
	same(t, "worker", must(h.iam.ListRolePolicies(h.ctx, &iam.ListRolePoliciesInput{RoleName: new("heron-worker-role")})).PolicyNames, []string{"heron-worker-policy"})
}

func TestScopedRolesReachOnlyTheClustersOwnNames(t *testing.T) {
	h := newAccount(t).hci("heron", "a").apply()
	h.aws.RolePolicy = v1alpha1.RolesScoped
	h.apply().verify()
	same(t, "buckets", h.statement("openshift-image-registry", "s3:PutObject").Resource, []string{"arn:aws:s3:::heron-image-registry-*"})
	same(t, "roles", h.statement("node-pool", "iam:PassRole").Resource, []string{*h.getRole("worker-role").Arn})
	same(t, "records", h.statement("openshift-ingress", "route53:ChangeResourceRecordSets").Condition, map[string]map[string]string{
		"ForAllValues:StringLike": {"route53:ChangeResourceRecordSetsNormalizedRecordNames": "*.apps.heron.example.com"},
	})
}

func TestAPolicyThatCannotBeReadIsStillWrittenWhenItIsDue(t *testing.T) {
	h := newAccount(t).hci("heron", "a")
	h.Deny("iam:GetRolePolicy")
	lift := h.Inject(awscloud.Fail("PutRolePolicy", "InvalidInput").Always())
	h.fails(infra.Apply, infra.ReasonCloudError)
	lift()
	same(t, "buckets", h.apply().verify().statement("openshift-image-registry", "s3:PutObject").Resource, []string{"*"})

	h.aws.RolePolicy = v1alpha1.RolesScoped
	same(t, "buckets", h.apply().verify().statement("openshift-image-registry", "s3:PutObject").Resource, []string{"arn:aws:s3:::heron-image-registry-*"})
}

func TestTheBoundaryFollowsTheSpecAndSomeoneElsesStays(t *testing.T) {
	h := newAccount(t).hci("heron", "a")
	first, second := h.managedPolicy("first"), h.managedPolicy("second")
	boundary := func() string {
		if b := h.getRole("node-pool").PermissionsBoundary; b != nil {
			return *b.PermissionsBoundaryArn
		}
		return ""
	}
	for _, want := range []string{first, second, ""} {
		h.aws.PermissionsBoundary = want
		h.apply().verify()
		same(t, "boundary", boundary(), want)
	}
	must(h.iam.PutRolePermissionsBoundary(h.ctx, &iam.PutRolePermissionsBoundaryInput{RoleName: new("heron-node-pool"), PermissionsBoundary: &first}))
	h.verify()
}

func TestOtherPartitionsGetTheirOwnNames(t *testing.T) {
	t.Parallel()
	for region, want := range map[string]struct{ partition, suffix string }{
		"us-gov-west-1": {"aws-us-gov", "amazonaws.com"}, "cn-north-1": {"aws-cn", "amazonaws.com.cn"},
	} {
		t.Run(region, func(t *testing.T) {
			h := newAccountIn(t, region).hci("heron", "").apply().verify()
			issuer := h.oidcBucket() + ".s3." + region + "." + want.suffix + "/heron"
			same(t, "issuer", h.report.Infrastructure.IssuerURL, "https://"+issuer)
			for text, part := range map[string]string{
				*h.getRole("node-pool").AssumeRolePolicyDocument:   "arn:" + want.partition + ":iam::" + h.ID + ":oidc-provider/" + issuer + `"`,
				*h.getRole("worker-role").AssumeRolePolicyDocument: `"ec2.` + want.suffix + `"`,
				h.policy("openshift-ingress"):                      "arn:" + want.partition + ":route53:::",
				h.policy("openshift-image-registry"):               "arn:" + want.partition + ":s3:::",
			} {
				if text = must(url.PathUnescape(text)); !strings.Contains(text, part) {
					t.Errorf("%s lacks %s", text, part)
				}
			}
			h.destroy().wantInventory(h.empty)
		})
	}
}
