package idp

import (
	"context"
	_ "embed"
	"fmt"
	"html/template"
	"net/http"
	"net/url"
	"strings"
)

// Login is one choice on the sign-in page.
type Login struct {
	Name, Group, Purpose string
}

// Logins are what the sign-in page offers. Each is a link with the ID "login-<name>".
var Logins = []Login{
	{"admin", AdminGroup, "Builds infrastructure with a stored cloud credential"},
	{"team-a", "team-a", "Launches clusters in the namespace team-a"},
	{"team-b", "team-b", "Launches clusters in the namespace team-b"},
}

var (
	//go:embed signin.html
	signInHTML string
	signInPage = template.Must(template.New("").Funcs(template.FuncMap{"as": as}).Parse(signInHTML))
)

func (p *Provider) authorize(w http.ResponseWriter, r *http.Request) {
	query := r.URL.Query()
	login := query.Get("login")
	claims, known := p.users[login]
	switch {
	case query.Get("code_challenge") == "" || query.Get("code_challenge_method") != "S256":
		http.Error(w, "This provider requires PKCE with S256.", http.StatusBadRequest)
	case query.Get("nonce") == "":
		http.Error(w, "This provider requires a nonce.", http.StatusBadRequest)
	case login == "":
		_ = signInPage.Execute(w, map[string]any{"Logins": Logins, "URL": r.URL}) // fails only if the browser has gone
	case !known:
		http.Error(w, "There is no such login.", http.StatusForbidden)
	default:
		// A request that mockoidc refuses leaves its user queued, for the next one to sign in as.
		p.oidc.UserQueue.Queue = nil
		p.oidc.QueueUser(user{login, claims})
		p.oidc.Authorize(w, r)
	}
}

// as returns the link that the sign-in page at page shows for login.
func as(page *url.URL, login string) string {
	return page.String() + "&login=" + url.QueryEscape(login)
}

// SignIn does what a person would: it opens start, which must lead to the
// sign-in page, and picks login there. browser needs a cookie jar. The reply
// is the one that the last redirect led to.
func (p *Provider) SignIn(ctx context.Context, browser *http.Client, start, login string) (*http.Response, error) {
	page, err := open(ctx, browser, start)
	if err != nil {
		return nil, err
	}
	defer page.Body.Close()
	if page.StatusCode != http.StatusOK || !strings.HasPrefix(page.Request.URL.String(), p.Issuer) {
		return nil, fmt.Errorf("%s led to %s (%s), not to the sign-in page", start, page.Request.URL, page.Status)
	}
	return open(ctx, browser, as(page.Request.URL, login))
}

func open(ctx context.Context, browser *http.Client, address string) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Accept", "text/html")
	return browser.Do(request)
}
