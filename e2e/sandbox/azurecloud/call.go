package azurecloud

import (
	"net/url"
	"slices"
	"strings"
	"time"
)

// The calls that no RBAC action governs are logged under these names.
const (
	ActionToken = "token" // a request for an access token
	ActionPoll  = "poll"  // a look at a long-running operation
)

// Call is one entry of a subscription's call log.
type Call struct {
	Method string
	Path   string // as sent; for most calls, a resource's ID
	Query  url.Values
	Body   string // empty for a token request
	// Action is the RBAC action, such as "Microsoft.Network/virtualNetworks/write".
	// For blobs it is "Microsoft.Storage/storageAccounts/blobServices/containers/blobs/write",
	// "…/read" or "…/delete", which a shared key needs no permission for.
	Action string
	// AlsoNeeds are the further permissions that Azure asks of this call, such
	// as "Microsoft.Network/networkSecurityGroups/join/action".
	AlsoNeeds []string
	Write     bool
	Time      time.Time
	Status    int
	Error     string // the code that it was refused with, if any
}

// Is reports whether the call's action fits a pattern, as in Azure RBAC: case
// is ignored, and * stands for anything.
func (c Call) Is(pattern string) bool { return fits(c.Action, pattern) }

func fits(action, pattern string) bool {
	action = strings.ToLower(action)
	head, tail, wild := strings.Cut(strings.ToLower(pattern), "*")
	rest, ok := strings.CutPrefix(action, head)
	if !ok || !wild {
		return ok && rest == ""
	}
	for i := range len(rest) + 1 {
		if fits(rest[i:], tail) {
			return true
		}
	}
	return false
}

// Calls lists the calls since the last ResetCalls, refused ones too, in the
// order in which they took effect.
func (s *Subscription) Calls() (calls []Call) {
	s.locked(func() { calls = slices.Clone(s.calls) })
	return calls
}

// Writes lists those of Calls that ask for a change.
func (s *Subscription) Writes() []Call {
	return slices.DeleteFunc(s.Calls(), func(c Call) bool { return !c.Write })
}

// ResetCalls empties the call log.
func (s *Subscription) ResetCalls() { s.locked(func() { s.calls = nil }) }
