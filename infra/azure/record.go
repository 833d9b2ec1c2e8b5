package azure

import (
	"path"
	"strings"
)

// within reports whether a record's name is the given one, or lies under it.
func within(record item, name string) bool {
	return strings.HasSuffix("."+strings.ToLower(record.Name), "."+name)
}

func recordType(record item) string { return strings.ToUpper(path.Base(path.Dir(record.ID))) }

// isClusterRecord picks, in the parent zone, what only a cluster under the HCI's domain would write.
func (l *look) isClusterRecord(r item) bool {
	return recordType(r) != "NS" && (within(r, "apps."+l.record.SubDomain) || same(r.Name, "api."+l.record.SubDomain))
}

// drawRecords takes all from a zone of the HCI's own, and only the cluster's names from others.
func (l *look) drawRecords() {
	for _, r := range l.parent.records {
		if l.isClusterRecord(r) {
			l.leftRecord(r, l.record.PublicZoneID)
		}
	}
	for _, z := range []zone{l.managed, l.private} {
		for _, r := range z.records {
			apex := r.Name == "@" && (recordType(r) == "SOA" || recordType(r) == "NS")
			if z.found.exists() && !apex && (l.owns(l.node(z.found.ID)) || within(r, "apps") || same(r.Name, "api")) {
				l.leftRecord(r, z.found.ID)
			}
		}
	}
}

func (l *look) leftRecord(r item, zoneID string) {
	n := l.leftover(kindRecord, r.ID)
	n.Name, n.Holds = strings.TrimPrefix(r.Name+"."+nameOf(zoneID), "@."), l.nodesOf(zoneID)
}
