package standin

import (
	"context"
	"errors"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
)

func (c *awsCluster) checkPoolShape(p *pool) error {
	platform := p.Spec.Platform.AWS
	if platform == nil {
		return errors.New("platform.aws is missing")
	}
	return errors.Join(
		startsWith("the subnet", aws.ToString(platform.Subnet.ID), "subnet-"),
		need(platform.InstanceProfile != "", "instanceProfile is unset, and nothing creates the default %s-worker-profile", c.Spec.InfraID))
}

func (c *awsCluster) checkPool(ctx context.Context, p *pool) error {
	platform := p.Spec.Platform.AWS
	_, err := c.nodeSubnet(ctx, *platform.Subnet.ID)
	return errors.Join(err, c.checkInstanceProfile(ctx, platform.InstanceProfile))
}

func (c *awsCluster) terminate(ctx context.Context, id string) error {
	_, err := c.ec2.TerminateInstances(ctx, &ec2.TerminateInstancesInput{InstanceIds: []string{id}})
	return err
}

func (c *awsCluster) launch(ctx context.Context, p *pool, name string) (id string, err error) {
	own := tags{
		"Name":        name,
		"MachineName": c.Namespace + "-" + c.Name + "/" + name,
		"sigs.k8s.io/cluster-api-provider-aws/cluster/" + c.Spec.InfraID: "owned",
		"sigs.k8s.io/cluster-api-provider-aws/role":                      "node",
	}
	platform := p.Spec.Platform.AWS
	out, err := c.ec2.RunInstances(ctx, &ec2.RunInstancesInput{
		ImageId: new("ami-0c0f5a11ab1e0c0de"), MinCount: new(int32(1)), MaxCount: new(int32(1)),
		InstanceType:       ec2types.InstanceType(platform.InstanceType),
		SubnetId:           platform.Subnet.ID,
		SecurityGroupIds:   []string{c.workerGroup},
		IamInstanceProfile: &ec2types.IamInstanceProfileSpecification{Name: &platform.InstanceProfile},
		TagSpecifications:  c.ec2Tags(own, ec2types.ResourceTypeInstance, ec2types.ResourceTypeVolume),
	})
	if err != nil {
		return "", err
	}
	return *out.Instances[0].InstanceId, nil
}
