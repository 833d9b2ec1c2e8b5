package e2e_test

import (
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	hyperv1 "github.com/openshift/hypershift/api/hypershift/v1beta1"
	corev1 "k8s.io/api/core/v1"

	"github.com/berth-hcp/berth/e2e/sandbox/awscloud"
	"github.com/berth-hcp/berth/k8s/api/v1alpha1"
)

const testRegion = "us-east-1"

type awsAccount struct{ s *scene }

func (a awsAccount) facts() facts {
	return facts{
		accountID: a.s.Account.ID,
		manifest:  `{type: AWS, aws: {region: us-east-1, zones: [us-east-1a, us-east-1b, us-east-1c], resourceTags: [{key: budget, value: "17"}]}}`,
		pools:     3, networkKind: "VPC", denial: "UnauthorizedOperation", madeUpSubnet: "subnet-0123456789abcdef0",
	}
}

func (a awsAccount) credential() *corev1.Secret {
	credential := a.s.Credential
	credential.Key = a.s.Account.NewKey()
	return credential.Secret(a.s.Namespace)
}

// platform leaves the zones to Berth, which picks one.
func (awsAccount) platform() v1alpha1.Platform {
	return v1alpha1.Platform{Type: v1alpha1.PlatformAWS, AWS: &v1alpha1.AWSPlatform{Region: testRegion}}
}

func (a awsAccount) values(name string) *v1alpha1.Infrastructure {
	role := func(suffix string) string { return "arn:aws:iam::123456789012:role/" + name + "-" + suffix }
	return &v1alpha1.Infrastructure{
		IssuerURL:  "https://oidc.s3.us-east-1.amazonaws.com/" + name,
		DNS:        v1alpha1.DNSZones{PublicZoneID: "ZPUBLIC", PrivateZoneID: "ZPRIVATE"},
		Networking: v1alpha1.Networking{MachineNetwork: []v1alpha1.Network{{CIDR: "10.0.0.0/16"}}},
		Platform: v1alpha1.PlatformInfrastructure{AWS: &v1alpha1.AWSInfrastructure{
			VPC: "vpc-0123456789abcdef0", InstanceProfile: name + "-worker",
			Zones: []v1alpha1.AWSZone{{Zone: testRegion + "a", Subnet: v1alpha1.AWSSubnet{ID: a.facts().madeUpSubnet}}},
			RolesRef: v1alpha1.AWSRoles{
				IngressARN: role("ingress"), ImageRegistryARN: role("registry"), StorageARN: role("storage"), NetworkARN: role("network"),
				KubeCloudControllerARN: role("cloud"), NodePoolManagementARN: role("pools"), ControlPlaneOperatorARN: role("operator"),
			},
		}},
	}
}

func (awsAccount) networkOf(h *HCI) string { return h.Status.Infrastructure.Platform.AWS.VPC }

func (awsAccount) subnetOf(hc *hyperv1.HostedCluster) string {
	return *hc.Spec.Platform.AWS.CloudProviderConfig.Subnet.ID
}

func (a awsAccount) inventory() []string {
	lines, err := a.s.Account.Inventory(a.s.t.Context())
	a.s.must(err)
	return lines
}

func (a awsAccount) counts() map[string]int {
	counts, err := a.s.Account.Counts(a.s.t.Context())
	a.s.must(err)
	return counts
}

func (a awsAccount) calls() (calls []cloudCall) {
	for _, call := range a.s.Account.Calls() {
		calls = append(calls, cloudCall{call.Action, call.Write})
	}
	return calls
}

func (a awsAccount) resetCalls() { a.s.Account.ResetCalls() }

func (a awsAccount) stripRole(h *HCI) (repaired func() error) {
	ctx, client, role := a.s.t.Context(), iam.NewFromConfig(a.s.Account.Config(testRegion)), h.InfraID()+"-openshift-ingress"
	_, err := client.DeleteRolePolicy(ctx, &iam.DeleteRolePolicyInput{RoleName: &role, PolicyName: &role})
	a.s.must(err)
	return func() error {
		_, err := client.GetRolePolicy(ctx, &iam.GetRolePolicyInput{RoleName: &role, PolicyName: &role})
		return err
	}
}

func (a awsAccount) startMachine(h *HCI) string {
	out, err := a.s.ec2().RunInstances(a.s.t.Context(), &ec2.RunInstancesInput{
		ImageId: new("ami-0123456789abcdef0"), MinCount: new(int32(1)), MaxCount: new(int32(1)),
		SubnetId:          &h.Status.Infrastructure.Platform.AWS.Zones[0].Subnet.ID,
		TagSpecifications: clusterTag(ec2types.ResourceTypeInstance, h.InfraID()),
	})
	a.s.must(err)
	return *out.Instances[0].InstanceId
}

func (a awsAccount) denyNetworkDeletion() { a.s.Account.Deny("ec2:DeleteVpc") }

func (a awsAccount) crashAtWrite(n int, crash func()) (lift func()) {
	return a.s.Account.Inject(awscloud.CrashAtWrite(n, crash))
}
