package azure

import (
	"cmp"
	"context"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/network/armnetwork/v8"
)

// drawConnections finds the ways by which one team could reach, resolve or reroute the next team's cluster.
func (l *look) drawConnections() {
	if l.owns(l.node(l.layout.VNetID)) {
		for _, peering := range l.vnet.is.VirtualNetworkPeerings {
			l.doubtful(kindPeering, l.layout.VNetID+"/virtualNetworkPeerings/"+val(val(peering).Name))
		}
	}
	if l.owns(l.node(l.layout.PrivateZoneID)) {
		for _, k := range l.links {
			if l.node(k.ID) == nil {
				l.doubtful(kindLink, l.layout.PrivateZoneID+"/virtualNetworkLinks/"+nameOf(k.ID))
			}
		}
	}
	l.drawRouting()
}

// drawRouting stands for the subnet's use of a route table or a NAT gateway, which may lie in any group.
func (l *look) drawRouting() {
	id := l.layout.SubnetID
	table, gateway := val(val(l.subnet.is.RouteTable).ID), val(val(l.subnet.is.NatGateway).ID)
	if !l.owns(l.node(id)) || table == "" && gateway == "" {
		return
	}
	n := l.doubtful(kindRouting, id+"/routing")
	n.Name, n.Holds = nameOf(cmp.Or(table, gateway)), l.nodesOf(table, gateway)
	n.Delete = func(ctx context.Context) error {
		return unlessGone(amend(ctx, l.session, id, func(p *armnetwork.SubnetPropertiesFormat) { p.RouteTable, p.NatGateway = nil, nil }))
	}
}
