package azurecloud

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"
)

func (k *kind) put(t *turn) *Error {
	old, holder, err := k.locate(t)
	if err != nil {
		return err
	}
	if err := cmp.Or(t.checkBody(k.model()), k.checkProvider(t)); err != nil {
		return err
	}
	if err := k.checkWritable(t, old, holder); err != nil {
		return err
	}
	r, err := t.store(k, holder, t.target.name, t.body, true)
	if err != nil {
		return err
	}
	return t.answerPut(r, old == nil)
}

// patch replaces the tags and, where the provider does so, merges properties.
func (k *kind) patch(t *turn) *Error {
	old, holder, err := k.locate(t)
	if err != nil {
		return err
	}
	if old == nil {
		return k.notFound(t)
	}
	if err := t.checkBody(k.model()); err != nil {
		return err
	}
	if !k.patchable && len(t.body.object("properties")) > 0 {
		return invalid("InvalidRequestContent", "Only the tags of '%s' can be patched.", k.typ)
	}
	if err := k.checkWritable(t, old, holder); err != nil {
		return err
	}
	body := old.body.clone()
	for name, value := range t.body.object("properties") {
		body.Set(value, "properties", name)
	}
	delete(t.body, "properties")
	maps.Copy(body, t.body)
	r, err := t.store(k, holder, old.name(), body, false)
	if err != nil {
		return err
	}
	r.state = old.state
	return t.show(http.StatusOK, r)
}

func (k *kind) checkProvider(t *turn) *Error {
	if t.own || !t.s.unregistered[strings.ToLower(k.namespace())] {
		return nil
	}
	return conflict("MissingSubscriptionRegistration", "The subscription is not registered to use namespace '%s'.", k.namespace())
}

// checkWritable refuses a change to something that is busy or not as the caller last saw it.
func (k *kind) checkWritable(t *turn, r, holder *resource) *Error {
	if group := t.s.find(t.s.GroupID(t.target.group)); group != nil && group.state == deleting {
		return conflict("ResourceGroupBeingDeleted", "The resource group '%s' is in deprovisioning state and cannot perform this operation.", group.name())
	}
	if k.gate != nil {
		if err := k.gate(t, holder); err != nil {
			return err
		}
	}
	for _, involved := range []*resource{r, holder} {
		if op := t.s.operationOn(involved); op != nil && !k.anyScope && !t.own {
			return conflict(k.busyCode, "Another operation on this or a dependent resource is in progress: %s.", op.id)
		}
	}
	if !k.etags {
		return nil
	}
	etag := ""
	if r != nil {
		etag = t.s.etag(r)
	}
	return t.checkConditions(etag, "PreconditionFailed")
}

// checkConditions takes the ETag of what is there, or "" if nothing is.
func (t *turn) checkConditions(etag, code string) *Error {
	met := func(condition string) bool { return etag != "" && (condition == "*" || condition == etag) }
	if match := t.header.Get("If-Match"); match != "" && !met(match) || met(t.header.Get("If-None-Match")) {
		return refuse(http.StatusPreconditionFailed, code, "The condition on the ETag of '%s' was not met.", nameOf(t.Path))
	}
	return nil
}

// change is a resource as a PUT leaves it (nil if removed) and as it was.
type change struct{ r, old *resource }

// store replaces a resource, and with whole its inline children, all or nothing.
func (t *turn) store(k *kind, holder *resource, name string, body Object, whole bool) (*resource, *Error) {
	before := maps.Clone(t.s.resources)
	changes := []change{t.s.stage(k, holder, name, body)}
	r := changes[0].r
	var err *Error
	if whole {
		var children []change
		children, err = t.s.stageChildren(r, body)
		changes = append(changes, children...)
	}
	for _, step := range []func(change) *Error{t.resolve, t.admit} {
		for _, c := range changes {
			if err == nil {
				err = step(c)
			}
		}
	}
	if err != nil {
		t.s.resources = before
		return nil, err
	}
	t.s.touch(r)
	return r, nil
}

// stage puts a resource in the store unchecked, without what a client cannot set.
func (s *Subscription) stage(k *kind, holder *resource, name string, body Object) change {
	r := &resource{kind: k, holder: s.scope(), created: time.Now()}
	if holder != nil {
		r.holder = holder.id
	}
	r.id = k.idIn(r.holder, name)
	old := s.find(r.id)
	if old != nil {
		*r = *old
	}
	r.body, r.links, r.state = body.clone(), nil, succeeded
	for _, field := range []string{"id", "name", "type", "etag", "systemData"} {
		delete(r.body, field)
	}
	properties := r.body.object("properties")
	for _, property := range append([]string{"provisioningState"}, k.computed...) {
		delete(properties, property)
	}
	for _, child := range k.children {
		delete(properties, nameOf(child.typ))
	}
	for _, back := range k.backRefs {
		if property, ok := strings.CutPrefix(back.back, "properties."); ok {
			delete(properties, property)
		} else {
			delete(r.body, back.back)
		}
	}
	s.resources[strings.ToLower(r.id)] = r
	return change{r, old}
}

func (s *Subscription) stageChildren(parent *resource, body Object) (changes []change, err *Error) {
	for _, k := range parent.kind.children {
		if k.keptIfOmitted && body.At("properties", nameOf(k.typ)) == nil {
			continue
		}
		var sent []*resource
		for _, child := range body.Objects("properties", nameOf(k.typ)) {
			c := s.stage(k, parent, child.Name(), child)
			if slices.Contains(sent, c.old) {
				return nil, invalid("DuplicateResourceName", "Resource %s has two child resources with the same name (%s).", parent.id, child.Name())
			}
			sent, changes = append(sent, c.r), append(changes, c)
		}
		for _, old := range s.all(k.typ, parent.id) {
			if !slices.Contains(sent, old) {
				delete(s.resources, strings.ToLower(old.id))
				changes = append(changes, change{old: old})
			}
		}
	}
	return changes, nil
}

// resolve checks what every kind has: its name, location, tags and references.
func (t *turn) resolve(c change) *Error {
	if c.r == nil {
		return nil
	}
	k := c.r.kind
	if !k.names.MatchString(c.r.name()) {
		return invalid(cmp.Or(invalidNameCodes[k.typ], "InvalidResourceName"), "The name '%s' is not valid for '%s'. It must match %s.", c.r.name(), k.typ, k.names)
	}
	if err := cmp.Or(t.s.checkLocation(c), k.checkTags(c.r.body.object("tags"))); err != nil {
		return err
	}
	return t.linkAll(c.r)
}

var invalidNameCodes = map[string]string{
	typeGroup: "InvalidResourceGroup", typeAccount: "AccountNameInvalid", typeRole: "InvalidRoleAssignmentId",
}

func (t *turn) admit(c change) *Error {
	if c.r == nil {
		return t.s.checkUnused(c.old, nil)
	}
	if c.old == nil {
		if err := t.s.checkQuota(c.r); err != nil {
			return err
		}
	}
	if c.r.kind.admit == nil {
		return nil
	}
	return c.r.kind.admit(t, c.r, c.old)
}

func (s *Subscription) checkLocation(c change) *Error {
	k := c.r.kind
	if k.place == nowhere {
		return nil
	}
	suffix, moved := "ResourceType", "InvalidResourceLocation"
	if k.typ == typeGroup {
		suffix, moved = "ResourceGroup", "InvalidResourceGroupLocation"
	}
	name := plainLocation(c.r.body.Text("location"))
	c.r.body["location"] = name
	switch _, known := s.location(name); {
	case name == "":
		return invalid("LocationRequired", "The location property is required for this definition.")
	case k.place == global && name != "global", k.place == regional && !known:
		return invalid("LocationNotAvailableFor"+suffix, "The provided location '%s' is not available for '%s'.", name, k.typ)
	case c.old != nil && c.old.body.Text("location") != name:
		return conflict(moved, "'%s' already exists in location '%s'.", c.r.name(), c.old.body.Text("location"))
	}
	return nil
}
