package hub

import (
	"cmp"
	"context"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/version"
)

// Release is an OpenShift release that the hub offers.
type Release struct {
	Name    string // of the ClusterImageSet
	Image   string
	Version string // empty where neither the image nor the name tells
}

// Releases returns the visible ClusterImageSets, the best default first: the newest that is no preview.
// Restricted says that the hub has ClusterImageSets, even if all are hidden, so that no other image will do.
func (h *Hub) Releases(ctx context.Context) (releases []Release, restricted bool, err error) {
	if !h.APIs.ClusterImageSets {
		return nil, false, nil
	}
	list := unstructuredList(clusterImageSetKind)
	if err := h.List(ctx, list); err != nil {
		return nil, false, err
	}
	for _, set := range list.Items {
		image, _, _ := unstructured.NestedString(set.Object, "spec", "releaseImage")
		if image != "" && set.GetLabels()["visible"] != "false" {
			releases = append(releases, Release{Name: set.GetName(), Image: image, Version: cmp.Or(ImageVersion(image), versionPattern.FindString(set.GetName()))})
		}
	}
	slices.SortFunc(releases, bestFirst)
	return releases, len(list.Items) > 0, nil
}

var versionPattern = regexp.MustCompile(`\d+\.\d+\.\d+(-(ec|fc|rc)\.\d+)?`)

// ImageVersion returns the version in an image's tag, or empty.
func ImageVersion(image string) string {
	name, _, _ := strings.Cut(image[strings.LastIndex(image, "/")+1:], "@")
	_, tag, _ := strings.Cut(name, ":")
	return versionPattern.FindString(tag)
}

func bestFirst(a, b Release) int {
	va, vb := a.semantic(), b.semantic()
	switch {
	case (va.PreRelease() == "") != (vb.PreRelease() == ""):
		return cmp.Compare(va.PreRelease(), vb.PreRelease())
	case va.GreaterThan(vb):
		return -1
	case va.LessThan(vb):
		return 1
	}
	// A multi-architecture image runs on any host and any node.
	return cmp.Or(cmp.Compare(strings.Count(b.Image, "-multi"), strings.Count(a.Image, "-multi")), cmp.Compare(a.Name, b.Name))
}

func (r Release) semantic() *version.Version {
	if v, err := version.ParseSemantic(r.Version); err == nil {
		return v
	}
	return version.MustParseSemantic("0.0.0-unknown")
}
