package standin

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
)

// footprint is what a running cluster makes in its cloud. Deleting the cluster
// removes none of it, as when a real cluster's cleanup fails.
type footprint struct {
	built int // how many parts exist, so that a retry makes none twice

	workerGroup, routerGroup string
	routerHost               string
	machineAbandoned         bool
}

func (c *cluster) buildFootprint(ctx context.Context) error {
	parts := []func(context.Context) error{
		c.createGroups, c.linkGroups, c.createVolume,
		c.createRouter, c.createServiceBalancer, c.createWildcards, c.createRegistry,
	}
	for _, create := range parts[c.footprint.built:] {
		if err := create(ctx); err != nil {
			return err
		}
		c.footprint.built++
	}
	return nil
}

// unique is as many as 31 hex digits that differ from cluster to cluster.
func (c *cluster) unique() string { return strings.ReplaceAll(string(c.UID), "-", "")[:31] }

type tags map[string]string

// tagList gives a resource the cluster's tags and its own, in one service's type.
func tagList[T any](c *cluster, own tags, tag func(key, value *string) T) []T {
	all := tags{}
	for _, t := range c.Spec.Platform.AWS.ResourceTags {
		all[t.Key] = t.Value
	}
	maps.Copy(all, own)
	var list []T
	for _, key := range slices.Sorted(maps.Keys(all)) {
		list = append(list, tag(&key, new(all[key])))
	}
	return list
}

func (c *cluster) ec2Tags(own tags, kinds ...ec2types.ResourceType) []ec2types.TagSpecification {
	list := tagList(c, own, func(key, value *string) ec2types.Tag { return ec2types.Tag{Key: key, Value: value} })
	var specs []ec2types.TagSpecification
	for _, kind := range kinds {
		specs = append(specs, ec2types.TagSpecification{ResourceType: kind, Tags: list})
	}
	return specs
}

func (c *cluster) inVPC(filter, value string) []ec2types.Filter {
	return []ec2types.Filter{{Name: new("vpc-id"), Values: []string{c.vpc()}}, {Name: &filter, Values: []string{value}}}
}

func (c *cluster) createGroups(ctx context.Context) (err error) {
	workers := c.Spec.InfraID + "-default-sg"
	if c.footprint.workerGroup, err = c.ensureGroup(ctx, workers, tags{"Name": workers}); err != nil {
		return err
	}
	c.footprint.routerGroup, err = c.ensureGroup(ctx, "k8s-elb-"+c.routerName(), nil)
	return err
}

func (c *cluster) ensureGroup(ctx context.Context, name string, own tags) (string, error) {
	found, err := c.cloud.ec2.DescribeSecurityGroups(ctx, &ec2.DescribeSecurityGroupsInput{Filters: c.inVPC("group-name", name)})
	if err != nil {
		return "", err
	}
	if len(found.SecurityGroups) > 0 {
		return *found.SecurityGroups[0].GroupId, nil
	}
	made, err := c.cloud.ec2.CreateSecurityGroup(ctx, &ec2.CreateSecurityGroupInput{
		GroupName: &name, Description: &name, VpcId: new(c.vpc()),
		TagSpecifications: c.ec2Tags(own, ec2types.ResourceTypeSecurityGroup),
	})
	if err != nil {
		return "", err
	}
	return *made.GroupId, nil
}

// linkGroups makes the two groups name each other, so that neither can simply be deleted.
func (c *cluster) linkGroups(ctx context.Context) error {
	workers, router := c.footprint.workerGroup, c.footprint.routerGroup
	for group, peer := range map[string]string{workers: router, router: workers} {
		_, err := c.cloud.ec2.AuthorizeSecurityGroupIngress(ctx, &ec2.AuthorizeSecurityGroupIngressInput{
			GroupId:       &group,
			IpPermissions: []ec2types.IpPermission{{IpProtocol: new("-1"), UserIdGroupPairs: []ec2types.UserIdGroupPair{{GroupId: &peer}}}},
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (c *cluster) createVolume(ctx context.Context) error {
	name := "pvc-" + string(c.UID)
	_, err := c.cloud.ec2.CreateVolume(ctx, &ec2.CreateVolumeInput{
		AvailabilityZone: &c.Spec.Platform.AWS.CloudProviderConfig.Zone, Size: new(int32(10)), VolumeType: ec2types.VolumeTypeGp3,
		TagSpecifications: c.ec2Tags(tags{
			"Name": c.Spec.InfraID + "-dynamic-" + name, "CSIVolumeName": name, "ebs.csi.aws.com/cluster": "true",
			"kubernetes.io/created-for/pv/name": name,
		}, ec2types.ResourceTypeVolume),
	})
	return err
}
