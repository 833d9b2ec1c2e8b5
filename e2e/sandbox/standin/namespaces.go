package standin

import (
	"context"
	"errors"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/discovery"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// namespaceDeleter empties a deleted namespace, waits for the finalizers of what was in it, and lets it go.
type namespaceDeleter struct {
	live client.Client
	api  discovery.DiscoveryInterface
	// Nothing can be added to a deleted namespace, so a kind found empty stays empty.
	remaining table[types.UID, []schema.GroupVersionKind]
}

func (d *namespaceDeleter) reconcile(ctx context.Context, namespace *corev1.Namespace) (again bool, err error) {
	if namespace.DeletionTimestamp == nil || len(namespace.Spec.Finalizers) == 0 {
		return false, nil
	}
	kinds := d.remaining.take(namespace.UID)
	if kinds == nil {
		if kinds, err = d.namespacedKinds(); err != nil {
			return false, err
		}
	}
	var remaining []schema.GroupVersionKind
	for _, kind := range kinds {
		empty, err := d.deleteAll(ctx, namespace.Name, kind)
		if err != nil {
			return false, err
		}
		if !empty {
			remaining = append(remaining, kind)
		}
	}
	if remaining != nil {
		d.remaining.set(namespace.UID, remaining)
		return true, nil
	}
	namespace.Spec.Finalizers = nil
	return false, d.live.SubResource("finalize").Update(ctx, namespace)
}

func (d *namespaceDeleter) namespacedKinds() ([]schema.GroupVersionKind, error) {
	lists, err := d.api.ServerPreferredNamespacedResources()
	if err != nil {
		return nil, err
	}
	var kinds []schema.GroupVersionKind
	for _, list := range discovery.FilteredBy(discovery.SupportsAllVerbs{Verbs: []string{"list", "delete"}}, lists) {
		for _, resource := range list.APIResources {
			kinds = append(kinds, schema.FromAPIVersionAndKind(list.GroupVersion, resource.Kind))
		}
	}
	return kinds, nil
}

func (d *namespaceDeleter) deleteAll(ctx context.Context, namespace string, kind schema.GroupVersionKind) (empty bool, err error) {
	var list metav1.PartialObjectMetadataList
	list.SetGroupVersionKind(kind.GroupVersion().WithKind(kind.Kind + "List"))
	err = d.live.List(ctx, &list, client.InNamespace(namespace))
	for _, object := range list.Items {
		if object.DeletionTimestamp == nil {
			object.SetGroupVersionKind(kind)
			err = errors.Join(err, client.IgnoreNotFound(d.live.Delete(ctx, &object)))
		}
	}
	return len(list.Items) == 0, err
}
