package awscloud_test

import (
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
)

func TestEC2TagsAndFilters(t *testing.T) {
	cases{
		"DHCP options keep their tags": func(s *site) {
			made := must(s.ec2.CreateDhcpOptions(s.ctx, dhcpOptions())).DhcpOptions
			s.want(len(made.Tags), 1)
			s.want(len(must(s.ec2.DescribeDhcpOptions(s.ctx, &ec2.DescribeDhcpOptionsInput{Filters: filter("tag:team", "a")})).DhcpOptions), 1)
		},
		"NAT gateways are filtered by tag": func(s *site) {
			n := s.network()
			ours := s.nat(n.subnet, s.address(), tagged("natgateway", "team", "a&b")...)
			s.nat(n.subnet, s.address())
			for _, f := range [][]types.Filter{filter("tag:team", "a&*"), filter("tag-key", "other", "team"), filter("nat-gateway-id", *ours)} {
				found := must(s.ec2.DescribeNatGateways(s.ctx, &ec2.DescribeNatGatewaysInput{Filter: f})).NatGateways
				s.want(len(found), 1)
				s.want(*found[0].Tags[0].Value, "a&b")
			}
		},
		"bad tags are refused": func(s *site) {
			s.want(code(s.tryVPC(tagged("vpc", "aws:team", "a")...)), "InvalidParameterValue")
			s.want(code(s.tryVPC(tagged("vpc", "team", strings.Repeat("a", 257))...)), "InvalidParameterValue")
			s.want(code(s.tryVPC(tagged("subnet", "team", "a")...)), "InvalidParameterValue")
			s.want(s.count("vpc"), 0)
		},
		"tags go with their resource": func(s *site) {
			address := must(s.ec2.AllocateAddress(s.ctx, &ec2.AllocateAddressInput{TagSpecifications: tagged("elastic-ip", "team", "a")}))
			s.want(must(s.ec2.DescribeTags(s.ctx, nil)).Tags[0].ResourceType, types.ResourceTypeElasticIp)
			s.want(s.release(address.AllocationId), "")
			s.want(len(must(s.ec2.DescribeTags(s.ctx, nil)).Tags), 0)
		},
		"an unknown filter is refused": func(s *site) {
			s.want(code(s.ec2.DescribeVpcs(s.ctx, &ec2.DescribeVpcsInput{Filters: filter("flavor", "a")})), "InvalidParameterValue")
			s.want(code(s.ec2.DescribeSecurityGroups(s.ctx, &ec2.DescribeSecurityGroupsInput{Filters: filter("flavor", "a")})), "InvalidParameterValue")
		},
		"a dry run changes nothing": func(s *site) {
			s.want(code(s.ec2.DeleteVpc(s.ctx, &ec2.DeleteVpcInput{VpcId: s.vpc(), DryRun: new(true)})), "DryRunOperation")
			s.want(s.count("vpc"), 1)
		},
		"there are no stock snapshots": func(s *site) {
			s.want(len(must(s.ec2.DescribeSnapshots(s.ctx, &ec2.DescribeSnapshotsInput{OwnerIds: []string{"self"}})).Snapshots), 0)
		},
	}.run(t)
}

func dhcpOptions() *ec2.CreateDhcpOptionsInput {
	return &ec2.CreateDhcpOptionsInput{
		DhcpConfigurations: []types.NewDhcpConfiguration{{Key: new("domain-name"), Values: []string{"ec2.internal"}}},
		TagSpecifications:  tagged("dhcp-options", "team", "a"),
	}
}

func TestEC2Dependencies(t *testing.T) {
	cases{
		"a gateway, a group and an endpoint each block their VPC": func(s *site) {
			for _, add := range []func(*string){
				func(vpc *string) { s.gateway(vpc) },
				func(vpc *string) { s.group(vpc) },
				func(vpc *string) {
					must(s.ec2.CreateVpcEndpoint(s.ctx, &ec2.CreateVpcEndpointInput{VpcId: vpc, ServiceName: new("com.amazonaws.us-east-1.s3")}))
				},
			} {
				vpc := s.vpc()
				add(vpc)
				s.want(s.deleteVPC(vpc), "DependencyViolation")
			}
		},
		"DHCP options outlive their VPCs": func(s *site) {
			options, vpcs := must(s.ec2.CreateDhcpOptions(s.ctx, dhcpOptions())).DhcpOptions.DhcpOptionsId, []*string{s.vpc(), s.vpc()}
			remove := func() string {
				return code(s.ec2.DeleteDhcpOptions(s.ctx, &ec2.DeleteDhcpOptionsInput{DhcpOptionsId: options}))
			}
			for _, vpc := range vpcs {
				must(s.ec2.AssociateDhcpOptions(s.ctx, &ec2.AssociateDhcpOptionsInput{DhcpOptionsId: options, VpcId: vpc}))
			}
			for _, vpc := range vpcs {
				s.want(remove(), "DependencyViolation")
				s.want(s.deleteVPC(vpc), "")
			}
			s.want(remove(), "")
		},
		"an instance holds its subnet and group until it is terminated": func(s *site) {
			vpc := s.vpc()
			subnet, group := s.subnet(vpc), s.group(vpc)
			instance := must(s.ec2.RunInstances(s.ctx, &ec2.RunInstancesInput{
				ImageId: new("ami-12345678"), MinCount: new(int32(1)), MaxCount: new(int32(1)), SubnetId: subnet, SecurityGroupIds: []string{*group},
			})).Instances[0]
			s.want(s.deleteSubnet(subnet), "DependencyViolation")
			s.want(s.deleteGroup(group), "DependencyViolation")
			s.want(code(s.ec2.DeleteNetworkInterface(s.ctx, &ec2.DeleteNetworkInterfaceInput{
				NetworkInterfaceId: instance.NetworkInterfaces[0].NetworkInterfaceId,
			})), "InvalidNetworkInterface.InUse")
			for range 2 {
				must(s.ec2.TerminateInstances(s.ctx, &ec2.TerminateInstancesInput{InstanceIds: []string{*instance.InstanceId}}))
			}
			s.want(s.deleteSubnet(subnet)+s.deleteGroup(group)+s.deleteVPC(vpc), "")
			s.want(must(s.ec2.DescribeInstances(s.ctx, nil)).Reservations[0].Instances[0].State.Name, types.InstanceStateNameTerminated)
			s.want(must(s.Inventory(s.ctx)), []string{})
		},
		"a group that another names cannot be deleted, nor can the default one": func(s *site) {
			vpc := s.vpc()
			byDefault := must(s.ec2.DescribeSecurityGroups(s.ctx, &ec2.DescribeSecurityGroupsInput{Filters: filter("vpc-id", *vpc)}))
			s.want(s.deleteGroup(byDefault.SecurityGroups[0].GroupId), "CannotDelete")
			named, naming := s.group(vpc), s.group(vpc)
			must(s.ec2.AuthorizeSecurityGroupIngress(s.ctx, &ec2.AuthorizeSecurityGroupIngressInput{
				GroupId: naming, IpPermissions: []types.IpPermission{{IpProtocol: new("-1"), UserIdGroupPairs: []types.UserIdGroupPair{{GroupId: named}}}},
			}))
			s.want(s.deleteGroup(named), "DependencyViolation")
			rules := must(s.ec2.DescribeSecurityGroups(s.ctx, &ec2.DescribeSecurityGroupsInput{GroupIds: []string{*naming}})).SecurityGroups[0].IpPermissions
			must(s.ec2.RevokeSecurityGroupIngress(s.ctx, &ec2.RevokeSecurityGroupIngressInput{GroupId: naming, IpPermissions: rules}))
			s.want(s.deleteGroup(named), "")
		},
		"a VPC takes one gateway": func(s *site) {
			second := must(s.ec2.CreateInternetGateway(s.ctx, nil)).InternetGateway.InternetGatewayId
			s.want(code(s.ec2.AttachInternetGateway(s.ctx, &ec2.AttachInternetGatewayInput{InternetGatewayId: second, VpcId: s.network().vpc})),
				"InvalidParameterValue")
		},
	}.run(t)
}

func TestNATGateways(t *testing.T) {
	cases{
		"one holds its address, subnet and gateway until it is deleted": func(s *site) {
			n, address := s.network(), s.address()
			nat := s.nat(n.subnet, address)
			s.want(s.describeNAT(nat).State, types.NatGatewayStateAvailable)
			s.want(s.release(address), "InvalidIPAddress.InUse")
			s.want(s.deleteSubnet(n.subnet), "DependencyViolation")
			s.want(s.detach(n), "DependencyViolation")
			s.want(s.deleteNAT(nat)+s.release(address)+s.deleteSubnet(n.subnet)+s.detach(n), "")
		},
		"a deleted one leaves a blackhole and a usable address": func(s *site) {
			n, address := s.network(), s.address()
			nat, table := s.nat(n.subnet, address), s.table(n.vpc)
			must(s.ec2.CreateRoute(s.ctx, &ec2.CreateRouteInput{RouteTableId: table, DestinationCidrBlock: new(anywhere), NatGatewayId: nat}))
			s.want(s.deleteNAT(nat), "")
			s.want(s.routes(table)[1].State, types.RouteStateBlackhole)
			must(s.ec2.ReplaceRoute(s.ctx, &ec2.ReplaceRouteInput{RouteTableId: table, DestinationCidrBlock: new(anywhere), NatGatewayId: s.nat(n.subnet, address)}))
			s.want(s.routes(table)[1].State, types.RouteStateActive)
		},
		"one fails without a gateway, or on an address in use": func(s *site) {
			s.want(*s.describeNAT(s.nat(s.subnet(s.vpc()), s.address())).FailureCode, "Gateway.NotAttached")
			n, address := s.network(), s.address()
			s.nat(n.subnet, address)
			s.want(*s.describeNAT(s.nat(n.subnet, address)).FailureCode, "Resource.AlreadyAssociated")
		},
		"an unknown one is not found": func(s *site) {
			s.want(s.deleteNAT(new("nat-0123")), "NatGatewayNotFound")
		},
		"a client token returns the first, even once it is deleted": func(s *site) {
			in := &ec2.CreateNatGatewayInput{SubnetId: s.network().subnet, AllocationId: s.address(), ClientToken: new("one")}
			nat := must(s.ec2.CreateNatGateway(s.ctx, in)).NatGateway.NatGatewayId
			s.want(s.deleteNAT(nat), "")
			again := must(s.ec2.CreateNatGateway(s.ctx, in)).NatGateway
			s.want([]any{*again.NatGatewayId, again.State}, []any{*nat, types.NatGatewayStateDeleted})
			in.AllocationId = s.address()
			s.want(code(s.ec2.CreateNatGateway(s.ctx, in)), "IdempotentParameterMismatch")
		},
	}.run(t)
}

func TestRouteTables(t *testing.T) {
	cases{
		"a route needs a live target": func(s *site) {
			table := s.table(s.vpc())
			s.want(code(s.ec2.CreateRoute(s.ctx, &ec2.CreateRouteInput{RouteTableId: table, DestinationCidrBlock: new(anywhere), NatGatewayId: new("nat-0123")})),
				"InvalidNatGatewayID.NotFound")
			s.want(code(s.ec2.CreateRoute(s.ctx, &ec2.CreateRouteInput{RouteTableId: table, DestinationCidrBlock: new(anywhere), GatewayId: s.network().gateway})),
				"InvalidParameterValue")
		},
		"a subnet has one table, and leaves it when deleted": func(s *site) {
			n := s.network()
			in := &ec2.AssociateRouteTableInput{RouteTableId: s.table(n.vpc), SubnetId: n.subnet}
			must(s.ec2.AssociateRouteTable(s.ctx, in))
			s.want(code(s.ec2.AssociateRouteTable(s.ctx, &ec2.AssociateRouteTableInput{RouteTableId: s.table(n.vpc), SubnetId: n.subnet})),
				"Resource.AlreadyAssociated")
			s.want(s.deleteSubnet(n.subnet), "")
			must(s.ec2.DeleteRouteTable(s.ctx, &ec2.DeleteRouteTableInput{RouteTableId: in.RouteTableId}))
		},
		"the main table stays": func(s *site) {
			main := must(s.ec2.DescribeRouteTables(s.ctx, &ec2.DescribeRouteTablesInput{Filters: filter("vpc-id", *s.vpc())})).RouteTables[0]
			s.want(code(s.ec2.DeleteRouteTable(s.ctx, &ec2.DeleteRouteTableInput{RouteTableId: main.RouteTableId})), "DependencyViolation")
			s.want(code(s.ec2.DisassociateRouteTable(s.ctx, &ec2.DisassociateRouteTableInput{AssociationId: main.Associations[0].RouteTableAssociationId})),
				"InvalidParameterValue")
		},
		"a client token makes one table": func(s *site) {
			in := &ec2.CreateRouteTableInput{VpcId: s.vpc(), ClientToken: new("one")}
			must(s.ec2.CreateRouteTable(s.ctx, in))
			must(s.ec2.CreateRouteTable(s.ctx, in))
			s.want(s.count("route-table"), 1)
		},
	}.run(t)
}

func TestZones(t *testing.T) {
	offering := func(s *site) (zones []string) {
		in := &ec2.DescribeInstanceTypeOfferingsInput{LocationType: "availability-zone", Filters: filter("instance-type", "m5.large")}
		for _, o := range must(s.ec2.DescribeInstanceTypeOfferings(s.ctx, in)).InstanceTypeOfferings {
			zones = append(zones, *o.Location)
		}
		return zones
	}
	cases{
		"every partition offers machines": func(s *site) {
			s.want(offering(s.as(s.Key, "us-gov-west-1")), []string{"us-gov-west-1a", "us-gov-west-1b", "us-gov-west-1c"})
			s.want(offering(s.as(s.Key, "cn-north-1")), []string{"cn-north-1a", "cn-north-1b", "cn-north-1d"})
		},
		"a Local Zone is told apart": func(s *site) {
			s = s.as(s.Key, "us-west-2")
			first := must(s.ec2.DescribeAvailabilityZones(s.ctx, nil)).AvailabilityZones[0]
			s.want([]string{*first.ZoneType, string(first.OptInStatus), string(first.State)}, []string{"local-zone", "opted-in", "available"})
			plain := must(s.ec2.DescribeAvailabilityZones(s.ctx, &ec2.DescribeAvailabilityZonesInput{Filters: filter("opt-in-status", "opt-in-not-required")}))
			s.want(*plain.AvailabilityZones[0].ZoneName, "us-west-2a")
		},
		"another region's zone is refused": func(s *site) {
			s.want(code(s.ec2.DescribeAvailabilityZones(s.ctx, &ec2.DescribeAvailabilityZonesInput{ZoneNames: []string{"us-west-2a"}})), "InvalidParameterValue")
			s.want(code(s.ec2.CreateSubnet(s.ctx, &ec2.CreateSubnetInput{VpcId: s.vpc(), CidrBlock: new("10.0.0.0/24"), AvailabilityZone: new("us-west-2a")})),
				"InvalidParameterValue")
		},
	}.run(t)
}
