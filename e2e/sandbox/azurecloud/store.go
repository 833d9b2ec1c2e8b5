package azurecloud

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
)

// The provisioning states.
const (
	succeeded = "Succeeded"
	failed    = "Failed"
	creating  = "Creating"
	updating  = "Updating"
	deleting  = "Deleting"
)

// resource is one stored thing. A PUT stores a new value in its place, so that
// a refused one can be undone.
type resource struct {
	kind             *kind
	id, holder       string
	body             Object
	links            []link
	state            string
	revision         int
	created, changed time.Time

	heldUntil time.Time       // an identity, by a write to its credentials
	keys      [2]string       // a storage account's
	keyHolder string          // the secret of the last client to list them
	blobs     map[string]blob // a container's
}

// link is one use of a ref.
type link struct {
	ref
	id    string
	entry Object // the part of the body that holds the ID
}

func (r *resource) name() string { return nameOf(r.id) }

func (r *resource) shownID() string {
	if r.kind.spell == nil {
		return r.id
	}
	return r.kind.spell(r.id)
}

func (r *resource) text(property ...string) string {
	return r.body.object("properties").Text(property...)
}

func (r *resource) set(value any, property string) { r.body.Set(value, "properties", property) }

// keep gives a property the value that it had, or else a first one.
func (r *resource) keep(old *resource, property string, first any) {
	if old != nil {
		first = old.body.At("properties", property)
	}
	r.set(first, property)
}

func (s *Subscription) scope() string { return "/subscriptions/" + s.ID }

func (s *Subscription) find(id string) *resource { return s.resources[strings.ToLower(id)] }

// where lists the resources that pass a test, in the order of their IDs.
func (s *Subscription) where(test func(*resource) bool) []*resource {
	var keys []string
	for key, r := range s.resources {
		if test(r) {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	found := make([]*resource, len(keys))
	for i, key := range keys {
		found[i] = s.resources[key]
	}
	return found
}

func (s *Subscription) all(typ, scope string) []*resource {
	return s.where(func(r *resource) bool { return r.kind.typ == typ && within(r.id, scope) })
}

// siblings are the other resources of r's kind in its holder.
func (s *Subscription) siblings(r *resource) []*resource {
	return s.where(func(other *resource) bool { return other.kind == r.kind && other.holder == r.holder && other != r })
}

// users are those that refer to a resource in a way that passes a test.
func (s *Subscription) users(id string, test func(link) bool) []*resource {
	return s.where(func(r *resource) bool {
		return slices.ContainsFunc(r.links, func(l link) bool { return l.id == id && test(l) })
	})
}

// root is the resource whose body r is a part of, or r itself.
func (s *Subscription) root(r *resource) *resource {
	if r.kind.inline {
		return s.find(r.holder)
	}
	return r
}

func (s *Subscription) locationOf(r *resource) string { return s.root(r).body.Text("location") }

func (s *Subscription) next() int {
	s.serial++
	return s.serial
}

func (s *Subscription) touch(r *resource) {
	root := s.root(r)
	root.revision, root.changed = s.next(), time.Now()
}

func (s *Subscription) etag(r *resource) string {
	return fmt.Sprintf(`W/"00000000-0000-4000-8000-%012d"`, s.root(r).revision)
}

// view is a resource as its provider shows it.
func (s *Subscription) view(r *resource) Object {
	view := r.body.clone()
	view["id"], view["name"], view["type"] = r.shownID(), r.name(), r.kind.typ
	view.setDefault(Object{}, "properties")
	if r.kind.etags {
		view["etag"] = s.etag(r)
	}
	if r.kind.creation != atOnce {
		view.Set(r.state, "properties", "provisioningState")
	}
	for _, k := range r.kind.children {
		view.Set([]any{}, "properties", nameOf(k.typ))
		for _, child := range s.all(k.typ, r.id) {
			view.Append(s.view(child), "properties", nameOf(k.typ))
		}
	}
	for _, back := range r.kind.backRefs {
		s.showUsers(r, back, view)
	}
	if r.kind.show != nil {
		r.kind.show(s, r, view)
	}
	return view
}

func (s *Subscription) showUsers(r *resource, back ref, view Object) {
	path := strings.Split(back.back, ".")
	for _, user := range s.users(r.id, func(l link) bool { return l.back == back.back && l.path == back.path }) {
		switch {
		case back.back == "managedBy":
			view.Set(user.shownID(), path...)
		case back.sole != "":
			view.Set(Object{"id": user.shownID()}, path...)
		case !slices.ContainsFunc(view.Objects(path...), func(o Object) bool { return o.ID() == user.shownID() }):
			view.Append(Object{"id": user.shownID()}, path...)
		}
	}
}

// holder finds what the call's target is in: nil stands for the subscription.
func (t *turn) holder() (*resource, *Error) {
	a := t.target
	if strings.EqualFold(a.holder, t.s.scope()) {
		return nil, nil
	}
	if a.group != "" && t.s.find(t.s.GroupID(a.group)) == nil {
		return nil, groupNotFound(a.group)
	}
	if holder := t.s.find(a.holder); holder != nil {
		return holder, nil
	}
	return nil, missing("ParentResourceNotFound", "Can not perform the operation, because the parent resource '%s' could not be found.", nameOf(a.holder))
}

func groupNotFound(name string) *Error {
	return missing("ResourceGroupNotFound", "Resource group '%s' could not be found.", name)
}

// locate finds the call's target, which may be missing, and what holds it.
func (k *kind) locate(t *turn) (r, holder *resource, err *Error) {
	if holder, err = t.holder(); err != nil {
		return nil, nil, err
	}
	if !k.anyScope && k.typ != typeGroup && (holder == nil || holder.kind.typ != cmp.Or(k.parent, typeGroup)) {
		return nil, nil, unknownRoute(t)
	}
	return t.s.find(t.target.path), holder, nil
}

func (k *kind) notFound(t *turn) *Error {
	if k.typ == typeGroup {
		return groupNotFound(t.target.name)
	}
	return missing(cmp.Or(k.missingCode, "ResourceNotFound"), "The Resource '%s/%s' under resource group '%s' was not found.", k.typ, t.target.name, t.target.group)
}
