package install

import (
	"context"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Apply applies objects server-side and names each on w. It returns once the hub serves the HCI API.
func Apply(ctx context.Context, hub client.Client, objects []*unstructured.Unstructured, w io.Writer) error {
	for _, object := range objects {
		name := strings.ToLower(object.GetKind()) + "/" + object.GetName()
		err := hub.Apply(ctx, client.ApplyConfigurationFromUnstructured(object), client.FieldOwner("berth-install"), client.ForceOwnership)
		if err == nil && object.GetKind() == "CustomResourceDefinition" {
			err = awaitEstablished(ctx, hub, object)
		}
		if err != nil {
			return fmt.Errorf("apply %s: %w", name, err)
		}
		fmt.Fprintln(w, name, "applied")
	}
	return nil
}

func awaitEstablished(ctx context.Context, hub client.Client, crd *unstructured.Unstructured) error {
	return wait.PollUntilContextTimeout(ctx, 100*time.Millisecond, time.Minute, true, func(ctx context.Context) (bool, error) {
		err := hub.Get(ctx, client.ObjectKeyFromObject(crd), crd)
		conditions, _, _ := unstructured.NestedSlice(crd.Object, "status", "conditions")
		return slices.ContainsFunc(conditions, func(item any) bool {
			condition, _ := item.(map[string]any)
			return condition["type"] == "Established" && condition["status"] == "True"
		}), err
	})
}
