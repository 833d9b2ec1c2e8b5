package idp_test

import (
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"

	"github.com/coreos/go-oidc/v3/oidc"
	"golang.org/x/oauth2"

	"github.com/berth-hcp/berth/e2e/sandbox/idp"
)

type relyingParty struct {
	oauth2.Config
	provider *idp.Provider
	verifier *oidc.IDTokenVerifier
	pkce     string
}

func newRelyingParty(t *testing.T) relyingParty {
	t.Helper()
	provider, err := idp.Start()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(provider.Close)
	callback := httptest.NewServer(http.NotFoundHandler())
	t.Cleanup(callback.Close)
	discovered, err := oidc.NewProvider(t.Context(), provider.Issuer)
	if err != nil {
		t.Fatal(err)
	}
	return relyingParty{
		Config: oauth2.Config{
			ClientID: provider.ClientID, ClientSecret: provider.ClientSecret,
			Endpoint: discovered.Endpoint(), RedirectURL: callback.URL, Scopes: []string{oidc.ScopeOpenID},
		},
		provider: provider,
		verifier: discovered.Verifier(&oidc.Config{ClientID: provider.ClientID}),
		pkce:     oauth2.GenerateVerifier(),
	}
}

func (rp relyingParty) code(t *testing.T, login string, opts ...oauth2.AuthCodeOption) string {
	reply, err := rp.provider.SignIn(t.Context(), http.DefaultClient, rp.AuthCodeURL("state", opts...), login)
	if err != nil {
		t.Log(err)
		return ""
	}
	defer reply.Body.Close()
	return reply.Request.URL.Query().Get("code")
}

func TestIDTokenCarriesTheLoginItsGroupsAndTheNonce(t *testing.T) {
	t.Parallel()
	rp := newRelyingParty(t)
	rp.provider.AddUser("auditor", idp.Claims{"groups": []string{"audit"}})
	for login, group := range map[string]string{"admin": idp.AdminGroup, "team-b": "team-b", "auditor": "audit"} {
		code := rp.code(t, login, oauth2.S256ChallengeOption(rp.pkce), oidc.Nonce("once"))
		tokens, err := rp.Exchange(t.Context(), code, oauth2.VerifierOption(rp.pkce))
		if err != nil {
			t.Fatal(err)
		}
		token, err := rp.verifier.Verify(t.Context(), tokens.Extra("id_token").(string))
		if err != nil {
			t.Fatal(err)
		}
		var claims struct {
			Name   string `json:"preferred_username"`
			Groups []string
		}
		if err := token.Claims(&claims); err != nil {
			t.Fatal(err)
		}
		if claims.Name != login || !slices.Equal(claims.Groups, []string{group}) || token.Nonce != "once" {
			t.Errorf("%s got %+v with nonce %q", login, claims, token.Nonce)
		}
	}
}

func TestCarelessClientsGetNoToken(t *testing.T) {
	t.Parallel()
	rp := newRelyingParty(t)
	challenge, nonce := oauth2.S256ChallengeOption(rp.pkce), oidc.Nonce("once")
	if rp.code(t, "admin", nonce) != "" {
		t.Error("got a code without PKCE")
	}
	if rp.code(t, "admin", challenge) != "" {
		t.Error("got a code without a nonce")
	}
	if _, err := rp.Exchange(t.Context(), rp.code(t, "admin", challenge, nonce), oauth2.VerifierOption("wrong")); err == nil {
		t.Error("got a token with the wrong PKCE verifier")
	}
}
