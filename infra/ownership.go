package infra

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/berth-hcp/berth/k8s/api/v1alpha1"
)

// maxMarkLength is the longest tag value that the clouds take.
const maxMarkLength = 256

// Mark is the value that marks a resource as the HCI's: its key, shortened if no tag could hold it.
func (r Request) Mark() string {
	key := r.HCI.Key()
	if len(key) <= maxMarkLength {
		return key
	}
	suffix := fmt.Sprintf("-%x", sha256.Sum256([]byte(key)))
	return key[:maxMarkLength-len(suffix)] + suffix
}

// Recorded returns how a resource came to the HCI, or nothing if the record does not have it.
func (r Request) Recorded(id string) v1alpha1.Origin {
	if r.Record == nil {
		return ""
	}
	return r.Record.Origins[id]
}

// Holds reports whether the HCI has created or adopted the resource with this ID and mark.
func (r Request) Holds(id, mark string) bool {
	switch r.Recorded(id) {
	case v1alpha1.OriginSupplied:
		return false
	case v1alpha1.OriginAdopted:
		return true // under Report it keeps the mark that it came with
	case v1alpha1.OriginCreated:
		return mark == "" || mark == r.Mark()
	default:
		return mark == r.Mark()
	}
}

// MayAdopt reports whether the HCI may take over what it finds under its infra ID.
func (r Request) MayAdopt() bool { return r.HCI.Spec.InfraID != "" }

// Explains reports whether a machine or a store of data made at that time may be removed. The zero time is never the cluster's.
func (r Request) Explains(id string, made time.Time) bool {
	leased := !r.LeasedSince.IsZero() && !made.Before(r.LeasedSince.Truncate(time.Second))
	return leased || slices.Contains(r.Confirmed, id)
}

// origin is how a resource that is there came to the HCI, or would come.
func (r Request) origin(n *Node) v1alpha1.Origin {
	switch recorded := r.Recorded(n.ID); {
	case n.Role != Resource || n.Missing():
		return ""
	case n.Supplied:
		return v1alpha1.OriginSupplied
	case recorded != "":
		return recorded
	case n.Mark == r.Mark():
		return v1alpha1.OriginCreated
	default:
		return v1alpha1.OriginAdopted
	}
}

func (r Request) supplied(n *Node) bool { return r.origin(n) == v1alpha1.OriginSupplied }

// unclaimed reports whether a resource is there that the HCI would have to adopt.
func (r Request) unclaimed(n *Node) bool {
	return n.Role == Resource && !n.Missing() && !r.supplied(n) && !r.Holds(n.ID, n.Mark)
}

// checkOwnership refuses to build where another tool's cluster has the same infra ID.
func (r Request) checkOwnership(g *Graph) Check {
	const name = "Infra ID"
	id := r.HCI.InfraID()
	strangers := only(g.Nodes, r.unclaimed)
	if r.Record == nil && !slices.ContainsFunc(g.Nodes, func(n *Node) bool { return n.Mark == r.Mark() }) {
		strangers = append(strangers, g.With(Leftover)...)
	}
	switch {
	case len(strangers) == 0:
		return Passed(name, fmt.Sprintf("Nothing else in the cloud uses the infra ID %s.", id))
	case r.MayAdopt():
		return Passed(name, fmt.Sprintf("What the cloud holds under the infra ID %s will be adopted.", id))
	}
	return Failed(name, &Problem{
		Reason:    v1alpha1.ReasonInfraIDConflict,
		Cause:     fmt.Sprintf("The cloud has resources under the infra ID %s that are not this HCI's: %s.", id, list(strangers)),
		Remedy:    "Create the HCI under another name, or write out spec.infraID to adopt them.",
		Field:     "spec.infraID",
		BlockerID: strangers[0].ID,
	})
}

// refuseHubID keeps every operation away from the hub's own resources.
func (r Request) refuseHubID() error {
	if r.HCI.InfraID() != r.HubInfraID {
		return nil
	}
	return &Problem{
		Reason: v1alpha1.ReasonInfraIDConflict,
		Cause:  fmt.Sprintf("The infra ID %s is the hub's own.", r.HubInfraID),
		Remedy: "Create the HCI with another.",
		Field:  "spec.infraID",
	}
}

// list names the first few nodes by their IDs.
func list(nodes []*Node) string {
	const most = 3
	var names []string
	for _, n := range nodes[:min(len(nodes), most)] {
		names = append(names, n.noun()+" "+n.ID)
	}
	if len(nodes) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names, ", "), len(nodes)-most)
	}
	return strings.Join(names, ", ")
}
