package credential

import (
	"testing"

	"github.com/berth-hcp/berth/infra"
	"github.com/berth-hcp/berth/k8s/api/v1alpha1"
)

func TestAPlatformOfANewerBerthIsAProblemAndNoPanic(t *testing.T) {
	var unknown infra.Cloud
	if _, err := credentialWith(compact, "").Cloud(unknown); err == nil || infra.AsProblem(err).Reason != v1alpha1.ReasonInvalidSpec {
		t.Errorf("got %v", err)
	}
}
