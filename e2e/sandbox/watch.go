package sandbox

import (
	"context"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/berth-hcp/berth/k8s/api/v1alpha1"
)

// WatchHCIs sends every change of the world's HCIs, until stop is called or five minutes have passed.
func (w *World) WatchHCIs(tb testing.TB) (changes <-chan watch.Event, stop func()) {
	tb.Helper()
	ctx, stop := context.WithTimeout(tb.Context(), 5*time.Minute)
	// Asked for the latest version instead, the API server gives up when an older etcd does not report progress.
	fromCache := &client.ListOptions{Namespace: w.Namespace, Raw: &metav1.ListOptions{ResourceVersion: "0"}}
	watcher, err := w.Client.Watch(ctx, &v1alpha1.HostedClusterInfrastructureList{}, fromCache)
	Must(tb, err)
	context.AfterFunc(ctx, watcher.Stop)
	return watcher.ResultChan(), stop
}
