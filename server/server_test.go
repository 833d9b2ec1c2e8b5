package server

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/berth-hcp/berth/k8s/access"
	"github.com/berth-hcp/berth/server/api"
	"github.com/berth-hcp/berth/server/signin"
)

const (
	origin    = "https://berth.example.com"
	goodToken = "good-token"
)

type oneToken struct{}

func (oneToken) Authenticate(_ context.Context, token string) (access.User, error) {
	if token != goodToken {
		return access.User{}, access.ErrBadToken
	}
	return access.User{Name: "pipeline"}, nil
}

// newServer has no use cases, so a request that reaches one panics. Its provider is never called.
func newServer(t *testing.T, options ...func(*Config)) *Server {
	t.Helper()
	c := Config{Log: slog.New(slog.DiscardHandler), SignIn: signin.Config{
		Tokens: oneToken{}, ExternalURL: origin, OIDC: signin.OIDC{IssuerURL: "https://id.example.com", ClientID: "berth"},
	}}
	for _, option := range options {
		option(&c)
	}
	s, err := New(c)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func logTo(log io.Writer) func(*Config) {
	return func(c *Config) { c.Log = slog.New(slog.NewTextHandler(log, nil)) }
}

const signedIn = "Authorization: Bearer " + goodToken

// ask sends a request, such as "GET /healthz", with headers such as "Accept: text/html".
func ask(t *testing.T, s *Server, line string, body io.Reader, headers ...string) *httptest.ResponseRecorder {
	t.Helper()
	method, target, _ := strings.Cut(line, " ")
	r := httptest.NewRequestWithContext(t.Context(), method, target, body)
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ": ")
		r.Header.Set(name, value)
	}
	w := httptest.NewRecorder()
	s.ServeHTTP(w, r)
	return w
}

func problemIn(t *testing.T, w *httptest.ResponseRecorder) api.Problem {
	t.Helper()
	var problem api.Problem
	if err := json.Unmarshal(w.Body.Bytes(), &problem); err != nil || w.Header().Get("Content-Type") != api.ProblemContentType ||
		problem.Status != w.Code || problem.Title == "" || problem.Detail == "" {
		t.Errorf("not a problem document: %d %v %s", w.Code, w.Header(), w.Body)
	}
	return problem
}

func TestOnlyAPageLoadIsSentToSignIn(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	if w := ask(t, s, "GET /clusters?q=a", nil, "Sec-Fetch-Mode: navigate"); w.Code != http.StatusFound ||
		w.Header().Get("Location") != origin+"/auth/login?next=%2Fclusters%3Fq%3Da" {
		t.Errorf("a page load got %d to %q", w.Code, w.Header().Get("Location"))
	}
	for _, c := range [][]string{
		{"GET /clusters", "Berth-Script: 1"},
		{"GET /clusters", "Sec-Fetch-Mode: cors"},
		{"GET /clusters", "Authorization: Bearer expired"},
		{"GET /events"},
		{"POST /clusters"},
		{"GET /api/v1/clusters", "Sec-Fetch-Mode: navigate"},
		{"GET /api/v1/none"},
		{"PATCH /api/v1/clusters"},
	} {
		if w := ask(t, s, c[0], nil, c[1:]...); w.Code != http.StatusUnauthorized || w.Header().Get("WWW-Authenticate") == "" {
			t.Errorf("%q got %d with %v, want 401 with a challenge", c, w.Code, w.Header())
		}
	}
}

func TestWithoutOIDCAPageSaysSoAndTokensWork(t *testing.T) {
	t.Parallel()
	s := newServer(t, func(c *Config) { c.SignIn = signin.Config{Tokens: oneToken{}} })
	for _, line := range []string{"GET /", "GET /auth/login", "GET /auth/callback"} {
		if w := ask(t, s, line, nil); w.Code != http.StatusUnauthorized || !strings.Contains(w.Body.String(), "not configured") {
			t.Errorf("%s: got %d %s", line, w.Code, w.Body)
		}
	}
	if w := ask(t, s, "GET /api/none", nil, signedIn); w.Code != http.StatusNotFound {
		t.Errorf("with a token: got %d, want 404", w.Code)
	}
}

func TestEveryRefusalOfTheShellIsAProblemDocument(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	const launch, asJSON = "POST /api/v1/namespaces/team-a/clusters", "Content-Type: application/json"
	huge := strings.Repeat(" ", maxBodyBytes) + "{}"
	for name, c := range map[string]struct {
		reply *httptest.ResponseRecorder
		want  int
	}{
		"no user":                  {ask(t, s, launch, nil), 401},
		"another site":             {ask(t, s, launch, nil, signedIn, "Sec-Fetch-Site: cross-site"), 403},
		"a neighbouring site":      {ask(t, s, launch, nil, signedIn, "Sec-Fetch-Site: same-site"), 403},
		"another origin":           {ask(t, s, launch, nil, signedIn, "Origin: https://other.example.com"), 403},
		"own origin behind proxy":  {ask(t, s, launch, nil, signedIn, "Origin: "+origin), 415},
		"no such route":            {ask(t, s, "GET /api/v2/clusters", nil, signedIn), 404},
		"no such method":           {ask(t, s, "PATCH /api/v1/clusters", nil, signedIn), 405},
		"a long body":              {ask(t, s, launch, strings.NewReader(huge), signedIn, asJSON), 413},
		"a long body sent chunked": {ask(t, s, launch, io.MultiReader(strings.NewReader(huge)), signedIn, asJSON), 413},
		"a panic":                  {ask(t, s, "GET /api/v1/clusters", nil, signedIn), 500},
	} {
		if problem := problemIn(t, c.reply); problem.Status != c.want {
			t.Errorf("%s: got %+v, want %d", name, problem, c.want)
		}
	}
}

func TestAWrongMethodIsToldTheRightOnes(t *testing.T) {
	t.Parallel()
	w := ask(t, newServer(t), "PATCH /api/v1/namespaces/infra/infrastructures/heron", nil, signedIn)
	if got := w.Header().Get("Allow"); got != "GET, PUT, DELETE" {
		t.Errorf("got Allow: %s", got)
	}
}

func TestAPanicIsLoggedAndNotShown(t *testing.T) {
	t.Parallel()
	var log bytes.Buffer
	s := newServer(t, logTo(&log))
	s.router.Get("/broken", func(http.ResponseWriter, *http.Request) { panic("the cause") })
	w := ask(t, s, "GET /broken", nil)
	if w.Code != http.StatusInternalServerError || strings.Contains(w.Body.String(), "the cause") || !strings.Contains(log.String(), "the cause") {
		t.Errorf("got %d %s, and the log %s", w.Code, w.Body, &log)
	}
}

func TestRepliesCarryTheSecurityHeaders(t *testing.T) {
	t.Parallel()
	s := newServer(t)
	for _, line := range []string{"GET /", "HEAD /healthz", "GET /auth/signed-out", "GET /api/v1/clusters"} {
		h := ask(t, s, line, nil).Header()
		policy := h.Get("Content-Security-Policy")
		if !strings.Contains(policy, "frame-ancestors 'none'") || strings.Contains(policy, "unsafe") || h.Get("Cache-Control") != "no-store" ||
			h.Get("X-Content-Type-Options") != "nosniff" || h.Get("Strict-Transport-Security") == "" {
			t.Errorf("%s: got %v", line, h)
		}
	}
}

func TestTheLogNamesTheUserAndHoldsNoQueryCookieOrToken(t *testing.T) {
	t.Parallel()
	var log bytes.Buffer
	s := newServer(t, logTo(&log))
	ask(t, s, "GET /auth/callback?code=private&state=private", nil, "Cookie: other=private")
	ask(t, s, "GET /api/none?q=private", nil, signedIn)
	ask(t, s, "GET /api/none", nil, "Authorization: Bearer private")
	if got := log.String(); strings.Contains(got, "private") || strings.Contains(got, goodToken) ||
		!strings.Contains(got, "path=/api/none status=404") || !strings.Contains(got, "user=pipeline") {
		t.Errorf("got the log:\n%s", got)
	}
}
