package hub_test

import (
	"context"
	"slices"
	"strings"
	"testing"
	"time"

	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	clusterv1 "open-cluster-management.io/api/cluster/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/berth-hcp/berth/e2e/sandbox/hub"
)

const importer = `
apiVersion: v1
kind: ServiceAccount
metadata: {namespace: hypershift, name: importer}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: importer}
rules:
  - {apiGroups: [cluster.open-cluster-management.io], resources: [managedclusters], verbs: [create]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: importer}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: importer}
subjects: [{kind: ServiceAccount, namespace: hypershift, name: importer}]
`

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestHub(t *testing.T) {
	h, err := hub.Start(t.Context(), hub.Options{})
	must(t, err)
	t.Cleanup(h.Close)
	clientFor := func(t *testing.T, token string) client.Client {
		c, err := client.New(h.ConfigFor(token), client.Options{Scheme: h.Client.Scheme()})
		must(t, err)
		return c
	}

	t.Run("a made-up user passes TokenReview and has no rights", func(t *testing.T) {
		token := h.Token("auditor", "audit")
		review := &authenticationv1.TokenReview{Spec: authenticationv1.TokenReviewSpec{Token: token}}
		must(t, h.Client.Create(t.Context(), review))
		if user := review.Status.User; user.Username != "auditor" || !slices.Contains(user.Groups, "audit") {
			t.Errorf("got %+v", review.Status)
		}
		if err := clientFor(t, token).List(t.Context(), &corev1.SecretList{}); !apierrors.IsForbidden(err) {
			t.Errorf("listing Secrets: got %v, want forbidden", err)
		}
	})

	t.Run("an unknown token fails TokenReview", func(t *testing.T) {
		review := &authenticationv1.TokenReview{Spec: authenticationv1.TokenReviewSpec{Token: "unknown"}}
		must(t, h.Client.Create(t.Context(), review))
		if review.Status.Authenticated {
			t.Errorf("got %+v", review.Status)
		}
	})

	t.Run("accepting a ManagedCluster takes more than the right to create one", func(t *testing.T) {
		must(t, h.Apply(t.Context(), importer))
		token, err := h.ServiceAccountToken(t.Context(), "hypershift", "importer")
		must(t, err)
		c := clientFor(t, token)
		create := func(ctx context.Context, accepted bool) error {
			return c.Create(ctx, &clusterv1.ManagedCluster{
				ObjectMeta: metav1.ObjectMeta{Name: "wren"}, Spec: clusterv1.ManagedClusterSpec{HubAcceptsClient: accepted},
			}, client.DryRunAll)
		}
		// The API server takes a moment to load a new policy.
		must(t, wait.PollUntilContextTimeout(t.Context(), 100*time.Millisecond, time.Minute, true, func(ctx context.Context) (bool, error) {
			err := create(ctx, true)
			return err != nil && strings.Contains(err.Error(), "managedclusters/accept"), nil
		}))
		must(t, create(t.Context(), false))
	})
}
