package azurecloud

import (
	"crypto/rand"
	"strings"
	"sync"
	"time"

	"github.com/google/uuid"
)

// Key is a service principal's credential. Its secret is random, so a test can
// search replies and logs for it.
type Key struct {
	TenantID     string
	ClientID     string
	ClientSecret string
}

// Quotas are what a subscription reports and enforces. Groups and
// RoleAssignments count in the whole subscription, the rest in each location.
type Quotas struct {
	Groups          int
	RoleAssignments int
	VirtualNetworks int
	SecurityGroups  int
	PublicIPs       int
	LoadBalancers   int
	StorageAccounts int
	Cores           int
	CoresPerFamily  int
}

// Subscription is an Azure subscription in a tenant of its own. It shares
// nothing with any other but the names of storage accounts. Its methods are
// safe for concurrent use.
type Subscription struct {
	ID string
	// Key is for the code under test: its calls meet the subscription's delay,
	// permissions and faults, and are logged.
	Key

	cloud  *Cloud
	ownKey Key
	guest  bool

	mu           sync.Mutex
	cloudName    string
	secrets      map[string]bool
	delay        time.Duration
	lroDuration  time.Duration
	quotas       Quotas
	allowed      []string
	denied       []string
	features     map[string]bool // by lower-case name
	unregistered map[string]bool // by lower-case namespace
	locks        map[string]int  // by lower-case scope
	faults       []*activeFault
	calls        []Call
	resources    map[string]*resource // by lower-case ID
	operations   map[string]*operation
	running      []*operation
	serial       int
}

// NewSubscription opens an empty subscription in the public cloud, with
// generous quotas, every provider registered and no feature.
func (c *Cloud) NewSubscription() *Subscription {
	return c.open(uuid.NewString(), uuid.NewString(), false)
}

func (c *Cloud) open(id, tenant string, guest bool) *Subscription {
	s := &Subscription{
		ID:        id,
		guest:     guest,
		Key:       Key{TenantID: tenant, ClientID: uuid.NewString(), ClientSecret: newSecret()},
		cloud:     c,
		ownKey:    Key{TenantID: tenant, ClientID: uuid.NewString(), ClientSecret: newSecret()},
		cloudName: PublicCloud,
		quotas: Quotas{
			Groups: 980, RoleAssignments: 4000, VirtualNetworks: 1000, SecurityGroups: 5000,
			PublicIPs: 1000, LoadBalancers: 1000, StorageAccounts: 250, Cores: 10000, CoresPerFamily: 10000,
		},
		features:     map[string]bool{},
		unregistered: map[string]bool{},
		locks:        map[string]int{},
		resources:    map[string]*resource{},
		operations:   map[string]*operation{},
	}
	s.secrets = map[string]bool{s.ClientSecret: true}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.subscriptions[s.ID], c.tenants[tenant] = s, s
	return s
}

func newSecret() string { return "az8Q~" + rand.Text() }

// Subscription finds a subscription by its ID, or returns nil.
func (c *Cloud) Subscription(id string) *Subscription {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.subscriptions[strings.ToLower(id)]
}

// locked runs f on the subscription as it is now, with what was due finished.
func (s *Subscription) locked(f func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.settle()
	f()
}

// NewKey issues another secret for the subscription's service principal.
func (s *Subscription) NewKey() Key {
	key := s.Key
	key.ClientSecret = newSecret()
	s.locked(func() { s.secrets[key.ClientSecret] = true })
	return key
}

// Revoke makes a secret unknown. Unlike on Azure, its tokens stop working too,
// so that a test need not wait an hour.
func (s *Subscription) Revoke(key Key) { s.locked(func() { delete(s.secrets, key.ClientSecret) }) }

// SetCloud moves the subscription to PublicCloud, USGovernmentCloud or
// ChinaCloud, which decides its token audience and its locations.
func (s *Subscription) SetCloud(name string) {
	if audiences[name] == nil {
		panic("azurecloud: no cloud is named " + name)
	}
	s.locked(func() { s.cloudName = name })
}

// CloudName is the cloud that the subscription is in.
func (s *Subscription) CloudName() (name string) {
	s.locked(func() { name = s.cloudName })
	return name
}

// SetDelay adds d to each call, half before it takes effect and half after.
func (s *Subscription) SetDelay(d time.Duration) { s.locked(func() { s.delay = d }) }

// SetLRODuration makes each long-running operation take d. With a whole number
// of seconds, replies carry Retry-After, as Azure's do; otherwise, as by
// default, they also carry Retry-After-Ms, which the SDK prefers.
func (s *Subscription) SetLRODuration(d time.Duration) { s.locked(func() { s.lroDuration = d }) }

// SetQuotas changes the subscription's quotas:
//
//	subscription.SetQuotas(func(q *azurecloud.Quotas) { q.PublicIPs = 0 })
func (s *Subscription) SetQuotas(change func(*Quotas)) { s.locked(func() { change(&s.quotas) }) }

// Deny refuses RBAC actions, such as "Microsoft.Network/virtualNetworks/write"
// or "Microsoft.Authorization/*/write", in place of those denied before.
func (s *Subscription) Deny(actions ...string) { s.locked(func() { s.denied = actions }) }

// AllowOnly refuses every RBAC action but these. With none, it allows all again.
func (s *Subscription) AllowOnly(actions ...string) { s.locked(func() { s.allowed = actions }) }

// EncryptionAtHost is the feature without which no VM may encrypt at its host.
const EncryptionAtHost = "Microsoft.Compute/EncryptionAtHost"

// SetFeature registers or unregisters a feature, such as EncryptionAtHost.
func (s *Subscription) SetFeature(name string, registered bool) {
	s.locked(func() { s.features[strings.ToLower(name)] = registered })
}

// UnregisterProvider refuses writes to a namespace, such as "Microsoft.Storage",
// until a client registers it.
func (s *Subscription) UnregisterProvider(namespace string) {
	s.locked(func() { s.unregistered[strings.ToLower(namespace)] = true })
}

// Lock puts a CanNotDelete lock on a group or a resource.
func (s *Subscription) Lock(id string) (unlock func()) {
	s.locked(func() { s.locks[strings.ToLower(id)]++ })
	return func() { s.locked(func() { s.locks[strings.ToLower(id)]-- }) }
}
