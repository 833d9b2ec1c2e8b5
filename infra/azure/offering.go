package azure

import (
	"context"
	"maps"
	"net/url"
	"slices"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/compute/armcompute/v9"

	"github.com/berth-hcp/berth/k8s/api/v1alpha1"
)

// readOfferings finds the common sizes of each zone, and under no zone those of the location as a whole.
// If Azure will not say, they are unknown, not wrong.
func (l *look) readOfferings(ctx context.Context) error {
	if !l.applying() {
		return nil
	}
	filter := url.PathEscape("location eq '" + l.spec.Location + "'")
	skus, err := list[armcompute.ResourceSKU](ctx, l.session, l.allOf("Microsoft.Compute/skus", "")+"?$filter="+filter)
	if err != nil || len(skus) == 0 {
		return ctx.Err()
	}
	sizes := map[string][]string{"": nil, "1": nil, "2": nil, "3": nil}
	for _, size := range l.MachineSizes() {
		for _, sku := range skus {
			if val(sku.ResourceType) == "virtualMachines" && same(val(sku.Name), size.Name) {
				for _, zone := range zonesOf(sku, l.spec.Location) {
					sizes[zone] = append(sizes[zone], size.Name)
				}
			}
		}
	}
	for _, zone := range slices.Sorted(maps.Keys(sizes)) {
		l.graph.Offerings = append(l.graph.Offerings, v1alpha1.Offering{Zone: zone, MachineSizes: sizes[zone]})
	}
	return nil
}

// zonesOf returns where the subscription may run a size. The empty zone is the location as a whole.
func zonesOf(sku armcompute.ResourceSKU, location string) (zones []string) {
	for _, info := range sku.LocationInfo {
		if same(val(val(info).Location), location) {
			zones = append(zones, "")
			for _, zone := range info.Zones {
				zones = append(zones, val(zone))
			}
		}
	}
	for _, restriction := range sku.Restrictions {
		if val(val(restriction).Type) == armcompute.ResourceSKURestrictionsTypeLocation {
			return nil
		}
		for _, barred := range val(val(restriction).RestrictionInfo).Zones {
			zones = slices.DeleteFunc(zones, func(zone string) bool { return zone == val(barred) })
		}
	}
	return zones
}
