package standin

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/aws/arn"
	"github.com/aws/aws-sdk-go-v2/service/iam"
)

// role is one of a cluster's roles, with who assumes it and calls that it cannot do without.
type role struct {
	arn             string
	serviceAccounts []string
	calls           []call
}

type call struct{ action, resource string }

func (c *awsCluster) roles() []role {
	refs, infraID := c.Spec.Platform.AWS.RolesRef, c.Spec.InfraID
	// Resources whose names nobody can know beforehand are allowed only by a wildcard.
	unnamed := func(action string) call { return call{action, "*"} }
	writeZone := func(id string) call {
		return call{"route53:ChangeResourceRecordSets", c.arn("route53", "", "hostedzone/"+id)}
	}
	return []role{
		{
			refs.IngressARN,
			[]string{"openshift-ingress-operator:ingress-operator"},
			[]call{unnamed("route53:ListHostedZones"), writeZone(c.Spec.DNS.PublicZoneID), writeZone(c.Spec.DNS.PrivateZoneID)},
		},
		{
			refs.ImageRegistryARN,
			[]string{"openshift-image-registry:cluster-image-registry-operator", "openshift-image-registry:registry"},
			[]call{{"s3:CreateBucket", c.arn("s3", "", c.registryBucket())}, {"s3:PutObject", c.arn("s3", "", c.registryBucket()+"/docker")}},
		},
		{
			refs.StorageARN,
			[]string{"openshift-cluster-csi-drivers:aws-ebs-csi-driver-controller-sa"},
			[]call{unnamed("ec2:CreateVolume"), unnamed("ec2:AttachVolume")},
		},
		{
			refs.NetworkARN,
			[]string{"openshift-cloud-network-config-controller:cloud-network-config-controller"},
			[]call{unnamed("ec2:AssignPrivateIpAddresses")},
		},
		{
			refs.KubeCloudControllerARN,
			[]string{"kube-system:kube-controller-manager"},
			[]call{unnamed("ec2:DescribeInstances"), unnamed("elasticloadbalancing:CreateLoadBalancer")},
		},
		{
			refs.NodePoolManagementARN,
			[]string{"kube-system:capa-controller-manager"},
			[]call{unnamed("ec2:RunInstances"), {"iam:PassRole", c.arn("iam", c.accountID(), "role/"+infraID+"-worker-role")}},
		},
		{
			refs.ControlPlaneOperatorARN,
			[]string{"kube-system:control-plane-operator"},
			[]call{unnamed("ec2:CreateSecurityGroup"), unnamed("ec2:CreateVpcEndpoint")},
		},
	}
}

func (c *awsCluster) arn(service, account, resource string) string {
	partition := "aws"
	switch region := c.Spec.Platform.AWS.Region; {
	case strings.HasPrefix(region, "cn-"):
		partition = "aws-cn"
	case strings.HasPrefix(region, "us-gov-"):
		partition = "aws-us-gov"
	}
	return arn.ARN{Partition: partition, Service: service, AccountID: account, Resource: resource}.String()
}

func (c *awsCluster) issuer() string { return strings.TrimPrefix(c.Spec.IssuerURL, "https://") }

func (c *awsCluster) providerARN() string {
	return c.arn("iam", c.accountID(), "oidc-provider/"+c.issuer())
}

func (c *awsCluster) checkIdentities(ctx context.Context) error {
	return errors.Join(c.checkProvider(ctx), c.checkRoles(ctx))
}

func (c *awsCluster) checkProvider(ctx context.Context) error {
	out, err := c.iam.GetOpenIDConnectProvider(ctx, &iam.GetOpenIDConnectProviderInput{OpenIDConnectProviderArn: new(c.providerARN())})
	if err != nil {
		return refused("OIDC provider "+c.providerARN(), err)
	}
	return need(slices.Contains(out.ClientIDList, "openshift"), "OIDC provider %s does not accept the audience openshift", c.providerARN())
}

func (c *awsCluster) checkRoles(ctx context.Context) error {
	var errs []error
	for _, r := range c.roles() {
		errs = append(errs, c.checkTrust(ctx, r), c.checkPermissions(ctx, r))
	}
	return errors.Join(errs...)
}

func (c *awsCluster) checkTrust(ctx context.Context, r role) error {
	out, err := c.iam.GetRole(ctx, &iam.GetRoleInput{RoleName: new(path.Base(r.arn))})
	if err != nil {
		return refused("role "+r.arn, err)
	}
	if *out.Role.Arn != r.arn {
		return fmt.Errorf("role %s does not exist; %s does", r.arn, *out.Role.Arn)
	}
	trust, err := parsePolicy(*out.Role.AssumeRolePolicyDocument)
	if err != nil {
		return fmt.Errorf("trust policy of %s: %w", r.arn, err)
	}
	for _, account := range r.serviceAccounts {
		subject := "system:serviceaccount:" + account
		token := map[string]string{c.issuer() + ":sub": subject, c.issuer() + ":aud": "openshift"}
		if !trust.trusts("Federated", c.providerARN(), "sts:AssumeRoleWithWebIdentity", token) {
			return fmt.Errorf("role %s does not trust %s of %s", r.arn, subject, c.issuer())
		}
	}
	return nil
}

func (c *awsCluster) checkPermissions(ctx context.Context, r role) error {
	name := path.Base(r.arn)
	inline, err := c.iam.ListRolePolicies(ctx, &iam.ListRolePoliciesInput{RoleName: &name})
	if err != nil {
		return refused("policies of "+r.arn, err)
	}
	var all policy
	for _, policyName := range inline.PolicyNames {
		out, err := c.iam.GetRolePolicy(ctx, &iam.GetRolePolicyInput{RoleName: &name, PolicyName: &policyName})
		if err != nil {
			return refused("policy "+policyName, err)
		}
		statements, err := parsePolicy(*out.PolicyDocument)
		if err != nil {
			return fmt.Errorf("policy %s: %w", policyName, err)
		}
		all = append(all, statements...)
	}
	for _, needed := range r.calls {
		if !all.allows(needed) {
			return fmt.Errorf("role %s may not call %s on %s", r.arn, needed.action, needed.resource)
		}
	}
	return nil
}

func (c *awsCluster) checkInstanceProfile(ctx context.Context, name string) error {
	out, err := c.iam.GetInstanceProfile(ctx, &iam.GetInstanceProfileInput{InstanceProfileName: &name})
	if err != nil {
		return refused("instance profile "+name, err)
	}
	if len(out.InstanceProfile.Roles) == 0 {
		return fmt.Errorf("instance profile %s holds no role", name)
	}
	worker := out.InstanceProfile.Roles[0]
	trust, err := parsePolicy(*worker.AssumeRolePolicyDocument)
	if err != nil {
		return fmt.Errorf("trust policy of %s: %w", *worker.Arn, err)
	}
	trusted := func(service string) bool { return trust.trusts("Service", service, "sts:AssumeRole", nil) }
	return errors.Join(
		need(trusted("ec2.amazonaws.com") || trusted("ec2.amazonaws.com.cn"), "role %s does not trust EC2", *worker.Arn),
		c.checkPermissions(ctx, role{arn: *worker.Arn, calls: []call{{"ec2:DescribeInstances", "*"}}}))
}
