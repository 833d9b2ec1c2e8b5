package aws

import (
	sdk "github.com/aws/aws-sdk-go-v2/aws"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/berth-hcp/berth/infra"
)

func (l *look) proxyGroupName() string { return l.id + "-proxy-sg" }

// drawProxy adds the proxy that the hypershift CLI can make in place of NAT gateways. Berth adopts and
// destroys one, but never makes it. Only adoption goes by name, which a cluster could give its own machine.
func (l *look) drawProxy() {
	if !l.layout.Proxied {
		return
	}
	name := l.id + "-http-proxy"
	is := func(it item, name string) bool {
		return l.Recorded(it.id) != "" || l.first() && l.claims(it) && it.tags[tagName] == name
	}
	if group := pick(l, "proxy's security group", l.groups, func(g found[ec2types.SecurityGroup]) bool { return is(g.item, l.proxyGroupName()) }); group.id != "" {
		n := l.placeSpare(kindGroup, group.item, l.deleteGroup(group), l.vpc.id)
		n.Note = ""
	}

	proxy := &infra.Node{Kind: kindMachine, Name: name}
	var it item
	var host string
	if e := pick(l, "proxy", l.endpoints, func(e endpoint) bool { return !isGatewayEndpoint(e) && is(e.item, name) }); e.id != "" {
		it, proxy.Kind, proxy.Delete, l.holding[proxy] = e.item, kindEndpoint, l.deleteEndpoint(e), l.endpointHolds(e)
		if len(e.is.DnsEntries) > 0 {
			host = sdk.ToString(e.is.DnsEntries[0].DnsName)
		}
	} else {
		m := pick(l, "proxy", l.machines, func(m machine) bool { return is(m.item, name) })
		it, host, proxy.Delete, l.holding[proxy] = m.item, sdk.ToString(m.is.PrivateIpAddress), l.terminate(m.id), l.machineHolds(m)
	}
	if host != "" {
		l.proxyURL = "http://" + host + ":3128"
	}
	if it.id != "" || !l.wasDenied("DescribeInstances") && l.values.ProxyURL == "" {
		l.placeEC2(it, l.networkTags(name), proxy)
	}
}
