package standin_test

import (
	"encoding/json"
	"fmt"
	"path"
	"strings"
	"sync/atomic"
	"testing"
	"text/template"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/aws-sdk-go-v2/service/route53"
	route53types "github.com/aws/aws-sdk-go-v2/service/route53/types"
	hyperv1 "github.com/openshift/hypershift/api/hypershift/v1beta1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	clusterv1 "open-cluster-management.io/api/cluster/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/berth-hcp/berth/e2e/sandbox"
	"github.com/berth-hcp/berth/e2e/sandbox/awscloud"
	"github.com/berth-hcp/berth/e2e/sandbox/hub"
)

var subjects = map[string][]string{
	"ingressARN":              {"openshift-ingress-operator:ingress-operator"},
	"imageRegistryARN":        {"openshift-image-registry:cluster-image-registry-operator", "openshift-image-registry:registry"},
	"storageARN":              {"openshift-cluster-csi-drivers:aws-ebs-csi-driver-controller-sa"},
	"networkARN":              {"openshift-cloud-network-config-controller:cloud-network-config-controller"},
	"kubeCloudControllerARN":  {"kube-system:kube-controller-manager"},
	"nodePoolManagementARN":   {"kube-system:capa-controller-manager"},
	"controlPlaneOperatorARN": {"kube-system:control-plane-operator"},
}

// site is the values of testdata/aws.yaml, and the account that they may be in.
type site struct {
	Name, Namespace, Release, Issuer  string
	VPC, Subnet, Zone, MachineNetwork string
	PublicZone, PrivateZone, Profile  string
	Roles                             map[string]string

	t       *testing.T
	account *awscloud.Account
	iam     *iam.Client
}

var sites atomic.Int32

// madeUpSite has values of the right shape that name nothing.
func madeUpSite(t *testing.T) *site {
	name := fmt.Sprintf("wren-%d", sites.Add(1))
	s := &site{
		Name: name, Namespace: "of-" + name, Release: hub.OlderRelease, Issuer: "hub-oidc.s3.us-east-1.amazonaws.com/" + name,
		VPC: "vpc-0123456789abcdef0", Subnet: "subnet-0123456789abcdef0", Zone: "us-east-1a", MachineNetwork: "10.0.0.0/16",
		PublicZone: "ZPUBLIC", PrivateZone: "ZPRIVATE", Profile: "worker", Roles: map[string]string{},
		t: t, account: cloud.NewAccount(),
	}
	s.iam = iam.NewFromConfig(s.account.Config("us-east-1"))
	for field := range subjects {
		s.Roles[field] = "arn:aws:iam::" + s.account.ID + ":role/" + field
	}
	return s
}

func elsewhereSite(t *testing.T) *site {
	s := madeUpSite(t)
	standIns.Elsewhere(s.Name)
	return s
}

func builtSite(t *testing.T) *site {
	s := madeUpSite(t)
	t.Cleanup(func() { standIns.Retire(s.account.ID) })
	s.buildNetwork()
	s.buildIAM()
	return s
}

func (s *site) ok(_ any, err error) {
	s.t.Helper()
	sandbox.Must(s.t, err)
}

func (s *site) newVPC() (vpcID, subnetID string) {
	api := ec2.NewFromConfig(s.account.Config("us-east-1"))
	vpc, err := api.CreateVpc(s.t.Context(), &ec2.CreateVpcInput{CidrBlock: new("10.0.0.0/16")})
	s.ok(vpc, err)
	subnet, err := api.CreateSubnet(s.t.Context(), &ec2.CreateSubnetInput{VpcId: vpc.Vpc.VpcId, CidrBlock: new("10.0.0.0/20"), AvailabilityZone: &s.Zone})
	s.ok(subnet, err)
	return *vpc.Vpc.VpcId, *subnet.Subnet.SubnetId
}

func (s *site) newPrivateZone(name, vpc string) string {
	zone, err := route53.NewFromConfig(s.account.Config("us-east-1")).CreateHostedZone(s.t.Context(), &route53.CreateHostedZoneInput{
		Name: &name, CallerReference: new(name + vpc), VPC: &route53types.VPC{VPCId: &vpc, VPCRegion: "us-east-1"},
		HostedZoneConfig: &route53types.HostedZoneConfig{PrivateZone: true, Comment: &name},
	})
	s.ok(zone, err)
	return path.Base(*zone.HostedZone.Id)
}

func (s *site) buildNetwork() {
	s.VPC, s.Subnet = s.newVPC()
	s.PrivateZone = s.newPrivateZone(s.Name+".example.com", s.VPC)
	var err error
	s.PublicZone, err = s.account.CreatePublicZone(s.t.Context(), "example.com")
	sandbox.Must(s.t, err)
}

func (s *site) buildIAM() {
	ctx := s.t.Context()
	s.ok(s.iam.CreateOpenIDConnectProvider(ctx, &iam.CreateOpenIDConnectProviderInput{Url: new("https://" + s.Issuer), ClientIDList: []string{"openshift"}}))
	trust := map[string]*string{"worker": document(map[string]any{
		"Effect": "Allow", "Action": "sts:AssumeRole", "Principal": map[string]string{"Service": "ec2.amazonaws.com"},
	})}
	for role, accounts := range subjects {
		trust[role] = s.trusting(accounts...)
	}
	for role, policy := range trust {
		s.ok(s.iam.CreateRole(ctx, &iam.CreateRoleInput{RoleName: &role, AssumeRolePolicyDocument: policy}))
		s.putPolicy(role, role, map[string]any{"Effect": "Allow", "Action": "*", "Resource": "*"})
	}
	s.ok(s.iam.CreateInstanceProfile(ctx, &iam.CreateInstanceProfileInput{InstanceProfileName: &s.Profile}))
	s.ok(s.iam.AddRoleToInstanceProfile(ctx, &iam.AddRoleToInstanceProfileInput{InstanceProfileName: &s.Profile, RoleName: new("worker")}))
}

func document(statement map[string]any) *string {
	text, _ := json.Marshal(map[string]any{"Version": "2012-10-17", "Statement": []any{statement}})
	return new(string(text))
}

func (s *site) trusting(accounts ...string) *string {
	var subs []string
	for _, account := range accounts {
		subs = append(subs, "system:serviceaccount:"+account)
	}
	return document(map[string]any{
		"Effect":    "Allow",
		"Action":    "sts:AssumeRoleWithWebIdentity",
		"Principal": map[string]string{"Federated": s.provider()},
		"Condition": map[string]any{"StringEquals": map[string]any{s.Issuer + ":sub": subs}},
	})
}

func (s *site) provider() string {
	return "arn:aws:iam::" + s.account.ID + ":oidc-provider/" + s.Issuer
}

func (s *site) trust(role string, accounts ...string) {
	s.ok(s.iam.UpdateAssumeRolePolicy(s.t.Context(), &iam.UpdateAssumeRolePolicyInput{RoleName: &role, PolicyDocument: s.trusting(accounts...)}))
}

func (s *site) putPolicy(role, name string, statement map[string]any) {
	s.ok(s.iam.PutRolePolicy(s.t.Context(), &iam.PutRolePolicyInput{RoleName: &role, PolicyName: &name, PolicyDocument: document(statement)}))
}

func (s *site) denyZone(role, zone string) {
	s.putPolicy(role, "deny", map[string]any{"Effect": "Deny", "Action": "route53:*", "Resource": "arn:aws:route53:::hostedzone/" + zone})
}

func (s *site) launch() *hyperv1.HostedCluster { return s.apply("testdata/aws.yaml", s) }

func (s *site) apply(file string, values any) *hyperv1.HostedCluster {
	var manifests strings.Builder
	sandbox.Must(s.t, template.Must(template.ParseFiles(file)).Execute(&manifests, values))
	sandbox.Must(s.t, theHub.Apply(s.t.Context(), manifests.String()))
	return &hyperv1.HostedCluster{ObjectMeta: s.named(s.Name)}
}

func (s *site) named(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: s.Namespace, Name: name}
}

func (s *site) pool() *hyperv1.NodePool { return &hyperv1.NodePool{ObjectMeta: s.named("workers")} }

func (s *site) managed() *clusterv1.ManagedCluster {
	return &clusterv1.ManagedCluster{ObjectMeta: metav1.ObjectMeta{Name: s.Name}}
}

// await waits for a condition's status and checks that its message mentions something.
func (s *site) await(object client.Object, condition string, status metav1.ConditionStatus, mention string) {
	s.t.Helper()
	sandbox.Eventually(s.t, func() error {
		if got := sandbox.AwaitCondition(s.t, theHub.Client, object, condition, status); !strings.Contains(got.Message, mention) {
			return fmt.Errorf("%s says %q, which lacks %q", condition, got.Message, mention)
		}
		return nil
	})
}

func (s *site) patch(object client.Object, merge string) {
	s.t.Helper()
	sandbox.Must(s.t, theHub.Client.Patch(s.t.Context(), object, client.RawPatch(types.MergePatchType, []byte(merge))))
}

func (s *site) remove(object client.Object) {
	s.t.Helper()
	sandbox.Must(s.t, theHub.Client.Delete(s.t.Context(), object))
	sandbox.AwaitGone(s.t, theHub.Client, object)
}

func (s *site) mustExist(object client.Object) {
	s.t.Helper()
	sandbox.Must(s.t, theHub.Client.Get(s.t.Context(), client.ObjectKeyFromObject(object), object))
}
