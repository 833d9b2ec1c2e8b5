package awscloud_test

import (
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing"
	elbtypes "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing/types"
)

func TestEndpoints(t *testing.T) {
	cases{
		"routes follow the endpoint's tables": func(s *site) {
			vpc := s.vpc()
			first, second := s.table(vpc), s.table(vpc)
			endpoint := must(s.tryEndpoint(vpc, first)).VpcEndpoint.VpcEndpointId
			s.want(code(s.tryEndpoint(vpc, first)), "RouteAlreadyExists")
			must(s.ec2.ModifyVpcEndpoint(s.ctx, &ec2.ModifyVpcEndpointInput{VpcEndpointId: endpoint, AddRouteTableIds: []string{*second}}))
			s.want(*s.routes(second)[1].GatewayId, *endpoint)
			must(s.ec2.DeleteRouteTable(s.ctx, &ec2.DeleteRouteTableInput{RouteTableId: first}))
			s.want(must(s.ec2.DescribeVpcEndpoints(s.ctx, nil)).VpcEndpoints[0].RouteTableIds, []string{*second})
			s.want(len(s.deleteEndpoint(endpoint)), 0)
			s.want(len(s.routes(second)), 1)
			s.want(*s.deleteEndpoint(endpoint)[0].Error.Code, "InvalidVpcEndpoint.NotFound")
		},
		"a service holds its balancer, and its connections hold it": func(s *site) {
			n, consumer := s.network(), newSite(s.t)
			balancer, theirs := s.balancer(n.subnet), consumer.network()
			service := must(s.ec2.CreateVpcEndpointServiceConfiguration(s.ctx, &ec2.CreateVpcEndpointServiceConfigurationInput{
				NetworkLoadBalancerArns: []string{*balancer}, TagSpecifications: tagged("vpc-endpoint-service", "team", "a"),
			})).ServiceConfiguration
			for value, n := range map[string]int{"a": 1, "b": 0} {
				in := &ec2.DescribeVpcEndpointServiceConfigurationsInput{Filters: filter("tag:team", value)}
				s.want(len(must(s.ec2.DescribeVpcEndpointServiceConfigurations(s.ctx, in)).ServiceConfigurations), n)
			}
			must(consumer.ec2.CreateVpcEndpoint(s.ctx, &ec2.CreateVpcEndpointInput{
				VpcId: theirs.vpc, VpcEndpointType: "Interface", ServiceName: service.ServiceName, SubnetIds: []string{*theirs.subnet},
			}))
			remove := &ec2.DeleteVpcEndpointServiceConfigurationsInput{ServiceIds: []string{*service.ServiceId}}
			s.want(s.deleteBalancer(balancer), "ResourceInUse")
			s.want(*must(s.ec2.DeleteVpcEndpointServiceConfigurations(s.ctx, remove)).Unsuccessful[0].Error.Code, "ExistingVpcEndpointConnections")

			connections := must(s.ec2.DescribeVpcEndpointConnections(s.ctx, &ec2.DescribeVpcEndpointConnectionsInput{Filters: filter("service-id", *service.ServiceId)}))
			endpoint := connections.VpcEndpointConnections[0].VpcEndpointId
			must(s.ec2.RejectVpcEndpointConnections(s.ctx, &ec2.RejectVpcEndpointConnectionsInput{ServiceId: service.ServiceId, VpcEndpointIds: []string{*endpoint}}))
			s.want(len(must(s.ec2.DeleteVpcEndpointServiceConfigurations(s.ctx, remove)).Unsuccessful), 0)
			s.want(s.deleteBalancer(balancer), "")
			s.want(consumer.deleteSubnet(theirs.subnet), "DependencyViolation")
			consumer.deleteEndpoint(endpoint)
			s.want(consumer.deleteSubnet(theirs.subnet), "")
		},
	}.run(t)
}

func TestLoadBalancersHoldInterfaces(t *testing.T) {
	cases{
		"network": func(s *site) {
			n := s.network()
			balancer := s.balancer(n.subnet)
			s.want(*must(s.ec2.DescribeNetworkInterfaces(s.ctx, nil)).NetworkInterfaces[0].RequesterManaged, true)
			s.want(s.deleteSubnet(n.subnet), "DependencyViolation")
			s.want(s.detach(n), "DependencyViolation")
			s.want(s.deleteBalancer(balancer)+s.deleteSubnet(n.subnet)+s.detach(n), "")
		},
		"classic": func(s *site) {
			vpc := s.vpc()
			subnet := s.subnet(vpc)
			must(s.elb.CreateLoadBalancer(s.ctx, &elb.CreateLoadBalancerInput{
				LoadBalancerName: new("router"), Subnets: []string{*subnet},
				Listeners: []elbtypes.Listener{{Protocol: new("TCP"), LoadBalancerPort: 443, InstancePort: new(int32(443))}},
			}))
			s.want(*must(s.elb.DescribeLoadBalancers(s.ctx, nil)).LoadBalancerDescriptions[0].VPCId, *vpc)
			s.want(s.deleteSubnet(subnet), "DependencyViolation")
			must(s.elb.DeleteLoadBalancer(s.ctx, &elb.DeleteLoadBalancerInput{LoadBalancerName: new("router")}))
			s.want(s.deleteSubnet(subnet)+s.deleteVPC(vpc), "")
		},
	}.run(t)
}
