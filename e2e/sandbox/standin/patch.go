package standin

import (
	"context"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
)

// edit applies change to object, and returns it as it was.
func edit(object client.Object, change func()) (before client.Object, changed bool) {
	before = object.DeepCopyObject().(client.Object)
	change()
	return before, !equality.Semantic.DeepEqual(before, object)
}

// patch keeps the fields that newer CRDs have and our Go types lack, which an update would drop.
func (s *StandIns) patch(ctx context.Context, object client.Object, change func()) error {
	if before, changed := edit(object, change); changed {
		return s.live.Patch(ctx, object, client.MergeFromWithOptions(before, client.MergeFromWithOptimisticLock{}))
	}
	return nil
}

// updateStatus cannot be a merge patch: a version's history has required fields that are null.
func (s *StandIns) updateStatus(ctx context.Context, object client.Object, change func()) error {
	if _, changed := edit(object, change); changed {
		return s.live.Status().Update(ctx, object)
	}
	return nil
}

func (s *StandIns) addFinalizer(ctx context.Context, object client.Object, name string) error {
	return s.patch(ctx, object, func() { controllerutil.AddFinalizer(object, name) })
}

func (s *StandIns) removeFinalizer(ctx context.Context, object client.Object, name string) error {
	return s.patch(ctx, object, func() { controllerutil.RemoveFinalizer(object, name) })
}

// verdict is a condition without its type and times.
type verdict struct {
	holds           bool
	reason, message string
}

var (
	asExpected = verdict{holds: true, reason: "AsExpected"}
	notSo      = verdict{reason: "AsExpected"}
)

func (v verdict) status() metav1.ConditionStatus {
	if v.holds {
		return metav1.ConditionTrue
	}
	return metav1.ConditionFalse
}

func (v verdict) set(conditions *[]metav1.Condition, kind string, generation int64) {
	meta.SetStatusCondition(conditions, metav1.Condition{
		Type: kind, Status: v.status(), Reason: v.reason, Message: v.message, ObservedGeneration: generation,
	})
}
