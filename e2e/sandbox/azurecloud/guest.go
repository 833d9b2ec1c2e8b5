package azurecloud

import (
	"strings"
	"sync"

	"github.com/google/uuid"
)

// guests are the tenants and subscriptions that clients have made up.
type guests struct {
	// The lock comes before any other, and keeps a subscription from other clients until it is prepared.
	sync.Mutex
	prepare func(*Subscription)
}

// TakeUnknownKeys makes a credential with made-up values work. An unknown tenant takes any client
// and secret, and each unknown subscription that they name is opened and given to prepare.
func (c *Cloud) TakeUnknownKeys(prepare func(*Subscription)) {
	c.guests.Lock()
	defer c.guests.Unlock()
	c.guests.prepare = prepare
}

// tenant returns the subscription that signs a tenant's clients in, or nil.
func (c *Cloud) tenant(id string) *Subscription {
	c.guests.Lock()
	defer c.guests.Unlock()
	c.mu.Lock()
	s := c.tenants[id]
	c.mu.Unlock()
	if s == nil && c.guests.prepare != nil {
		return c.open(uuid.NewString(), id, true)
	}
	return s
}

// sibling returns the subscription that a guest's call names, or s if that is another tenant's.
func (s *Subscription) sibling(id string) *Subscription {
	c := s.cloud
	c.guests.Lock()
	defer c.guests.Unlock()
	switch named := c.Subscription(id); {
	case named == nil:
		named = c.open(strings.ToLower(id), s.TenantID, true)
		c.guests.prepare(named)
		return named
	case named.TenantID == s.TenantID:
		return named
	}
	return s
}
