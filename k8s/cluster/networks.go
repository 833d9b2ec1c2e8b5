package cluster

import (
	"fmt"
	"net/netip"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"
)

// Networks holds a cluster's address ranges.
type Networks struct {
	Machine []string
	Cluster string // pods
	Service string
}

// Candidates, HyperShift's default first. None holds 100.64.0.0/16 or 100.88.0.0/16, which OVN uses,
// and no one private block has them all, so that even a /8 machine network leaves a choice.
var (
	clusterRanges = []string{"10.132.0.0/14", "10.136.0.0/14", "172.24.0.0/14", "100.96.0.0/14"}
	serviceRanges = []string{"172.31.0.0/16", "172.29.0.0/16", "192.168.0.0/16", "100.100.0.0/16"}
	// advertiseAddresses are where nodes reach the API server. The address must be in none of the networks.
	advertiseAddresses = []string{"172.20.0.1/32", "172.21.0.1/32", "192.168.255.1/32", "100.101.0.1/32", "198.18.0.1/32"}
)

type namedRange struct {
	name   string
	prefix netip.Prefix
}

// ranges is what is spoken for.
type ranges []namedRange

// chooseNetworks checks the ranges that the user chose, and picks free ones for the rest.
func chooseNetworks(machine []string, clusterCIDR, serviceCIDR string) (Networks, field.ErrorList) {
	networks := Networks{Machine: machine, Cluster: clusterCIDR, Service: serviceCIDR}
	used := rangesOf("machine network", machine...)
	slots := []struct {
		value       *string
		name, field string
		candidates  []string
		maxBits     int
	}{
		{&networks.Cluster, "cluster network", "clusterCIDR", clusterRanges, 22}, // each node takes a /23
		{&networks.Service, "service network", "serviceCIDR", serviceRanges, 27},
	}
	var errs field.ErrorList
	for _, slot := range slots { // the user's first, so that the defaults give way to them
		if *slot.value == "" {
			continue
		}
		if why := used.objection(*slot.value, slot.maxBits); why != "" {
			errs = append(errs, field.Invalid(field.NewPath(slot.field), *slot.value, why))
		}
		used = append(used, rangesOf(slot.name, *slot.value)...)
	}
	for _, slot := range slots {
		if *slot.value != "" {
			continue
		}
		if *slot.value = used.firstFree(slot.candidates); *slot.value == "" {
			errs = append(errs, field.Required(field.NewPath(slot.field), "none of the usual ranges is free; enter one"))
		}
		used = append(used, rangesOf(slot.name, *slot.value)...)
	}
	return networks, errs
}

// advertiseAddress is empty where HyperShift's default will do.
func (n Networks) advertiseAddress() string {
	free := rangesOf("", append([]string{n.Cluster, n.Service}, n.Machine...)...).firstFree(advertiseAddresses)
	if free == "" || free == advertiseAddresses[0] {
		return ""
	}
	return netip.MustParsePrefix(free).Addr().String()
}

func rangesOf(name string, cidrs ...string) ranges {
	var parsed ranges
	for _, cidr := range cidrs {
		if prefix, err := netip.ParsePrefix(cidr); err == nil {
			parsed = append(parsed, namedRange{name, prefix})
		}
	}
	return parsed
}

func (r ranges) overlapping(prefix netip.Prefix) int {
	return slices.IndexFunc(r, func(other namedRange) bool { return other.prefix.Overlaps(prefix) })
}

func (r ranges) firstFree(candidates []string) string {
	for _, candidate := range candidates {
		if r.overlapping(netip.MustParsePrefix(candidate)) < 0 {
			return candidate
		}
	}
	return ""
}

func (r ranges) objection(cidr string, maxBits int) string {
	prefix, err := netip.ParsePrefix(cidr)
	switch {
	case err != nil || !prefix.Addr().Is4():
		return "enter an IPv4 range, such as 10.132.0.0/14"
	case prefix != prefix.Masked():
		return fmt.Sprintf("%s is not the start of a range; that would be %s", cidr, prefix.Masked())
	case prefix.Bits() > maxBits:
		return fmt.Sprintf("%s is too small; use a /%d or larger", cidr, maxBits)
	}
	if i := r.overlapping(prefix); i >= 0 {
		return fmt.Sprintf("%s overlaps the %s %s", cidr, r[i].name, r[i].prefix)
	}
	return ""
}
