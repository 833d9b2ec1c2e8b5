package aws

import (
	"cmp"
	"context"

	sdk "github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/berth-hcp/berth/infra"
)

const everywhere = "0.0.0.0/0"

type route struct {
	exists bool
	// target is the internet or NAT gateway. It is empty if the route leads elsewhere.
	target string
}

func defaultRoute(t found[ec2types.RouteTable]) route {
	for _, r := range t.is.Routes {
		if sdk.ToString(r.DestinationCidrBlock) == everywhere {
			return route{exists: true, target: cmp.Or(sdk.ToString(r.NatGatewayId), sdk.ToString(r.GatewayId))}
		}
	}
	return route{}
}

// route requires that a table's default route leads to an internet or NAT gateway.
func (l *look) route(n *infra.Node, table routeTable, target *infra.Node, needs ...*infra.Node) {
	current := defaultRoute(table)
	drift := "Its default route does not lead to the " + target.String() + "."
	l.require(n, current.target != "" && current.target == target.ID, drift, func(ctx context.Context) error {
		var gateway, nat *string
		if target.Kind == kindNAT {
			nat = &target.ID
		} else {
			gateway = &target.ID
		}
		if current.exists {
			return done(l.ec2.ReplaceRoute(ctx, &ec2.ReplaceRouteInput{
				RouteTableId: &n.ID, DestinationCidrBlock: new(everywhere), GatewayId: gateway, NatGatewayId: nat,
			}))
		}
		return done(l.ec2.CreateRoute(ctx, &ec2.CreateRouteInput{
			RouteTableId: &n.ID, DestinationCidrBlock: new(everywhere), GatewayId: gateway, NatGatewayId: nat,
		}))
	}, append(needs, target)...)
}
