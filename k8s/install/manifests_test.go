package install

import (
	"bytes"
	"strings"
	"testing"
)

func rendered(t *testing.T, options Options) string {
	t.Helper()
	objects, err := Manifests(options)
	var out bytes.Buffer
	if err == nil {
		err = Render(&out, objects)
	}
	if err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func TestCRDsOnlyIsTheCRDAlone(t *testing.T) {
	text := rendered(t, Options{CRDsOnly: true})
	if strings.Count(text, "\nkind: ") != 1 || !strings.Contains(text, "name: hostedclusterinfrastructure.hypershift.openshift.io") {
		t.Errorf("got %.400s", text)
	}
}

func TestBerthsRightsHaveNoWildcardAndNoImpersonation(t *testing.T) {
	_, rights, _ := strings.Cut(rendered(t, Options{Namespace: "berth"}), "kind: ServiceAccount")
	for _, word := range []string{"*", "impersonate", "escalate", "- bind"} {
		if !strings.Contains(rights, "kind: ClusterRole") || strings.Contains(rights, word) {
			t.Errorf("the roles are missing, or have %q", word)
		}
	}
}

func TestTheNamespaceStaysText(t *testing.T) {
	if text := rendered(t, Options{Namespace: "2026"}); !strings.Contains(text, `namespace: "2026"`) || strings.Contains(text, "namespace: berth") {
		t.Error("the namespace is not a string, or not everywhere")
	}
	if _, err := Manifests(Options{Namespace: "a\"\nb"}); err == nil {
		t.Error("a namespace with a line break was accepted")
	}
}
