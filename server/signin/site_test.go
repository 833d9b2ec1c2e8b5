package signin

import (
	"context"
	"crypto/rand"
	"crypto/tls"
	"encoding/json"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/oauth2-proxy/mockoidc"

	"github.com/berth-hcp/berth/k8s/access"
	"github.com/berth-hcp/berth/k8s/session"
)

// site is a Gate and an identity provider, both on TLS. Each page prints its user; a failure prints its log line.
type site struct {
	*httptest.Server
	t            *testing.T
	gate         *Gate
	config       Config
	provider     *mockoidc.MockOIDC
	providerDown atomic.Bool
	sessions     memorySessions
}

func newSite(t *testing.T, options ...func(*Config)) *site {
	t.Helper()
	t.Parallel()
	s := &site{t: t}
	mux := http.NewServeMux()
	s.Server = httptest.NewTLSServer(mux)
	t.Cleanup(s.Close)
	s.startProvider()
	s.config = Config{ExternalURL: s.URL, Sessions: &s.sessions, Tokens: oneToken{}, OIDC: OIDC{
		IssuerURL: s.provider.Issuer(), ClientID: s.provider.ClientID,
		ClientSecretFile: writeFile(t, s.provider.ClientSecret+"\n"),
		CAFile:           writeFile(t, string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: s.Certificate().Raw}))),
		UsernameClaim:    "email", GroupsClaim: "groups",
	}}
	for _, option := range options {
		option(&s.config)
	}
	var err error
	if s.gate, err = New(s.config, slog.New(slog.DiscardHandler)); err != nil {
		t.Fatal(err)
	}
	mux.Handle(LoginPath, step(s.gate.Login))
	mux.Handle(CallbackPath, step(s.gate.Callback))
	mux.Handle(LogoutPath, step(s.gate.Logout))
	mux.Handle("/", step(func(w http.ResponseWriter, r *http.Request) error {
		user, err := s.gate.Identify(r)
		if err == nil {
			fmt.Fprint(w, user.Name, user.Groups)
		}
		return err
	}))
	return s
}

func (s *site) startProvider() {
	var err error
	if s.provider, err = mockoidc.NewServer(nil); err != nil {
		s.t.Fatal(err)
	}
	flaky := func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if s.providerDown.Load() {
				w.WriteHeader(http.StatusServiceUnavailable)
				return
			}
			next.ServeHTTP(w, r)
		})
	}
	listener, err := tls.Listen("tcp", "127.0.0.1:0", s.TLS)
	if err != nil {
		s.t.Fatal(err)
	}
	if err := errors.Join(s.provider.AddMiddleware(flaky), s.provider.Start(listener, s.TLS.Clone())); err != nil {
		s.t.Fatal(err)
	}
	s.t.Cleanup(func() { _ = s.provider.Server.Close() })
}

type step func(http.ResponseWriter, *http.Request) error

func (f step) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if err := f(w, r); err != nil {
		http.Error(w, err.Error(), err.(*Failure).Status) //nolint:errorlint // the Gate's promise is under test
	}
}

func writeFile(t *testing.T, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// person is a user of the provider whose ID token has these claims, over the standard ones.
type person map[string]any

var consumer = person{"email": "consumer@example.com", "groups": []string{"team-a"}}

const consumerPage = "consumer@example.com[team-a system:authenticated]"

func (person) ID() string                        { return "1234" }
func (person) Userinfo([]string) ([]byte, error) { return nil, errors.ErrUnsupported }

func (p person) Claims(_ []string, standard *mockoidc.IDTokenClaims) (jwt.Claims, error) {
	all := jwt.MapClaims{}
	for _, layer := range []any{standard, p} {
		text, err := json.Marshal(layer)
		if err := errors.Join(err, json.Unmarshal(text, &all)); err != nil {
			return nil, err
		}
	}
	return all, nil
}

// browser keeps cookies, and follows no redirect by itself.
type browser struct {
	*site
	client *http.Client
}

type reply struct {
	status   int
	location string
	body     string
	cookies  []*http.Cookie
}

func (s *site) browser() browser {
	jar, _ := cookiejar.New(nil)
	return browser{s, &http.Client{
		Transport: s.Client().Transport, Jar: jar,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
}

func (b browser) request(method, address string) *http.Request {
	r, err := http.NewRequestWithContext(b.t.Context(), method, address, nil)
	if err != nil {
		b.t.Fatal(err)
	}
	return r
}

func (b browser) send(r *http.Request) reply {
	b.t.Helper()
	resp, err := b.client.Do(r)
	if err != nil {
		b.t.Fatal(err)
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(resp.Body)
	if err != nil {
		b.t.Fatal(err)
	}
	return reply{resp.StatusCode, resp.Header.Get("Location"), string(body), resp.Cookies()}
}

func (b browser) get(address string) reply { return b.send(b.request(http.MethodGet, address)) }

func (b browser) cookies() []*http.Cookie {
	return b.client.Jar.Cookies(b.request(http.MethodGet, b.URL).URL)
}

// begin signs in at the provider, and returns the callback's URL.
func (b browser) begin(who person, next string) string {
	b.t.Helper()
	b.provider.QueueUser(who)
	return b.get(b.get(b.URL + LoginPath + "?next=" + url.QueryEscape(next)).location).location
}

func (b browser) signIn(who person) reply { return b.get(b.begin(who, "/")) }

type memorySessions struct{ sync.Map }

type memorySession struct {
	user    access.User
	expires time.Time
}

func (m *memorySessions) Create(_ context.Context, user access.User, expires time.Time) (string, error) {
	id := rand.Text()
	m.Store(id, memorySession{user, expires})
	return id, nil
}

func (m *memorySessions) Get(_ context.Context, id string) (access.User, error) {
	if s, ok := m.Load(id); ok && time.Now().Before(s.(memorySession).expires) {
		return s.(memorySession).user, nil
	}
	return access.User{}, session.ErrUnknown
}

func (m *memorySessions) Delete(_ context.Context, id string) error {
	m.Map.Delete(id)
	return nil
}

func (m *memorySessions) count() (n int) {
	for range m.Range {
		n++
	}
	return n
}

// oneToken accepts the token "good", and cannot reach the hub for the token "down".
type oneToken struct{}

func (oneToken) Authenticate(_ context.Context, token string) (access.User, error) {
	switch token {
	case "good":
		return access.User{Name: "pipeline"}, nil
	case "down":
		return access.User{}, errors.New("connection refused")
	}
	return access.User{}, access.ErrBadToken
}
