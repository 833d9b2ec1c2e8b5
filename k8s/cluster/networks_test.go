package cluster

import (
	"fmt"
	"net/netip"
	"strings"
	"testing"
)

func TestFreeRangesAreChosenForEveryPrivateNetwork(t *testing.T) {
	machines := []string{"10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "100.64.0.0/10"}
	for second := range 256 {
		machines = append(machines, fmt.Sprintf("10.%d.0.0/16", second), fmt.Sprintf("172.%d.0.0/16", 16+second%16))
	}
	for _, machine := range machines {
		n, errs := chooseNetworks([]string{machine}, "", "")
		if errs != nil {
			t.Fatalf("%s: %v", machine, errs)
		}
		advertise := "172.20.0.1"
		if server := n.render().APIServer; server != nil {
			advertise = *server.AdvertiseAddress
		}
		all := []string{machine, n.Cluster, n.Service, advertise + "/32"}
		for i, a := range all {
			for _, b := range all[:i] {
				if netip.MustParsePrefix(a).Overlaps(netip.MustParsePrefix(b)) {
					t.Errorf("%s overlaps %s", a, b)
				}
			}
		}
	}
}

func TestTheUsualNetworkKeepsHyperShiftsDefaults(t *testing.T) {
	n, errs := chooseNetworks([]string{"10.0.0.0/16"}, "", "")
	if errs != nil || n.Cluster != "10.132.0.0/14" || n.Service != "172.31.0.0/16" || n.render().APIServer != nil {
		t.Errorf("got %+v, %v", n, errs)
	}
}

func TestADefaultGivesWayToTheUsersOtherRange(t *testing.T) {
	n, errs := chooseNetworks([]string{"10.0.0.0/16"}, "", "10.133.0.0/16")
	if errs != nil || n.Cluster != "10.136.0.0/14" || n.Service != "10.133.0.0/16" {
		t.Errorf("got %+v, %v", n, errs)
	}
}

func TestBadRangesAreRefusedAtTheirField(t *testing.T) {
	for name, c := range map[string]struct{ cluster, service, field, want string }{
		"in the machine network": {"10.0.0.0/14", "", "clusterCIDR", "10.0.0.0/14 overlaps the machine network 10.1.0.0/16"},
		"in each other":          {"10.8.0.0/14", "10.9.0.0/16", "serviceCIDR", "10.9.0.0/16 overlaps the cluster network 10.8.0.0/14"},
		"not a range":            {"ten", "", "clusterCIDR", "IPv4 range"},
		"IPv6":                   {"", "fd02::/112", "serviceCIDR", "IPv4 range"},
		"not its start":          {"10.9.0.0/14", "", "clusterCIDR", "10.8.0.0/14"},
		"room for one node":      {"10.8.0.0/23", "", "clusterCIDR", "/22 or larger"},
	} {
		_, errs := chooseNetworks([]string{"10.1.0.0/16"}, c.cluster, c.service)
		if len(errs) != 1 || errs[0].Field != c.field || !strings.Contains(errs[0].Detail, c.want) {
			t.Errorf("%s: got %v", name, errs)
		}
	}
}
