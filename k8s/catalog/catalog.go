// Package catalog holds the use cases of HCIs. Each checks the user's access and its
// input itself, and returns only what that user may see.
package catalog

import (
	"context"
	"slices"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/berth-hcp/berth/k8s/access"
	"github.com/berth-hcp/berth/k8s/api/v1alpha1"
	"github.com/berth-hcp/berth/k8s/hub"
	"github.com/berth-hcp/berth/k8s/refusal"
)

// HCI is short for the resource that this package is about.
type HCI = v1alpha1.HostedClusterInfrastructure

// Service holds the use cases of HCIs.
type Service struct {
	Hub    *hub.Hub
	Access *access.Reviewer
}

// List returns the HCIs that the user may see, by namespace and name. An empty namespace means all of them.
func (s *Service) List(ctx context.Context, user access.User, namespace string) ([]Entry, error) {
	var list v1alpha1.HostedClusterInfrastructureList
	if err := s.Hub.List(ctx, &list, client.InNamespace(namespace)); err != nil {
		return nil, err
	}
	viewer := s.Access.Viewer(ctx, user)
	var entries []Entry
	for i := range list.Items {
		hci := &list.Items[i]
		if !viewer.Sees(access.HCIs, hci.Namespace, hci.Name) {
			continue
		}
		entry, err := s.entry(ctx, viewer, hci)
		if err != nil {
			return nil, err
		}
		entries = append(entries, entry)
	}
	slices.SortFunc(entries, func(a, b Entry) int { return hub.ByName(a.HCI, b.HCI) })
	return entries, viewer.Err()
}

// Get returns one HCI.
func (s *Service) Get(ctx context.Context, user access.User, namespace, name string) (Entry, error) {
	viewer := s.Access.Viewer(ctx, user)
	hci, err := Visible(ctx, s.Hub, viewer, namespace, name)
	if err != nil {
		return Entry{}, err
	}
	return s.entry(ctx, viewer, hci)
}

// Visible returns an HCI whole, for other use cases. One that the viewer may not see is refused like one that is not there.
func Visible(ctx context.Context, h *hub.Hub, viewer *access.Viewer, namespace, name string) (*HCI, error) {
	if viewer.Sees(access.HCIs, namespace, name) {
		hci := &HCI{}
		if found, err := h.Lookup(ctx, namespace, name, hci); found || err != nil {
			return hci, err
		}
	}
	if err := viewer.Err(); err != nil {
		return nil, err
	}
	return nil, refusal.New(refusal.NotFound, "There is no infrastructure %q in namespace %q.", name, namespace)
}

// Namespaces returns the namespaces where the user may create HCIs.
func (s *Service) Namespaces(ctx context.Context, user access.User) ([]string, error) {
	namespaces, err := s.Hub.Namespaces(ctx)
	if err != nil {
		return nil, err
	}
	viewer := s.Access.Viewer(ctx, user)
	namespaces = slices.DeleteFunc(namespaces, func(namespace string) bool {
		return !viewer.May(access.To(access.Create, access.HCIs).In(namespace))
	})
	return namespaces, viewer.Err()
}
