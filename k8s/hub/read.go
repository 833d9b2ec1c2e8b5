package hub

import (
	"context"
	"fmt"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/resourceversion"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Find reads one object, and reports whether it exists.
func Find(ctx context.Context, from client.Reader, namespace, name string, into client.Object) (bool, error) {
	if name == "" || len(rest.IsValidPathSegmentName(name))+len(rest.IsValidPathSegmentName(namespace)) > 0 {
		return false, nil
	}
	err := from.Get(ctx, client.ObjectKey{Namespace: namespace, Name: name}, into)
	if apierrors.IsNotFound(err) {
		return false, nil
	}
	return err == nil, err
}

// Lookup is Find in the cache and then, for what another replica may just have created, in the API server.
func (h *Hub) Lookup(ctx context.Context, namespace, name string, into client.Object) (bool, error) {
	if found, err := Find(ctx, h, namespace, name, into); found || err != nil {
		return found, err
	}
	return Find(ctx, h.Live, namespace, name, into)
}

const settleTimeout = 10 * time.Second

// Settle waits until the cache has a write that was just made, and with it every earlier write of that kind.
func (h *Hub) Settle(ctx context.Context, written client.Object) error {
	return h.await(ctx, written, func(cached client.Object) bool { return cached != nil && !older(cached, written) })
}

// SettleRemoval gives the cache time to show a deletion that was just made, so that the next page does too.
func (h *Hub) SettleRemoval(ctx context.Context, removed client.Object) {
	_ = h.await(ctx, removed, func(cached client.Object) bool { // the deletion stands, however far behind the cache is
		return cached == nil || cached.GetDeletionTimestamp() != nil || cached.GetUID() != removed.GetUID()
	})
}

// await passes the cached state of an object to done, or nil where there is none, until that is true.
func (h *Hub) await(ctx context.Context, object client.Object, done func(client.Object) bool) error {
	ctx, cancel := context.WithTimeout(ctx, settleTimeout)
	defer cancel()
	changed := h.Changes.Subscribe(ctx)
	for {
		cached := object.DeepCopyObject().(client.Object)
		found, err := Find(ctx, h, object.GetNamespace(), object.GetName(), cached)
		if !found {
			cached = nil
		}
		if err != nil || done(cached) {
			return err
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return fmt.Errorf("wait for the cache: %w", ctx.Err())
		}
	}
}

func older(a, b client.Object) bool {
	order, err := resourceversion.CompareResourceVersion(a.GetResourceVersion(), b.GetResourceVersion())
	return err != nil || order < 0
}
