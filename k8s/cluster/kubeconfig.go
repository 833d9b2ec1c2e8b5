package cluster

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/berth-hcp/berth/k8s/access"
	"github.com/berth-hcp/berth/k8s/hub"
	"github.com/berth-hcp/berth/k8s/refusal"
)

// Kubeconfig returns a cluster's admin kubeconfig, to a user who may update the cluster.
func (s *Service) Kubeconfig(ctx context.Context, user access.User, namespace, name string) ([]byte, error) {
	hc, err := s.guarded(ctx, user, access.Update, namespace, name)
	if err != nil {
		return nil, err
	}
	var secret corev1.Secret
	if ref := hc.Status.KubeConfig; ref != nil {
		if _, err := hub.Find(ctx, s.Hub.Live, namespace, ref.Name, &secret); err != nil {
			return nil, err
		}
	}
	// The operator names any Secret of the usual name in the status, even one that was there for another cluster.
	own := slices.ContainsFunc(secret.OwnerReferences, func(owner metav1.OwnerReference) bool { return owner.UID == hc.UID })
	if !own || len(secret.Data["kubeconfig"]) == 0 {
		return nil, refusal.New(refusal.Conflict, "Cluster %q has no kubeconfig yet. It gets one when its control plane is up.", name)
	}
	return secret.Data["kubeconfig"], nil
}
