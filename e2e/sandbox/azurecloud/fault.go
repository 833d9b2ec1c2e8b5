package azurecloud

import (
	"cmp"
	"net/http"
	"slices"
	"strings"
	"time"
)

// Fault is one way for Azure to misbehave. It is a plain value that keeps no
// count, so one Fault can be injected into many subscriptions.
//
// Where a fault takes an action, that is an RBAC action such as
// "Microsoft.Network/virtualNetworks/write" or a pattern such as "*/delete" or
// "*". Token requests are met only by ActionToken itself.
type Fault struct {
	matches            func(*turn) bool
	skip, every, times int // times 0 is without end
	effect             func(*activeFault, *turn)
	onOperation        bool // met when an operation starts, not when a call arrives
}

// activeFault is a Fault in one subscription.
type activeFault struct {
	Fault
	seen, fired int
	history     map[string][]time.Time // of the calls about each thing
	dead        string                 // the secret of a client that has crashed
}

// Inject adds faults, which last until lift is called. A call that one fault
// refuses is not counted by those after it.
func (s *Subscription) Inject(faults ...Fault) (lift func()) {
	var added []*activeFault
	for _, f := range faults {
		added = append(added, &activeFault{Fault: f, history: map[string][]time.Time{}})
	}
	s.locked(func() { s.faults = append(s.faults, added...) })
	return func() {
		s.locked(func() {
			s.faults = slices.DeleteFunc(s.faults, func(f *activeFault) bool { return slices.Contains(added, f) })
		})
	}
}

func (s *Subscription) meetFaults(t *turn, onOperation bool) {
	for _, f := range s.faults {
		if !t.own && t.refusal == nil && f.onOperation == onOperation {
			f.meet(t)
		}
	}
}

func (s *Subscription) isDead(secret string) bool {
	return secret != "" && slices.ContainsFunc(s.faults, func(f *activeFault) bool { return f.dead == secret })
}

func (f *activeFault) meet(t *turn) {
	if f.matches == nil || !f.matches(t) {
		return
	}
	f.seen++
	due := f.seen > f.skip && (f.seen-f.skip)%max(f.every, 1) == 0
	if spent := f.times > 0 && f.fired == f.times; due && !spent {
		f.fired++
		f.effect(f, t)
	}
}

// Times makes the fault strike n times.
func (f Fault) Times(n int) Fault {
	f.times = n
	return f
}

// Always makes the fault strike until it is lifted.
func (f Fault) Always() Fault { return f.Times(0) }

// Every makes the fault strike each nth matching call, until it is lifted.
func (f Fault) Every(n int) Fault {
	f.every = n
	return f.Always()
}

// After lets the first n matching calls pass.
func (f Fault) After(n int) Fault {
	f.skip = n
	return f
}

func once(action string, effect func(*activeFault, *turn)) Fault {
	return Fault{times: 1, effect: effect, matches: func(t *turn) bool {
		return t.Is(action) && (t.Action != ActionToken || action == ActionToken)
	}}
}

// Throttle refuses an action once, with 429 and a Retry-After of one second.
// Unless operations take whole seconds, a short Retry-After-Ms overrides that.
func Throttle(action string) Fault {
	return once(action, func(_ *activeFault, t *turn) {
		t.throttle(time.Second)
		t.hurry(0)
	})
}

func (t *turn) throttle(wait time.Duration) {
	t.refusal = refuse(http.StatusTooManyRequests, "TooManyRequests", "The request is being throttled. Retry after %s seconds.", wholeSeconds(wait))
	t.replyHeader.Set("Retry-After", wholeSeconds(wait))
}

var statusOfCode = map[string]int{
	"InternalServerError":        http.StatusInternalServerError,
	"ServiceUnavailable":         http.StatusServiceUnavailable,
	"GatewayTimeout":             http.StatusGatewayTimeout,
	"RetryableError":             http.StatusTooManyRequests,
	"AuthorizationFailed":        http.StatusForbidden,
	"RequestDisallowedByPolicy":  http.StatusForbidden,
	"AnotherOperationInProgress": http.StatusConflict,
	"CannotDeleteResource":       http.StatusConflict,
	"Conflict":                   http.StatusConflict,
	"ScopeLocked":                http.StatusConflict,
	"StorageAccountAlreadyTaken": http.StatusConflict,
	concurrentCredentialWrites:   http.StatusConflict,
}

const concurrentCredentialWrites = "ConcurrentFederatedIdentityCredentialsWritesForSingleManagedIdentity"

// Fail refuses an action once, with an error code. The status is that code's
// usual one, or 400.
func Fail(action, code string) Fault {
	return once(action, func(_ *activeFault, t *turn) {
		t.refusal = refuse(cmp.Or(statusOfCode[code], http.StatusBadRequest), code, "The emulator was told to refuse %s.", t.Action)
		t.hurry(0)
	})
}

// FailLRO accepts an action once, then fails its long-running operation with an
// error code. The resource stays, in the state Failed. Calls that start no
// operation are not counted.
func FailLRO(action, code string) Fault {
	f := once(action, func(_ *activeFault, t *turn) {
		t.doom = refuse(http.StatusBadRequest, code, "The emulator was told to fail %s.", t.Action)
	})
	f.onOperation = true
	return f
}

// DropReply lets an action take effect once, then cuts the connection.
func DropReply(action string) Fault {
	return once(action, func(_ *activeFault, t *turn) { t.cut = true })
}

// CrashAtWrite lets the nth write (from 1) take effect, calls crash, and cuts
// the connection. Until the fault is lifted, later calls with the same secret
// are cut too, with no effect and no entry in the log: their sender is dead.
// Blob calls carry no secret, and count as sent by the last to list keys.
func CrashAtWrite(n int, crash func()) Fault {
	return Fault{matches: func(t *turn) bool { return t.Write }, skip: n - 1, times: 1, effect: func(f *activeFault, t *turn) {
		f.dead, t.cut, t.then = t.secret, true, crash
	}}
}

// UnknownPrincipal answers PrincipalNotFound to the first n role assignments
// for each principal.
func UnknownPrincipal(n int) Fault {
	return once("Microsoft.Authorization/roleAssignments/write", func(f *activeFault, t *turn) {
		principal := t.body.Text("properties", "principalId")
		if f.history[principal] = append(f.history[principal], t.Time); n < 0 || len(f.history[principal]) <= n {
			t.refusal = t.s.principalNotFound(principal)
		}
	}).Always()
}

// PrincipalNeverAppears answers PrincipalNotFound to every role assignment.
func PrincipalNeverAppears() Fault { return UnknownPrincipal(-1) }

func (s *Subscription) principalNotFound(principal string) *Error {
	return invalid("PrincipalNotFound", "Principal %s does not exist in the directory %s. If it was just created, this may be a replication delay.",
		strings.ReplaceAll(principal, "-", ""), s.TenantID)
}

// IdentityWriteLimits throttles writes to identities and federated credentials
// beyond Azure's documented rates: two a second in the subscription, and one in
// four seconds for one identity with its credentials. Deletes are counted apart.
func IdentityWriteLimits() Fault {
	f := once("*", func(f *activeFault, t *turn) {
		identity := t.Method + strings.ToLower(t.target.top())
		wait := max(f.wait(t.Method, 2, time.Second, t.Time), f.wait(identity, 1, 4*time.Second, t.Time))
		if wait > 0 {
			t.throttle(wait)
			return
		}
		f.history[t.Method] = append(f.history[t.Method], t.Time)
		f.history[identity] = append(f.history[identity], t.Time)
	})
	f.matches = func(t *turn) bool { return t.Write && t.Is("Microsoft.ManagedIdentity/userAssignedIdentities/*") }
	return f.Always()
}

// wait is how long until one more call keeps within limit calls a period.
func (f *activeFault) wait(thing string, limit int, period time.Duration, now time.Time) time.Duration {
	past := f.history[thing]
	if len(past) < limit {
		return 0
	}
	return past[len(past)-limit].Add(period).Sub(now)
}
