package awscloud_test

import (
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/berth-hcp/berth/e2e/sandbox/awscloud"
)

func TestFaultsStrikeOnSchedule(t *testing.T) {
	const throttled, broken = "RequestLimitExceeded", "InternalError"
	strikes := func(fault awscloud.Fault, made int, want ...string) func(*site) {
		return func(s *site) {
			lift := s.Inject(fault)
			for _, expected := range want {
				s.want(code(s.tryVPC()), expected)
			}
			s.want(s.count("vpc"), made)
			lift()
			s.vpc()
		}
	}
	cases{
		"once":           strikes(awscloud.Throttle("CreateVpc"), 1, throttled, ""),
		"twice, later":   strikes(awscloud.Fail("ec2:Create*", broken).After(1).Times(2), 2, "", broken, broken, ""),
		"every second":   strikes(awscloud.Throttle("*").Every(2), 2, "", throttled, "", throttled),
		"until lifted":   strikes(awscloud.Fail("CreateVpc", broken).Always(), 0, broken, broken),
		"another action": strikes(awscloud.Throttle("DeleteVpc"), 1, ""),
		"a lost reply":   strikes(awscloud.DropReply("CreateVpc"), 2, cut, ""),
	}.run(t)
}

func TestFaults(t *testing.T) {
	cases{
		"each service throttles in its own words": func(s *site) {
			s.Inject(awscloud.Throttle("*").Always())
			s.want(s.probe(), [5]string{"RequestLimitExceeded", "Throttling", "Throttling", "SlowDown", "TooManyRequestsException"})
		},
		"a crashed client gets no further": func(s *site) {
			crashed := make(chan bool, 2)
			lift := s.Inject(awscloud.CrashAtWrite(2, func() { crashed <- true }))
			must(s.ec2.DescribeVpcs(s.ctx, nil))
			s.want([]string{code(s.tryVPC()), code(s.tryVPC()), code(s.tryVPC())}, []string{"", cut, cut})
			s.want([]int{len(crashed), s.count("vpc")}, []int{1, 2})
			lift()
			s.vpc()
		},
		"Route53 lets no more than its rate through": func(s *site) {
			s.Inject(awscloud.Route53RateLimit(2))
			for code(s.dns.ListHostedZones(s.ctx, nil)) != "Throttling" && len(s.Calls()) < 100 {
				continue
			}
			calls := s.Calls()
			s.want([]any{len(calls) > 2, calls[len(calls)-1].Error}, []any{true, "Throttling"})
		},
		"a new subnet is missed three times": func(s *site) {
			vpc := s.vpc()
			s.Inject(awscloud.Invisible(3, "CreateSubnet"))
			subnet, address := s.subnet(vpc), s.address()
			listed := func() int {
				return len(must(s.ec2.DescribeSubnets(s.ctx, &ec2.DescribeSubnetsInput{Filters: filter("vpc-id", *vpc)})).Subnets)
			}
			s.want(listed(), 0)
			s.want(code(s.ec2.CreateNatGateway(s.ctx, &ec2.CreateNatGatewayInput{SubnetId: subnet, AllocationId: address})), "InvalidSubnet")
			s.want(s.deleteSubnet(subnet), "InvalidSubnetID.NotFound")
			s.want(listed(), 1)
		},
		"so are a new address and a new role": func(s *site) {
			s.Inject(awscloud.Invisible(2))
			address := s.address()
			s.want(len(must(s.ec2.DescribeAddresses(s.ctx, nil)).Addresses), 0)
			s.want([]string{s.release(address), s.release(address)}, []string{"InvalidAllocationID.NotFound", ""})
			must(s.role("worker"))
			s.want(len(must(s.iam.ListRoles(s.ctx, nil)).Roles), 0)
			s.want(code(s.role("worker")), "EntityAlreadyExists")
			s.want([]string{s.putPolicy("*"), s.putPolicy("*")}, []string{"NoSuchEntity", ""})
		},
		"a slow NAT gateway holds its address while it is deleting": func(s *site) {
			s.Inject(awscloud.SlowNAT(time.Hour, time.Hour))
			address := s.address()
			nat := s.nat(s.network().subnet, address)
			s.want(s.describeNAT(nat).State, types.NatGatewayStatePending)
			s.deleteNAT(nat)
			s.want(s.describeNAT(nat).State, types.NatGatewayStateDeleting)
			s.want(s.release(address), "InvalidIPAddress.InUse")
		},
		"the second NAT gateway fails, and its replacement works": func(s *site) {
			s.Inject(awscloud.FailNAT(2))
			subnet, address := s.network().subnet, s.address()
			s.want(s.describeNAT(s.nat(subnet, s.address())).State, types.NatGatewayStateAvailable)
			failed := s.describeNAT(s.nat(subnet, address))
			s.want([]any{failed.State, *failed.FailureMessage != ""}, []any{types.NatGatewayStateFailed, true})
			s.want(s.describeNAT(s.nat(subnet, address)).State, types.NatGatewayStateAvailable)
		},
		"a deleted balancer's interfaces linger": func(s *site) {
			s.Inject(awscloud.LingeringInterfaces(time.Hour))
			subnet := s.network().subnet
			s.want(s.deleteBalancer(s.balancer(subnet)), "")
			s.want(s.deleteSubnet(subnet), "DependencyViolation")
		},
	}.run(t)
}
