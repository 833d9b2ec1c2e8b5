package cluster

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/berth-hcp/berth/infra"
	"github.com/berth-hcp/berth/k8s/catalog"
)

const (
	maxPools    = 32
	maxReplicas = 500 // the most nodes that HyperShift is tested with
	// leastNodes is how many nodes OpenShift's router and console need to be highly available.
	leastNodes = 2
)

// Pool is a node pool to launch. Every field is optional.
type Pool struct {
	// Name gets the cluster's name as a prefix, unless it has that. It defaults to the zone.
	Name string
	// Zone defaults to the HCI's zones in turn.
	Zone string
	// Size defaults to the cloud's first that the zone offers.
	Size string
	// Replicas defaults to 2.
	Replicas *int32
	// DiskGiB is zero for the cloud's default.
	DiskGiB int
}

func (p Pool) machines() infra.Machines {
	return infra.Machines{Zone: p.Zone, Size: p.Size, DiskGiB: p.DiskGiB}
}

// site is an HCI with its cloud.
type site struct {
	hci   *catalog.HCI
	cloud infra.Platform
}

// defaultPools is one pool in each zone, with the least nodes that make a whole cluster.
func (s site) defaultPools() []Pool {
	zones := s.cloud.Zones(s.hci)
	if len(zones) == 0 {
		zones = []string{""}
	}
	pools := make([]Pool, len(zones))
	for i, zone := range zones {
		pools[i] = Pool{Zone: zone, Size: s.defaultSize(zone), Replicas: new(int32(1))}
	}
	if len(pools) == 1 {
		*pools[0].Replicas = leastNodes
	}
	return pools
}

// sizes lists the common sizes that a zone offers, or all of them where the HCI does not know.
func (s site) sizes(zone string) []string {
	var sizes []string
	for _, size := range s.cloud.MachineSizes() {
		sizes = append(sizes, size.Name)
	}
	for _, offering := range s.hci.Status.Offerings {
		if offering.Zone == zone {
			return slices.DeleteFunc(sizes, func(size string) bool { return !slices.Contains(offering.MachineSizes, size) })
		}
	}
	return sizes
}

func (s site) defaultSize(zone string) string {
	return cmp.Or(append(s.sizes(zone), s.cloud.MachineSizes()[0].Name)...)
}

// completePools fills in the defaults, and checks the result.
func (s site) completePools(cluster string, asked []Pool) ([]Pool, field.ErrorList) {
	path, zones := field.NewPath("nodePools"), s.cloud.Zones(s.hci)
	if len(asked) > maxPools {
		return nil, field.ErrorList{field.Invalid(path, len(asked), fmt.Sprintf("launch with at most %d node pools", maxPools))}
	}
	pools := slices.Clone(asked)
	if len(pools) == 0 {
		pools = s.defaultPools()
	}
	var errs field.ErrorList
	for i := range pools {
		pool := &pools[i]
		if pool.Zone == "" && len(zones) > 0 {
			pool.Zone = zones[i%len(zones)]
		}
		pool.Size = cmp.Or(pool.Size, s.defaultSize(pool.Zone))
		pool.Replicas = cmp.Or(pool.Replicas, new(int32(leastNodes)))
		errs = append(errs, s.checkPool(*pool, path.Index(i))...)
		errs = append(errs, namePool(cluster, pool, pools[:i], path.Index(i).Child("name"))...)
	}
	return pools, errs
}

func (s site) checkPool(pool Pool, path *field.Path) field.ErrorList {
	errs := s.cloud.ValidateMachines(pool.machines(), path)
	if *pool.Replicas < 0 || *pool.Replicas > maxReplicas {
		errs = append(errs, field.Invalid(path.Child("replicas"), *pool.Replicas, fmt.Sprintf("enter a number from 0 to %d", maxReplicas)))
	}
	if zones := s.cloud.Zones(s.hci); len(zones) > 0 && !slices.Contains(zones, pool.Zone) {
		return append(errs, field.Invalid(path.Child("zone"), pool.Zone, "the infrastructure is in "+strings.Join(zones, ", ")))
	}
	common := slices.ContainsFunc(s.cloud.MachineSizes(), func(size infra.MachineSize) bool { return size.Name == pool.Size })
	if offered := s.sizes(pool.Zone); common && !slices.Contains(offered, pool.Size) {
		where := "the region"
		if pool.Zone != "" {
			where = "zone " + pool.Zone
		}
		why := fmt.Sprintf("%s does not offer %s; sizes that work there: %s", where, pool.Size, cmp.Or(strings.Join(offered, ", "), "none of the common ones"))
		errs = append(errs, field.Invalid(path.Child("size"), pool.Size, why))
	}
	return errs
}

// namePool gives a pool the name of its NodePool, which differs from those of the earlier ones.
func namePool(cluster string, pool *Pool, earlier []Pool, path *field.Path) field.ErrorList {
	taken := func() bool { return slices.ContainsFunc(earlier, func(p Pool) bool { return p.Name == pool.Name }) }
	if pool.Name == "" {
		pool.Name = cluster + "-" + cmp.Or(pool.Zone, "workers")
		if taken() || len(pool.Name) > validation.DNS1123LabelMaxLength {
			pool.Name = cluster + "-pool-" + strconv.Itoa(len(earlier)+1)
		}
	} else {
		own := strings.TrimPrefix(pool.Name, cluster+"-")
		pool.Name = cluster + "-" + own
		if errs := catalog.ValidateLabel(path, cmp.Or(own, "-"), max(1, validation.DNS1123LabelMaxLength-len(cluster)-1)); errs != nil {
			return errs
		}
	}
	if taken() {
		return field.ErrorList{field.Invalid(path, pool.Name, "another node pool has this name")}
	}
	return nil
}
