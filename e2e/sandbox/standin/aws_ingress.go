package standin

import (
	"context"
	"maps"
	"slices"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	elb "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing"
	elbtypes "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancing/types"
	elbv2 "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2"
	elbv2types "github.com/aws/aws-sdk-go-v2/service/elasticloadbalancingv2/types"
	"github.com/aws/aws-sdk-go-v2/service/route53"
	route53types "github.com/aws/aws-sdk-go-v2/service/route53/types"
)

// balancerSubnets are the public subnets, one a zone, or else the cluster's own.
func (c *awsCluster) balancerSubnets(ctx context.Context) ([]string, error) {
	out, err := c.ec2.DescribeSubnets(ctx, &ec2.DescribeSubnetsInput{Filters: c.inVPC("tag-key", "kubernetes.io/role/elb")})
	if err != nil || len(out.Subnets) == 0 {
		return []string{*c.Spec.Platform.AWS.CloudProviderConfig.Subnet.ID}, err
	}
	byZone := map[string]string{}
	for _, subnet := range out.Subnets {
		byZone[*subnet.AvailabilityZone] = *subnet.SubnetId
	}
	return slices.Sorted(maps.Values(byZone)), nil
}

func (c *awsCluster) createRouter(ctx context.Context) error {
	subnets, err := c.balancerSubnets(ctx)
	if err != nil {
		return err
	}
	out, err := c.elb.CreateLoadBalancer(ctx, &elb.CreateLoadBalancerInput{
		LoadBalancerName: new(c.routerName()), Subnets: subnets, SecurityGroups: []string{c.routerGroup},
		Listeners: []elbtypes.Listener{{Protocol: new("TCP"), LoadBalancerPort: 443, InstancePort: new(int32(30443))}},
		Tags: tagList(c, tags{"kubernetes.io/service-name": "openshift-ingress/router-default"},
			func(key, value *string) elbtypes.Tag { return elbtypes.Tag{Key: key, Value: value} }),
	})
	if err != nil {
		return err
	}
	c.routerHost = *out.DNSName
	return nil
}

// createServiceBalancer makes what a tenant's Service of type LoadBalancer would.
func (c *awsCluster) createServiceBalancer(ctx context.Context) error {
	subnets, err := c.balancerSubnets(ctx)
	if err != nil {
		return err
	}
	list := tagList(c, tags{"kubernetes.io/service-name": "shop/web"},
		func(key, value *string) elbv2types.Tag { return elbv2types.Tag{Key: key, Value: value} })
	balancer, err := c.elbv2.CreateLoadBalancer(ctx, &elbv2.CreateLoadBalancerInput{
		Name: new("b" + c.unique()), Type: elbv2types.LoadBalancerTypeEnumNetwork, Subnets: subnets, Tags: list,
	})
	if err != nil {
		return err
	}
	targets, err := c.elbv2.CreateTargetGroup(ctx, &elbv2.CreateTargetGroupInput{
		Name: new("k8s-shop-web-" + c.unique()[:10]), VpcId: new(c.vpc()),
		Protocol: elbv2types.ProtocolEnumTcp, Port: new(int32(30080)), Tags: list,
	})
	if err != nil {
		return err
	}
	_, err = c.elbv2.CreateListener(ctx, &elbv2.CreateListenerInput{
		LoadBalancerArn: balancer.LoadBalancers[0].LoadBalancerArn, Protocol: elbv2types.ProtocolEnumTcp, Port: new(int32(80)),
		DefaultActions: []elbv2types.Action{{Type: elbv2types.ActionTypeEnumForward, TargetGroupArn: targets.TargetGroups[0].TargetGroupArn}},
	})
	return err
}

func (c *awsCluster) createWildcards(ctx context.Context) error {
	const classicBalancersZone = "Z35SXDOTRQ7X7K"
	batch := &route53types.ChangeBatch{Changes: []route53types.Change{{
		Action: route53types.ChangeActionUpsert,
		ResourceRecordSet: &route53types.ResourceRecordSet{
			Name: new("*.apps." + c.domain() + "."), Type: route53types.RRTypeA,
			AliasTarget: &route53types.AliasTarget{DNSName: &c.routerHost, HostedZoneId: new(classicBalancersZone)},
		},
	}}}
	for _, zone := range []string{c.Spec.DNS.PublicZoneID, c.Spec.DNS.PrivateZoneID} {
		_, err := c.route53.ChangeResourceRecordSets(ctx, &route53.ChangeResourceRecordSetsInput{HostedZoneId: &zone, ChangeBatch: batch})
		if err != nil {
			return err
		}
	}
	return nil
}
