package aws

import (
	"context"

	sdk "github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/berth-hcp/berth/infra"
)

func (l *look) readGateways(ctx context.Context) error {
	list, err := pages(ctx, ec2.NewDescribeInternetGatewaysPaginator(l.ec2, &ec2.DescribeInternetGatewaysInput{}),
		func(p *ec2.DescribeInternetGatewaysOutput) []ec2types.InternetGateway { return p.InternetGateways })
	l.gateways, err = identified(list, err, func(g ec2types.InternetGateway) (*string, []ec2types.Tag) { return g.InternetGatewayId, g.Tags })
	return err
}

func attachedVPC(g found[ec2types.InternetGateway]) string {
	if len(g.is.Attachments) == 0 {
		return ""
	}
	return sdk.ToString(g.is.Attachments[0].VpcId)
}

func (l *look) isAttached(g found[ec2types.InternetGateway]) bool {
	return l.vpc.id != "" && attachedVPC(g) == l.vpc.id
}

// drawGateway borrows a gateway of someone else's that is attached already, since a VPC can have only one.
func (l *look) drawGateway() *infra.Node {
	gateway := pick(l, "internet gateway", l.gateways, l.isAttached,
		func(g found[ec2types.InternetGateway]) bool { return l.claims(g.item) && attachedVPC(g) == "" })
	borrowed := gateway.id != "" && !l.holds(gateway.item) && (l.vpcNode.Supplied || !l.claims(gateway.item))
	if borrowed {
		l.obstacle(kindGateway, gateway.item, l.vpc.id)
	}
	name := l.id + "-igw"
	own := l.networkTags(name)
	n := l.placeEC2(gateway.item, own, &infra.Node{
		Kind: kindGateway, Name: name, Supplied: borrowed, Delete: l.deleteGateway(gateway.id),
		Create: func(ctx context.Context) (string, error) {
			out, err := l.ec2.CreateInternetGateway(ctx, &ec2.CreateInternetGatewayInput{TagSpecifications: l.tagged(ec2types.ResourceTypeInternetGateway, own)})
			if err != nil {
				return "", err
			}
			return sdk.ToString(out.InternetGateway.InternetGatewayId), nil
		},
	})
	l.drawAttachment(n, l.isAttached(gateway))
	return n
}

func (l *look) drawAttachment(gateway *infra.Node, attached bool) {
	l.attachment = l.require(gateway, attached, "It is not attached to the VPC.", func(ctx context.Context) error {
		return done(l.ec2.AttachInternetGateway(ctx, &ec2.AttachInternetGatewayInput{InternetGatewayId: &gateway.ID, VpcId: &l.vpcNode.ID}))
	}, l.vpcNode)
	if attached {
		l.attachment.Delete = func(ctx context.Context) error {
			return gone(l.ec2.DetachInternetGateway(ctx, &ec2.DetachInternetGatewayInput{InternetGatewayId: &gateway.ID, VpcId: &l.vpc.id}))
		}
	}
}

func (l *look) drawSpareGateways() {
	for _, gateway := range spare(l, l.gateways) {
		if l.isAttached(gateway) {
			l.drawAttachment(l.placeSpare(kindGateway, gateway.item, l.deleteGateway(gateway.id)), true)
		} else {
			l.placeSpare(kindGateway, gateway.item, l.deleteGateway(gateway.id))
			if vpc := attachedVPC(gateway); vpc != "" {
				l.obstacle(kindVPC, item{id: vpc}, gateway.id)
			}
		}
	}
}

func (l *look) deleteGateway(id string) func(context.Context) error {
	return func(ctx context.Context) error {
		return gone(l.ec2.DeleteInternetGateway(ctx, &ec2.DeleteInternetGatewayInput{InternetGatewayId: &id}))
	}
}
