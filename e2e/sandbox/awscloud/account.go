package awscloud

import (
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/credentials"
)

// Account is an AWS account that shares nothing with any other but the names
// of S3 buckets. Its methods are safe for concurrent use.
type Account struct {
	ID string
	// Key is for the code under test: its calls meet the account's delay,
	// permissions and faults, and are logged.
	Key

	cloud *Cloud
	owner Key

	mu      sync.Mutex
	calls   []Call
	delay   time.Duration
	quotas  Quotas
	allowed []string // nil allows everything
	denied  []string
	faults  []*activeFault
}

// Quotas are what an account reports and enforces. Like a new AWS account, each
// region starts with a default VPC, which counts.
type Quotas struct {
	VPCs             int `json:"vpcs"`
	Addresses        int `json:"addresses"`
	InternetGateways int `json:"internet_gateways"`
	NATsPerZone      int `json:"nats_per_zone"`
	OIDCProviders    int `json:"oidc_providers"`
	Roles            int `json:"roles"`
	HostedZones      int `json:"hosted_zones"`
}

// NewAccount opens an empty account with generous quotas.
func (c *Cloud) NewAccount() *Account {
	a := &Account{cloud: c, quotas: Quotas{
		VPCs: 200, Addresses: 500, InternetGateways: 200, NATsPerZone: 200, OIDCProviders: 100, Roles: 1000, HostedZones: 500,
	}}
	c.mu.Lock()
	a.ID = fmt.Sprint(710000000001 + int64(len(c.accounts)))
	c.accounts[a.ID] = a
	c.mu.Unlock()
	a.Key = a.NewKey()
	a.owner = c.issue(identity{account: a, owner: true}, false)
	return a
}

// Account finds an account by its ID, or returns nil.
func (c *Cloud) Account(id string) *Account {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.accounts[id]
}

// Config is for a test's or a stand-in's own calls, which bypass delay,
// permissions, faults and the call log.
func (a *Account) Config(region string) aws.Config {
	return a.cloud.Config(a.owner, region)
}

// Config signs calls to the emulator with any key.
func (c *Cloud) Config(key Key, region string) aws.Config {
	return aws.Config{
		Region:       region,
		BaseEndpoint: aws.String(c.URL),
		Credentials:  credentials.NewStaticCredentialsProvider(key.AccessKeyID, key.SecretAccessKey, key.SessionToken),
	}
}

// SetDelay adds d to each call, half before it takes effect and half after.
func (a *Account) SetDelay(d time.Duration) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.delay = d
}

// SetQuotas changes the account's quotas:
//
//	account.SetQuotas(func(q *awscloud.Quotas) { q.Addresses = 2 })
func (a *Account) SetQuotas(change func(*Quotas)) {
	a.mu.Lock()
	defer a.mu.Unlock()
	change(&a.quotas)
}

// Calls lists the calls since the last ResetCalls, refused ones too, in the
// order in which they took effect.
func (a *Account) Calls() []Call {
	a.mu.Lock()
	defer a.mu.Unlock()
	return slices.Clone(a.calls)
}

// Writes lists those of Calls that ask for a change.
func (a *Account) Writes() []Call {
	return slices.DeleteFunc(a.Calls(), func(c Call) bool { return !c.Write })
}

// ResetCalls empties the call log.
func (a *Account) ResetCalls() {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.calls = nil
}
