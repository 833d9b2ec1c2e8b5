package access

import (
	"crypto/sha256"
	"time"

	"k8s.io/apimachinery/pkg/util/cache"
)

const (
	// answerLifetime bounds how stale an answer can be where an authorizer other than RBAC decides.
	answerLifetime = time.Minute
	// authorizerLag is how long after Berth the API server's own authorizer may see an RBAC change.
	authorizerLag = 2 * time.Second
)

// memory keeps answers until a role or binding changes that could alter them.
type memory struct {
	answers *cache.Expiring // question → answer
	changes *cache.Expiring // namespace, or "" for cluster roles and bindings → when it last changed
}

type question struct {
	identity [sha256.Size]byte
	right    Right
}

type answer struct {
	allowed bool
	asked   time.Time
}

func newMemory() memory { return memory{answers: cache.NewExpiring(), changes: cache.NewExpiring()} }

func (m memory) noteChange(namespace string) { m.changes.Set(namespace, time.Now(), 2*answerLifetime) }

// recall calls ask unless an earlier answer stands.
func (m memory) recall(q question, ask func() (bool, error)) (bool, error) {
	if stored, ok := m.answers.Get(q); ok {
		if a := stored.(answer); m.stands(a, "") && m.stands(a, q.right.namespace) {
			return a.allowed, nil
		}
	}
	asked := time.Now()
	allowed, err := ask()
	if err == nil {
		m.answers.Set(q, answer{allowed, asked}, answerLifetime)
	}
	return allowed, err
}

// stands keeps an answer that came hard on a change only until the authorizer is sure to have caught up.
func (m memory) stands(a answer, namespace string) bool {
	stored, ok := m.changes.Get(namespace)
	if !ok {
		return true
	}
	changed := stored.(time.Time)
	settled := changed.Add(authorizerLag)
	return a.asked.After(settled) || a.asked.After(changed) && time.Now().Before(settled)
}
