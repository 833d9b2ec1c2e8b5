package azurecloud

import (
	"cmp"
	"encoding/json"
	"encoding/xml"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"
)

// turn is one call, from its arrival to its reply.
type turn struct {
	Call
	url    *url.URL
	header http.Header
	body   Object
	target address

	s      *Subscription // nil if the call belongs to none
	secret string        // that the sender signed in with
	own    bool          // the call is a test's or a stand-in's
	whole  bool          // a list is not cut into pages
	rbac   bool          // Action needs permission
	handle func(*turn) *Error

	refusal     *Error
	errorBody   func(*Error) any // in the format of the service that was called
	replyHeader http.Header
	replyBody   any // an Object, bytes or nil

	doom   *Error        // what the operation that this call starts will fail with
	linger time.Duration // the least time from effect to reply
	cut    bool
	then   func()
}

func newTurn(method string, u *url.URL, header http.Header, body []byte) *turn {
	return &turn{
		Call: Call{
			Method: method, Path: u.Path, Query: u.Query(), Body: string(body), Status: http.StatusOK,
			Write: method == http.MethodPut || method == http.MethodPatch || method == http.MethodDelete,
		},
		url: u, header: header, replyHeader: http.Header{"X-Ms-Request-Id": {uuid.NewString()}},
		errorBody: func(e *Error) any { return Object{"error": e} },
	}
}

func (c *Cloud) serve(w http.ResponseWriter, r *http.Request) {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		panic(http.ErrAbortHandler)
	}
	t := newTurn(r.Method, r.URL, r.Header, body)
	switch {
	case strings.HasPrefix(t.Path, blobRoot):
		t.refusal = c.routeBlob(t)
	case strings.HasSuffix(t.Path, discoveryPath):
		t.refusal = c.discover(t)
	case strings.HasSuffix(t.Path, tokenPath):
		t.refusal = c.routeToken(t)
	default:
		if t.refusal = c.authenticate(t); t.refusal == nil {
			t.refusal = routeARM(t)
		}
	}
	if t.s != nil {
		t.s.play(t)
	}
	if t.cut {
		panic(http.ErrAbortHandler)
	}
	t.send(w)
}

// play takes a routed call through the subscription's delay, faults and log.
func (s *Subscription) play(t *turn) {
	var delay time.Duration
	if !t.own {
		s.locked(func() { delay = s.delay })
	}
	time.Sleep(delay / 2)
	s.locked(func() { s.answer(t) })
	if t.then != nil {
		t.then()
	}
	time.Sleep(max(delay/2, t.linger))
}

func (s *Subscription) answer(t *turn) {
	if t.cut = s.isDead(t.secret); t.cut {
		return
	}
	t.Time = time.Now()
	if t.refusal == nil && t.rbac && !t.may(t.Action) {
		t.refusal = t.forbidden("AuthorizationFailed", t.Action)
	}
	s.meetFaults(t, false)
	if t.refusal == nil {
		t.refusal = t.handle(t)
	}
	if t.refusal != nil {
		t.Status, t.Error = t.refusal.Status, t.refusal.Code
	}
	if !t.own {
		s.calls = append(s.calls, t.Call)
	}
}

func (t *turn) may(action string) bool {
	covers := func(pattern string) bool { return fits(action, pattern) }
	allowed := len(t.s.allowed) == 0 || slices.ContainsFunc(t.s.allowed, covers)
	return t.own || allowed && !slices.ContainsFunc(t.s.denied, covers)
}

// alsoNeed asks for a permission on something that the call refers to.
func (t *turn) alsoNeed(action string) *Error {
	if !slices.Contains(t.AlsoNeeds, action) {
		t.AlsoNeeds = append(t.AlsoNeeds, action)
	}
	if !t.may(action) {
		return t.forbidden("LinkedAuthorizationFailed", action)
	}
	return nil
}

func (t *turn) forbidden(code, action string) *Error {
	return refuse(http.StatusForbidden, code,
		"The client '%s' does not have authorization to perform action '%s' over scope '%s' or the scope is invalid.",
		t.s.ClientID, action, t.target.path)
}

// reply sets the answer, and returns nil for a handler to return.
func (t *turn) reply(status int, body any) *Error {
	t.Status, t.replyBody = status, body
	return nil
}

func (t *turn) send(w http.ResponseWriter) {
	t.replyHeader.Set("X-Ms-Request-Id", uuid.NewString())
	if t.refusal != nil {
		t.Status, t.replyBody = t.refusal.Status, t.errorBody(t.refusal)
		t.replyHeader.Set("X-Ms-Error-Code", t.refusal.Code)
	}
	data, contentType, err := encode(t.replyBody)
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	for name, values := range t.replyHeader {
		w.Header()[name] = values
	}
	if len(data) > 0 {
		w.Header().Set("Content-Type", cmp.Or(t.replyHeader.Get("Content-Type"), contentType))
	}
	w.WriteHeader(t.Status)
	_, _ = w.Write(data) // a client that has left needs no answer
}

func encode(body any) (data []byte, contentType string, err error) {
	switch body := body.(type) {
	case nil:
		return nil, "", nil
	case []byte:
		return body, "application/octet-stream", nil
	case Object:
		data, err = json.Marshal(body)
		return data, "application/json; charset=utf-8", err
	default:
		data, err = xml.Marshal(body)
		return data, "application/xml", err
	}
}
