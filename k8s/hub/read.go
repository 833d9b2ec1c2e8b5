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
	ctx, cancel := context.WithTimeout(ctx, settleTimeout)
	defer cancel()
	changed := h.Changes.Subscribe(ctx)
	cached := written.DeepCopyObject().(client.Object)
	for {
		found, err := Find(ctx, h, written.GetNamespace(), written.GetName(), cached)
		if err != nil || found && !older(cached, written) {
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
