package controller

import (
	"testing"

	"github.com/berth-hcp/berth/k8s/api/v1alpha1"
)

func TestOfTooManyLeftoversTheStatusKeepsThoseThatNeedAPerson(t *testing.T) {
	leftovers := append(make([]v1alpha1.Resource, 3000), v1alpha1.Resource{ID: "vol-1", State: v1alpha1.StateUnexplained})
	if got := mostUrgent(leftovers); len(got) != maxLeftovers || got[0].ID != "vol-1" {
		t.Errorf("got %d, beginning with %+v", len(got), got[0])
	}
}
