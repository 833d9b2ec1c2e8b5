package console

import (
	"net/http"

	"github.com/berth-hcp/berth/ui"
)

const signInPath = "/auth/login"

// SignedOut shows the page that follows signing out.
func (c *Console) SignedOut(w http.ResponseWriter, r *http.Request) {
	c.write(w, r, messagePage(http.StatusOK, ui.Empty{
		Icon: "lock", Title: "You are signed out",
		Text:    "Your session with Berth has ended. You may still be signed in to your identity provider.",
		Actions: []ui.Action{{Label: "Sign in", Weight: ui.Primary, URL: signInPath}},
	}))
}

// SignInFailed shows why signing in did not work.
func (c *Console) SignInFailed(w http.ResponseWriter, r *http.Request, status int, message string) {
	c.write(w, r, messagePage(status, ui.Empty{
		Icon: "warning", Title: "Could not sign you in", Text: message,
		Actions: []ui.Action{{Label: "Try again", Weight: ui.Primary, URL: signInPath}},
	}))
}
