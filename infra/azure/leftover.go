package azure

import (
	"slices"
	"strings"
	"time"

	"github.com/berth-hcp/berth/infra"
	"github.com/berth-hcp/berth/k8s/api/v1alpha1"
)

// The order in which a cluster's resources can go, since each may use those of a later turn.
const (
	turnMachines = iota
	turnOthers
	turnInterfaces
	turnBalancers
	turnLast
	turns
)

// species is what is known of a type of resource.
type species struct {
	kind string
	turn int
	// precious ones run or hold data, so a lease or an admin must account for them.
	precious bool
}

var knownSpecies = map[string]species{
	typeGroup:                            {kindGroup, turnLast, false},
	typeMachine:                          {kindMachine, turnMachines, true},
	typeInterface:                        {kindInterface, turnInterfaces, false},
	typeLoadBalancer:                     {kindLoadBalancer, turnBalancers, false},
	typeAddress:                          {kindAddress, turnLast, false},
	typeDisk:                             {kindDisk, turnLast, true},
	typeSnapshot:                         {kindSnapshot, turnLast, true},
	typeAccount:                          {kindAccount, turnLast, true},
	typeSecurityGroup:                    {kindSecurityGroup, turnLast, false},
	typeVNet:                             {kindVNet, turnLast, false},
	typeSubnet:                           {kindSubnet, turnLast, false},
	typeVNet + "/virtualNetworkPeerings": {kindPeering, turnLast, false},
	typePublicZone:                       {kindPublicZone, turnLast, false},
	typePrivateZone:                      {kindPrivateZone, turnLast, false},
	typeLink:                             {kindLink, turnOthers, false},
	typeIdentity:                         {kindIdentity, turnLast, false},
}

func speciesOf(id string) species {
	for kind, s := range knownSpecies {
		if same(kind, typeOf(id)) {
			return s
		}
	}
	return species{kind: typeOf(id), turn: turnOthers}
}

func (l *look) drawLeftovers() {
	l.drawContents()
	l.drawSecurityRules()
	l.drawRecords()
	l.drawOtherCredentials()
	l.drawOtherAssignments()
	if l.purpose == infra.ToDestroy {
		l.drawObstacles()
	} else {
		l.drawConnections()
	}
}

func (l *look) leftover(kind, id string) *infra.Node {
	return l.add(id, &infra.Node{Role: infra.Leftover, Kind: kind, Name: nameOf(id), ID: id, Delete: l.deleter(id)})
}

// doubtful adds a leftover that may as well be an admin's work, so that no lease explains it.
func (l *look) doubtful(kind, id string) *infra.Node {
	n := l.leftover(kind, id)
	n.Unexplained = !l.Explains(id, time.Time{})
	return n
}

// hasClusterTag knows the tags of Cluster API, of OpenShift's operators and of the cloud provider.
func hasClusterTag(it item, id string) bool {
	return it.Tags.get("sigs.k8s.io_cluster-api-provider-azure_cluster_"+id) == "owned" || it.Tags.get("kubernetes.io_cluster."+id) == "owned" ||
		it.Tags.get("k8s-azure-cluster-name") == id || it.Tags.get("kubernetes-cluster-name") == id
}

// isClusters tells what a cluster made. Signs that name no cluster count only in a group that is the HCI's alone.
func (l *look) isClusters(it item, ownGroup bool) bool {
	kind := speciesOf(it.ID).kind
	return hasClusterTag(it, l.names.id) || kind == kindLoadBalancer && same(it.Name, l.names.id+"-internal") ||
		ownGroup && (it.Tags.get("k8s-azure-created-by") != "" || kind == kindDisk && strings.HasSuffix(strings.ToLower(it.Name), "_osdisk"))
}

// suspects reports whether something without a cluster's signs, in a group of the HCI's, may still be a team's.
// A cluster's admin can make anything where the cluster has roles, and the next team must not be handed it.
// With no next team, most of it is simply in the way.
func (l *look) suspects(g *group, s species) bool {
	return s.precious && s.kind != kindAccount || l.purpose != infra.ToDestroy && g.part == v1alpha1.GroupNetwork
}

// drawContents finds what clusters left in the groups.
func (l *look) drawContents() {
	var byTurn [turns][]*infra.Node
	for _, g := range l.groups {
		groupID := l.groupID(g.name)
		own := l.owns(l.node(groupID))
		for _, it := range g.contents {
			if l.node(it.ID) != nil || it.ID != topOf(it.ID) || l.isSupplied(it.ID) {
				continue
			}
			// The ID is spelled the same in every look, for an admin's confirmation to match.
			s, id := speciesOf(it.ID), l.idOf(typeOf(it.ID), g.name, nameOf(it.ID))
			var n *infra.Node
			switch {
			case l.isClusters(it, own):
				n = l.leftover(s.kind, id)
				n.Unexplained = s.precious && !l.Explains(id, it.CreatedTime)
			case own && l.suspects(g, s):
				n = l.doubtful(s.kind, id)
			default:
				continue
			}
			n.Holds = l.nodesOf(groupID)
			if s.turn <= turnBalancers {
				n.Holds = append(n.Holds, l.nodesOf(l.layout.SubnetID, l.layout.SecurityGroupID, l.balancerID())...)
			}
			byTurn[s.turn] = append(byTurn[s.turn], n)
		}
	}
	byTurn[turnBalancers] = append(byTurn[turnBalancers], l.drawBalancerRules()...)
	for turn, nodes := range byTurn {
		later := slices.Concat(byTurn[turn+1:]...)
		for _, n := range nodes {
			n.Holds = append(n.Holds, later...)
		}
	}
}

// drawObstacles finds what others have in the HCI's groups and networks.
func (l *look) drawObstacles() {
	for _, g := range l.groups {
		for _, it := range g.contents {
			if n := l.node(topOf(it.ID)); n != nil && n.Role == infra.Resource && !l.owns(n) {
				l.obstacle(n.ID, l.node(l.groupID(g.name)))
			} else {
				l.hold(topOf(it.ID), l.groupID(g.name))
			}
		}
	}
	l.drawNetworkUsers()
	l.drawSecurityGroupUsers()
	l.drawBalancerUsers()
	l.drawOtherLinks()
}

// hold notes that a resource is used by something, which is in the way unless the graph has its own plans for it.
func (l *look) hold(user, used string) {
	if l.node(user) == nil {
		l.obstacle(user, l.node(used))
	}
}

// obstacle adds something of someone else's, once however many things it holds.
func (l *look) obstacle(id string, held *infra.Node) {
	if !l.owns(held) {
		return
	}
	i := slices.IndexFunc(l.graph.Nodes, func(n *infra.Node) bool { return n.Role == infra.Obstacle && same(n.ID, id) })
	if i < 0 {
		i = len(l.graph.Nodes)
		l.graph.Add(&infra.Node{Role: infra.Obstacle, Kind: speciesOf(id).kind, Name: nameOf(id), ID: id})
	}
	l.graph.Nodes[i].Holds = append(l.graph.Nodes[i].Holds, held)
}
