package awscloud_test

import (
	"errors"
	"testing"
	"time"

	awshttp "github.com/aws/aws-sdk-go-v2/aws/transport/http"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	iamtypes "github.com/aws/aws-sdk-go-v2/service/iam/types"
	"github.com/aws/aws-sdk-go-v2/service/route53"
	"github.com/aws/aws-sdk-go-v2/service/servicequotas"
	"github.com/aws/aws-sdk-go-v2/service/sts"

	"github.com/berth-hcp/berth/e2e/sandbox/awscloud"
)

func (s *site) quota(service, code string) (*servicequotas.GetServiceQuotaOutput, error) {
	return s.quotas.GetServiceQuota(s.ctx, &servicequotas.GetServiceQuotaInput{ServiceCode: &service, QuotaCode: &code})
}

// probe reads from EC2, IAM, Route53, S3 and Service Quotas, and returns the error codes.
func (s *site) probe() [5]string {
	return [5]string{
		code(s.ec2.DescribeVpcs(s.ctx, nil)), code(s.iam.ListRoles(s.ctx, nil)), code(s.dns.ListHostedZones(s.ctx, nil)),
		code(s.s3.ListBuckets(s.ctx, nil)), code(s.quota("vpc", "L-F678F1CE")),
	}
}

func TestKeys(t *testing.T) {
	unknown := [5]string{"AuthFailure", "InvalidClientTokenId", "InvalidClientTokenId", "InvalidAccessKeyId", "UnrecognizedClientException"}
	cases{
		"a key works until it is revoked": func(s *site) {
			key := s.NewKey()
			s.want(s.as(key, s.region).probe(), [5]string{})
			s.Revoke(key)
			s.want(s.as(key, s.region).probe(), unknown)
		},
		"a wrong secret is refused": func(s *site) {
			s.want(s.as(awscloud.Key{AccessKeyID: s.AccessKeyID, SecretAccessKey: "wrong"}, s.region).probe(),
				[5]string{"AuthFailure", "SignatureDoesNotMatch", "SignatureDoesNotMatch", "SignatureDoesNotMatch", "InvalidSignatureException"})
		},
		"a session key needs its token": func(s *site) {
			key := s.NewSessionKey()
			s.want(s.as(key, s.region).probe(), [5]string{})
			key.SessionToken = ""
			s.want(s.as(key, s.region).probe(), unknown)
		},
		"the caller is an IAM user of the region's partition": func(s *site) {
			s.want(*must(s.as(s.Key, "us-gov-west-1").sts.GetCallerIdentity(s.ctx, nil)).Arn, "arn:aws-us-gov:iam::"+s.ID+":user/berth")
		},
		"an assumed role must exist, and leads to its account": func(s *site) {
			other := newSite(s.t)
			in := &sts.AssumeRoleInput{RoleArn: new("arn:aws:iam::" + other.ID + ":role/builder"), RoleSessionName: new("test")}
			s.want(code(s.sts.AssumeRole(s.ctx, in)), "AccessDenied")
			must(other.role("builder"))
			c := must(s.sts.AssumeRole(s.ctx, in)).Credentials
			s.as(awscloud.Key{AccessKeyID: *c.AccessKeyId, SecretAccessKey: *c.SecretAccessKey, SessionToken: *c.SessionToken}, s.region).vpc()
			s.want([]int{s.count("vpc"), other.count("vpc")}, []int{0, 1})
		},
	}.run(t)
}

func TestPermissions(t *testing.T) {
	cases{
		"a denial has the service's code and a request ID": func(s *site) {
			s.Deny("*")
			s.want(s.probe(), [5]string{"UnauthorizedOperation", "AccessDenied", "AccessDenied", "AccessDenied", "AccessDeniedException"})
			_, err := s.tryVPC()
			response, _ := errors.AsType[*awshttp.ResponseError](err)
			s.want(len(response.ServiceRequestID()), 36)
			must(s.sts.GetCallerIdentity(s.ctx, nil))
		},
		"tags on a new resource need their own permission": func(s *site) {
			s.AllowOnly("ec2:CreateVpc")
			s.want(code(s.tryVPC()), "")
			s.want(code(s.tryVPC(tagged("vpc", "team", "a")...)), "UnauthorizedOperation")
		},
		"the simulator agrees": func(s *site) {
			s.AllowOnly("ec2:*", "iam:Simulate*")
			s.Deny("ec2:DeleteVpc")
			var got []iamtypes.PolicyEvaluationDecisionType
			for _, result := range must(s.iam.SimulatePrincipalPolicy(s.ctx, &iam.SimulatePrincipalPolicyInput{
				PolicySourceArn: must(s.sts.GetCallerIdentity(s.ctx, nil)).Arn, ActionNames: []string{"ec2:CreateVpc", "ec2:DeleteVpc", "iam:CreateRole"},
			})).EvaluationResults {
				got = append(got, result.EvalDecision)
			}
			s.want(got, []iamtypes.PolicyEvaluationDecisionType{"allowed", "explicitDeny", "implicitDeny"})
		},
	}.run(t)
}

func TestQuotasAreReportedAndEnforced(t *testing.T) {
	cases{
		"VPCs, the default one included": func(s *site) {
			s.SetQuotas(func(q *awscloud.Quotas) { q.VPCs = 2 })
			s.want(*must(s.quota("vpc", "L-F678F1CE")).Quota.Value, 2.0)
			s.want([]string{code(s.tryVPC()), code(s.tryVPC())}, []string{"", "VpcLimitExceeded"})
		},
		"addresses, gateways and NAT gateways": func(s *site) {
			s.SetQuotas(func(q *awscloud.Quotas) { q.Addresses, q.InternetGateways, q.NATsPerZone = 1, 1, 0 })
			attributes := must(s.ec2.DescribeAccountAttributes(s.ctx, nil)).AccountAttributes
			s.want(*attributes[len(attributes)-1].AttributeValues[0].AttributeValue, "1")
			s.want(code(s.ec2.CreateNatGateway(s.ctx, &ec2.CreateNatGatewayInput{SubnetId: s.network().subnet, AllocationId: s.address()})), "NatGatewayLimitExceeded")
			s.want(code(s.ec2.AllocateAddress(s.ctx, nil)), "AddressLimitExceeded")
			s.want(code(s.ec2.CreateInternetGateway(s.ctx, nil)), "InternetGatewayLimitExceeded")
		},
		"roles, providers and zones": func(s *site) {
			s.SetQuotas(func(q *awscloud.Quotas) { q.Roles, q.OIDCProviders, q.HostedZones = 0, 1, 0 })
			s.want([]string{code(s.provider("a")), code(s.provider("b")), code(s.role("worker"))}, []string{"", "LimitExceeded", "LimitExceeded"})
			summary := must(s.iam.GetAccountSummary(s.ctx, nil)).SummaryMap
			s.want([]int32{summary["RolesQuota"], summary["Providers"]}, []int32{0, 1})
			s.want(code(s.CreatePublicZone(s.ctx, "example.com")), "TooManyHostedZones")
			s.want(*must(s.dns.GetAccountLimit(s.ctx, &route53.GetAccountLimitInput{Type: "MAX_HOSTED_ZONES_BY_OWNER"})).Limit.Value, int64(0))
		},
	}.run(t)
}

func TestAccounts(t *testing.T) {
	cases{
		"the inventory lists what was made, there and nowhere else": func(s *site) {
			vpc, zone, bucket := s.vpc(), s.publicZone("example.com"), s.bucket("registry")
			must(s.role("worker"))
			s.change(zone, "CREATE", "api.example.com", "A", "192.0.2.1")
			want := []string{"bucket " + *bucket, "hosted-zone " + *zone + " example.com.", "record api.example.com. A in " + *zone, "role worker", "vpc " + *vpc}
			s.want(must(s.Inventory(s.ctx)), want)
			s.want(must(s.Inventory(s.ctx, "us-east-2")), want[:4])
			s.want(must(cloud.NewAccount().Inventory(s.ctx)), []string{})
		},
		"the log has the user's calls": func(s *site) {
			s.vpc()
			s.publicZone("example.com")
			must(s.s3.ListBuckets(s.ctx, nil))
			s.want([]any{len(s.Calls()), s.Calls()[1].IAMAction}, []any{2, "s3:ListAllMyBuckets"})
			s.want([]any{len(s.Writes()), s.Writes()[0].Params.Get("CidrBlock")}, []any{1, "10.0.0.0/16"})
			s.ResetCalls()
			s.want(len(s.Calls()), 0)
		},
		"a call takes at least the delay": func(s *site) {
			s.SetDelay(200 * time.Millisecond)
			start := time.Now()
			must(s.sts.GetCallerIdentity(s.ctx, nil))
			s.want(time.Since(start) >= 200*time.Millisecond, true)
		},
	}.run(t)
}
