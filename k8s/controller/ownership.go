package controller

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/util/resourceversion"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/berth-hcp/berth/infra"
	"github.com/berth-hcp/berth/k8s/api/v1alpha1"
	"github.com/berth-hcp/berth/k8s/hub"
)

// conflict returns a problem if another HCI on the hub owns this one's infra ID.
func (e *engine) conflict(ctx context.Context, h *hci) (*infra.Problem, error) {
	rivals, err := e.HCIs(ctx, hub.ByInfraID, h.InfraID())
	if err != nil || len(rivals) == 0 {
		return nil, err
	}
	owner := slices.MinFunc(rivals, func(a, b hci) int { return seniority(&a, &b) })
	if owner.UID == h.UID {
		return nil, nil
	}
	return &infra.Problem{
		Reason: v1alpha1.ReasonInfraIDConflict,
		Cause:  fmt.Sprintf("Infra ID %q belongs to %s.", h.InfraID(), mention(&owner, h)),
		Remedy: "Delete this one, which touches nothing, and create it again with another name or spec.infraID.",
	}, nil
}

// mention names another HCI in the status of h, whose readers may have no right to see other namespaces.
func mention(other, h *hci) string {
	if other.Namespace != h.Namespace {
		return "an infrastructure in another namespace"
	}
	return fmt.Sprintf("infrastructure %q", other.Name)
}

// seniority puts the oldest first. A restore gives new ages in any order, so having built or leased
// counts before age. Ages are whole seconds; within one, the first that the engine admitted stays
// first, and of two that nobody has written yet the resource versions tell the order.
func seniority(a, b *hci) int {
	byVersion, _ := resourceversion.CompareResourceVersion(a.ResourceVersion, b.ResourceVersion)
	return cmp.Or(
		trueFirst(hasActed(a), hasActed(b)),
		a.CreationTimestamp.Compare(b.CreationTimestamp.Time),
		trueFirst(controllerutil.ContainsFinalizer(a, v1alpha1.Finalizer), controllerutil.ContainsFinalizer(b, v1alpha1.Finalizer)),
		byVersion,
	)
}

// hasActed counts a damaged annotation as one that is there.
func hasActed(h *hci) bool {
	record, recordErr := h.Record()
	lease, leaseErr := h.Lease()
	return record != nil || lease != nil || recordErr != nil || leaseErr != nil
}

func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}
