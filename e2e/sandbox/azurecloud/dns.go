package azurecloud

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/dns/armdns"
	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/privatedns/armprivatedns"
)

const (
	typeZone        = "Microsoft.Network/dnsZones"
	typePrivateZone = "Microsoft.Network/privateDnsZones"
	typeLink        = typePrivateZone + "/virtualNetworkLinks"
	apex            = "@"
)

// The property that holds each type's records. The two services spell them differently.
var (
	publicRecords = map[string]string{
		"A": "ARecords", "AAAA": "AAAARecords", "CAA": "caaRecords", "CNAME": "CNAMERecord", "MX": "MXRecords",
		"NS": "NSRecords", "PTR": "PTRRecords", "SOA": "SOARecord", "SRV": "SRVRecords", "TXT": "TXTRecords",
	}
	privateRecords = map[string]string{
		"A": "aRecords", "AAAA": "aaaaRecords", "CNAME": "cnameRecord", "MX": "mxRecords",
		"PTR": "ptrRecords", "SOA": "soaRecord", "SRV": "srvRecords", "TXT": "txtRecords",
	}
)

func dnsKinds() []*kind {
	zone := func(k kind) *kind {
		k.names = regexp.MustCompile(`^([-\w]{1,63}\.)+[-\w]{1,63}$`)
		k.spell, k.place, k.maxTags, k.etags, k.slowDelete, k.busyCode = lowerGroup, global, 15, true, true, "Conflict"
		k.show = showZone
		return &k
	}
	all := []*kind{
		zone(kind{typ: typeZone, label: "zone", version: "2018-05-01", model: model[armdns.Zone], admit: admitZone}),
		zone(kind{
			typ: typePrivateZone, label: "private-zone", version: "2024-06-01", model: model[armprivatedns.PrivateZone],
			creation: byAccepted, admit: admitPrivateZone, pinned: pinnedByLinks,
		}),
		{
			typ: typeLink, label: "link", parent: typePrivateZone, model: model[armprivatedns.VirtualNetworkLink], names: networkNames,
			place: global, maxTags: 15, etags: true, patchable: true, creation: byAccepted, slowDelete: true, admit: admitLink,
			refs: []ref{{path: "properties.virtualNetwork", to: typeVNet, join: true, loose: true}},
		},
	}
	all = append(all, recordKinds(kind{parent: typeZone, label: "record", model: model[armdns.RecordSet]}, "TTL", publicRecords)...)
	return append(all, recordKinds(kind{parent: typePrivateZone, label: "private-record", model: model[armprivatedns.RecordSet]}, "ttl", privateRecords)...)
}

func recordKinds(like kind, ttl string, properties map[string]string) (all []*kind) {
	like.names = regexp.MustCompile(`^(@|(\*|[-\w]{1,63})(\.[-\w]{1,63})*)$`)
	like.etags, like.patchable, like.pinned = true, true, pinnedAtApex
	for recordType := range properties {
		k := like
		k.typ = k.parent + "/" + recordType
		k.admit = func(t *turn, r, _ *resource) *Error { return t.s.admitRecord(r, ttl, properties) }
		all = append(all, &k)
	}
	return all
}

func addDNSRoutes() {
	for _, list := range []string{typeZone + "/all", typeZone + "/recordsets", typePrivateZone + "/ALL"} {
		addRoute(http.MethodGet, list, route{version: kindOf(strings.TrimSuffix(list, "/"+nameOf(list))).version, handle: listRecords})
	}
}

func (r *resource) isRecord() bool {
	return (r.kind.parent == typeZone || r.kind.parent == typePrivateZone) && r.kind.typ != typeLink
}

// isZonesOwn reports whether r is a record that comes and goes with its zone.
func (r *resource) isZonesOwn() bool {
	return r.isRecord() && r.name() == apex && (nameOf(r.kind.typ) == "SOA" || nameOf(r.kind.typ) == "NS")
}

func (s *Subscription) records(zone string) []*resource {
	return s.where(func(r *resource) bool { return r.isRecord() && within(r.id, zone) })
}

func listRecords(t *turn) *Error {
	if _, err := t.holder(); err != nil {
		return err
	}
	suffix := strings.ToLower(t.Query.Get("$recordsetnamesuffix"))
	var found []*resource
	for _, r := range t.s.records(t.target.holder) {
		if suffix == "" || strings.HasSuffix("."+strings.ToLower(r.name()), "."+suffix) {
			found = append(found, r)
		}
	}
	return t.page(found, t.s.view)
}

func (t *turn) addAtApex(zone *resource, recordType string, properties Object) *Error {
	_, err := t.store(kindOf(zone.kind.typ+"/"+recordType), zone, apex, Object{"properties": properties}, false)
	return err
}

func admitZone(t *turn, r, old *resource) *Error {
	n := t.s.next()
	var servers, records []any
	for i := 1; i <= 4; i++ {
		server := fmt.Sprintf("ns%d-%02d.azure-dns.example.", i, n)
		servers, records = append(servers, server), append(records, Object{"nsdname": server})
	}
	r.keep(old, "nameServers", servers)
	r.set("Public", "zoneType")
	if old != nil {
		return nil
	}
	if err := t.addAtApex(r, "NS", Object{"TTL": 172800, "NSRecords": records}); err != nil {
		return err
	}
	return t.addAtApex(r, "SOA", Object{"TTL": 3600, "SOARecord": Object{"host": servers[0], "serialNumber": 1}})
}

func admitPrivateZone(t *turn, r, old *resource) *Error {
	if old != nil {
		return nil
	}
	return t.addAtApex(r, "SOA", Object{"ttl": 3600, "soaRecord": Object{"host": "azureprivatedns.example", "serialNumber": 1}})
}

func showZone(s *Subscription, r *resource, view Object) {
	view.Set(len(s.records(r.id)), "properties", "numberOfRecordSets")
	if r.kind.typ == typePrivateZone {
		view.Set(len(s.all(typeLink, r.id)), "properties", "numberOfVirtualNetworkLinks")
	}
}

func pinnedByLinks(s *Subscription, zone *resource) *Error {
	if links := s.all(typeLink, zone.id); len(links) > 0 {
		return conflict("CannotDeleteResource", "Cannot delete resource while nested resources exist. Some existing nested resource IDs include: '%s'.", links[0].shownID())
	}
	return nil
}

func pinnedAtApex(_ *Subscription, r *resource) *Error {
	if r.isZonesOwn() {
		return invalid("BadRequest", "Record sets of type '%s' with name '@' cannot be deleted.", nameOf(r.kind.typ))
	}
	return nil
}

func (s *Subscription) admitRecord(r *resource, ttl string, properties map[string]string) *Error {
	recordType := nameOf(r.kind.typ)
	if r.body.At("properties", ttl) == nil {
		return invalid("BadRequest", "The record set '%s' has no TTL.", r.name())
	}
	for otherType, property := range properties {
		if otherType != recordType && len(r.body.find("properties."+property)) > 0 {
			return invalid("BadRequest", "A record set of type %s cannot hold %s records.", recordType, otherType)
		}
	}
	for _, other := range s.records(r.holder) {
		if other != r && strings.EqualFold(other.name(), r.name()) && (recordType == "CNAME" || nameOf(other.kind.typ) == "CNAME") {
			return conflict("Conflict", "A CNAME record set cannot share the name '%s' with another record set.", r.name())
		}
	}
	r.set(strings.TrimPrefix(r.name()+"."+nameOf(r.holder)+".", apex+"."), "fqdn")
	return nil
}

func admitLink(t *turn, r, old *resource) *Error {
	if len(r.links) == 0 || r.body.At("properties", "registrationEnabled") == nil {
		return invalid("BadRequest", "A virtual network link needs virtualNetwork and registrationEnabled.")
	}
	vnet := r.links[0].id
	if old != nil && old.links[0].id != vnet {
		return invalid("BadRequest", "The virtual network of link '%s' cannot be changed.", r.name())
	}
	for _, other := range t.s.users(vnet, func(l link) bool { return l.loose }) {
		if other != r && other.holder == r.holder {
			return conflict("Conflict", "Private zone '%s' is already linked to the virtual network '%s'.", nameOf(r.holder), vnet)
		}
		if other != r && strings.EqualFold(nameOf(other.holder), nameOf(r.holder)) {
			return invalid("BadRequest", "A virtual network cannot be linked to multiple zones with overlapping namespaces: '%s'.", nameOf(r.holder))
		}
	}
	r.set("Completed", "virtualNetworkLinkState")
	return nil
}
