package aws

import (
	"context"
	"crypto/rand"
	"fmt"

	sdk "github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/berth-hcp/berth/infra"
)

func (l *look) readNATs(ctx context.Context) (err error) {
	l.nats, err = l.describeNATs(ctx, l.inVPC())
	return err
}

// describeNATs leaves out the deleted and the failed, which hold nothing and which AWS lists for an hour.
func (s *session) describeNATs(ctx context.Context, filters []ec2types.Filter) ([]found[ec2types.NatGateway], error) {
	list, err := pages(ctx, ec2.NewDescribeNatGatewaysPaginator(s.ec2, &ec2.DescribeNatGatewaysInput{Filter: filters}),
		func(p *ec2.DescribeNatGatewaysOutput) []ec2types.NatGateway { return where(p.NatGateways, natExists) })
	return identified(list, err, func(n ec2types.NatGateway) (*string, []ec2types.Tag) { return n.NatGatewayId, n.Tags })
}

func natExists(n ec2types.NatGateway) bool {
	return n.State != "" && n.State != ec2types.NatGatewayStateDeleted && n.State != ec2types.NatGatewayStateFailed
}

func natAddresses(n found[ec2types.NatGateway]) []string {
	return mapped(n.is.NatGatewayAddresses, func(a ec2types.NatGatewayAddress) string { return sdk.ToString(a.AllocationId) })
}

func (l *look) natHolds(n found[ec2types.NatGateway]) []string {
	return append(natAddresses(n), sdk.ToString(n.is.SubnetId), publicAddress, l.vpc.id)
}

func (l *look) drawNAT(zone string, subnet *infra.Node) *infra.Node {
	name := l.id + "-nat-" + zone
	own := l.networkTags(name)
	here := where(claimed(l, l.nats), func(n found[ec2types.NatGateway]) bool { return sdk.ToString(n.is.SubnetId) == subnet.ID })
	staying := func(n found[ec2types.NatGateway]) bool { return n.is.State != ec2types.NatGatewayStateDeleting }
	nat := pick(l, "NAT gateway "+name, where(here, staying), named[ec2types.NatGateway](name), anyOne)
	address := l.drawAddress(zone, append(natAddresses(nat), "")[0])

	state := nat.is.State
	n := &infra.Node{Kind: kindNAT, Name: name, Zone: zone, Needs: []*infra.Node{subnet, address, l.attachment}, Delete: l.deleteNAT(nat.id)}
	n.Create = func(ctx context.Context) (string, error) {
		// One that is on its way out still has the address.
		if err := each(ids(here), func(id string) error { return l.awaitNATGone(ctx, id) }); err != nil {
			return "", err
		}
		out, err := l.ec2.CreateNatGateway(ctx, &ec2.CreateNatGatewayInput{
			SubnetId: &subnet.ID, AllocationId: &address.ID, ClientToken: new(rand.Text()),
			TagSpecifications: l.tagged(ec2types.ResourceTypeNatgateway, own),
		})
		if err != nil {
			return "", err
		}
		return sdk.ToString(out.NatGateway.NatGatewayId), nil
	}
	if state != ec2types.NatGatewayStateAvailable {
		n.Await = func(ctx context.Context) error { return l.awaitNAT(ctx, n.ID) }
	}
	return l.placeEC2(nat.item, own, n)
}

// describeNAT returns the zero value for one that AWS does not know.
func (l *look) describeNAT(ctx context.Context, id string) (ec2types.NatGateway, error) {
	out, err := l.ec2.DescribeNatGateways(ctx, &ec2.DescribeNatGatewaysInput{NatGatewayIds: []string{id}})
	if err != nil || len(out.NatGateways) == 0 {
		return ec2types.NatGateway{}, ignoreNotFound(err)
	}
	return out.NatGateways[0], nil
}

func (l *look) awaitNAT(ctx context.Context, id string) error {
	return l.poll(ctx, "AWS is starting it, which takes a few minutes.", func() (bool, error) {
		nat, err := l.describeNAT(ctx, id)
		if err != nil || nat.State == "" || nat.State == ec2types.NatGatewayStatePending || nat.State == ec2types.NatGatewayStateAvailable {
			return nat.State == ec2types.NatGatewayStateAvailable, err
		}
		why := string(nat.State)
		if nat.FailureCode != nil {
			why = *nat.FailureCode + ": " + sdk.ToString(nat.FailureMessage)
		}
		return false, &infra.Problem{
			Reason: infra.ReasonCloudError, Cause: fmt.Sprintf("The NAT gateway %s did not start (%s).", id, why),
			Remedy: "Berth replaces it.", CloudError: why, Stale: true,
		}
	})
}

func (l *look) awaitNATGone(ctx context.Context, id string) error {
	return l.poll(ctx, "AWS is deleting the NAT gateway, which takes about a minute.", func() (bool, error) {
		nat, err := l.describeNAT(ctx, id)
		return !natExists(nat), err
	})
}

func (l *look) deleteNAT(id string) func(context.Context) error {
	return func(ctx context.Context) error {
		if err := gone(l.ec2.DeleteNatGateway(ctx, &ec2.DeleteNatGatewayInput{NatGatewayId: &id})); err != nil {
			return err
		}
		return l.awaitNATGone(ctx, id)
	}
}

func (l *look) drawSpareNATs() {
	for _, nat := range spare(l, l.nats) {
		l.placeSpare(kindNAT, nat.item, l.deleteNAT(nat.id), l.natHolds(nat)...)
	}
	for _, address := range spare(l, l.addresses) {
		l.placeSpare(kindAddress, address.item, l.releaseAddress(address.id))
	}
	for _, nat := range strangers(l, l.nats) {
		l.obstacle(kindNAT, nat.item, l.natHolds(nat)...)
	}
}
