package azurecloud

import (
	"cmp"
	"net/http"
	"regexp"
	"strings"
)

// kind holds the rules of one type of resource. The store does the rest.
type kind struct {
	typ     string // "Microsoft.Network/virtualNetworks/subnets"
	label   string // in an inventory; empty to be left out
	version string
	model   func() any // a new value of the SDK's model
	names   *regexp.Regexp
	spell   func(id string) string

	parent string // the type that holds it, if that is not a group
	// inline kinds also appear in their parent's body, and a PUT of the parent
	// replaces them. They share its ETag and its operations.
	inline bool
	// keptIfOmitted inline kinds survive a PUT of the parent that has no list of them.
	keptIfOmitted bool
	readOnly      bool // has no PUT or DELETE of its own
	anyScope      bool // extends a subscription, a group or any resource

	place       place
	maxTags     int  // if not the usual 50
	etags       bool // honours If-Match and If-None-Match
	patchable   bool // PATCH merges properties, besides replacing tags
	creation    creation
	slowDelete  bool
	refs        []ref
	computed    []string // properties that a client cannot set
	busyCode    string
	inUseCode   string
	missingCode string

	// gate may refuse a write or delete before anything else is looked at.
	gate func(t *turn, holder *resource) *Error
	// admit checks a stored resource and fills in what Azure would. A refusal
	// undoes the whole PUT. old is nil for a new resource.
	admit func(t *turn, r, old *resource) *Error
	// pinned may refuse a delete.
	pinned  func(s *Subscription, r *resource) *Error
	removed func(s *Subscription, r *resource)
	// show adds to a reply what depends on other resources.
	show func(s *Subscription, r *resource, view Object)

	children []*kind // the inline ones
	backRefs []ref   // those of other kinds that show in this one
}

// place says what location a kind has. Those that have one also take tags.
type place int

const (
	nowhere place = iota
	regional
	global
)

// creation is how a provider answers a PUT.
type creation int

const (
	atOnce     creation = iota // 200 or 201
	byStatus                   // 200 or 201, with Azure-AsyncOperation
	byAccepted                 // 202, with Azure-AsyncOperation and Location
	byLocation                 // 202 with Location alone if new, else 200
)

// ref is a place in a body that holds another resource's ID.
type ref struct {
	path string // dotted, through lists
	to   string // the type
	join bool   // needs the target's join action
	// back is the dotted path at which the target shows who refers to it: a list,
	// or with sole one value, and then a second user is refused with that code.
	back, sole string
	// loose references may cross locations, and do not pin their target: the
	// referrer is deleted with it.
	loose bool
	// owns reports whether the target is deleted with the referrer.
	owns func(referrer, entry Object) bool
}

func model[T any]() any { return new(T) }

func kindOf(typ string) *kind { return kinds[strings.ToLower(typ)] }

// register must see a kind after its parent and after those that it refers to.
func (k *kind) register() {
	kinds[strings.ToLower(k.typ)] = k
	if parent := kindOf(k.parent); parent != nil {
		k.version, k.spell, k.busyCode = parent.version, parent.spell, parent.busyCode
		k.missingCode = cmp.Or(k.missingCode, "NotFound")
		if k.inline {
			k.names, k.etags, k.creation, k.slowDelete = networkNames, true, byStatus, true
			parent.children = append(parent.children, k)
		}
	}
	for _, r := range k.refs {
		if target := kindOf(r.to); r.back != "" {
			target.backRefs = append(target.backRefs, r)
		}
	}
	add := func(method, suffix string, handle func(*turn) *Error) {
		addRoute(method, k.typ+suffix, route{version: k.version, handle: handle})
	}
	add(http.MethodGet, "", k.list)
	add(http.MethodGet, "/*", k.get)
	if !k.readOnly {
		add(http.MethodPut, "/*", k.put)
		add(http.MethodDelete, "/*", k.delete)
	}
	if k.place != nowhere || k.patchable {
		add(http.MethodPatch, "/*", k.patch)
	}
}

func (k *kind) namespace() string {
	namespace, _, _ := strings.Cut(k.typ, "/")
	return namespace
}

// idIn is the ID of a resource of this kind in a holder.
func (k *kind) idIn(holder, name string) string {
	switch {
	case k.typ == typeContainer:
		return holder + "/blobServices/default/containers/" + name
	case k.parent != "" || k.typ == typeGroup:
		return holder + "/" + nameOf(k.typ) + "/" + name
	default:
		return holder + "/providers/" + k.typ + "/" + name
	}
}
