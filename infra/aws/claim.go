package aws

import (
	"fmt"
	"slices"
	"strings"

	sdk "github.com/aws/aws-sdk-go-v2/aws"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"

	"github.com/berth-hcp/berth/infra"
	"github.com/berth-hcp/berth/k8s/api/v1alpha1"
)

// item is what decides whose a resource is. The zero item is a resource that is not there.
type item struct {
	id string
	// tags is nil where they could not be read.
	tags tags
	// signed says that the HCI's signature is on it, in place of a tag that it could not be created with.
	signed bool
}

// found is a resource and what AWS says of it.
type found[T any] struct {
	item
	is T
}

// identified pairs EC2 resources with their IDs and tags, and passes an error through.
func identified[T any](list []T, err error, of func(T) (*string, []ec2types.Tag)) ([]found[T], error) {
	return mapped(list, func(v T) found[T] {
		id, list := of(v)
		t := tagsFrom(list, func(t ec2types.Tag) (*string, *string) { return t.Key, t.Value })
		return found[T]{item{id: sdk.ToString(id), tags: t}, v}
	}), err
}

func byID[T any](list []found[T], id string) found[T] {
	if i := slices.IndexFunc(list, func(f found[T]) bool { return f.id == id }); i >= 0 {
		return list[i]
	}
	return found[T]{}
}

func ids[T any](list []found[T]) []string {
	return mapped(list, func(f found[T]) string { return f.id })
}

// hasClusterTag reports whether the resource is tagged as owned by exactly this infra ID.
func (l *look) hasClusterTag(it item) bool { return it.tags[clusterTag(l.id)] == owned }

func (l *look) isSupplied(id string) bool {
	return l.suppliedIDs[id] || l.Recorded(id) == v1alpha1.OriginSupplied
}

// markOf ignores a mark on a resource of another infra ID: an HCI elsewhere can have this one's name.
func (l *look) markOf(it item) string {
	switch mark := it.tags[tagOwner]; {
	case mark == "" && it.signed:
		return l.Mark()
	case it.signed, l.hasClusterTag(it), it.tags[tagInfraID] == l.id, l.Recorded(it.id) != "":
		return mark
	}
	return ""
}

// holds reports whether the HCI has created or adopted the resource.
func (l *look) holds(it item) bool { return !l.isSupplied(it.id) && l.Holds(it.id, l.markOf(it)) }

// claims reports whether the resource is the HCI's, or is there for it to adopt.
func (l *look) claims(it item) bool {
	return l.holds(it) || l.applying() && l.hasClusterTag(it) && !l.isSupplied(it.id)
}

// claimed returns those of the resources that the HCI claims and that have no node yet.
func claimed[T any](l *look, list []found[T]) []found[T] {
	return where(list, func(f found[T]) bool { return l.claims(f.item) && l.nodes[f.id] == nil })
}

// spare returns the HCI's resources that have no place in its layout. Around a supplied VPC it adopts none.
func spare[T any](l *look, list []found[T]) []found[T] {
	return where(claimed(l, list), func(f found[T]) bool { return l.holds(f.item) || !l.isSupplied(l.vpc.id) })
}

// strangers returns the resources that have no node. It is asked once the HCI's have theirs.
func strangers[T any](l *look, list []found[T]) []found[T] {
	return where(list, func(f found[T]) bool { return l.nodes[f.id] == nil })
}

// pick returns the candidate that passes the earliest test. Two that pass it stop an apply.
func pick[T any](l *look, what string, candidates []found[T], tests ...func(found[T]) bool) found[T] {
	for _, test := range tests {
		matches := where(candidates, test)
		if len(matches) > 1 {
			l.fail("Infra ID", &infra.Problem{
				Reason: infra.ReasonAmbiguous,
				Cause:  fmt.Sprintf("More than one resource could be the %s of %s: %s.", what, l.id, strings.Join(ids(matches), ", ")),
				Remedy: "Delete those that do not belong, or remove their tags.",
			})
		}
		if len(matches) > 0 {
			return matches[0]
		}
	}
	return found[T]{}
}

func named[T any](name string) func(found[T]) bool {
	return func(f found[T]) bool { return f.tags[tagName] == name }
}

func anyOne[T any](found[T]) bool { return true }

// withClusterTag is the filter for what has the cluster's tag. A survey has no cluster, and reads the whole region.
func (l *look) withClusterTag() []ec2types.Filter {
	if l.id == "" {
		return nil
	}
	return filter("tag:"+clusterTag(l.id), owned)
}

// ofCluster checks what withClusterTag let through, because what it keeps may be deleted.
func ofCluster[T any](l *look, list []found[T]) []found[T] {
	return where(list, func(f found[T]) bool { return l.id == "" || l.hasClusterTag(f.item) })
}
