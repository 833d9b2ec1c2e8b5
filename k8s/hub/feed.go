package hub

import (
	"context"
	"fmt"
	"sync"

	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Feed tells subscribers that something has changed, and nothing about what: each looks
// again with its own user's rights. Signals merge, so a slow subscriber holds up nobody.
type Feed struct {
	subscribers sync.Map // chan struct{} → nil
}

// Subscribe returns a channel that is signalled after each change, until ctx ends.
func (f *Feed) Subscribe(ctx context.Context) <-chan struct{} {
	changed := make(chan struct{}, 1)
	f.subscribers.Store(changed, nil)
	context.AfterFunc(ctx, func() { f.subscribers.Delete(changed) })
	return changed
}

// Notify signals every subscriber.
func (f *Feed) Notify() {
	for changed := range f.subscribers.Range {
		select {
		case changed.(chan struct{}) <- struct{}{}:
		default:
		}
	}
}

// OnChange caches a kind on every replica, and calls notify with the namespace of each change to it.
func (h *Hub) OnChange(ctx context.Context, kind client.Object, notify func(namespace string)) error {
	informer, err := h.Manager.GetCache().GetInformer(ctx, kind)
	if err != nil {
		return fmt.Errorf("watch %T: %w", kind, err)
	}
	changed := func(object any) {
		name, _ := toolscache.DeletionHandlingObjectToName(object) // without a name, it counts for every namespace
		notify(name.Namespace)
	}
	_, err = informer.AddEventHandler(toolscache.ResourceEventHandlerFuncs{
		AddFunc: changed, UpdateFunc: func(_, object any) { changed(object) }, DeleteFunc: changed,
	})
	return err
}
