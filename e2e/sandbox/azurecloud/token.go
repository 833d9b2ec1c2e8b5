package azurecloud

import (
	"crypto/rand"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

const (
	discoveryPath = "/v2.0/.well-known/openid-configuration"
	tokenPath     = "/oauth2/v2.0/token"
)

// grant is what an access token stands for.
type grant struct {
	s                *Subscription
	secret, audience string
}

func signInError(e *Error) any { return Object{"error": e.Code, "error_description": e.Message} }

// tenantOf finds the tenant of a sign-in call, whose path is /<tenant><suffix>.
func (c *Cloud) tenantOf(t *turn, suffix string) (*Subscription, *Error) {
	t.errorBody = signInError
	tenant := strings.TrimPrefix(strings.TrimSuffix(t.Path, suffix), "/")
	if s := c.tenant(strings.ToLower(tenant)); s != nil {
		return s, nil
	}
	return nil, invalid("invalid_tenant", "AADSTS90002: Tenant '%s' not found.", tenant)
}

func (c *Cloud) discover(t *turn) *Error {
	s, err := c.tenantOf(t, discoveryPath)
	if err != nil {
		return err
	}
	authority := c.URL + "/" + s.TenantID
	return t.reply(http.StatusOK, Object{
		"issuer":                 authority + "/v2.0",
		"authorization_endpoint": authority + "/oauth2/v2.0/authorize",
		"token_endpoint":         authority + tokenPath,
	})
}

func (c *Cloud) routeToken(t *turn) (refusal *Error) {
	form, err := url.ParseQuery(t.Body)
	t.Action, t.Body = ActionToken, ""
	if t.s, refusal = c.tenantOf(t, tokenPath); refusal != nil {
		return refusal
	}
	if err != nil || t.Method != http.MethodPost || form.Get("grant_type") != "client_credentials" {
		return invalid("unsupported_grant_type", "AADSTS70003: Only a POST of client credentials is supported.")
	}
	t.secret = form.Get("client_secret")
	t.own = t.secret == t.s.ownKey.ClientSecret
	t.handle = func(t *turn) *Error { return c.issueToken(t, form.Get("client_id"), audienceOf(form.Get("scope"))) }
	return nil
}

func audienceOf(scopes string) string {
	for scope := range strings.FieldsSeq(scopes) {
		if audience, ok := strings.CutSuffix(scope, "/.default"); ok {
			return strings.TrimRight(audience, "/")
		}
	}
	return ""
}

func (c *Cloud) issueToken(t *turn, clientID, audience string) *Error {
	switch {
	case t.own, t.s.guest:
	case !strings.EqualFold(clientID, t.s.ClientID):
		return invalid("unauthorized_client", "AADSTS700016: Application with identifier '%s' was not found in the directory.", clientID)
	case !t.s.secrets[t.secret]:
		return refuse(http.StatusUnauthorized, "invalid_client", "AADSTS7000215: Invalid client secret provided for app '%s'.", clientID)
	case !slices.Contains(audiences[t.s.cloudName], audience):
		return invalid("invalid_resource", "AADSTS500011: The resource principal named %s was not found in the tenant.", audience)
	}
	token := "aztoken-" + rand.Text()
	c.mu.Lock()
	defer c.mu.Unlock()
	c.grants[token] = grant{s: t.s, secret: t.secret, audience: audience}
	return t.reply(http.StatusOK, Object{"access_token": token, "token_type": "Bearer", "expires_in": 3599})
}

// authenticate finds whose call to Resource Manager this is.
func (c *Cloud) authenticate(t *turn) (refusal *Error) {
	c.mu.Lock()
	g, ok := c.grants[strings.TrimPrefix(t.header.Get("Authorization"), "Bearer ")]
	c.mu.Unlock()
	if !ok {
		return refuse(http.StatusUnauthorized, "AuthenticationFailed", "The 'Authorization' header is missing or holds no valid token.")
	}
	t.s, t.secret, t.own = g.s, g.secret, g.secret == g.s.ownKey.ClientSecret
	g.s.locked(func() {
		switch {
		case t.own, g.s.guest:
		case !g.s.secrets[g.secret]:
			refusal = refuse(http.StatusUnauthorized, "InvalidAuthenticationToken", "The access token is invalid.")
		case !slices.Contains(audiences[g.s.cloudName], g.audience):
			refusal = refuse(http.StatusUnauthorized, "InvalidAuthenticationTokenAudience", "The access token is for the wrong audience, '%s'.", g.audience)
		}
	})
	return refusal
}
