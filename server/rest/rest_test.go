package rest

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"github.com/go-chi/chi/v5"

	"github.com/berth-hcp/berth/k8s/refusal"
	"github.com/berth-hcp/berth/server/api"
)

func serve(t *testing.T, h http.Handler, line, body string) *httptest.ResponseRecorder {
	t.Helper()
	method, target, _ := strings.Cut(line, " ")
	r := httptest.NewRequestWithContext(t.Context(), method, target, strings.NewReader(body))
	r.Header.Set("Content-Type", "application/json; charset=utf-8")
	w := httptest.NewRecorder()
	h.ServeHTTP(w, r)
	return w
}

func read[T any](t *testing.T, w *httptest.ResponseRecorder) (value T) {
	t.Helper()
	if err := json.Unmarshal(w.Body.Bytes(), &value); err != nil {
		t.Fatalf("%v in %d %s", err, w.Code, w.Body)
	}
	return value
}

func TestInputThatCannotBeReadReachesNoUseCase(t *testing.T) {
	t.Parallel()
	router := chi.NewRouter()
	New(Options{}, slog.Default()).Routes(router) // a use case would panic
	const (
		launch = "POST /api/v1/namespaces/team-a/clusters"
		create = "POST /api/v1/namespaces/infra/infrastructures"
		heron  = " /api/v1/namespaces/infra/infrastructures/heron"
	)
	for name, c := range map[string]struct {
		line, body string
		status     int
		words      string
	}{
		"no body":                    {launch, "", 400, "must be a JSON object"},
		"null":                       {launch, "null", 400, "must be a JSON object"},
		"YAML":                       {launch, "name: private", 400, "must be a JSON object"},
		"broken JSON":                {launch, `{"name": private}`, 400, "not valid JSON at byte 10"},
		"two objects":                {launch, `{} {}`, 400, "not valid JSON"},
		"an unknown field":           {launch, `{"nodePools": [{}, {"count": 1}]}`, 400, "nodePools[1].count: There is no such field"},
		"a field in the wrong case":  {launch, "\ufeff" + `{"Name": "private"}`, 400, "Name: There is no such field"},
		"a field twice":              {launch, `{"name": "a", "name": "private"}`, 400, "name: This field is given twice"},
		"a number as text":           {launch, `{"nodePools": [{"replicas": "private"}]}`, 400, "nodePools.replicas: Must be a whole number"},
		"a list as text":             {create, `{"spec": {"allowedNamespaces": "private"}}`, 400, `"field":"spec.allowedNamespaces"`},
		"a bad time":                 {create, `{"metadata": {"creationTimestamp": "private"}}`, 400, "not in its format"},
		"another kind":               {create, `{"kind": "Secret"}`, 400, "kind: Must be"},
		"another version":            {create, `{"apiVersion": "v1"}`, 400, "apiVersion: Must be"},
		"another namespace":          {create, `{"metadata": {"namespace": "other"}}`, 400, "metadata.namespace: Must be"},
		"two names":                  {create, `{"name": "a", "metadata": {"name": "b"}}`, 400, "name: Must be"},
		"another name than the path": {"PUT" + heron, `{"metadata": {"name": "egret"}}`, 400, "metadata.name: Must be"},
		"a dry run":                  {launch + "?dryRun=All", `{}`, 400, "dryRun: This request takes no query"},
		"a misspelt policy":          {"DELETE" + heron + "?deletionpolicy=Orphan", "", 400, "only these query parameters: deletionPolicy"},
		"an unknown policy":          {"DELETE" + heron + "?deletionPolicy=orphan", "", 400, "Must be Delete or Orphan"},
		"an empty policy":            {"DELETE" + heron + "?deletionPolicy=", "", 400, "Must be Delete or Orphan"},
		"two policies":               {"DELETE" + heron + "?deletionPolicy=Delete&deletionPolicy=Orphan", "", 400, "given twice"},
		"a policy in a broken query": {"DELETE" + heron + "?deletionPolicy=Orphan;", "", 400, "not URL-encoded"},
		"a policy in the body":       {"DELETE" + heron, `{"deletionPolicy": "Orphan"}`, 400, "takes no body"},
		"an empty namespace":         {"GET /api/v1/namespaces//clusters", "", 404, "nothing at this address"},
		"an impossible name":         {"GET" + heron + "%2Fstatus", "", 404, "nothing at this address"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := serve(t, router, c.line, c.body)
			if got := w.Body.String(); w.Code != c.status || !strings.Contains(got, c.words) || strings.Contains(got, "private") {
				t.Errorf("got %d %s, want %d with %q and no value", w.Code, got, c.status, c.words)
			}
		})
	}
}

func TestOnlyARefusalIsShown(t *testing.T) {
	t.Parallel()
	var log bytes.Buffer
	fail := func(err error) api.Problem {
		h := New(Options{}, slog.New(slog.NewTextHandler(&log, nil))).handle(func(http.ResponseWriter, request) error { return err }, takes{})
		return read[api.Problem](t, serve(t, h, "GET /", ""))
	}
	refused := fail(fmt.Errorf("private: %w", refusal.OfField(refusal.Conflict, "name", "it is taken")))
	if refused.Status != http.StatusConflict || refused.Detail != "name: It is taken." ||
		!slices.Equal(refused.Errors, []api.FieldError{{Field: "name", Detail: "It is taken."}}) {
		t.Errorf("got %+v", refused)
	}
	own := fail(errors.New("private"))
	if own.Status != http.StatusInternalServerError || strings.Contains(own.Detail, "private") || !strings.Contains(log.String(), "private") {
		t.Errorf("got %+v, and the log %s", own, &log)
	}
}

func pager(names *[]string) http.Handler {
	return New(Options{}, slog.Default()).handle(func(w http.ResponseWriter, r request) error {
		return replyPage(w, r, *names, func(name string) string {
			namespace, name, _ := strings.Cut(name, "/")
			return key(namespace, name)
		})
	}, takes{query: []string{"limit", "continue"}})
}

func TestPagesMissNothingWhileTheListChanges(t *testing.T) {
	t.Parallel()
	names := []string{"team-a/b", "team/z", "team-a/a", "team-b/a"}
	first := read[api.List[string]](t, serve(t, pager(&names), "GET /?limit=2", ""))
	names = []string{"team-a/b", "team-b/a", "alpha/a"}
	second := read[api.List[string]](t, serve(t, pager(&names), "GET /?limit=2&continue="+first.Continue, ""))
	if got := slices.Concat(first.Items, second.Items); !slices.Equal(got, []string{"team/z", "team-a/a", "team-a/b", "team-b/a"}) || second.Continue != "" {
		t.Errorf("got %v, to be continued at %q", got, second.Continue)
	}
}

func TestAnEmptyListHasBothFields(t *testing.T) {
	t.Parallel()
	if got := serve(t, pager(new([]string)), "GET /", "").Body.String(); got != `{"items":[],"continue":""}`+"\n" {
		t.Errorf("got %s", got)
	}
}

func TestABadLimitOrTokenIsRefused(t *testing.T) {
	t.Parallel()
	for _, query := range []string{"limit=-1", "limit=ten", "limit=99999999999999999999", "continue=!", "continue=abcd"} {
		problem := read[api.Problem](t, serve(t, pager(new([]string)), "GET /?"+query, ""))
		if problem.Status != http.StatusBadRequest || len(problem.Errors) != 1 || !strings.HasPrefix(query, problem.Errors[0].Field+"=") {
			t.Errorf("%s: got %+v", query, problem)
		}
	}
}
