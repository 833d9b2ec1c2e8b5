package standin

import (
	"context"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	"k8s.io/apimachinery/pkg/util/rand"
)

// scale launches or terminates a pool's machines. Those of a cluster that is elsewhere are only counted.
func (c *cluster) scale(ctx context.Context, p *pool, wanted int) error {
	for len(p.machines) < wanted {
		id, err := c.launch(ctx, p)
		if err != nil {
			return err
		}
		p.machines = append(p.machines, id)
	}
	if surplus := p.machines[wanted:]; len(surplus) > 0 && c.cloud != nil {
		if _, err := c.cloud.ec2.TerminateInstances(ctx, &ec2.TerminateInstancesInput{InstanceIds: surplus}); err != nil {
			return err
		}
	}
	p.machines = p.machines[:wanted]
	return nil
}

func (c *cluster) launch(ctx context.Context, p *pool) (id string, err error) {
	name := p.Name + "-" + rand.String(5)
	if c.cloud == nil {
		return name, nil
	}
	own := tags{
		"Name":        name,
		"MachineName": c.Namespace + "-" + c.Name + "/" + name,
		"sigs.k8s.io/cluster-api-provider-aws/cluster/" + c.Spec.InfraID: "owned",
		"sigs.k8s.io/cluster-api-provider-aws/role":                      "node",
	}
	platform := p.Spec.Platform.AWS
	out, err := c.cloud.ec2.RunInstances(ctx, &ec2.RunInstancesInput{
		ImageId: new("ami-0c0f5a11ab1e0c0de"), MinCount: new(int32(1)), MaxCount: new(int32(1)),
		InstanceType:       ec2types.InstanceType(platform.InstanceType),
		SubnetId:           platform.Subnet.ID,
		SecurityGroupIds:   []string{c.footprint.workerGroup},
		IamInstanceProfile: &ec2types.IamInstanceProfileSpecification{Name: &platform.InstanceProfile},
		TagSpecifications:  c.ec2Tags(own, ec2types.ResourceTypeInstance, ec2types.ResourceTypeVolume),
	})
	if err != nil {
		return "", err
	}
	return *out.Instances[0].InstanceId, nil
}
