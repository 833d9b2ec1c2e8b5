package cluster

import (
	"testing"

	hyperv1 "github.com/openshift/hypershift/api/hypershift/v1beta1"
)

func TestAnArmPoolNeedsAReleaseThatRunsThere(t *testing.T) {
	pools := []*hyperv1.NodePool{{Spec: hyperv1.NodePoolSpec{Arch: hyperv1.ArchitectureARM64}}}
	for image, works := range map[string]bool{"r:4.20.2-multi": true, "r:4.20.2-aarch64": true, "r@sha256:0a": true, "r:4.20.2-x86_64": false} {
		if err := checkArchitectures(image, pools); (err == nil) != works {
			t.Errorf("%s: got %v", image, err)
		}
	}
}
