package azure

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/Azure/azure-sdk-for-go/sdk/azcore/runtime"
)

// item is what all of Azure's resources have in common. The zero item is one that is not there.
type item struct {
	ID, Name, Location, Etag string
	Tags                     tags
	SKU                      struct{ Name string }
	// CreatedTime is told only by the lists that hold resources of every type.
	CreatedTime time.Time
	Properties  struct{ ProvisioningState string }
}

func (it item) exists() bool { return it.ID != "" }

func (it item) failed() bool {
	return same(it.Properties.ProvisioningState, "Failed") || same(it.Properties.ProvisioningState, "Canceled")
}

// changing reports whether an operation on the resource is under way.
func (it item) changing() bool {
	return !it.failed() && !same(cmp.Or(it.Properties.ProvisioningState, "Succeeded"), "Succeeded")
}

// found is a resource with its properties, in the SDK's model of them.
type found[P any] struct {
	item
	is P
}

func (f *found[P]) UnmarshalJSON(data []byte) error {
	return cmp.Or(json.Unmarshal(data, &f.item), json.Unmarshal(data, &struct{ Properties *P }{&f.is}))
}

// first returns the earliest match, or one that is not there.
func first[P any](all []found[P], match func(found[P]) bool) found[P] {
	if i := slices.IndexFunc(all, match); i >= 0 {
		return all[i]
	}
	return found[P]{}
}

func byID[P any](all []found[P], id string) found[P] {
	return first(all, func(f found[P]) bool { return same(f.ID, id) })
}

// val reads one of the SDK's pointers, any of which may be nil.
func val[T any](p *T) (v T) {
	if p != nil {
		v = *p
	}
	return v
}

// request is one call to Resource Manager. Every type of resource takes the same few.
type request struct {
	method string
	// path may end in a query. Next, the link to another page, is used in its place if set.
	path, next string
	header     http.Header
	// body is sent and reply is filled in, unless nil.
	body, reply any
}

// call returns once any operation that it started has ended. It waits out what keeps Azure from starting one.
func (s *session) call(ctx context.Context, r request) error {
	id, query, _ := strings.Cut(r.path, "?")
	version, err := s.versionFor(ctx, id)
	if err != nil {
		return err
	}
	target := cmp.Or(r.next, s.endpoint+(&url.URL{Path: id}).EscapedPath()+"?"+strings.TrimPrefix(query+"&api-version="+version, "&"))
	return giveUp(s.pace.Retry(ctx, func() error {
		err := s.explain(actionOf(r.method, id), s.exchange(ctx, r, target))
		if classOf(err) == classUnregistered {
			return cmp.Or(settled(s.register(ctx, id)), err)
		}
		return err
	}))
}

func (s *session) exchange(ctx context.Context, r request, target string) error {
	out, err := runtime.NewRequest(ctx, r.method, target)
	if err == nil && r.body != nil {
		err = runtime.MarshalAsJSON(out, r.body)
	}
	if err != nil {
		return err
	}
	out.Raw().Header.Set("Accept", "application/json")
	for name, values := range r.header {
		out.Raw().Header[name] = values
	}
	response, err := s.pipeline.Do(out)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode >= http.StatusMultipleChoices {
		return runtime.NewResponseError(response)
	}
	reply, err := s.outcome(ctx, r.method, response)
	if err != nil || r.reply == nil {
		return err
	}
	return json.Unmarshal(reply, r.reply)
}

// outcome returns the body of a reply, or of the end of the operation that the reply announces.
func (s *session) outcome(ctx context.Context, method string, response *http.Response) (json.RawMessage, error) {
	body, err := runtime.Payload(response)
	if err != nil || method == http.MethodGet {
		return body, err
	}
	var it item
	_ = json.Unmarshal(body, &it) // many replies have no resource in them
	if response.StatusCode != http.StatusAccepted && response.Header.Get("Azure-AsyncOperation") == "" && !it.changing() && !it.failed() {
		return body, nil
	}
	poller, err := runtime.NewPoller[json.RawMessage](response, s.pipeline, nil)
	if err != nil {
		return nil, err
	}
	if poller.Done() {
		return poller.Result(ctx)
	}
	return poller.PollUntilDone(ctx, &runtime.PollUntilDoneOptions{Frequency: s.pollEvery})
}

// register enables a resource's provider, as the first use of one in a subscription must.
func (s *session) register(ctx context.Context, id string) error {
	namespace, _, _ := strings.Cut(typeOf(id), "/")
	target := s.endpoint + s.allOf(namespace, "") + "/register?api-version=" + knownVersion("Microsoft.Resources")
	return s.explain(namespace+"/register/action", s.exchange(ctx, request{method: http.MethodPost}, target))
}

// get reads a resource, which keeps the ID as it was asked for. One that is not there is no error.
func get[P any](ctx context.Context, s *session, id string) (f found[P], err error) {
	if err := s.call(ctx, request{method: http.MethodGet, path: id, reply: &f}); err != nil {
		return found[P]{}, unlessGone(err)
	}
	f.ID = id
	return f, nil
}

// list reads every page, of which any may be empty. A list in something that is not there is empty too.
func list[T any](ctx context.Context, s *session, path string) (all []T, err error) {
	for next := ""; ; {
		var page struct {
			Value    []T
			NextLink string
		}
		if err := s.call(ctx, request{method: http.MethodGet, path: path, next: next, reply: &page}); err != nil {
			return nil, unlessGone(err)
		}
		if all, next = append(all, page.Value...), page.NextLink; next == "" {
			return all, nil
		}
	}
}

// create makes a resource, unless one has appeared since the look: a PUT would replace that.
func (s *session) create(ctx context.Context, id string, body, reply any) (string, error) {
	err := s.call(ctx, request{method: http.MethodPut, path: id, header: http.Header{"If-None-Match": {"*"}}, body: body, reply: reply})
	if err != nil {
		return "", err
	}
	return id, nil
}

// amend changes some properties of a resource and keeps the rest. It fails if someone else writes meanwhile.
func amend[P any](ctx context.Context, s *session, id string, change func(*P)) error {
	var raw json.RawMessage
	if err := s.call(ctx, request{method: http.MethodGet, path: id, reply: &raw}); err != nil {
		return err
	}
	var current found[P]
	var whole map[string]any
	if err := cmp.Or(json.Unmarshal(raw, &current), json.Unmarshal(raw, &whole)); err != nil {
		return fmt.Errorf("read %s: %w", id, err)
	}
	change(&current.is)
	whole["properties"] = current.is
	header := http.Header{}
	if current.Etag != "" {
		header.Set("If-Match", current.Etag)
	}
	return s.call(ctx, request{method: http.MethodPut, path: id, header: header, body: whole})
}

func (s *session) patch(ctx context.Context, id string, body any) error {
	return s.call(ctx, request{method: http.MethodPatch, path: id, body: body})
}

// deleter returns the function that deletes a resource, to which "not found" is success.
func (s *session) deleter(id string) func(context.Context) error {
	return func(ctx context.Context) error {
		return unlessGone(s.call(ctx, request{method: http.MethodDelete, path: id}))
	}
}

// actionOf names a request as a role definition does.
func actionOf(method, id string) string {
	if !strings.HasPrefix(id, "/subscriptions/") {
		return "the upload of " + path.Base(id)
	}
	verbs := map[string]string{http.MethodGet: "read", http.MethodDelete: "delete", http.MethodPost: "action"}
	return typeOf(id) + "/" + cmp.Or(verbs[method], "write")
}
