package azurecloud

import (
	"net/http"
	"slices"
)

// quota limits how many resources of a type there are.
type quota struct {
	usages []string // its names in the provider's list of usages; none if it is not by location
	code   string
	limit  func(Quotas) int
}

var quotaOfType = map[string]quota{
	typeGroup:    {nil, "ResourceGroupQuotaExceeded", func(q Quotas) int { return q.Groups }},
	typeRole:     {nil, "RoleAssignmentLimitExceeded", func(q Quotas) int { return q.RoleAssignments }},
	typeVNet:     {[]string{"VirtualNetworks"}, "VnetCountLimitReached", func(q Quotas) int { return q.VirtualNetworks }},
	typeNSG:      {[]string{"NetworkSecurityGroups"}, "NetworkSecurityGroupCountLimitReached", func(q Quotas) int { return q.SecurityGroups }},
	typePublicIP: {[]string{"PublicIPAddresses", "IPv4StandardSkuPublicIpAddresses"}, "PublicIPCountLimitReached", func(q Quotas) int { return q.PublicIPs }},
	typeBalancer: {[]string{"LoadBalancers", "StandardSkuLoadBalancers"}, "LoadBalancerCountLimitReached", func(q Quotas) int { return q.LoadBalancers }},
	typeAccount:  {[]string{"StorageAccounts"}, "StorageAccountCountLimitExceeded", func(q Quotas) int { return q.StorageAccounts }},
}

func (s *Subscription) inLocation(typ, location string) []*resource {
	return slices.DeleteFunc(s.all(typ, s.scope()), func(r *resource) bool { return location != "" && s.locationOf(r) != location })
}

// checkQuota counts a new resource, which is already in the store.
func (s *Subscription) checkQuota(r *resource) *Error {
	q, limited := quotaOfType[r.kind.typ]
	if !limited {
		return nil
	}
	location := ""
	if q.usages != nil {
		location = s.locationOf(r)
	}
	if limit := q.limit(s.quotas); len(s.inLocation(r.kind.typ, location)) > limit {
		return invalid(q.code, "Cannot create more than %d resources of type '%s' here.", limit, r.kind.typ)
	}
	return nil
}

func addQuotaRoutes() {
	add := func(namespace, version string, paged bool, usages func(s *Subscription, location string) []Object) {
		addRoute(http.MethodGet, namespace+"/locations/usages", route{version: version, handle: func(t *turn) *Error {
			l, known := t.s.location(nameOf(t.target.holder))
			if !known {
				return invalid("NoRegisteredProviderFound", "No registered resource provider found for location '%s'.", nameOf(t.target.holder))
			}
			t.whole = t.whole || !paged
			return t.pageFixed(usages(t.s, l.name))
		}})
	}
	add("Microsoft.Network", networkVersion, true, usagesOf(typeVNet, typePublicIP, typeNSG, typeBalancer))
	add("Microsoft.Storage", storageVersion, false, usagesOf(typeAccount))
	add("Microsoft.Compute", computeVersion, true, (*Subscription).coreUsages)
}

func usagesOf(types ...string) func(*Subscription, string) []Object {
	return func(s *Subscription, location string) (usages []Object) {
		for _, typ := range types {
			for _, name := range quotaOfType[typ].usages {
				usages = append(usages, usage(name, len(s.inLocation(typ, location)), quotaOfType[typ].limit(s.quotas)))
			}
		}
		return usages
	}
}

func usage(name string, used, limit int) Object {
	return Object{"name": Object{"value": name, "localizedValue": name}, "currentValue": used, "limit": limit, "unit": "Count"}
}

func (s *Subscription) coreUsages(location string) []Object {
	total, used := 0, map[string]int{}
	for _, vm := range s.inLocation(typeVM, location) {
		size, _ := sizeNamed(vm.text("hardwareProfile", "vmSize"))
		total += size.cores
		used[size.family] += size.cores
	}
	usages := []Object{usage("cores", total, s.quotas.Cores)}
	for i, size := range sizes {
		if i == 0 || size.family != sizes[i-1].family {
			usages = append(usages, usage(size.family, used[size.family], s.quotas.CoresPerFamily))
		}
	}
	return usages
}
