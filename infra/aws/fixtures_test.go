package aws_test

import (
	"crypto/rand"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	iamtypes "github.com/aws/aws-sdk-go-v2/service/iam/types"
	"github.com/aws/aws-sdk-go-v2/service/route53"
	dns "github.com/aws/aws-sdk-go-v2/service/route53/types"
)

const (
	anywhere  = "0.0.0.0/0"
	trustEC2  = `{"Version":"2012-10-17","Statement":[{"Effect":"Allow","Principal":{"Service":"ec2.amazonaws.com"},"Action":"sts:AssumeRole"}]}`
	allowLess = `{"Version":"2012-10-17","Statement":[{"Effect":"Allow","Action":"ec2:DescribeVpcs","Resource":"*"}]}`
)

// ownedBy returns the cluster tag and more tags, as keys and values in turn.
func ownedBy(infraID string, more ...string) []string {
	return append([]string{"kubernetes.io/cluster/" + infraID, "owned"}, more...)
}

func ec2Tags(pairs ...string) (list []types.Tag) {
	for pair := range slices.Chunk(pairs, 2) {
		list = append(list, types.Tag{Key: &pair[0], Value: &pair[1]})
	}
	return list
}

func tagged(kind types.ResourceType, pairs []string) []types.TagSpecification {
	if len(pairs) == 0 {
		return nil
	}
	return []types.TagSpecification{{ResourceType: kind, Tags: ec2Tags(pairs...)}}
}

func (a *account) tagsOf(id *string) map[string]string {
	out := must(a.ec2.DescribeTags(a.ctx, &ec2.DescribeTagsInput{Filters: []types.Filter{{Name: new("resource-id"), Values: []string{*id}}}}))
	tags := map[string]string{}
	for _, tag := range out.Tags {
		tags[*tag.Key] = *tag.Value
	}
	return tags
}

func (a *account) vpc(cidr string, tags ...string) *string {
	id := must(a.ec2.CreateVpc(a.ctx, &ec2.CreateVpcInput{CidrBlock: &cidr, TagSpecifications: tagged("vpc", tags)})).Vpc.VpcId
	a.setHostnames(id, true)
	return id
}

func (a *account) setHostnames(vpc *string, on bool) {
	must(a.ec2.ModifyVpcAttribute(a.ctx, &ec2.ModifyVpcAttributeInput{VpcId: vpc, EnableDnsHostnames: &types.AttributeBooleanValue{Value: &on}}))
}

func (a *account) subnet(vpc *string, zone, cidr string, tags ...string) *string {
	in := &ec2.CreateSubnetInput{VpcId: vpc, AvailabilityZone: &zone, CidrBlock: &cidr, TagSpecifications: tagged("subnet", tags)}
	return must(a.ec2.CreateSubnet(a.ctx, in)).Subnet.SubnetId
}

func (a *account) rangeOf(subnet string) string {
	return *must(a.ec2.DescribeSubnets(a.ctx, &ec2.DescribeSubnetsInput{SubnetIds: []string{subnet}})).Subnets[0].CidrBlock
}

func (a *account) gateway(vpc *string, tags ...string) *string {
	id := must(a.ec2.CreateInternetGateway(a.ctx, &ec2.CreateInternetGatewayInput{TagSpecifications: tagged("internet-gateway", tags)})).InternetGateway.InternetGatewayId
	must(a.ec2.AttachInternetGateway(a.ctx, &ec2.AttachInternetGatewayInput{InternetGatewayId: id, VpcId: vpc}))
	return id
}

func (a *account) address(tags ...string) *string {
	return must(a.ec2.AllocateAddress(a.ctx, &ec2.AllocateAddressInput{TagSpecifications: tagged("elastic-ip", tags)})).AllocationId
}

func (a *account) table(vpc *string, tags ...string) *string {
	return must(a.ec2.CreateRouteTable(a.ctx, &ec2.CreateRouteTableInput{VpcId: vpc, TagSpecifications: tagged("route-table", tags)})).RouteTable.RouteTableId
}

// findTable returns the first route table that passes the filters, given as names and values in turn.
func (a *account) findTable(filters ...string) types.RouteTable {
	a.t.Helper()
	in := &ec2.DescribeRouteTablesInput{}
	for pair := range slices.Chunk(filters, 2) {
		in.Filters = append(in.Filters, types.Filter{Name: &pair[0], Values: pair[1:]})
	}
	tables := must(a.ec2.DescribeRouteTables(a.ctx, in)).RouteTables
	if len(tables) == 0 {
		a.t.Fatalf("no route table has %v", filters)
	}
	return tables[0]
}

func (a *account) mainTable(vpc *string) types.RouteTable {
	return a.findTable("vpc-id", *vpc, "association.main", "true")
}

// wayOut returns where a subnet's default route leads.
func (a *account) wayOut(subnet string) string {
	a.t.Helper()
	for _, route := range a.findTable("association.subnet-id", subnet).Routes {
		if route.DestinationCidrBlock != nil && *route.DestinationCidrBlock == anywhere && route.State == types.RouteStateActive {
			if route.NatGatewayId != nil {
				return *route.NatGatewayId
			}
			return *route.GatewayId
		}
	}
	return "nowhere"
}

func (a *account) group(vpc *string, name string, tags ...string) *string {
	in := &ec2.CreateSecurityGroupInput{VpcId: vpc, GroupName: &name, Description: &name, TagSpecifications: tagged("security-group", tags)}
	return must(a.ec2.CreateSecurityGroup(a.ctx, in)).GroupId
}

func (a *account) admit(group, from *string) {
	must(a.ec2.AuthorizeSecurityGroupIngress(a.ctx, &ec2.AuthorizeSecurityGroupIngressInput{
		GroupId: group, IpPermissions: []types.IpPermission{{IpProtocol: new("-1"), UserIdGroupPairs: []types.UserIdGroupPair{{GroupId: from}}}},
	}))
}

func (a *account) machine(subnet *string, groups []string, tags ...string) *string {
	return must(a.ec2.RunInstances(a.ctx, &ec2.RunInstancesInput{
		ImageId: new("ami-12345678"), InstanceType: "m5.large", MinCount: new(int32(1)), MaxCount: new(int32(1)),
		SubnetId: subnet, SecurityGroupIds: groups, TagSpecifications: tagged("instance", tags),
	})).Instances[0].InstanceId
}

func (a *account) volume(tags ...string) *string {
	in := &ec2.CreateVolumeInput{AvailabilityZone: new(a.region + "a"), Size: new(int32(1)), TagSpecifications: tagged("volume", tags)}
	return must(a.ec2.CreateVolume(a.ctx, in)).VolumeId
}

func (a *account) networkInterface(subnet *string, tags ...string) *string {
	in := &ec2.CreateNetworkInterfaceInput{SubnetId: subnet, TagSpecifications: tagged("network-interface", tags)}
	return must(a.ec2.CreateNetworkInterface(a.ctx, in)).NetworkInterface.NetworkInterfaceId
}

func (a *account) route53VPC(vpc *string) *dns.VPC {
	return &dns.VPC{VPCId: vpc, VPCRegion: dns.VPCRegion(a.region)}
}

func (a *account) privateZone(vpc *string, name string, tags ...string) string {
	id := path.Base(*must(a.route53.CreateHostedZone(a.ctx, &route53.CreateHostedZoneInput{
		Name: &name, CallerReference: new(rand.Text()), VPC: a.route53VPC(vpc), HostedZoneConfig: &dns.HostedZoneConfig{PrivateZone: true},
	})).HostedZone.Id)
	for _, tag := range ec2Tags(tags...) {
		must(a.route53.ChangeTagsForResource(a.ctx, &route53.ChangeTagsForResourceInput{
			ResourceType: dns.TagResourceTypeHostedzone, ResourceId: &id, AddTags: []dns.Tag{{Key: tag.Key, Value: tag.Value}},
		}))
	}
	return id
}

func (a *account) putRecord(zone, name string, kind dns.RRType, value string) {
	set := &dns.ResourceRecordSet{Name: &name, Type: kind, TTL: new(int64(30)), ResourceRecords: []dns.ResourceRecord{{Value: &value}}}
	must(a.route53.ChangeResourceRecordSets(a.ctx, &route53.ChangeResourceRecordSetsInput{
		HostedZoneId: &zone, ChangeBatch: &dns.ChangeBatch{Changes: []dns.Change{{Action: dns.ChangeActionUpsert, ResourceRecordSet: set}}},
	}))
}

func (a *account) record(zone, name string) { a.putRecord(zone, name, dns.RRTypeA, "192.0.2.1") }

func (a *account) recordValues(zone, name string, kind dns.RRType) (values []string) {
	for _, set := range must(a.route53.ListResourceRecordSets(a.ctx, &route53.ListResourceRecordSetsInput{HostedZoneId: &zone})).ResourceRecordSets {
		for _, record := range set.ResourceRecords {
			if *set.Name == name+"." && set.Type == kind {
				values = append(values, strings.TrimSuffix(*record.Value, "."))
			}
		}
	}
	return values
}

func (a *account) role(name, trust string, tags ...iamtypes.Tag) string {
	return *must(a.iam.CreateRole(a.ctx, &iam.CreateRoleInput{RoleName: &name, AssumeRolePolicyDocument: &trust, Tags: tags})).Role.Arn
}

func (a *account) putPolicy(role, name string) {
	must(a.iam.PutRolePolicy(a.ctx, &iam.PutRolePolicyInput{RoleName: &role, PolicyName: &name, PolicyDocument: new(allowLess)}))
}

func (a *account) managedPolicy(name string) string {
	return *must(a.iam.CreatePolicy(a.ctx, &iam.CreatePolicyInput{PolicyName: &name, PolicyDocument: new(allowLess)})).Policy.Arn
}

func (a *account) profile(name, role string) {
	must(a.iam.CreateInstanceProfile(a.ctx, &iam.CreateInstanceProfileInput{InstanceProfileName: &name}))
	must(a.iam.AddRoleToInstanceProfile(a.ctx, &iam.AddRoleToInstanceProfileInput{InstanceProfileName: &name, RoleName: &role}))
}

func (a *account) issuer(infraID string) string {
	return fmt.Sprintf("%s.s3.%s.amazonaws.com/%s", a.oidcBucket(), a.region, infraID)
}
