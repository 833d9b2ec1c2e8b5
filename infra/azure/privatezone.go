package azure

import (
	"cmp"
	"context"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/privatedns/armprivatedns"

	"github.com/berth-hcp/berth/infra"
	"github.com/berth-hcp/berth/k8s/api/v1alpha1"
)

type link = found[armprivatedns.VirtualNetworkLinkProperties]

func networkOf(l link) string { return val(val(l.is.VirtualNetwork).ID) }

func (l *look) readPrivateZone(ctx context.Context) error {
	return l.readZone(ctx, l.layout.PrivateZoneID, "/ALL", &l.private)
}

func (l *look) readLinks(ctx context.Context) error {
	return listing(l.session, l.layout.PrivateZoneID+"/virtualNetworkLinks", &l.links)(ctx)
}

func (l *look) readNamesakes(ctx context.Context) error {
	if l.Record != nil {
		return nil
	}
	return listing(l.session, l.allOf(typePrivateZone, ""), &l.everyPrivateZone)(ctx)
}

// domainRival returns what shows that other infrastructure has the domain, even with no cluster on it:
// another private zone of the name, or another HCI's link to a supplied one.
func (l *look) domainRival() string {
	for _, z := range l.everyPrivateZone {
		if same(z.Name, l.domain()) && !same(z.ID, l.layout.PrivateZoneID) && !l.private.found.exists() {
			return z.ID
		}
	}
	return first(l.links, func(k link) bool { return cmp.Or(k.Tags.get(tagInfraID), l.names.id) != l.names.id }).ID
}

func (l *look) drawPrivateZone() {
	id := l.layout.PrivateZoneID
	n := l.placeTagged(id, l.private.found.item, &infra.Node{
		Kind: kindPrivateZone, Group: v1alpha1.GroupDNS,
		Create: l.creator(id, armprivatedns.PrivateZone{Location: new(global), Tags: l.ownTags().sdk()}),
	})
	l.refer(n, id, fieldPrivateZone)
	l.drawLink(n, revive(l, n, found[armprivatedns.PrivateZoneProperties]{item: l.private.found.item}))
}

// drawLink takes a link to the network under any name, since a zone can have only one.
func (l *look) drawLink(private, usable *infra.Node) {
	prefix := l.layout.PrivateZoneID + "/virtualNetworkLinks/"
	id := prefix + l.names.main()
	current := first(l.links, func(k link) bool { return same(networkOf(k), l.layout.VNetID) })
	if !current.exists() {
		current = byID(l.links, id)
	} else if !same(current.ID, id) {
		id = prefix + nameOf(current.ID)
	}
	n := l.placeTagged(id, current.item, &infra.Node{
		Kind: kindLink, Group: v1alpha1.GroupDNS, Needs: []*infra.Node{private, usable, l.node(l.layout.VNetID), l.networkUsable},
		Supplied: private.Supplied && current.exists() && current.Tags.get(tagInfraID) != l.names.id && l.Recorded(id) == "",
		Create: l.creator(id, armprivatedns.VirtualNetworkLink{
			Location: new(global), Tags: l.ownTags().sdk(),
			Properties: &armprivatedns.VirtualNetworkLinkProperties{
				VirtualNetwork: &armprivatedns.SubResource{ID: &l.layout.VNetID}, RegistrationEnabled: new(false),
			},
		}),
	})
	l.require(n, n.Missing() || same(networkOf(current), l.layout.VNetID), "It leads to another network.", nil)
	if !n.Supplied {
		l.require(n, !val(current.is.RegistrationEnabled) && !current.failed(), "It registers machines in the zone, or its last change failed.",
			func(ctx context.Context) error {
				return amend(ctx, l.session, id, func(p *armprivatedns.VirtualNetworkLinkProperties) { p.RegistrationEnabled = new(false) })
			})
	}
}

// drawOtherLinks finds the networks of others that resolve the zone.
func (l *look) drawOtherLinks() {
	for _, k := range l.links {
		l.hold(k.ID, l.layout.PrivateZoneID)
	}
}
