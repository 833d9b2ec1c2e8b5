package aws

import (
	"strings"

	"github.com/berth-hcp/berth/k8s/api/v1alpha1"
)

// operatorRole is a role that one of a cluster's operators assumes.
type operatorRole struct {
	suffix string
	// field is its name in rolesRef, and ref its place there.
	field string
	ref   func(*v1alpha1.AWSRoles) *string
	// accounts are the service accounts that may assume it, as namespace:name.
	accounts []string
	grants   func(reach) []statement
}

// reach is what the roles' permissions are limited to.
type reach struct {
	// zones are the ARNs of the hosted zones that the role may write to.
	zones []string
	// oidcBucket is an ARN, if there is such a bucket.
	oidcBucket string
	// These are the cluster's own names under the Scoped policy, and anything otherwise.
	buckets, workerRoles []string
	recordNames          condition
}

// actions expands "ec2: A B kms: C" into ec2:A, ec2:B and kms:C.
func actions(table string) []string {
	var service string
	var all []string
	for word := range strings.FieldsSeq(table) {
		if strings.HasSuffix(word, ":") {
			service = word
		} else {
			all = append(all, service+word)
		}
	}
	return all
}

func allow(table string) statement {
	return statement{Effect: "Allow", Action: actions(table), Resource: []string{"*"}}
}

func (s statement) on(resources ...string) statement {
	s.Resource = resources
	return s
}

func (s statement) when(c condition) statement {
	s.Condition = c
	return s
}

var forAWSResource = condition{"Bool": {"kms:GrantIsForAWSResource": true}}

const (
	suffixIngress      = "openshift-ingress"
	suffixControlPlane = "control-plane-operator"
	suffixWorker       = "worker-role"
)

var operatorRoles = []operatorRole{
	{
		suffixIngress, "ingressARN", func(r *v1alpha1.AWSRoles) *string { return &r.IngressARN },
		[]string{"openshift-ingress-operator:ingress-operator"},
		ingressGrants,
	},
	{
		"openshift-image-registry", "imageRegistryARN", func(r *v1alpha1.AWSRoles) *string { return &r.ImageRegistryARN },
		[]string{"openshift-image-registry:cluster-image-registry-operator", "openshift-image-registry:registry"},
		registryGrants,
	},
	{
		"aws-ebs-csi-driver-controller", "storageARN", func(r *v1alpha1.AWSRoles) *string { return &r.StorageARN },
		[]string{"openshift-cluster-csi-drivers:aws-ebs-csi-driver-controller-sa"},
		storageGrants,
	},
	{
		"cloud-controller", "kubeCloudControllerARN", func(r *v1alpha1.AWSRoles) *string { return &r.KubeCloudControllerARN },
		[]string{"kube-system:kube-controller-manager"},
		cloudControllerGrants,
	},
	{
		"node-pool", "nodePoolManagementARN", func(r *v1alpha1.AWSRoles) *string { return &r.NodePoolManagementARN },
		[]string{"kube-system:capa-controller-manager"},
		nodePoolGrants,
	},
	{
		suffixControlPlane, "controlPlaneOperatorARN", func(r *v1alpha1.AWSRoles) *string { return &r.ControlPlaneOperatorARN },
		[]string{"kube-system:control-plane-operator"},
		controlPlaneGrants,
	},
	{
		"cloud-network-config-controller", "networkARN", func(r *v1alpha1.AWSRoles) *string { return &r.NetworkARN },
		[]string{"openshift-cloud-network-config-controller:cloud-network-config-controller"},
		networkGrants,
	},
}

func ingressGrants(r reach) []statement {
	return []statement{
		allow(`elasticloadbalancing: DescribeLoadBalancers  route53: ListHostedZones  tag: GetResources`),
		allow(`route53: ChangeResourceRecordSets`).on(r.zones...).when(r.recordNames),
	}
}

func registryGrants(r reach) []statement {
	granted := allow(`s3: AbortMultipartUpload CreateBucket DeleteBucket DeleteObject GetBucketLocation
		GetBucketPublicAccessBlock GetBucketTagging GetEncryptionConfiguration GetLifecycleConfiguration GetObject
		ListBucket ListBucketMultipartUploads ListMultipartUploadParts PutBucketPublicAccessBlock PutBucketTagging
		PutEncryptionConfiguration PutLifecycleConfiguration PutObject`).on(r.buckets...)
	if r.oidcBucket == "" {
		return []statement{granted}
	}
	// Whoever can write the OIDC bucket can replace any cluster's keys, and so assume its roles.
	return []statement{granted, {Effect: "Deny", Action: []string{"s3:*"}, Resource: []string{r.oidcBucket, r.oidcBucket + "/*"}}}
}

func storageGrants(reach) []statement {
	return []statement{
		allow(`ec2: AttachVolume CopyVolumes CreateSnapshot CreateTags CreateVolume DeleteSnapshot DeleteTags DeleteVolume
			DescribeAvailabilityZones DescribeInstanceTypes DescribeInstances DescribeSnapshots DescribeTags DescribeVolumeStatus
			DescribeVolumes DescribeVolumesModifications DetachVolume EnableFastSnapshotRestores LockSnapshot ModifyVolume
			kms: Decrypt DescribeKey Encrypt GenerateDataKey GenerateDataKeyWithoutPlainText`),
		allow(`kms: CreateGrant ListGrants RevokeGrant`).when(forAWSResource),
	}
}

func cloudControllerGrants(reach) []statement {
	return []statement{allow(`autoscaling: DescribeAutoScalingGroups DescribeLaunchConfigurations DescribeTags
		ec2: AttachVolume AuthorizeSecurityGroupIngress CreateRoute CreateSecurityGroup CreateTags CreateVolume DeleteRoute
		DeleteSecurityGroup DeleteVolume DescribeAvailabilityZones DescribeImages DescribeInstances DescribeRegions
		DescribeRouteTables DescribeSecurityGroups DescribeSubnets DescribeVolumes DescribeVpcs DetachVolume
		ModifyInstanceAttribute ModifyVolume RevokeSecurityGroupIngress
		elasticloadbalancing: AddTags ApplySecurityGroupsToLoadBalancer AttachLoadBalancerToSubnets ConfigureHealthCheck
		CreateListener CreateLoadBalancer CreateLoadBalancerListeners CreateLoadBalancerPolicy CreateTargetGroup
		DeleteListener DeleteLoadBalancer DeleteLoadBalancerListeners DeleteTargetGroup DeregisterInstancesFromLoadBalancer
		DeregisterTargets DescribeListeners DescribeLoadBalancerAttributes DescribeLoadBalancerPolicies DescribeLoadBalancers
		DescribeTargetGroupAttributes DescribeTargetGroups DescribeTargetHealth DetachLoadBalancerFromSubnets ModifyListener
		ModifyLoadBalancerAttributes ModifyTargetGroup ModifyTargetGroupAttributes RegisterInstancesWithLoadBalancer
		RegisterTargets SetLoadBalancerPoliciesForBackendServer SetLoadBalancerPoliciesOfListener SetSecurityGroups
		iam: CreateServiceLinkedRole
		kms: DescribeKey`)}
}

func nodePoolGrants(r reach) []statement {
	const elb = "elasticloadbalancing.amazonaws.com"
	return []statement{
		allow(`ec2: AssociateRouteTable AttachInternetGateway AuthorizeSecurityGroupIngress CreateInternetGateway
			CreateLaunchTemplate CreateLaunchTemplateVersion CreateNatGateway CreateRoute CreateRouteTable CreateSecurityGroup
			CreateSubnet CreateTags DeleteInternetGateway DeleteLaunchTemplate DeleteLaunchTemplateVersions DeleteNatGateway
			DeleteRouteTable DeleteSecurityGroup DeleteSubnet DeleteTags DescribeAccountAttributes DescribeAddresses
			DescribeAvailabilityZones DescribeDhcpOptions DescribeImages DescribeInstanceTypes DescribeInstances
			DescribeInternetGateways DescribeLaunchTemplateVersions DescribeLaunchTemplates DescribeNatGateways
			DescribeNetworkInterfaceAttribute DescribeNetworkInterfaces DescribeRouteTables DescribeSecurityGroups
			DescribeSubnets DescribeVolumes DescribeVpcAttribute DescribeVpcs DetachInternetGateway DisassociateAddress
			DisassociateRouteTable ModifyInstanceAttribute ModifyNetworkInterfaceAttribute ModifySubnetAttribute
			RevokeSecurityGroupIngress RunInstances TerminateInstances
			kms: Decrypt DescribeKey GenerateDataKeyWithoutPlainText ReEncrypt
			sqs: DeleteMessage ReceiveMessage
			tag: GetResources`),
		allow(`iam: CreateServiceLinkedRole`).on("arn:*:iam::*:role/aws-service-role/" + elb + "/AWSServiceRoleForElasticLoadBalancing").
			when(condition{"StringLike": {"iam:AWSServiceName": elb}}),
		allow(`iam: PassRole`).on(r.workerRoles...),
		allow(`kms: CreateGrant`).when(forAWSResource),
	}
}

func controlPlaneGrants(r reach) []statement {
	return []statement{
		allow(`ec2: AuthorizeSecurityGroupEgress AuthorizeSecurityGroupIngress CreateSecurityGroup CreateTags CreateVpcEndpoint
			DeleteSecurityGroup DeleteVpcEndpoints DescribeSecurityGroups DescribeSubnets DescribeVpcEndpoints DescribeVpcs
			ModifyVpcEndpoint RevokeSecurityGroupEgress RevokeSecurityGroupIngress
			route53: ListHostedZones`),
		allow(`route53: ChangeResourceRecordSets ListResourceRecordSets`).on(r.zones...),
	}
}

func networkGrants(reach) []statement {
	return []statement{allow(`ec2: AssignIpv6Addresses AssignPrivateIpAddresses DescribeInstanceStatus DescribeInstanceTypes
		DescribeInstances DescribeNetworkInterfaces DescribeSubnets UnassignIpv6Addresses UnassignPrivateIpAddresses`)}
}

func workerGrants(reach) []statement {
	return []statement{allow(`ec2: DescribeInstances DescribeRegions`)}
}
