package azurecloud

import (
	"net/http"
	"slices"
	"strconv"
	"strings"
)

type size struct {
	name, family, arch string
	cores, memoryGB    int
}

// sizes has those of one family together.
var sizes = []size{
	{"Standard_D2s_v3", "standardDSv3Family", "x64", 2, 8},
	{"Standard_D4s_v3", "standardDSv3Family", "x64", 4, 16},
	{"Standard_D2s_v5", "standardDSv5Family", "x64", 2, 8},
	{"Standard_D4s_v5", "standardDSv5Family", "x64", 4, 16},
	{"Standard_D8s_v5", "standardDSv5Family", "x64", 8, 32},
	{"Standard_D16s_v5", "standardDSv5Family", "x64", 16, 64},
	{"Standard_D4ps_v5", "standardDPSv5Family", "Arm64", 4, 16},
	{"Standard_E4s_v5", "standardESv5Family", "x64", 4, 32},
}

func sizeNamed(name string) (size, bool) {
	for _, z := range sizes {
		if strings.EqualFold(z.name, name) {
			return z, true
		}
	}
	return size{}, false
}

// restrictedZones are listed for a size, yet closed to every subscription.
func (z size) restrictedZones(location string) []string {
	if location == "westus2" && z.name == "Standard_D4s_v5" {
		return []string{"3"}
	}
	return nil
}

func (s *Subscription) checkSize(vm *resource) *Error {
	name := vm.text("hardwareProfile", "vmSize")
	z, known := sizeNamed(name)
	if !known {
		return invalid("InvalidParameter", "The value '%s' provided for the VM size is not valid.", name)
	}
	for _, zone := range vm.body.Texts("zones") {
		if slices.Contains(z.restrictedZones(s.locationOf(vm)), zone) {
			return conflict("SkuNotAvailable", "The size %s is not available in zone %s of %s.", name, zone, s.locationOf(vm))
		}
	}
	return nil
}

func addSizeRoutes() {
	addRoute(http.MethodGet, "Microsoft.Compute/skus", route{version: "2021-07-01", handle: listSKUs})
}

func listSKUs(t *turn) *Error {
	terms, err := t.filter("location")
	if err != nil {
		return err
	}
	var skus []Object
	for _, l := range locations[t.s.cloudName] {
		if only, filtered := terms["location"]; filtered && plainLocation(only) != l.name {
			continue
		}
		for _, z := range sizes {
			skus = append(skus, z.sku(l))
		}
	}
	return t.pageFixed(skus)
}

func (z size) sku(l location) Object {
	sku := Object{
		"resourceType": "virtualMachines", "name": z.name, "tier": "Standard", "size": strings.TrimPrefix(z.name, "Standard_"),
		"family": z.family, "locations": []any{l.name}, "restrictions": []any{},
		"locationInfo": []any{Object{"location": l.name, "zones": listOf(l.zones)}},
	}
	for _, c := range [][2]string{
		{"vCPUs", strconv.Itoa(z.cores)},
		{"MemoryGB", strconv.Itoa(z.memoryGB)},
		{"CpuArchitectureType", z.arch},
		{"HyperVGenerations", "V1,V2"},
		{"PremiumIO", "True"},
		{"EncryptionAtHostSupported", "True"},
	} {
		sku.Append(Object{"name": c[0], "value": c[1]}, "capabilities")
	}
	if zones := z.restrictedZones(l.name); zones != nil {
		sku.Append(Object{
			"type": "Zone", "values": []any{l.name}, "reasonCode": "NotAvailableForSubscription",
			"restrictionInfo": Object{"locations": []any{l.name}, "zones": listOf(zones)},
		}, "restrictions")
	}
	return sku
}
