package aws_test

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	iamtypes "github.com/aws/aws-sdk-go-v2/service/iam/types"

	"github.com/berth-hcp/berth/k8s/api/v1alpha1"
)

// cli holds the options of `hypershift create infra aws` and `create iam aws`.
type cli struct {
	name, prefix string
	zones        string // their letters
	network      string // the first two bytes of the /16
	singleNAT    bool
	publicOnly   bool
	proxy        bool
	// untaggedZones is how its older versions left them.
	untaggedZones bool
}

// make leaves in the account what the CLI would, but for the content of the roles' policies, and returns its output.
func (c cli) make(a *account, id string) *v1alpha1.Infrastructure {
	name, network := cmp.Or(c.name, "example"), cmp.Or(c.network, "10.0")
	tags := func(name string, more ...string) []string {
		return ownedBy(id, append(more, "Name", name, "hypershift.openshift.io/infra-id", id, "hypershift.openshift.io/source", "cli")...)
	}
	vpc := a.vpc(network+".0.0/16", tags(id+"-vpc")...)
	dhcp := must(a.ec2.CreateDhcpOptions(a.ctx, &ec2.CreateDhcpOptionsInput{
		DhcpConfigurations: []types.NewDhcpConfiguration{{Key: new("domain-name-servers"), Values: []string{"AmazonProvidedDNS"}}},
		TagSpecifications:  tagged("dhcp-options", ownedBy(id)),
	})).DhcpOptions.DhcpOptionsId
	must(a.ec2.AssociateDhcpOptions(a.ctx, &ec2.AssociateDhcpOptionsInput{DhcpOptionsId: dhcp, VpcId: vpc}))
	gateway, public := a.gateway(vpc, tags(id+"-igw")...), a.table(vpc, tags(id+"-public")...)
	must(a.ec2.CreateRoute(a.ctx, &ec2.CreateRouteInput{RouteTableId: public, DestinationCidrBlock: new(anywhere), GatewayId: gateway}))
	must(a.ec2.ReplaceRouteTableAssociation(a.ctx, &ec2.ReplaceRouteTableAssociationInput{
		AssociationId: a.mainTable(vpc).Associations[0].RouteTableAssociationId, RouteTableId: public,
	}))

	values, tables := &v1alpha1.AWSInfrastructure{VPC: *vpc, InstanceProfile: id + "-worker"}, []string{*public}
	var nat *string
	for i, letter := range cmp.Or(c.zones, "a") {
		zone := a.region + string(letter)
		subnet := a.subnet(vpc, zone, fmt.Sprintf("%s.%d.0/20", network, 16*i), tags(id+"-public-"+zone, "kubernetes.io/role/elb", "1")...)
		must(a.ec2.AssociateRouteTable(a.ctx, &ec2.AssociateRouteTableInput{RouteTableId: public, SubnetId: subnet}))
		values.Zones = append(values.Zones, v1alpha1.AWSZone{Zone: zone, Subnet: v1alpha1.AWSSubnet{ID: *subnet}, PublicSubnet: &v1alpha1.AWSSubnet{ID: *subnet}})
		if c.publicOnly {
			continue
		}
		private := a.subnet(vpc, zone, fmt.Sprintf("%s.%d.0/20", network, 128+16*i), tags(id+"-private-"+zone, "kubernetes.io/role/internal-elb", "1")...)
		table := a.table(vpc, tags(id+"-private-"+zone)...)
		values.Zones[i].Subnet.ID, tables = *private, append(tables, *table)
		if c.proxy {
			continue
		}
		if nat == nil || !c.singleNAT {
			nat = must(a.ec2.CreateNatGateway(a.ctx, &ec2.CreateNatGatewayInput{
				SubnetId: subnet, AllocationId: a.address(tags(id + "-eip-" + zone)...), TagSpecifications: tagged("natgateway", tags(id+"-nat-"+zone)),
			})).NatGateway.NatGatewayId
		}
		must(a.ec2.CreateRoute(a.ctx, &ec2.CreateRouteInput{RouteTableId: table, DestinationCidrBlock: new(anywhere), NatGatewayId: nat}))
		must(a.ec2.AssociateRouteTable(a.ctx, &ec2.AssociateRouteTableInput{RouteTableId: table, SubnetId: private}))
	}
	must(a.ec2.CreateVpcEndpoint(a.ctx, &ec2.CreateVpcEndpointInput{
		VpcId: vpc, ServiceName: new("com.amazonaws." + a.region + ".s3"), RouteTableIds: tables, TagSpecifications: tagged("vpc-endpoint", ownedBy(id)),
	}))
	if c.proxy {
		group := a.group(vpc, id+"-proxy-sg", tags(id+"-proxy-sg")...)
		proxy := a.machine(&values.Zones[0].PublicSubnet.ID, []string{*group}, tags(id+"-http-proxy")...)
		described := must(a.ec2.DescribeInstances(a.ctx, &ec2.DescribeInstancesInput{InstanceIds: []string{*proxy}}))
		values.ProxyURL = "http://" + *described.Reservations[0].Instances[0].PrivateIpAddress + ":3128"
	}

	zoneTags := ownedBy(id)
	if c.untaggedZones {
		zoneTags = nil
	}
	values.RolesRef = a.makeIAM(id, a.issuer(id))
	return &v1alpha1.Infrastructure{
		IssuerURL: "https://" + a.issuer(id),
		DNS: v1alpha1.DNSZones{
			PublicZoneID:  a.publicZone,
			PrivateZoneID: a.privateZone(vpc, strings.TrimPrefix(cmp.Or(c.prefix, name)+"."+baseDomain, "none."), zoneTags...),
			LocalZoneID:   a.privateZone(vpc, name+".hypershift.local", zoneTags...),
		},
		Networking: v1alpha1.Networking{MachineNetwork: []v1alpha1.Network{{CIDR: network + ".0.0/16"}}},
		Platform:   v1alpha1.PlatformInfrastructure{AWS: values},
	}
}

func (a *account) makeIAM(id, issuer string) v1alpha1.AWSRoles {
	tag := iamtypes.Tag{Key: new("hypershift.openshift.io/infra-id"), Value: &id}
	provider := must(a.iam.CreateOpenIDConnectProvider(a.ctx, &iam.CreateOpenIDConnectProviderInput{
		Url: new("https://" + issuer), ClientIDList: []string{"openshift", "sts.amazonaws.com"}, Tags: []iamtypes.Tag{tag},
	})).OpenIDConnectProviderArn
	role := func(suffix string, accounts ...string) string {
		subjects := `"system:serviceaccount:` + strings.Join(accounts, `","system:serviceaccount:`) + `"`
		if len(accounts) > 1 {
			subjects = "[" + subjects + "]"
		}
		arn := a.role(id+"-"+suffix, fmt.Sprintf(`{"Version": "2012-10-17", "Statement": [{"Effect": "Allow", "Principal": {"Federated": %q},
			"Action": "sts:AssumeRoleWithWebIdentity", "Condition": {"StringEquals": {"%s:sub": %s}}}]}`, *provider, issuer, subjects), tag)
		a.putPolicy(id+"-"+suffix, id+"-"+suffix)
		return arn
	}
	a.role(id+"-worker-role", trustEC2, tag)
	a.putPolicy(id+"-worker-role", id+"-worker-policy")
	a.profile(id+"-worker", id+"-worker-role")
	return v1alpha1.AWSRoles{
		IngressARN:              role("openshift-ingress", "openshift-ingress-operator:ingress-operator"),
		ImageRegistryARN:        role("openshift-image-registry", "openshift-image-registry:cluster-image-registry-operator", "openshift-image-registry:registry"),
		StorageARN:              role("aws-ebs-csi-driver-controller", "openshift-cluster-csi-drivers:aws-ebs-csi-driver-controller-sa"),
		NetworkARN:              role("cloud-network-config-controller", "openshift-cloud-network-config-controller:cloud-network-config-controller"),
		KubeCloudControllerARN:  role("cloud-controller", "kube-system:kube-controller-manager"),
		NodePoolManagementARN:   role("node-pool", "kube-system:capa-controller-manager"),
		ControlPlaneOperatorARN: role("control-plane-operator", "kube-system:control-plane-operator"),
	}
}
