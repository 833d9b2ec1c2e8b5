// Package idp is the sandbox's OpenID Connect provider. It runs the real code
// flow, insists on PKCE and a nonce, and asks for no password.
package idp

import (
	"crypto/rand"
	"encoding/json"
	"maps"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"time"

	"github.com/golang-jwt/jwt/v5"
	"github.com/oauth2-proxy/mockoidc"
)

// AdminGroup is the group of the login "admin".
const AdminGroup = "berth-admins"

// Provider is a running provider with one client.
type Provider struct {
	Issuer       string
	ClientID     string
	ClientSecret string

	server *httptest.Server

	mu    sync.Mutex // mockoidc is not safe for concurrent use
	oidc  *mockoidc.MockOIDC
	users map[string]Claims
}

// Claims are what a user's ID token says, beside or in place of the standard claims.
type Claims map[string]any

// Start starts a provider that knows the logins of its sign-in page.
func Start() (*Provider, error) {
	oidc, err := mockoidc.NewServer(nil)
	if err != nil {
		return nil, err
	}
	p := &Provider{ClientID: "berth", ClientSecret: rand.Text(), oidc: oidc, users: map[string]Claims{}}
	for _, login := range Logins {
		p.AddUser(login.Name, Claims{"groups": []string{login.Group}})
	}
	p.server = httptest.NewUnstartedServer(p.routes())

	oidc.ClientID, oidc.ClientSecret = p.ClientID, p.ClientSecret
	oidc.AccessTTL = 12 * time.Hour
	oidc.CodeChallengeMethodsSupported = []string{"S256"}
	// To a browser localhost is another site than 127.0.0.1, so cookies cross as they do with a real provider.
	oidc.Server = &http.Server{Addr: strings.Replace(p.server.Listener.Addr().String(), "127.0.0.1", "localhost", 1)}
	p.Issuer = oidc.Issuer()
	p.server.Start()
	return p, nil
}

// Close stops the provider.
func (p *Provider) Close() { p.server.Close() }

// AddUser adds a login that the sign-in page does not list. Its subject and
// preferred_username are the login unless claims say otherwise; a nil claim is left out.
func (p *Provider) AddUser(login string, claims Claims) {
	all := Claims{"sub": login, "preferred_username": login}
	maps.Copy(all, claims)
	p.mu.Lock()
	defer p.mu.Unlock()
	p.users[login] = all
}

func (p *Provider) routes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc(mockoidc.AuthorizationEndpoint, p.authorize)
	mux.HandleFunc(mockoidc.TokenEndpoint, p.token)
	mux.HandleFunc(mockoidc.UserinfoEndpoint, p.oidc.Userinfo)
	mux.HandleFunc(mockoidc.JWKSEndpoint, p.oidc.JWKS)
	mux.HandleFunc(mockoidc.DiscoveryEndpoint, p.oidc.Discovery)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		p.mu.Lock()
		defer p.mu.Unlock()
		mux.ServeHTTP(w, r)
	})
}

// token adds client_secret_basic, which mockoidc advertises but does not read.
func (p *Provider) token(w http.ResponseWriter, r *http.Request) {
	if id, secret, ok := r.BasicAuth(); ok && r.ParseForm() == nil {
		r.Form.Set("client_id", id)
		r.Form.Set("client_secret", secret)
	}
	p.oidc.Token(w, r)
}

// user is a mockoidc.User with any claims, given whatever the scopes.
type user struct {
	login  string
	claims Claims
}

func (u user) ID() string { return u.login }

func (u user) Userinfo([]string) ([]byte, error) { return json.Marshal(u.claims) }

func (u user) Claims(_ []string, base *mockoidc.IDTokenClaims) (jwt.Claims, error) {
	claims := jwt.MapClaims{
		"iss": base.Issuer, "aud": base.Audience, "iat": base.IssuedAt, "exp": base.ExpiresAt, "nonce": base.Nonce,
	}
	maps.Copy(claims, u.claims)
	maps.DeleteFunc(claims, func(_ string, value any) bool { return value == nil })
	return claims, nil
}
