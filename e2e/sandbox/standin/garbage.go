package standin

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// collectSecret deletes a Secret whose owners have all gone.
func (s *StandIns) collectSecret(ctx context.Context, secret *corev1.Secret) (again bool, err error) {
	if len(secret.OwnerReferences) == 0 || secret.DeletionTimestamp != nil {
		return false, nil
	}
	// The cache may not have heard of a new owner yet.
	for _, reader := range []client.Reader{s.cached, s.live} {
		if owned, err := hasOwner(ctx, reader, secret); owned || err != nil {
			return true, err
		}
	}
	return false, s.live.Delete(ctx, secret, client.Preconditions{ResourceVersion: &secret.ResourceVersion})
}

func hasOwner(ctx context.Context, reader client.Reader, object client.Object) (bool, error) {
	for _, ref := range object.GetOwnerReferences() {
		owner := &metav1.PartialObjectMetadata{TypeMeta: metav1.TypeMeta{APIVersion: ref.APIVersion, Kind: ref.Kind}}
		err := reader.Get(ctx, client.ObjectKey{Namespace: object.GetNamespace(), Name: ref.Name}, owner)
		if client.IgnoreNotFound(err) != nil || owner.UID == ref.UID {
			return err == nil, err
		}
	}
	return false, nil
}
