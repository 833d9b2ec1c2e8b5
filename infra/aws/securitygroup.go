package aws

import (
	"context"
	"slices"

	sdk "github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
)

type securityGroup = found[ec2types.SecurityGroup]

func (l *look) readGroups(ctx context.Context) error {
	list, err := pages(ctx, ec2.NewDescribeSecurityGroupsPaginator(l.ec2, &ec2.DescribeSecurityGroupsInput{Filters: l.inVPC()}),
		func(p *ec2.DescribeSecurityGroupsOutput) []ec2types.SecurityGroup { return p.SecurityGroups })
	l.groups, err = identified(list, err, func(g ec2types.SecurityGroup) (*string, []ec2types.Tag) { return g.GroupId, g.Tags })
	return err
}

// references returns those parts of rules that name another group, and so keep it from being deleted.
func references(group string, rules []ec2types.IpPermission) []ec2types.IpPermission {
	var parts []ec2types.IpPermission
	for _, rule := range rules {
		for _, pair := range rule.UserIdGroupPairs {
			if sdk.ToString(pair.GroupId) != group {
				parts = append(parts, ec2types.IpPermission{
					IpProtocol: rule.IpProtocol, FromPort: rule.FromPort, ToPort: rule.ToPort,
					UserIdGroupPairs: []ec2types.UserIdGroupPair{{GroupId: pair.GroupId, UserId: pair.UserId}},
				})
			}
		}
	}
	return parts
}

func (l *look) drawGroups() {
	for _, group := range strangers(l, l.groups) {
		name := sdk.ToString(group.is.GroupName)
		shown := item{id: group.id, tags: tags{tagName: name}}
		holds := mapped(references(group.id, slices.Concat(group.is.IpPermissions, group.is.IpPermissionsEgress)),
			func(rule ec2types.IpPermission) string { return sdk.ToString(rule.UserIdGroupPairs[0].GroupId) })
		switch {
		case name == "default": // it goes with the VPC
			l.obstacle(kindGroup, shown, holds...)
		case l.hasClusterTag(group.item):
			l.leftover(kindGroup, shown, l.deleteGroup(group), l.vpc.id)
		default:
			l.obstacle(kindGroup, shown, append(holds, l.vpc.id)...)
		}
	}
}

// deleteGroup lets go of other groups first, because a cluster's groups can name each other.
func (l *look) deleteGroup(group securityGroup) func(context.Context) error {
	return func(ctx context.Context) error {
		if rules := references(group.id, group.is.IpPermissions); len(rules) > 0 {
			if err := gone(l.ec2.RevokeSecurityGroupIngress(ctx, &ec2.RevokeSecurityGroupIngressInput{GroupId: &group.id, IpPermissions: rules})); err != nil {
				return err
			}
		}
		if rules := references(group.id, group.is.IpPermissionsEgress); len(rules) > 0 {
			if err := gone(l.ec2.RevokeSecurityGroupEgress(ctx, &ec2.RevokeSecurityGroupEgressInput{GroupId: &group.id, IpPermissions: rules})); err != nil {
				return err
			}
		}
		return gone(l.ec2.DeleteSecurityGroup(ctx, &ec2.DeleteSecurityGroupInput{GroupId: &group.id}))
	}
}
