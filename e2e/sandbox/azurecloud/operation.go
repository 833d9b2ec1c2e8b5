package azurecloud

import (
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/google/uuid"
)

const (
	typeOperation       = "Microsoft.Resources/operations"
	typeOperationResult = "Microsoft.Resources/operationResults"
)

// operation is a long-running create, update or delete. It needs no goroutine:
// whoever next looks at the subscription finishes those that are due.
type operation struct {
	id       string
	resource string
	root     string // what it keeps busy
	state    string // of the resource meanwhile
	due      time.Time
	done     bool
	err      *Error
}

func addOperationRoutes() {
	for typ, answer := range map[string]func(*turn, *operation) *Error{typeOperation: operationStatus, typeOperationResult: operationResult} {
		addRoute(http.MethodGet, typ+"/*", route{version: resourcesVersion, action: ActionPoll, open: true, handle: func(t *turn) *Error {
			op := t.s.operations[t.target.name]
			if op == nil {
				return missing("OperationNotFound", "The operation '%s' was not found.", t.target.name)
			}
			return answer(t, op)
		}})
	}
}

func (t *turn) begin(r *resource, state string) *operation {
	s := t.s
	s.meetFaults(t, true)
	op := &operation{id: uuid.NewString(), resource: r.id, root: s.root(r).id, state: state, due: t.Time.Add(s.lroDuration), err: t.doom}
	s.operations[op.id], s.running = op, append(s.running, op)
	s.setState(r, state)
	return op
}

func (s *Subscription) setState(r *resource, state string) {
	r.state = state
	for _, k := range r.kind.children {
		for _, child := range s.all(k.typ, r.id) {
			child.state = state
		}
	}
	s.touch(r)
}

func (s *Subscription) settle() {
	for _, op := range slices.Clone(s.running) {
		if !time.Now().Before(op.due) {
			op.err = s.finish(op)
		}
	}
}

func (s *Subscription) finish(op *operation) *Error {
	op.done = true
	s.running = slices.DeleteFunc(s.running, func(other *operation) bool { return other == op })
	r := s.find(op.resource)
	if r == nil {
		return op.err
	}
	if op.err == nil && op.state == deleting {
		if op.err = s.destroy(r); op.err == nil {
			return nil
		}
	}
	if op.err != nil && r.kind.typ != typeGroup {
		s.setState(r, failed)
	} else {
		s.setState(r, succeeded)
	}
	return op.err
}

// operationOn is the operation that keeps a resource busy, if any.
func (s *Subscription) operationOn(r *resource) *operation {
	for _, op := range s.running {
		if r != nil && op.root == s.root(r).id {
			return op
		}
	}
	return nil
}

func (t *turn) answerPut(r *resource, isNew bool) *Error {
	status, state, how := http.StatusOK, updating, r.kind.creation
	if isNew && how != byLocation {
		status = http.StatusCreated
	}
	if isNew && r.kind.namespace() != "Microsoft.Network" {
		state = creating
	}
	switch {
	case t.own && how == byAccepted:
		return t.show(http.StatusOK, r)
	case t.own, how == atOnce, how == byLocation && !isNew:
		return t.show(status, r)
	case how == byStatus:
		op := t.begin(r, state)
		t.replyHeader.Set("Azure-AsyncOperation", t.s.urlOf(typeOperation, op))
		t.retryAfter(op)
		return t.show(status, r)
	default:
		return t.accepted(t.begin(r, state), how == byAccepted)
	}
}

func (t *turn) accepted(op *operation, withStatusURL bool) *Error {
	if withStatusURL {
		t.replyHeader.Set("Azure-AsyncOperation", t.s.urlOf(typeOperation, op))
	}
	t.replyHeader.Set("Location", t.s.urlOf(typeOperationResult, op))
	t.retryAfter(op)
	return t.reply(http.StatusAccepted, nil)
}

func (s *Subscription) urlOf(typ string, op *operation) string {
	return s.cloud.URL + s.scope() + "/providers/" + typ + "/" + op.id + "?api-version=" + resourcesVersion
}

func (t *turn) retryAfter(op *operation) {
	wait := op.due.Sub(t.Time)
	t.replyHeader.Set("Retry-After", wholeSeconds(wait))
	t.hurry(wait)
}

// hurry lets a client come back in less than a second, unless operations take
// whole seconds, which is how a test asks for Azure's own pace.
func (t *turn) hurry(wait time.Duration) {
	if d := t.s.lroDuration; d == 0 || d%time.Second != 0 {
		t.replyHeader.Set("Retry-After-Ms", strconv.FormatInt(max(wait.Milliseconds()+1, 5), 10))
	}
}

func wholeSeconds(d time.Duration) string {
	return strconv.Itoa(max(int((d+time.Second-1)/time.Second), 1))
}

func operationStatus(t *turn, op *operation) *Error {
	switch {
	case !op.done:
		t.retryAfter(op)
		return t.reply(http.StatusOK, Object{"status": "InProgress"})
	case op.err != nil:
		return t.reply(http.StatusOK, Object{"status": failed, "error": op.err})
	default:
		return t.reply(http.StatusOK, Object{"status": succeeded})
	}
}

func operationResult(t *turn, op *operation) *Error {
	switch r := t.s.find(op.resource); {
	case !op.done:
		return t.accepted(op, false)
	case op.err != nil:
		return op.err
	case op.state == deleting || r == nil:
		return t.reply(http.StatusOK, nil)
	default:
		return t.show(http.StatusOK, r)
	}
}
