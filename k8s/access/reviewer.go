package access

import (
	"context"
	"fmt"
	"sync/atomic"
	"time"

	authorizationv1 "k8s.io/api/authorization/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/util/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/berth-hcp/berth/k8s/hub"
	"github.com/berth-hcp/berth/k8s/refusal"
)

const (
	// answerLifetime bounds how stale an answer can be where an authorizer other than RBAC decides.
	answerLifetime = time.Minute
	// authorizerLag is how long after Berth the API server's own authorizer may see an RBAC change.
	authorizerLag = 2 * time.Second
)

// Reviewer answers by SubjectAccessReview. Answers that decide what a page shows are kept until a
// role or binding changes; those that guard a write or a kubeconfig are asked anew each time.
type Reviewer struct {
	reviews client.Writer
	answers atomic.Pointer[answers]
}

// answers holds what was asked since the last RBAC change.
type answers struct {
	*cache.Expiring
	trustFrom time.Time
}

// NewReviewer must be called before the hub's manager starts.
func NewReviewer(ctx context.Context, h *hub.Hub) (*Reviewer, error) {
	r := &Reviewer{reviews: h.Client}
	r.forget()
	for _, kind := range []string{"Role", "RoleBinding", "ClusterRole", "ClusterRoleBinding"} {
		err := h.OnChange(ctx, hub.Metadata(rbacv1.SchemeGroupVersion.WithKind(kind)), func() {
			r.forget()
			h.Changes.Notify()
		})
		if err != nil {
			return nil, err
		}
	}
	return r, nil
}

func (r *Reviewer) forget() {
	r.answers.Store(&answers{Expiring: cache.NewExpiring(), trustFrom: time.Now().Add(authorizerLag)})
}

// Require refuses unless the user has every right at this moment.
func (r *Reviewer) Require(ctx context.Context, user User, rights ...Right) error {
	for _, right := range rights {
		allowed, err := r.review(ctx, user, right)
		if err != nil {
			return err
		}
		if !allowed {
			return refusal.New(refusal.Forbidden, "You may not %s. Ask an administrator for that right.", right)
		}
	}
	return nil
}

func (r *Reviewer) review(ctx context.Context, user User, right Right) (bool, error) {
	if user.Name == "" {
		return false, nil
	}
	review := &authorizationv1.SubjectAccessReview{Spec: authorizationv1.SubjectAccessReviewSpec{
		User: user.Name, UID: user.UID, Groups: user.Groups, Extra: map[string]authorizationv1.ExtraValue{},
		ResourceAttributes: &authorizationv1.ResourceAttributes{
			Verb: string(right.verb), Group: right.resource.group, Resource: right.resource.name,
			Namespace: right.namespace, Name: right.name,
		},
	}}
	for key, values := range user.Extra {
		review.Spec.Extra[key] = values
	}
	if err := r.reviews.Create(ctx, review); err != nil {
		return false, fmt.Errorf("review the right to %s: %w", right, err)
	}
	return review.Status.Allowed, nil
}
