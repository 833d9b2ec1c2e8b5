package azurecloud

import (
	"net/http"
	"slices"
	"strings"
)

// linkAll checks and records each reference in a staged resource's body.
func (t *turn) linkAll(r *resource) *Error {
	for _, ref := range r.kind.refs {
		for _, entry := range r.body.find(ref.path) {
			if entry.ID() == "" && ref.to == typeDisk {
				continue // a disk that the VM is yet to make
			}
			if err := t.link(r, ref, entry); err != nil {
				return err
			}
		}
	}
	return nil
}

func (t *turn) link(r *resource, ref ref, entry Object) *Error {
	s := t.s
	if ref.join {
		if err := t.alsoNeed(ref.to + "/join/action"); err != nil {
			return err
		}
	}
	target := s.find(entry.ID())
	if target == nil || target.kind.typ != ref.to || !ref.loose && s.locationOf(target) != s.locationOf(r) {
		return invalid("InvalidResourceReference",
			"Resource %s referenced by resource %s was not found. Make sure that it exists, and that both are in the same region.", entry.ID(), r.id)
	}
	if s.root(target) != s.root(r) {
		if err := t.checkUsable(target); err != nil {
			return err
		}
	}
	if ref.sole != "" {
		if users := s.users(target.id, func(l link) bool { return l.back == ref.back }); len(users) > 0 {
			return invalid(ref.sole, "Resource %s is already in use by %s.", target.id, users[0].id)
		}
	}
	entry["id"] = target.shownID()
	r.links = append(r.links, link{ref: ref, id: target.id, entry: entry})
	return nil
}

func (t *turn) checkUsable(target *resource) *Error {
	const message = "Cannot proceed with operation because resource %s is not in Succeeded state. It is in %s state."
	switch state := t.s.root(target).state; {
	case state == failed || state == deleting || target.state == deleting:
		return invalid("ReferencedResourceNotProvisioned", message, target.id, state)
	case t.s.operationOn(target) != nil && !t.own:
		t.retryAfter(t.s.operationOn(target))
		return refuse(http.StatusTooManyRequests, "RetryableError", message, target.id, updating)
	}
	return nil
}

// checkUnused refuses to let a resource go while any but those that go with it refer to it.
func (s *Subscription) checkUnused(r *resource, going []*resource) *Error {
	for _, user := range s.users(r.id, func(l link) bool { return !l.loose }) {
		if slices.Contains(going, user) {
			continue
		}
		code := r.kind.inUseCode
		if user.kind.typ == typeEndpoint && r.kind.typ == typeInterface {
			code = "NicInUseWithPrivateEndpoint"
		}
		err := invalid(code, "%s is in use by %s and cannot be deleted.", r.shownID(), user.shownID())
		if strings.HasPrefix(r.kind.typ, "Microsoft.Compute/") {
			err.Status = http.StatusConflict
		}
		return err
	}
	return nil
}
