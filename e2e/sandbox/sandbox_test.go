package sandbox_test

import (
	"net/http"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/berth-hcp/berth/e2e/sandbox"
	"github.com/berth-hcp/berth/e2e/sandbox/hub"
)

// The other end-to-end tests use an ACM hub, so this one starts on a plain management cluster.
func TestSandbox(t *testing.T) {
	t.Parallel()
	s := sandbox.New(t, sandbox.Options{Hub: hub.Options{WithoutOptionalAPIs: true}})
	w, other := s.NewWorld(t), s.NewWorld(t)
	seesCredential := func(t *testing.T) {
		t.Helper()
		if reply := w.Admin.Request(t, http.MethodGet, "/api/v1/credentials", nil); !strings.Contains(reply.Body, w.Namespace) {
			t.Errorf("got %s", reply)
		}
	}

	t.Run("a team has rights in its own world only", func(t *testing.T) {
		_, err := w.TeamA.Kubectl(t, "", "get", "hci", "-n", w.Namespace)
		sandbox.Must(t, err)
		if out, _ := w.TeamA.Kubectl(t, "", "get", "hci", "-n", other.Namespace); !strings.Contains(out, "Forbidden") {
			t.Errorf("listing another world's HCIs: got %q", out)
		}
		if err := w.TeamA.Client(t).List(t.Context(), &corev1.SecretList{}); !apierrors.IsForbidden(err) {
			t.Errorf("listing Secrets: got %v, want forbidden", err)
		}
	})

	t.Run("Berth serves again after a kill", func(t *testing.T) {
		seesCredential(t)
		s.Berth.Kill()
		<-s.Berth.Exited()
		s.Berth.Restart(t)
		seesCredential(t)
	})

	t.Run("a replica knows the first one's sessions", func(t *testing.T) {
		browser, replica := w.TeamA.SignIn(t), s.NewReplica(t)
		s.Berth.Stop()
		request, err := http.NewRequestWithContext(t.Context(), http.MethodGet, replica.URL+"/api/v1/clusters", nil)
		sandbox.Must(t, err)
		reply, err := browser.Do(request)
		sandbox.Must(t, err)
		defer reply.Body.Close()
		if reply.StatusCode != http.StatusOK {
			t.Errorf("got %s", reply.Status)
		}
	})
}
