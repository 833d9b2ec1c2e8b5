package aws

import (
	"context"
	"crypto/rand"
	"slices"

	sdk "github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/berth-hcp/berth/infra"
)

type routeTable = found[ec2types.RouteTable]

func (l *look) readTables(ctx context.Context) (err error) {
	l.tables, err = l.describeTables(ctx, l.inVPC())
	return err
}

func (s *session) describeTables(ctx context.Context, filters []ec2types.Filter) ([]routeTable, error) {
	list, err := pages(ctx, ec2.NewDescribeRouteTablesPaginator(s.ec2, &ec2.DescribeRouteTablesInput{Filters: filters}),
		func(p *ec2.DescribeRouteTablesOutput) []ec2types.RouteTable { return p.RouteTables })
	return identified(list, err, func(t ec2types.RouteTable) (*string, []ec2types.Tag) { return t.RouteTableId, t.Tags })
}

// tableOf returns a subnet's own table and their association, if it has one.
func (l *look) tableOf(subnet string) (table, association string) {
	return findAssociation(l.tables, func(a ec2types.RouteTableAssociation) bool { return subnet != "" && sdk.ToString(a.SubnetId) == subnet })
}

func mainTable(tables []routeTable) (table, association string) {
	return findAssociation(tables, func(a ec2types.RouteTableAssociation) bool { return sdk.ToBool(a.Main) })
}

func findAssociation(tables []routeTable, match func(ec2types.RouteTableAssociation) bool) (table, association string) {
	for _, t := range tables {
		if i := slices.IndexFunc(t.is.Associations, match); i >= 0 {
			return t.id, sdk.ToString(t.is.Associations[i].RouteTableAssociationId)
		}
	}
	return "", ""
}

// untouched reports whether a table is as AWS makes it for a new VPC.
func untouched(t routeTable) bool {
	return len(t.tags) == 0 &&
		!slices.ContainsFunc(t.is.Routes, func(r ec2types.Route) bool { return sdk.ToString(r.GatewayId) != "local" }) &&
		!slices.ContainsFunc(t.is.Associations, func(a ec2types.RouteTableAssociation) bool { return !sdk.ToBool(a.Main) })
}

// originalTable is the VPC's first main table, once one of the HCI's has taken its place.
func (l *look) originalTable() string {
	main, _ := mainTable(l.tables)
	if i := slices.IndexFunc(l.tables, untouched); i >= 0 && l.claims(byID(l.tables, main).item) {
		return l.tables[i].id
	}
	return ""
}

func (l *look) drawTable(kind, name, zone string, otherwise func(routeTable) bool) (*infra.Node, routeTable) {
	own := l.networkTags(name)
	unnamed := func(t routeTable) bool { return !l.isTableName(t.tags[tagName]) && otherwise(t) }
	table := pick(l, "route table "+name, claimed(l, l.tables), named[ec2types.RouteTable](name), unnamed)
	return l.placeEC2(table.item, own, &infra.Node{
		Kind: kind, Name: name, Zone: zone, Needs: []*infra.Node{l.vpcNode}, Delete: l.deleteTable(table),
		Create: func(ctx context.Context) (string, error) {
			return l.createTable(ctx, l.tagged(ec2types.ResourceTypeRouteTable, own))
		},
	}), table
}

func (l *look) isTableName(name string) bool {
	return name == l.id+"-public" || slices.ContainsFunc(l.layout.Zones, func(zone string) bool { return name == l.subnetName(zone, false) })
}

// isOnlyUnnamed reports whether a table is the one among the HCI's that has lost its name.
func (l *look) isOnlyUnnamed(table routeTable) bool {
	unnamed := where(claimed(l, l.tables), func(t routeTable) bool { return !l.isTableName(t.tags[tagName]) })
	return slices.Equal(ids(unnamed), []string{table.id}) && table.tags[tagName] == ""
}

func (l *look) createTable(ctx context.Context, tagged []ec2types.TagSpecification) (string, error) {
	out, err := l.ec2.CreateRouteTable(ctx, &ec2.CreateRouteTableInput{VpcId: &l.vpcNode.ID, ClientToken: new(rand.Text()), TagSpecifications: tagged})
	if err != nil {
		return "", err
	}
	return sdk.ToString(out.RouteTable.RouteTableId), nil
}

func (l *look) drawPublicTable(gateway *infra.Node) *infra.Node {
	n, table := l.drawTable(kindPublicTable, l.id+"-public", "", func(t routeTable) bool {
		return !gateway.Missing() && defaultRoute(t).target == gateway.ID
	})
	l.route(n, table, gateway, l.attachment)
	if main, _ := mainTable(l.tables); l.mayReplaceMain(main) {
		l.require(n, main != "" && main == table.id, "It is not the VPC's main table.", func(ctx context.Context) error { return l.makeMain(ctx, n.ID) })
	}
	return n
}

// mayReplaceMain is false where that would open someone else's subnet to the internet, or undo someone's work.
func (l *look) mayReplaceMain(main string) bool {
	reliesOnMain := func(s found[ec2types.Subnet]) bool {
		table, _ := l.tableOf(s.id)
		return table == "" && !l.claims(s.item)
	}
	current := byID(l.tables, main)
	return !l.vpcNode.Supplied && (untouched(current) || l.claims(current.item)) && !slices.ContainsFunc(l.subnets, reliesOnMain)
}

func (l *look) makeMain(ctx context.Context, table string) error {
	var association string
	err := l.poll(ctx, "AWS has not listed the VPC's main table yet.", func() (bool, error) {
		tables, err := l.describeTables(ctx, filter("vpc-id", l.vpcNode.ID))
		_, association = mainTable(tables)
		return association != "", err
	})
	if err != nil {
		return err
	}
	return l.replaceAssociation(ctx, association, table)
}

func (l *look) replaceAssociation(ctx context.Context, association, table string) error {
	return done(l.ec2.ReplaceRouteTableAssociation(ctx, &ec2.ReplaceRouteTableAssociationInput{AssociationId: &association, RouteTableId: &table}))
}

// drawPrivateTable leaves the table unused behind a proxy, where nat is nil and the subnet follows the main table.
func (l *look) drawPrivateTable(subnet, nat *infra.Node) *infra.Node {
	current, _ := l.tableOf(subnet.ID)
	n, table := l.drawTable(kindPrivateTable, subnet.Name, subnet.Zone, func(t routeTable) bool {
		return t.id == current || l.holds(t.item) && len(t.is.Associations) == 0 && l.isOnlyUnnamed(t)
	})
	if nat != nil {
		l.route(n, table, nat)
		l.associate(subnet, n)
	}
	return n
}

func (l *look) associate(subnet, table *infra.Node) {
	current, association := l.tableOf(subnet.ID)
	l.require(subnet, current != "" && current == table.ID, "It does not use the "+table.String()+".", func(ctx context.Context) error {
		if association != "" {
			return l.replaceAssociation(ctx, association, table.ID)
		}
		return done(l.ec2.AssociateRouteTable(ctx, &ec2.AssociateRouteTableInput{RouteTableId: &table.ID, SubnetId: &subnet.ID}))
	}, table)
}

func (l *look) deleteTable(table routeTable) func(context.Context) error {
	original := l.originalTable()
	return func(ctx context.Context) error {
		err := each(table.is.Associations, func(a ec2types.RouteTableAssociation) (err error) {
			if !sdk.ToBool(a.Main) {
				return gone(l.ec2.DisassociateRouteTable(ctx, &ec2.DisassociateRouteTableInput{AssociationId: a.RouteTableAssociationId}))
			}
			if original == "" { // a VPC cannot be without a main table, and takes it along when it goes
				if original, err = l.createTable(ctx, nil); err != nil {
					return err
				}
			}
			return l.replaceAssociation(ctx, sdk.ToString(a.RouteTableAssociationId), original)
		})
		if err != nil {
			return err
		}
		return gone(l.ec2.DeleteRouteTable(ctx, &ec2.DeleteRouteTableInput{RouteTableId: &table.id}))
	}
}

func (l *look) drawSpareTables() {
	for _, table := range spare(l, l.tables) {
		l.placeSpare(kindTable, table.item, l.deleteTable(table), l.vpc.id)
	}
	main, _ := mainTable(l.tables)
	for _, table := range strangers(l, l.tables) {
		if table.id != main && table.id != l.originalTable() {
			l.obstacle(kindTable, table.item, l.vpc.id)
		}
	}
}
