package awscloud_test

import (
	"context"
	"crypto/rand"
	"reflect"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing"
	elbtypes "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing/types"
	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/aws-sdk-go-v2/service/route53"
	"github.com/aws/aws-sdk-go-v2/service/s3"

	"github.com/berth-hcp/berth/e2e/sandbox/awscloud"
)

type paginator[Page, Options any] interface {
	HasMorePages() bool
	NextPage(context.Context, ...func(*Options)) (*Page, error)
}

// wantSingles reads a listing, and expects n pages with one item each in the named field.
func wantSingles[Page, Options any](s *site, n int, field string, pages paginator[Page, Options]) {
	s.t.Helper()
	got := 0
	for ; pages.HasMorePages(); got++ {
		s.want(reflect.ValueOf(*must(pages.NextPage(s.ctx))).FieldByName(field).Len(), 1)
	}
	s.want([]any{field, got}, []any{field, n})
}

func TestSmallPagesLoseNothing(t *testing.T) {
	cases{
		"networks": func(s *site) {
			var vpcs []string
			for range 2 {
				n := s.network()
				vpcs = append(vpcs, *n.vpc)
				s.nat(n.subnet, s.address())
				must(s.tryEndpoint(n.vpc, s.table(n.vpc)))
				must(s.ec2.CreateDhcpOptions(s.ctx, dhcpOptions()))
			}
			s.Inject(awscloud.SmallPages(1))
			ours := filter("vpc-id", vpcs...)
			wantSingles(s, 2, "Vpcs", ec2.NewDescribeVpcsPaginator(s.ec2, &ec2.DescribeVpcsInput{Filters: ours}))
			wantSingles(s, 2, "Subnets", ec2.NewDescribeSubnetsPaginator(s.ec2, &ec2.DescribeSubnetsInput{Filters: ours}))
			wantSingles(s, 4, "RouteTables", ec2.NewDescribeRouteTablesPaginator(s.ec2, &ec2.DescribeRouteTablesInput{Filters: ours}))
			wantSingles(s, 2, "SecurityGroups", ec2.NewDescribeSecurityGroupsPaginator(s.ec2, &ec2.DescribeSecurityGroupsInput{Filters: ours}))
			wantSingles(s, 2, "InternetGateways", ec2.NewDescribeInternetGatewaysPaginator(s.ec2, nil))
			wantSingles(s, 2, "NatGateways", ec2.NewDescribeNatGatewaysPaginator(s.ec2, nil))
			wantSingles(s, 2, "VpcEndpoints", ec2.NewDescribeVpcEndpointsPaginator(s.ec2, nil))
			wantSingles(s, 2, "DhcpOptions", ec2.NewDescribeDhcpOptionsPaginator(s.ec2, nil))
			wantSingles(s, 2, "NetworkInterfaces", ec2.NewDescribeNetworkInterfacesPaginator(s.ec2, nil))
		},
		"what clusters leave": func(s *site) {
			n := s.network()
			for _, name := range []string{"a", "b"} {
				must(s.ec2.RunInstances(s.ctx, &ec2.RunInstancesInput{
					ImageId: new("ami-12345678"), MinCount: new(int32(1)), MaxCount: new(int32(1)), SubnetId: n.subnet,
				}))
				volume := must(s.ec2.CreateVolume(s.ctx, &ec2.CreateVolumeInput{AvailabilityZone: new("us-east-1a"), Size: new(int32(1))}))
				must(s.ec2.CreateSnapshot(s.ctx, &ec2.CreateSnapshotInput{VolumeId: volume.VolumeId, TagSpecifications: tagged("snapshot", "team", "a")}))
				must(s.elb.CreateLoadBalancer(s.ctx, &elb.CreateLoadBalancerInput{
					LoadBalancerName: &name, Subnets: []string{*n.subnet},
					Listeners: []elbtypes.Listener{{Protocol: new("TCP"), LoadBalancerPort: 443, InstancePort: new(int32(443))}},
				}))
				must(s.elbv2.CreateLoadBalancer(s.ctx, &elbv2.CreateLoadBalancerInput{Name: &name, Type: "network", Subnets: []string{*n.subnet}}))
				must(s.elbv2.CreateTargetGroup(s.ctx, &elbv2.CreateTargetGroupInput{Name: &name, Protocol: "TCP", Port: new(int32(443)), VpcId: n.vpc}))
				s.bucket("paged-" + name)
			}
			s.Inject(awscloud.SmallPages(1))
			wantSingles(s, 2, "Reservations", ec2.NewDescribeInstancesPaginator(s.ec2, nil))
			wantSingles(s, 4, "Volumes", ec2.NewDescribeVolumesPaginator(s.ec2, nil))
			wantSingles(s, 2, "Snapshots", ec2.NewDescribeSnapshotsPaginator(s.ec2, &ec2.DescribeSnapshotsInput{Filters: filter("tag:team", "a")}))
			wantSingles(s, 2, "LoadBalancerDescriptions", elb.NewDescribeLoadBalancersPaginator(s.elb, nil))
			wantSingles(s, 2, "LoadBalancers", elbv2.NewDescribeLoadBalancersPaginator(s.elbv2, nil))
			wantSingles(s, 2, "TargetGroups", elbv2.NewDescribeTargetGroupsPaginator(s.elbv2, nil))
			wantSingles(s, 2, "Buckets", s3.NewListBucketsPaginator(s.s3, nil))
		},
		"roles, zones and records": func(s *site) {
			must(s.role(rand.Text()))
			must(s.role("worker"))
			s.want(s.putPolicy("*"), "")
			s.publicZone("example.org")
			zone := s.publicZone("example.com")
			s.want(s.change(zone, "CREATE", "*.example.com", "A", "192.0.2.1"), "")
			s.Inject(awscloud.SmallPages(1))
			wantSingles(s, 2, "Roles", iam.NewListRolesPaginator(s.iam, nil))
			wantSingles(s, 1, "PolicyNames", iam.NewListRolePoliciesPaginator(s.iam, &iam.ListRolePoliciesInput{RoleName: new("worker")}))
			wantSingles(s, 2, "HostedZones", route53.NewListHostedZonesPaginator(s.dns, nil))
			wantSingles(s, 3, "ResourceRecordSets", route53.NewListResourceRecordSetsPaginator(s.dns, &route53.ListResourceRecordSetsInput{HostedZoneId: zone}))
		},
	}.run(t)
}
