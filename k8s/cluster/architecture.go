package cluster

import (
	"fmt"
	"strings"

	hyperv1 "github.com/openshift/hypershift/api/hypershift/v1beta1"

	"github.com/berth-hcp/berth/k8s/refusal"
)

// architectureOfTag holds the endings of the release tags that are for one architecture alone.
var architectureOfTag = map[string]string{"-x86_64": hyperv1.ArchitectureAMD64, "-aarch64": hyperv1.ArchitectureARM64}

// checkArchitectures refuses a pool that the operator would never start.
func checkArchitectures(image string, pools []*hyperv1.NodePool) error {
	for ending, architecture := range architectureOfTag {
		for i, pool := range pools {
			if strings.HasSuffix(image, ending) && pool.Spec.Arch != architecture {
				return refusal.OfField(refusal.Invalid, fmt.Sprintf("nodePools[%d].size", i),
					"this size is %s, and the release is for %s alone; pick another size, or a multi-architecture release", pool.Spec.Arch, architecture)
			}
		}
	}
	return nil
}
