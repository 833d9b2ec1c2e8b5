package signin

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"
	"golang.org/x/sync/singleflight"
	"k8s.io/client-go/transport"

	"github.com/berth-hcp/berth/k8s/access"
)

const providerTimeout = 15 * time.Second

// provider runs the authorization code flow with an OIDC provider.
type provider struct {
	config      OIDC
	redirectURL string
	client      *http.Client

	discovering singleflight.Group
	discovered  atomic.Pointer[oidc.Provider]
}

func newProvider(c OIDC, redirectURL string) (*provider, error) {
	if err := checkIssuerURL(c.IssuerURL); err != nil {
		return nil, err
	}
	if c.ClientID == "" {
		return nil, errors.New("sign-in with OIDC needs a client ID")
	}
	if _, err := c.clientSecret(); err != nil {
		return nil, err
	}
	roundTripper, err := transport.New(&transport.Config{TLS: transport.TLSConfig{CAFile: c.CAFile}})
	if err != nil {
		return nil, fmt.Errorf("load the OIDC CA file: %w", err)
	}
	return &provider{config: c, redirectURL: redirectURL, client: &http.Client{Transport: roundTripper, Timeout: providerTimeout}}, nil
}

func (c OIDC) clientSecret() (string, error) {
	if c.ClientSecretFile == "" {
		return "", nil
	}
	data, err := os.ReadFile(c.ClientSecretFile)
	if err != nil {
		return "", fmt.Errorf("read the OIDC client secret: %w", err)
	}
	secret := strings.TrimSpace(strings.TrimPrefix(string(data), "\ufeff"))
	if secret == "" {
		return "", fmt.Errorf("the OIDC client secret file %s is empty", c.ClientSecretFile)
	}
	return secret, nil
}

func (c OIDC) scopes() []string {
	switch {
	case len(c.Scopes) == 0:
		return []string{oidc.ScopeOpenID, oidc.ScopeEmail, oidc.ScopeProfile}
	case slices.Contains(c.Scopes, oidc.ScopeOpenID):
		return c.Scopes
	}
	return append([]string{oidc.ScopeOpenID}, c.Scopes...)
}

// discover asks for the provider's endpoints until it has them, one request at a time.
func (p *provider) discover(ctx context.Context) (*oidc.Provider, error) {
	if found := p.discovered.Load(); found != nil {
		return found, nil
	}
	_, err, _ := p.discovering.Do("", func() (any, error) {
		// Other sign-ins wait for this request, so it outlives the one that made it.
		found, err := oidc.NewProvider(oidc.ClientContext(context.WithoutCancel(ctx), p.client), p.config.IssuerURL)
		if err == nil {
			p.discovered.Store(found)
		}
		return nil, err
	})
	if err != nil {
		return nil, providerUnavailable(err)
	}
	return p.discovered.Load(), nil
}

func (p *provider) oauthConfig(found *oidc.Provider) *oauth2.Config {
	endpoint := found.Endpoint()
	if p.config.ClientSecretFile == "" {
		endpoint.AuthStyle = oauth2.AuthStyleInParams
	}
	return &oauth2.Config{ClientID: p.config.ClientID, Endpoint: endpoint, RedirectURL: p.redirectURL, Scopes: p.config.scopes()}
}

func (p *provider) authURL(ctx context.Context, a attempt) (string, error) {
	found, err := p.discover(ctx)
	if err != nil {
		return "", err
	}
	return p.oauthConfig(found).AuthCodeURL(a.state, oidc.Nonce(a.nonce), oauth2.S256ChallengeOption(a.verifier)), nil
}

// redeem turns the code of an attempt into its user. No token is kept.
func (p *provider) redeem(ctx context.Context, code string, a attempt) (access.User, error) {
	found, err := p.discover(ctx)
	if err != nil {
		return access.User{}, err
	}
	config := p.oauthConfig(found)
	if config.ClientSecret, err = p.config.clientSecret(); err != nil {
		return access.User{}, failed(http.StatusInternalServerError, "Berth cannot read its client secret. Tell an administrator.", err)
	}
	token, err := config.Exchange(oidc.ClientContext(ctx, p.client), code, oauth2.VerifierOption(a.verifier))
	if err != nil {
		return access.User{}, exchangeFailure(err)
	}
	raw, _ := token.Extra("id_token").(string)
	claims, err := p.verify(ctx, found, raw, a.nonce)
	if err != nil {
		return access.User{}, failed(http.StatusForbidden,
			"The identity provider's answer could not be verified. Sign in again; if that fails too, Berth's log has the reason.", err)
	}
	return p.config.user(claims)
}

func (p *provider) verify(ctx context.Context, found *oidc.Provider, raw, nonce string) (claims, error) {
	token, err := found.Verifier(&oidc.Config{ClientID: p.config.ClientID}).Verify(ctx, raw)
	if err != nil {
		return nil, err
	}
	if token.Nonce != nonce {
		return nil, errors.New("the ID token's nonce is not that of this sign-in")
	}
	var c claims
	if err := token.Claims(&c); err != nil {
		return nil, err
	}
	return c, nil
}

// exchangeFailure keeps only the code of a refusal: some providers repeat the client secret in its description.
func exchangeFailure(err error) *Failure {
	refused, ok := errors.AsType[*oauth2.RetrieveError](err)
	if !ok {
		return providerUnavailable(err)
	}
	err = fmt.Errorf("the token endpoint answered %d %.64q", refused.Response.StatusCode, refused.ErrorCode)
	if refused.ErrorCode == "invalid_grant" {
		return failed(http.StatusBadRequest, "This sign-in has expired or was already used. Sign in again.", err)
	}
	return failed(http.StatusBadGateway,
		"The identity provider refused Berth's request. If signing in again fails too, ask an administrator to check the client ID and secret.", err)
}

func providerUnavailable(err error) *Failure {
	return failed(http.StatusBadGateway, "The identity provider is not answering as it should. Try again in a moment.", err)
}
