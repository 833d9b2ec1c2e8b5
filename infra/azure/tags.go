package azure

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/resources/armresources/v3"

	"github.com/berth-hcp/berth/infra"
	"github.com/berth-hcp/berth/k8s/api/v1alpha1"
)

// Berth's own tags. Azure takes no slash in a key.
const (
	tagOwner   = "hci.hypershift.openshift.io_owner"
	tagInfraID = "hci.hypershift.openshift.io_infra-id"
)

var reservedTag = regexp.MustCompile(`^(microsoft|azure|windows|hci\.hypershift\.openshift\.io_|kubernetes\.io|sigs\.k8s\.io|k8s-azure-)`)

// tags have keys whose case does not count.
type tags map[string]string

func (t tags) get(key string) string {
	for k, value := range t {
		if same(k, key) {
			return value
		}
	}
	return ""
}

func (t tags) keys() []string { return slices.Sorted(maps.Keys(t)) }

func (t tags) sdk() map[string]*string {
	pointers := make(map[string]*string, len(t))
	for key, value := range t {
		pointers[key] = &value
	}
	return pointers
}

func (l *look) userTags() tags {
	t := tags{}
	for _, tag := range l.spec.ResourceTags {
		t[tag.Key] = tag.Value
	}
	return t
}

// ownTags are those that every resource of the HCI has.
func (l *look) ownTags() tags {
	t := l.userTags()
	t[tagOwner], t[tagInfraID] = l.Mark(), l.HCI.InfraID()
	return t
}

// markOf keeps an HCI from a neighbour whose names meet its own, as those of a and b-c meet those of a-b and c.
func (l *look) markOf(id string, it item) string {
	if l.Recorded(id) == v1alpha1.OriginCreated && l.stillOurs() {
		return l.Mark() // whatever its tags say is drift
	}
	infraID := it.Tags.get(tagInfraID)
	if infraID == "" || infraID == l.HCI.InfraID() {
		return it.Tags.get(tagOwner)
	}
	if !l.isSupplied(id) && l.Recorded(id) == "" {
		l.check(infra.Failed("Infra ID", &infra.Problem{
			Reason: v1alpha1.ReasonInfraIDConflict, Field: "spec.subDomain", BlockerID: it.ID,
			Cause:  fmt.Sprintf("%s belongs to the infra ID %s, and this HCI would need it too.", it.ID, infraID),
			Remedy: "Create the HCI with another subdomain or infra ID, and supply nothing from another HCI's groups.",
		}))
	}
	return infraID + " of " + it.Tags.get(tagOwner)
}

// stillOurs reports that no other HCI has taken over, by the mark of a group whose tags no cluster can write.
func (l *look) stillOurs() bool {
	for _, part := range []string{partIdentity, partSecurityGroup} {
		for _, g := range l.groups {
			if owner := g.found.Tags.get(tagOwner); same(g.name, l.names.with(part)) && owner != "" {
				return owner == l.Mark()
			}
		}
	}
	return false
}

// keepTags adds the setting that keeps the user's tags and Berth's on a resource. It leaves all others.
func (l *look) keepTags(n *infra.Node, it item) {
	set, remove := l.ownTags(), tags{}
	setting := l.graph.Set(n, &infra.Node{Intent: fmt.Sprintf("tags/%.4x", sha256.Sum256(fmt.Append(nil, l.userTags())))})
	if n.Supplied || n.Missing() {
		return
	}
	for _, key := range val(val(l.Record).Azure).TagKeys {
		if value := it.Tags.get(key); value != "" && set.get(key) == "" {
			remove[key] = value
			if !slices.Contains(l.layout.TagKeys, key) {
				l.layout.TagKeys = append(l.layout.TagKeys, key)
			}
		}
	}
	maps.DeleteFunc(set, func(key, value string) bool { return it.Tags.get(key) == value })
	wrong := append(set.keys(), remove.keys()...)
	if len(wrong) == 0 {
		return
	}
	setting.Drift = fmt.Sprintf("Its tags differ: %s.", strings.Join(wrong, ", "))
	setting.Benign = !slices.ContainsFunc(wrong, func(key string) bool { return key != tagOwner && key != tagInfraID })
	setting.Repair = func(ctx context.Context) error {
		if err := l.retag(ctx, n.ID, armresources.TagsPatchOperationDelete, remove); err != nil {
			return err
		}
		return l.retag(ctx, n.ID, armresources.TagsPatchOperationMerge, set)
	}
}

// retag goes through the tags API, since a PATCH of the resource would replace them all.
func (s *session) retag(ctx context.Context, id string, operation armresources.TagsPatchOperation, t tags) error {
	if len(t) == 0 {
		return nil
	}
	return s.patch(ctx, id+"/providers/Microsoft.Resources/tags/default",
		armresources.TagsPatchResource{Operation: &operation, Properties: &armresources.Tags{Tags: t.sdk()}})
}
