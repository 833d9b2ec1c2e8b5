package azurecloud

import (
	"cmp"
	"net/http"
	"strings"
)

func (k *kind) delete(t *turn) *Error {
	r, holder, err := k.locate(t)
	switch {
	case err != nil:
		return err
	case r == nil && k.typ == typeGroup:
		return k.notFound(t)
	case r == nil:
		return t.reply(http.StatusNoContent, nil)
	}
	if op := t.s.operationOn(r); op != nil && r.state == deleting {
		if t.own {
			return cmp.Or(t.s.finish(op), t.reply(http.StatusOK, nil))
		}
		return t.accepted(op, k.typ != typeGroup)
	}
	if err := cmp.Or(k.checkWritable(t, r, holder), t.s.checkRemovable(r)); err != nil {
		return err
	}
	if k.slowDelete && !t.own {
		return t.accepted(t.begin(r, deleting), k.typ != typeGroup)
	}
	if k.typ == typeRole {
		t.replyBody = t.s.view(r)
	}
	return t.s.destroy(r)
}

// checkRemovable is what a DELETE is refused for at once. What is in a group is
// looked at only as the group is emptied.
func (s *Subscription) checkRemovable(r *resource) *Error {
	for scope, locks := range s.locks {
		if locks > 0 && (within(r.id, scope) || r.kind.typ != typeGroup && within(scope, r.id)) {
			return conflict("ScopeLocked", "The scope '%s' cannot perform delete operation because '%s' is locked.", r.id, scope)
		}
	}
	if r.kind.typ == typeGroup {
		return nil
	}
	if r.kind.pinned != nil {
		if err := r.kind.pinned(s, r); err != nil {
			return err
		}
	}
	going := s.under(r.id)
	for _, part := range going {
		if err := s.checkUnused(part, going); err != nil {
			return err
		}
	}
	return nil
}

func (s *Subscription) under(scope string) []*resource {
	return s.where(func(r *resource) bool { return within(r.id, scope) })
}

// destroy ends a delete, unless something is now in its way.
func (s *Subscription) destroy(r *resource) *Error {
	if err := s.checkRemovable(r); err != nil {
		return err
	}
	if r.kind.typ == typeGroup {
		if err := s.empty(r); err != nil {
			return err
		}
	}
	s.touch(r)
	s.remove(r)
	return nil
}

// remove drops a resource with its children, the assignments scoped to it, what
// it owns and what is loosely linked to it.
func (s *Subscription) remove(top *resource) {
	going := s.under(top.id)
	for _, r := range going {
		delete(s.resources, strings.ToLower(r.id))
		if r.kind.removed != nil {
			r.kind.removed(s, r)
		}
	}
	for _, r := range going {
		for _, user := range s.users(r.id, func(l link) bool { return l.loose }) {
			s.remove(user)
		}
		for _, l := range r.links {
			if target := s.find(l.id); target != nil && l.owns != nil && l.owns(r.body, l.entry) {
				s.remove(target)
			}
		}
	}
}

// empty removes all that it can from a group, in whatever order works.
func (s *Subscription) empty(group *resource) *Error {
	for {
		var blocked []string
		left := s.where(func(r *resource) bool { return r != group && r.kind.place != nowhere && within(r.id, group.id) })
		for _, r := range left {
			if err := s.checkRemovable(r); err != nil {
				blocked = append(blocked, err.Error())
			} else {
				s.remove(r)
			}
		}
		if len(left) == 0 {
			return nil
		}
		if len(blocked) == len(left) {
			return conflict("ResourceGroupDeletionBlocked", "Deletion of resource group '%s' failed, as some of its resources could not be deleted. %s",
				group.name(), strings.Join(blocked, " "))
		}
	}
}
