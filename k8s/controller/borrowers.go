package controller

import (
	"context"
	"encoding/json"
	"fmt"
	"strconv"
	"strings"

	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/berth-hcp/berth/infra"
	"github.com/berth-hcp/berth/k8s/api/v1alpha1"
	"github.com/berth-hcp/berth/k8s/catalog"
)

// borrowed returns a problem if another HCI was given a resource that destroying this one would remove.
// The cloud cannot tell: a subnet that nothing runs in yet looks unused.
func (e *engine) borrowed(ctx context.Context, h *hci) (*infra.Problem, error) {
	var all v1alpha1.HostedClusterInfrastructureList
	if err := e.List(ctx, &all, client.UnsafeDisableDeepCopy); err != nil {
		return nil, err
	}
	doomed := catalog.Remaining(h)
	for i := range all.Items {
		other := &all.Items[i]
		if other.Spec.Infrastructure == nil || other.InfraID() == h.InfraID() {
			continue
		}
		values, _ := json.Marshal(other.Spec.Infrastructure) // strings alone, which always encode
		supplied := strings.ToLower(string(values))          // some clouds' IDs come in any case
		for _, resource := range doomed {
			if strings.Contains(supplied, strconv.Quote(strings.ToLower(resource.ID))) {
				return &infra.Problem{
					Reason: infra.ReasonBlocked,
					Cause:  fmt.Sprintf("%s %s was supplied to %s.", resource.Kind, resource.ID, mention(other, h)),
					Remedy: "Delete that one first.",
				}, nil
			}
		}
	}
	return nil, nil
}
