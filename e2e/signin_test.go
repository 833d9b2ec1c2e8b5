package e2e_test

import (
	"encoding/json"
	"io"
	"net/http"
	"net/http/cookiejar"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/berth-hcp/berth/e2e/sandbox"
	"github.com/berth-hcp/berth/e2e/sandbox/idp"
	"github.com/berth-hcp/berth/server/api"
)

// signInOpen sends a request such as "GET http://..." with a browser's cookies, and follows no redirect.
func signInOpen(t *testing.T, browser *http.Client, line, body string, headers ...string) *http.Response {
	t.Helper()
	method, address, _ := strings.Cut(line, " ")
	request, err := http.NewRequestWithContext(t.Context(), method, address, strings.NewReader(body))
	sandbox.Must(t, err)
	for _, header := range headers {
		name, value, _ := strings.Cut(header, ": ")
		request.Header.Set(name, value)
	}
	response, err := (&http.Client{
		Jar: browser.Jar, Timeout: 5 * time.Minute,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}).Do(request)
	sandbox.Must(t, err)
	return response
}

func signInSend(t *testing.T, browser *http.Client, line string, headers ...string) sandbox.Reply {
	t.Helper()
	response := signInOpen(t, browser, line, "", headers...)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	sandbox.Must(t, err)
	return sandbox.Reply{Status: response.StatusCode, Header: response.Header, Body: string(text)}
}

// signInUser returns who a replica takes the browser for; nobody has no name.
func signInUser(t *testing.T, berth *sandbox.Berth, browser *http.Client, headers ...string) (user api.User) {
	t.Helper()
	reply := signInSend(t, browser, "GET "+berth.URL+"/api/v1/user", headers...)
	if reply.Status != http.StatusOK && reply.Status != http.StatusUnauthorized {
		t.Fatalf("got %s", reply)
	}
	sandbox.Must(t, json.Unmarshal([]byte(reply.Body), &user))
	return user
}

// signInFrom signs a new browser in, starting at a page, and returns the reply that it ends at.
func signInFrom(t *testing.T, w *sandbox.World, page, login string) (*http.Client, *http.Request, sandbox.Reply) {
	t.Helper()
	jar, err := cookiejar.New(nil)
	sandbox.Must(t, err)
	browser := &http.Client{Jar: jar}
	end, err := w.IDP.SignIn(t.Context(), browser, w.Berth.URL+page, login)
	sandbox.Must(t, err)
	defer end.Body.Close()
	text, err := io.ReadAll(end.Body)
	sandbox.Must(t, err)
	return browser, end.Request, sandbox.Reply{Status: end.StatusCode, Body: string(text)}
}

func TestSignInReturnsToThePageAndItsCallbackWorksOnce(t *testing.T) {
	t.Parallel()
	w := sandbox.NewWorld(t)
	const page = "/clusters?q=wren"
	browser, end, reply := signInFrom(t, w, page, w.TeamA.Name)
	if end.URL.RequestURI() != page || reply.Status != http.StatusOK {
		t.Errorf("signing in ended at %s with %d", end.URL, reply.Status)
	}
	callback := end.Response.Request.URL
	for name, client := range map[string]*http.Client{"the same browser": browser, "another browser": {}} {
		if again := signInSend(t, client, "GET "+callback.String()); again.Status != http.StatusBadRequest || again.Header.Get("Set-Cookie") != "" {
			t.Errorf("%s repeats the callback, and gets %d with %v", name, again.Status, again.Header)
		}
	}
	for _, private := range []string{callback.Query().Get("code"), browser.Jar.Cookies(callback)[0].Value, w.IDP.ClientSecret} {
		if strings.Contains(w.Berth.Log(), private) {
			t.Errorf("the log holds %q", private)
		}
	}
}

func TestSignInSaysWhyItFailed(t *testing.T) {
	t.Parallel()
	w := sandbox.NewWorld(t)
	for words, claims := range map[string]idp.Claims{
		"could not be verified":   {"nonce": "of-another-sign-in"},
		"reserved for Kubernetes": {"preferred_username": "system:admin"},
		"there are too many":      {"hasgroups": true},
	} {
		w.IDP.AddUser(w.Name("refused"), claims)
		browser, _, reply := signInFrom(t, w, "/", w.Name("refused"))
		if user := signInUser(t, w.Berth, browser); reply.Status != http.StatusForbidden || !strings.Contains(reply.Body, words) || user.Name != "" {
			t.Errorf("with %v: got %d as %q, want 403 with %q", claims, reply.Status, user.Name, words)
		}
	}
}

func TestSignInGrantsWhatTheLastOfFourHundredGroupsHasAndNothingReserved(t *testing.T) {
	t.Parallel()
	w := sandbox.NewWorld(t)
	hci := restCall[api.Infrastructure](t, w.Admin, "POST "+restHCIs(w), restValuesHCI(t, w, w.Name("egret")), http.StatusCreated)
	groups := []string{"system:masters"}
	for i := range 398 {
		groups = append(groups, "00000000-0000-0000-0000-"+strconv.Itoa(i))
	}
	browser := w.NewUser(w.Name("joiner"), append(groups, w.TeamA.Name)...).SignIn(t)

	if got := signInSend(t, browser, "GET "+w.Berth.URL+"/api/v1"+restHCIs(w, hci.Name)); got.Status != http.StatusOK {
		t.Errorf("reading an HCI got %s", got)
	}
	if user := signInUser(t, w.Berth, browser); slices.Contains(user.Groups, "system:masters") || len(user.InfrastructureNamespaces) > 0 {
		t.Errorf("the user is in %q and may create HCIs in %q", user.Groups[0], user.InfrastructureNamespaces)
	}
}

func TestSessionsWorkOnEveryReplicaAcrossARestartUntilSignOut(t *testing.T) {
	t.Parallel()
	// A sandbox of its own, because replicas share the controllers' work, and one is killed.
	s := sandbox.New(t, sandbox.Options{ServeFlags: []string{"--oidc-username-prefix=sso:", "--oidc-groups-prefix=sso:"}})
	other, browser := s.NewReplica(t), s.Default.TeamA.SignIn(t)
	s.Berth.Restart(t)
	for _, berth := range []*sandbox.Berth{s.Berth, other} {
		if user := signInUser(t, berth, browser); user.Name != "sso:team-a" || !slices.Equal(user.Groups, []string{"sso:team-a", "system:authenticated"}) {
			t.Fatalf("%s takes the browser for %+v", berth.URL, user)
		}
	}
	stream := signInOpen(t, browser, "GET "+other.URL+"/events", "", "Accept: text/event-stream")
	defer stream.Body.Close()
	copied := "Cookie: " + stream.Request.Header.Get("Cookie")
	if stream.StatusCode != http.StatusOK || signInUser(t, other, &http.Client{}, copied).Name == "" {
		t.Fatalf("the stream got %s, or the cookie was not copied", stream.Status)
	}

	signedOut := signInSend(t, browser, "POST "+s.Berth.URL+"/auth/logout").Header.Get("Location")
	if page := signInSend(t, browser, "GET "+s.Berth.URL+signedOut); page.Status != http.StatusOK || !strings.Contains(page.Body, "signed out") {
		t.Errorf("signing out led to %q, which answers %d", signedOut, page.Status)
	}
	if _, err := io.Copy(io.Discard, stream.Body); err != nil {
		t.Errorf("the stream on the other replica did not end: %v", err)
	}
	for _, berth := range []*sandbox.Berth{s.Berth, other} {
		if user := signInUser(t, berth, &http.Client{}, copied); user.Name != "" {
			t.Errorf("%s still takes the cookie for %s", berth.URL, user.Name)
		}
	}
}

func TestARequestFromAnotherSiteChangesNothing(t *testing.T) {
	t.Parallel()
	w := sandbox.NewWorld(t)
	hci := restCreate(t, w, restValuesHCI(t, w, w.Name("egret")))
	browser, pause := w.Admin.SignIn(t), "POST "+w.Berth.URL+"/api/v1"+restHCIs(w, hci.Name, "pause")
	for _, line := range []string{pause, "POST " + w.Berth.URL + "/auth/logout"} {
		for _, header := range []string{"Sec-Fetch-Site: cross-site", "Origin: https://other.example.com"} {
			if got := signInSend(t, browser, line, header); got.Status != http.StatusForbidden {
				t.Errorf("%s with %s: got %d, want 403", line, header, got.Status)
			}
		}
	}
	if restGet[api.Infrastructure](t, w.Admin, restHCIs(w, hci.Name)).Summary.Phase != "Available" {
		t.Error("the HCI was paused")
	}
	if got := signInSend(t, browser, pause, "Sec-Fetch-Site: same-origin"); got.Status != http.StatusOK {
		t.Errorf("from Berth's own page: got %s", got)
	}
}

func TestOnlyABearerTokenThatTheHubAcceptsOpensAPage(t *testing.T) {
	t.Parallel()
	w := sandbox.NewWorld(t)
	for token, want := range map[string]int{w.TeamA.Token: http.StatusOK, "made-up": http.StatusUnauthorized} {
		if got := signInSend(t, &http.Client{}, "GET "+w.Berth.URL+"/clusters", "Authorization: Bearer "+token); got.Status != want {
			t.Errorf("got %d, want %d", got.Status, want)
		}
	}
}
