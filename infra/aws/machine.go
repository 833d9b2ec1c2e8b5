package aws

import (
	"context"
	"slices"
	"time"

	sdk "github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
)

type machine = found[ec2types.Instance]

func (l *look) readMachines(ctx context.Context) error {
	machines, err := l.describeMachines(ctx, &ec2.DescribeInstancesInput{Filters: l.withClusterTag()})
	l.machines = ofCluster(l, machines)
	return err
}

func (s *session) describeMachines(ctx context.Context, in *ec2.DescribeInstancesInput) ([]machine, error) {
	list, err := pages(ctx, ec2.NewDescribeInstancesPaginator(s.ec2, in), func(p *ec2.DescribeInstancesOutput) (all []ec2types.Instance) {
		for _, reservation := range p.Reservations {
			all = append(all, where(reservation.Instances, func(i ec2types.Instance) bool { return stateOf(i) != ec2types.InstanceStateNameTerminated })...)
		}
		return all
	})
	return identified(list, err, func(i ec2types.Instance) (*string, []ec2types.Tag) { return i.InstanceId, i.Tags })
}

func stateOf(i ec2types.Instance) ec2types.InstanceStateName {
	if i.State == nil {
		return ""
	}
	return i.State.Name
}

// born is when a machine was made. Its launch time alone will not do: that moves with every start.
func born(m machine) time.Time {
	at := sdk.ToTime(m.is.LaunchTime)
	for _, i := range m.is.NetworkInterfaces {
		if a := i.Attachment; a != nil && a.AttachTime != nil && a.AttachTime.Before(at) {
			at = *a.AttachTime
		}
	}
	return at
}

func (l *look) machineHolds(m machine) []string {
	return slices.Concat(
		[]string{sdk.ToString(m.is.SubnetId), sdk.ToString(m.is.VpcId), publicAddress},
		mapped(m.is.SecurityGroups, func(g ec2types.GroupIdentifier) string { return sdk.ToString(g.GroupId) }),
		mapped(m.is.NetworkInterfaces, func(i ec2types.InstanceNetworkInterface) string { return sdk.ToString(i.NetworkInterfaceId) }),
	)
}

func (l *look) drawMachines() {
	for _, m := range strangers(l, l.machines) {
		made := born(m)
		if sdk.ToString(m.is.VpcId) != l.vpc.id {
			made = time.Time{} // a cluster of ours runs nowhere else
		}
		n := l.leftover(kindMachine, m.item, l.terminate(m.id), l.machineHolds(m)...)
		n.Unexplained = stateOf(m.is) != ec2types.InstanceStateNameShuttingDown && !l.Explains(m.id, made)
	}
}

func (l *look) terminate(id string) func(context.Context) error {
	return func(ctx context.Context) error {
		if err := gone(l.ec2.TerminateInstances(ctx, &ec2.TerminateInstancesInput{InstanceIds: []string{id}})); err != nil {
			return err
		}
		return l.poll(ctx, "It is shutting down.", func() (bool, error) {
			left, err := l.describeMachines(ctx, &ec2.DescribeInstancesInput{InstanceIds: []string{id}})
			return len(left) == 0, ignoreNotFound(err)
		})
	}
}
