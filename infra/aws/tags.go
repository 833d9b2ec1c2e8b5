package aws

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"

	sdk "github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	iamtypes "github.com/aws/aws-sdk-go-v2/service/iam/types"

	"github.com/berth-hcp/berth/infra"
	"github.com/berth-hcp/berth/k8s/api/v1alpha1"
)

const (
	tagOwner         = v1alpha1.Prefix + "owner"
	tagName          = "Name"
	tagClusterPrefix = "kubernetes.io/cluster/"
	tagInfraID       = "hypershift.openshift.io/infra-id"
	tagClusterName   = "hypershift.openshift.io/cluster-name"
	tagSource        = "hypershift.openshift.io/source"
	tagPublicELB     = "kubernetes.io/role/elb"
	tagInternalELB   = "kubernetes.io/role/internal-elb"
	tagKarpenter     = "karpenter.sh/discovery"

	owned = "owned"
)

func clusterTag(infraID string) string { return tagClusterPrefix + infraID }

func reservedTag(key string) bool {
	key = strings.ToLower(key)
	return key == strings.ToLower(tagName) || slices.ContainsFunc(
		[]string{"aws:", "kubernetes.io/", v1alpha1.Prefix, tagInfraID, tagClusterName, tagSource},
		func(prefix string) bool { return strings.HasPrefix(key, prefix) })
}

type tags map[string]string

func tagsFrom[T any](list []T, pair func(T) (key, value *string)) tags {
	t := tags{}
	for _, tag := range list {
		key, value := pair(tag)
		t[sdk.ToString(key)] = sdk.ToString(value)
	}
	return t
}

func tagList[T any](t tags, tag func(key, value *string) T) []T {
	return mapped(slices.Sorted(maps.Keys(t)), func(key string) T { return tag(&key, new(t[key])) })
}

func (t tags) ec2() []ec2types.Tag {
	return tagList(t, func(key, value *string) ec2types.Tag { return ec2types.Tag{Key: key, Value: value} })
}

func (t tags) iam() []iamtypes.Tag {
	return tagList(t, func(key, value *string) iamtypes.Tag { return iamtypes.Tag{Key: key, Value: value} })
}

func tagsFromIAM(list []iamtypes.Tag) tags {
	return tagsFrom(list, func(t iamtypes.Tag) (*string, *string) { return t.Key, t.Value })
}

func (t tags) with(more ...tags) tags {
	all := tags{}
	for _, m := range append([]tags{t}, more...) {
		maps.Copy(all, m)
	}
	return all
}

// clusters lists the infra IDs whose cluster tag says "owned".
func (t tags) clusters() []string {
	var ids []string
	for key, value := range t {
		if id, ok := strings.CutPrefix(key, tagClusterPrefix); ok && value == owned {
			ids = append(ids, id)
		}
	}
	return ids
}

func (l *look) userTags() tags {
	return tagsFrom(l.spec.ResourceTags, func(t v1alpha1.AWSTag) (*string, *string) { return &t.Key, &t.Value })
}

// newTags are those of a new resource. The ones that only say where it came from are never compared.
func (l *look) newTags(own tags) tags {
	return l.userTags().with(own, tags{tagOwner: l.Mark(), tagInfraID: l.id, tagSource: "berth"})
}

// networkTags are what every EC2 resource and zone must have. The name may be empty.
func (l *look) networkTags(name string) tags {
	t := tags{clusterTag(l.id): owned}
	if name != "" {
		t[tagName] = name
	}
	return t
}

func (l *look) newNetworkTags(own tags) tags {
	return l.newTags(own).with(tags{tagClusterName: l.layout.ClusterName})
}

func (l *look) tagged(kind ec2types.ResourceType, own tags) []ec2types.TagSpecification {
	return []ec2types.TagSpecification{{ResourceType: kind, Tags: l.newNetworkTags(own).ec2()}}
}

// retag writes and removes tags of one resource. Either may be empty.
type retag func(ctx context.Context, id string, set tags, remove []string) error

// keepTags adds the setting that keeps a resource's own tags, the user's and the owner's mark. It leaves all others.
func (l *look) keepTags(n *infra.Node, have, own tags, write retag) {
	user := l.userTags()
	setting := l.graph.Set(n, &infra.Node{Intent: fmt.Sprintf("tags/%.4x", sha256.Sum256(fmt.Append(nil, user)))})
	if n.Supplied || have == nil {
		return
	}
	set := user.with(own, tags{tagOwner: l.Mark()})
	maps.DeleteFunc(set, func(key, value string) bool { return have[key] == value })
	remove := where(l.before.TagKeys, func(key string) bool { return have[key] != "" && user[key] == "" })
	l.layout.TagKeys = union(l.layout.TagKeys, remove)
	if wrong := append(slices.Sorted(maps.Keys(set)), remove...); len(wrong) > 0 {
		setting.Drift = fmt.Sprintf("Its tags differ: %s.", strings.Join(wrong, ", "))
		setting.Benign = slices.Equal(wrong, []string{tagOwner})
		setting.Repair = func(ctx context.Context) error { return write(ctx, n.ID, set, remove) }
	}
}

// retagWith joins a service's two calls, and makes neither with nothing to do.
func retagWith(add func(context.Context, string, tags) error, drop func(context.Context, string, []string) error) retag {
	return func(ctx context.Context, id string, set tags, remove []string) error {
		if len(remove) > 0 {
			if err := drop(ctx, id, remove); err != nil {
				return err
			}
		}
		if len(set) == 0 {
			return nil
		}
		return add(ctx, id, set)
	}
}

func (s *session) retagEC2() retag {
	return retagWith(
		func(ctx context.Context, id string, set tags) error {
			return done(s.ec2.CreateTags(ctx, &ec2.CreateTagsInput{Resources: []string{id}, Tags: set.ec2()}))
		},
		func(ctx context.Context, id string, keys []string) error {
			list := mapped(keys, func(key string) ec2types.Tag { return ec2types.Tag{Key: &key} })
			return done(s.ec2.DeleteTags(ctx, &ec2.DeleteTagsInput{Resources: []string{id}, Tags: list}))
		})
}
