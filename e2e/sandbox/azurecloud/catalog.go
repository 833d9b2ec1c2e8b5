package azurecloud

import (
	"maps"
	"net/http"
	"slices"
	"strings"
)

const (
	subscriptionsVersion = "2022-12-01"
	featuresVersion      = "2021-07-01"
	registrationVersion  = "2019-05-01" // of the calls by which the SDK registers a provider unasked
)

type location struct {
	name, title string
	zones       []string
}

var threeZones = []string{"1", "2", "3"}

var locations = map[string][]location{
	PublicCloud: {
		{"eastus", "East US", threeZones},
		{"eastus2", "East US 2", threeZones},
		{"centralus", "Central US", threeZones},
		{"westus", "West US", nil},
		{"westus2", "West US 2", threeZones},
		{"northeurope", "North Europe", threeZones},
		{"westeurope", "West Europe", threeZones},
	},
	USGovernmentCloud: {{"usgovvirginia", "USGov Virginia", threeZones}, {"usgovtexas", "USGov Texas", nil}},
	ChinaCloud:        {{"chinanorth3", "China North 3", threeZones}, {"chinaeast2", "China East 2", nil}},
}

func plainLocation(name string) string { return strings.ToLower(strings.ReplaceAll(name, " ", "")) }

func (s *Subscription) location(name string) (location, bool) {
	for _, l := range locations[s.cloudName] {
		if l.name == plainLocation(name) {
			return l, true
		}
	}
	return location{}, false
}

// checkZones refuses a resource in a zone that its location lacks.
func (s *Subscription) checkZones(r *resource) *Error {
	l, _ := s.location(s.locationOf(r))
	for _, zone := range r.body.Texts("zones") {
		if !slices.Contains(l.zones, zone) {
			return invalid("LocationNotSupportAvailabilityZones", "The location '%s' has no availability zone '%s'.", l.name, zone)
		}
	}
	return nil
}

func addCatalogRoutes() {
	addRoute(http.MethodGet, typeSubscription, route{version: subscriptionsVersion, open: true, handle: func(t *turn) *Error {
		return t.pageFixed([]Object{t.s.describe()})
	}})
	addRoute(http.MethodGet, typeSubscription+"/*", route{version: subscriptionsVersion, handle: func(t *turn) *Error {
		return t.reply(http.StatusOK, t.s.describe())
	}})
	addRoute(http.MethodGet, typeSubscription+"/locations", route{version: subscriptionsVersion, handle: listLocations})
	addRoute(http.MethodGet, typeSubscription+"/providers", route{version: resourcesVersion, handle: listProviders})
	addRoute(http.MethodGet, typeSubscription+"/providers/*", route{version: resourcesVersion, older: registrationVersion, handle: func(t *turn) *Error {
		return t.showProvider(t.target.name)
	}})
	addRoute(http.MethodGet, "Microsoft.Features/providers/features/*", route{version: featuresVersion, handle: getFeature})
	for _, namespace := range namespaces() {
		addRoute(http.MethodPost, namespace+"/register", route{version: resourcesVersion, older: registrationVersion, write: true, handle: func(t *turn) *Error {
			delete(t.s.unregistered, strings.ToLower(namespace))
			return t.showProvider(namespace)
		}})
	}
}

func (s *Subscription) describe() Object {
	return Object{"id": s.scope(), "subscriptionId": s.ID, "tenantId": s.TenantID, "displayName": "Emulated subscription", "state": "Enabled"}
}

// listLocations is one page, since the API has no link to another.
func listLocations(t *turn) *Error {
	list := Object{}
	for _, l := range locations[t.s.cloudName] {
		item := Object{
			"id": t.s.scope() + "/locations/" + l.name, "name": l.name, "displayName": l.title, "type": "Region",
			"metadata": Object{"regionType": "Physical"},
		}
		for _, zone := range l.zones {
			item.Append(Object{"logicalZone": zone, "physicalZone": l.name + "-az" + zone}, "availabilityZoneMappings")
		}
		list.Append(item, "value")
	}
	return t.reply(http.StatusOK, list)
}

func namespaces() []string {
	set := map[string]bool{}
	for _, k := range kinds {
		set[k.namespace()] = true
	}
	return slices.Sorted(maps.Keys(set))
}

func listProviders(t *turn) *Error {
	var providers []Object
	for _, namespace := range namespaces() {
		providers = append(providers, t.s.provider(namespace))
	}
	return t.pageFixed(providers)
}

func (t *turn) showProvider(name string) *Error {
	for _, namespace := range namespaces() {
		if strings.EqualFold(namespace, name) {
			return t.reply(http.StatusOK, t.s.provider(namespace))
		}
	}
	return missing("InvalidResourceNamespace", "The resource namespace '%s' is invalid.", name)
}

func (s *Subscription) provider(namespace string) Object {
	provider := Object{
		"id": s.scope() + "/providers/" + namespace, "namespace": namespace,
		"registrationState": registration(!s.unregistered[strings.ToLower(namespace)]),
	}
	for _, key := range slices.Sorted(maps.Keys(kinds)) {
		if typ, ok := strings.CutPrefix(kinds[key].typ, namespace+"/"); ok {
			entry := Object{"resourceType": typ, "apiVersions": []any{kinds[key].version}}
			for _, l := range locations[s.cloudName] {
				if kinds[key].place == regional {
					entry.Append(l.title, "locations")
				}
			}
			provider.Append(entry, "resourceTypes")
		}
	}
	return provider
}

func registration(registered bool) string {
	if registered {
		return "Registered"
	}
	return "NotRegistered"
}

func getFeature(t *turn) *Error {
	name := nameOf(t.target.holder) + "/" + t.target.name
	registered, known := t.s.features[strings.ToLower(name)]
	if !known && !strings.EqualFold(name, EncryptionAtHost) {
		return missing("FeatureNotFound", "The feature '%s' could not be found.", name)
	}
	return t.reply(http.StatusOK, Object{
		"id": t.target.path, "name": name, "type": "Microsoft.Features/providers/features",
		"properties": Object{"state": registration(registered)},
	})
}
