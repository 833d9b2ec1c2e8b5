package awscloud_test

import (
	"crypto/rand"
	"fmt"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/aws-sdk-go-v2/service/route53"
	dns "github.com/aws/aws-sdk-go-v2/service/route53/types"
)

const (
	anywhere = "0.0.0.0/0"
	trustEC2 = `{"Version":"2012-10-17","Statement":[{"Effect":"Allow","Principal":{"Service":"ec2.amazonaws.com"},"Action":"sts:AssumeRole"}]}`
)

func tagged(kind types.ResourceType, key, value string) []types.TagSpecification {
	return []types.TagSpecification{{ResourceType: kind, Tags: []types.Tag{{Key: &key, Value: &value}}}}
}

func filter(name string, values ...string) []types.Filter {
	return []types.Filter{{Name: &name, Values: values}}
}

func (s *site) tryVPC(tags ...types.TagSpecification) (*ec2.CreateVpcOutput, error) {
	return s.ec2.CreateVpc(s.ctx, &ec2.CreateVpcInput{CidrBlock: new("10.0.0.0/16"), TagSpecifications: tags})
}

func (s *site) vpc() *string { return must(s.tryVPC()).Vpc.VpcId }

func (s *site) deleteVPC(id *string) string {
	return code(s.ec2.DeleteVpc(s.ctx, &ec2.DeleteVpcInput{VpcId: id}))
}

func (s *site) subnet(vpc *string) *string {
	s.subnets++
	return must(s.ec2.CreateSubnet(s.ctx, &ec2.CreateSubnetInput{
		VpcId: vpc, CidrBlock: new(fmt.Sprintf("10.0.%d.0/24", s.subnets)), AvailabilityZone: new(s.region + "a"),
	})).Subnet.SubnetId
}

func (s *site) deleteSubnet(id *string) string {
	return code(s.ec2.DeleteSubnet(s.ctx, &ec2.DeleteSubnetInput{SubnetId: id}))
}

func (s *site) gateway(vpc *string) *string {
	id := must(s.ec2.CreateInternetGateway(s.ctx, nil)).InternetGateway.InternetGatewayId
	must(s.ec2.AttachInternetGateway(s.ctx, &ec2.AttachInternetGatewayInput{InternetGatewayId: id, VpcId: vpc}))
	return id
}

// network is a VPC with a gateway and a subnet.
type network struct{ vpc, gateway, subnet *string }

func (s *site) network() network {
	vpc := s.vpc()
	return network{vpc, s.gateway(vpc), s.subnet(vpc)}
}

func (s *site) detach(n network) string {
	return code(s.ec2.DetachInternetGateway(s.ctx, &ec2.DetachInternetGatewayInput{InternetGatewayId: n.gateway, VpcId: n.vpc}))
}

func (s *site) address() *string { return must(s.ec2.AllocateAddress(s.ctx, nil)).AllocationId }

func (s *site) release(address *string) string {
	return code(s.ec2.ReleaseAddress(s.ctx, &ec2.ReleaseAddressInput{AllocationId: address}))
}

func (s *site) nat(subnet, address *string, tags ...types.TagSpecification) *string {
	in := &ec2.CreateNatGatewayInput{SubnetId: subnet, AllocationId: address, TagSpecifications: tags}
	return must(s.ec2.CreateNatGateway(s.ctx, in)).NatGateway.NatGatewayId
}

func (s *site) describeNAT(id *string) types.NatGateway {
	return must(s.ec2.DescribeNatGateways(s.ctx, &ec2.DescribeNatGatewaysInput{NatGatewayIds: []string{*id}})).NatGateways[0]
}

func (s *site) deleteNAT(id *string) string {
	return code(s.ec2.DeleteNatGateway(s.ctx, &ec2.DeleteNatGatewayInput{NatGatewayId: id}))
}

func (s *site) table(vpc *string) *string {
	return must(s.ec2.CreateRouteTable(s.ctx, &ec2.CreateRouteTableInput{VpcId: vpc})).RouteTable.RouteTableId
}

func (s *site) routes(table *string) []types.Route {
	return must(s.ec2.DescribeRouteTables(s.ctx, &ec2.DescribeRouteTablesInput{RouteTableIds: []string{*table}})).RouteTables[0].Routes
}

func (s *site) tryEndpoint(vpc, table *string) (*ec2.CreateVpcEndpointOutput, error) {
	return s.ec2.CreateVpcEndpoint(s.ctx, &ec2.CreateVpcEndpointInput{
		VpcId: vpc, ServiceName: new("com.amazonaws." + s.region + ".s3"), RouteTableIds: []string{*table},
	})
}

func (s *site) deleteEndpoint(id *string) []types.UnsuccessfulItem {
	return must(s.ec2.DeleteVpcEndpoints(s.ctx, &ec2.DeleteVpcEndpointsInput{VpcEndpointIds: []string{*id}})).Unsuccessful
}

func (s *site) group(vpc *string) *string {
	return must(s.ec2.CreateSecurityGroup(s.ctx, &ec2.CreateSecurityGroupInput{VpcId: vpc, GroupName: new(rand.Text()), Description: new("test")})).GroupId
}

func (s *site) deleteGroup(id *string) string {
	return code(s.ec2.DeleteSecurityGroup(s.ctx, &ec2.DeleteSecurityGroupInput{GroupId: id}))
}

func (s *site) balancer(subnet *string) *string {
	in := &elbv2.CreateLoadBalancerInput{Name: new("router"), Type: "network", Subnets: []string{*subnet}}
	return must(s.elbv2.CreateLoadBalancer(s.ctx, in)).LoadBalancers[0].LoadBalancerArn
}

func (s *site) deleteBalancer(arn *string) string {
	return code(s.elbv2.DeleteLoadBalancer(s.ctx, &elbv2.DeleteLoadBalancerInput{LoadBalancerArn: arn}))
}

func (s *site) role(name string) (*iam.CreateRoleOutput, error) {
	return s.iam.CreateRole(s.ctx, &iam.CreateRoleInput{RoleName: &name, AssumeRolePolicyDocument: new(trustEC2)})
}

func (s *site) provider(name string) (*iam.CreateOpenIDConnectProviderOutput, error) {
	return s.iam.CreateOpenIDConnectProvider(s.ctx, &iam.CreateOpenIDConnectProviderInput{Url: new("https://example.com/" + name)})
}

func (s *site) privateZone(name, reference string, vpc *string) (*route53.CreateHostedZoneOutput, error) {
	return s.dns.CreateHostedZone(s.ctx, &route53.CreateHostedZoneInput{
		Name: &name, CallerReference: &reference, VPC: &dns.VPC{VPCId: vpc, VPCRegion: dns.VPCRegion(s.region)},
	})
}

func (s *site) publicZone(name string) *string { return new(must(s.CreatePublicZone(s.ctx, name))) }

func (s *site) change(zone *string, action dns.ChangeAction, name string, kind dns.RRType, value string) string {
	record := &dns.ResourceRecordSet{Name: &name, Type: kind, TTL: new(int64(60)), ResourceRecords: []dns.ResourceRecord{{Value: &value}}}
	return code(s.dns.ChangeResourceRecordSets(s.ctx, &route53.ChangeResourceRecordSetsInput{
		HostedZoneId: zone, ChangeBatch: &dns.ChangeBatch{Changes: []dns.Change{{Action: action, ResourceRecordSet: record}}},
	}))
}

func (s *site) records(zone *string) []dns.ResourceRecordSet {
	return must(s.dns.ListResourceRecordSets(s.ctx, &route53.ListResourceRecordSetsInput{HostedZoneId: zone})).ResourceRecordSets
}
