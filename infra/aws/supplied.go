package aws

import (
	"cmp"
	"slices"

	"github.com/berth-hcp/berth/k8s/api/v1alpha1"
)

// mergeSupplied lays the spec's values over those that it held before. It is nil if there never were any.
func mergeSupplied(spec, before *v1alpha1.Infrastructure) *v1alpha1.Infrastructure {
	if spec == nil || before == nil {
		return cmp.Or(spec, before).DeepCopy()
	}
	all, values, earlier := spec.DeepCopy(), valuesOf(spec.DeepCopy()), valuesOf(before)
	keep := func(value *string, old string) { *value = cmp.Or(*value, old) }
	keep(&all.IssuerURL, before.IssuerURL)
	keep(&all.DNS.PublicZoneID, before.DNS.PublicZoneID)
	keep(&all.DNS.PrivateZoneID, before.DNS.PrivateZoneID)
	keep(&all.DNS.LocalZoneID, before.DNS.LocalZoneID)
	keep(&values.VPC, earlier.VPC)
	keep(&values.InstanceProfile, earlier.InstanceProfile)
	for _, role := range operatorRoles {
		keep(role.ref(&values.RolesRef), *role.ref(&earlier.RolesRef))
	}
	values.Zones = append(values.Zones, where(earlier.Zones, func(z v1alpha1.AWSZone) bool {
		return !slices.Contains(zoneNames(values.Zones), z.Zone)
	})...)
	all.Platform.AWS = &values
	return all
}

// suppliedIDs returns the IDs among supplied values, as the nodes of the graph have them.
func suppliedIDs(i v1alpha1.Infrastructure) map[string]bool {
	values := valuesOf(&i)
	ids := map[string]bool{
		i.DNS.PublicZoneID: true, i.DNS.PrivateZoneID: true, i.DNS.LocalZoneID: true, values.VPC: true, values.InstanceProfile: true,
	}
	for _, role := range operatorRoles {
		ids[*role.ref(&values.RolesRef)] = true
	}
	for _, zone := range values.Zones {
		ids[zone.Subnet.ID] = true
		if zone.PublicSubnet != nil {
			ids[zone.PublicSubnet.ID] = true
		}
	}
	delete(ids, "")
	return ids
}
