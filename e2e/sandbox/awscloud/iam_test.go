package awscloud_test

import (
	"fmt"
	"net/url"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/aws-sdk-go-v2/service/iam/types"
)

func (s *site) putPolicy(resource string) string {
	document := fmt.Sprintf(`{"Version":"2012-10-17","Statement":[{"Effect":"Allow","Action":"s3:GetObject","Resource":%q}]}`, resource)
	return code(s.iam.PutRolePolicy(s.ctx, &iam.PutRolePolicyInput{RoleName: new("worker"), PolicyName: new("worker"), PolicyDocument: &document}))
}

func TestIAM(t *testing.T) {
	cases{
		"role names are short, and unique without case": func(s *site) {
			must(s.role("worker"))
			s.want(code(s.role("Worker")), "EntityAlreadyExists")
			s.want(code(s.role(strings.Repeat("a", 65))), "ValidationError")
		},
		"a trust policy is checked, and comes back URL-encoded": func(s *site) {
			s.want(code(s.iam.CreateRole(s.ctx, &iam.CreateRoleInput{RoleName: new("worker"), AssumeRolePolicyDocument: new("{}")})), "MalformedPolicyDocument")
			must(s.role("worker"))
			document := *must(s.iam.GetRole(s.ctx, &iam.GetRoleInput{RoleName: new("worker")})).Role.AssumeRolePolicyDocument
			s.want(document[:3], "%7B")
			s.want(must(url.QueryUnescape(document)), trustEC2)
		},
		"an inline policy is small, of this partition, and comes back URL-encoded": func(s *site) {
			s = s.as(s.Key, "cn-north-1")
			must(s.role("worker"))
			s.want(s.putPolicy("arn:aws-cn:s3:::"+strings.Repeat("a", 10240)), "LimitExceeded")
			s.want(s.putPolicy("arn:aws:s3:::a"), "MalformedPolicyDocument")
			s.want(s.putPolicy("arn:aws-cn:s3:::a"), "")
			s.want((*must(s.iam.GetRolePolicy(s.ctx, &iam.GetRolePolicyInput{RoleName: new("worker"), PolicyName: new("worker")})).PolicyDocument)[:3], "%7B")
		},
		"a listing of roles has no tags and no boundaries": func(s *site) {
			must(s.iam.CreateRole(s.ctx, &iam.CreateRoleInput{
				RoleName: new("worker"), AssumeRolePolicyDocument: new(trustEC2), Tags: []types.Tag{{Key: new("team"), Value: new("a")}},
				PermissionsBoundary: new("arn:aws:iam::aws:policy/PowerUserAccess"),
			}))
			listed := must(s.iam.ListRoles(s.ctx, nil)).Roles[0]
			s.want([]any{len(listed.Tags), listed.PermissionsBoundary == nil}, []any{0, true})
			got := must(s.iam.GetRole(s.ctx, &iam.GetRoleInput{RoleName: new("worker")})).Role
			s.want([]any{len(got.Tags), *got.PermissionsBoundary.PermissionsBoundaryArn}, []any{1, "arn:aws:iam::aws:policy/PowerUserAccess"})
		},
		"AWS's policies exist, and the account's own must be made": func(s *site) {
			must(s.role("worker"))
			managed := "arn:aws:iam::aws:policy/service-role/ROSAWorkerInstancePolicy"
			must(s.iam.AttachRolePolicy(s.ctx, &iam.AttachRolePolicyInput{RoleName: new("worker"), PolicyArn: &managed}))
			s.want(*must(s.iam.ListAttachedRolePolicies(s.ctx, &iam.ListAttachedRolePoliciesInput{RoleName: new("worker")})).AttachedPolicies[0].PolicyArn, managed)
			must(s.iam.DetachRolePolicy(s.ctx, &iam.DetachRolePolicyInput{RoleName: new("worker"), PolicyArn: &managed}))
			s.want(code(s.iam.PutRolePermissionsBoundary(s.ctx, &iam.PutRolePermissionsBoundaryInput{
				RoleName: new("worker"), PermissionsBoundary: new("arn:aws:iam::" + s.ID + ":policy/missing"),
			})), "NoSuchEntity")
		},
		"a provider's clients change, and it is deleted once": func(s *site) {
			arn := must(s.provider("wren")).OpenIDConnectProviderArn
			for _, client := range []string{"a", "b"} {
				must(s.iam.AddClientIDToOpenIDConnectProvider(s.ctx, &iam.AddClientIDToOpenIDConnectProviderInput{OpenIDConnectProviderArn: arn, ClientID: &client}))
			}
			must(s.iam.RemoveClientIDFromOpenIDConnectProvider(s.ctx, &iam.RemoveClientIDFromOpenIDConnectProviderInput{OpenIDConnectProviderArn: arn, ClientID: new("a")}))
			s.want(must(s.iam.GetOpenIDConnectProvider(s.ctx, &iam.GetOpenIDConnectProviderInput{OpenIDConnectProviderArn: arn})).ClientIDList, []string{"b"})
			for _, want := range []string{"", "NoSuchEntity"} {
				s.want(code(s.iam.DeleteOpenIDConnectProvider(s.ctx, &iam.DeleteOpenIDConnectProviderInput{OpenIDConnectProviderArn: arn})), want)
			}
		},
		"a profile lists its tags, and refuses to drop a role that it lacks": func(s *site) {
			name := must(s.role("worker")).Role.RoleName
			must(s.iam.CreateInstanceProfile(s.ctx, &iam.CreateInstanceProfileInput{InstanceProfileName: name, Tags: []types.Tag{{Key: new("team"), Value: new("a")}}}))
			s.want(*must(s.iam.ListInstanceProfileTags(s.ctx, &iam.ListInstanceProfileTagsInput{InstanceProfileName: name})).Tags[0].Key, "team")
			s.want(code(s.iam.RemoveRoleFromInstanceProfile(s.ctx, &iam.RemoveRoleFromInstanceProfileInput{InstanceProfileName: name, RoleName: name})), "NoSuchEntity")
		},
	}.run(t)
}
