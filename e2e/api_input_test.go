package e2e_test

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/berth-hcp/berth/e2e/sandbox"
	"github.com/berth-hcp/berth/e2e/sandbox/hub"
	"github.com/berth-hcp/berth/server/api"
)

func TestRESTListsComeInPages(t *testing.T) {
	t.Parallel()
	w := sandbox.NewWorld(t)
	for _, name := range []string{"e", "b", "d", "a", "c"} {
		restCall[any](t, w.Admin, "POST "+restHCIs(w), restValuesHCI(t, w, w.Name(name)), http.StatusCreated)
	}
	// The team sees no other world's HCIs, so those neither fill its pages nor cut them short.
	var pages []string
	for token := ""; len(pages) == 0 || token != ""; {
		list := restGet[api.List[api.Infrastructure]](t, w.TeamA, "/infrastructures?limit=2&continue="+token)
		var initials string
		for _, item := range list.Items {
			initials += item.Name[:1]
		}
		pages, token = append(pages, initials), list.Continue
	}
	if want := []string{"ab", "cd", "e"}; !slices.Equal(pages, want) {
		t.Errorf("got the pages %q, want %q", pages, want)
	}
}

func TestRESTRefusesABadHCIByFieldBeforeAnyCloudCall(t *testing.T) {
	t.Parallel()
	w := sandbox.NewWorld(t)
	heron := w.Name("heron")
	for field, edit := range map[string][2]string{
		"metadata.name":            {heron, "Heron"},
		"spec.infraID":             {`"spec": {`, `"spec": {"infraID": "` + strings.Repeat("a", 33) + `",`},
		"spec.driftPolicy":         {`"spec": {`, `"spec": {"driftPolicy": "Ignore",`},
		"spec.cloudProvider.name":  {w.Credential.Name, "missing"},
		"spec.platform.type":       {"AWS", "GCP"},
		"spec.platform.aws.region": {`"region": "us-east-1", "zones": ["us-east-1a"]`, `"region": ""`},
	} {
		body := json.RawMessage(strings.Replace(string(restCloudHCI(w, heron)), edit[0], edit[1], 1))
		for _, path := range []string{restHCIs(w), "/namespaces/" + w.Namespace + "/infrastructure-plans"} {
			restRefused(t, w.Admin, "POST "+path, body, http.StatusUnprocessableEntity, field)
		}
	}
	if calls, stored := w.Account.Calls(), restGet[api.List[any]](t, w.Admin, restHCIs(w)).Items; len(calls)+len(stored) > 0 {
		t.Errorf("Berth made the calls %v and stored %v", calls, stored)
	}
}

func TestRESTRefusesABadLaunchByFieldAndKeepsTheHCIFree(t *testing.T) {
	t.Parallel()
	w := sandbox.NewWorld(t)
	hci := restCreate(t, w, restValuesHCI(t, w, w.Name("egret")))
	key, wren := hci.Key(), w.Name("wren")
	for _, c := range []struct {
		launch api.Launch
		status int
		fields []string
	}{
		{api.Launch{Name: wren}, 422, []string{"infrastructure"}},
		{api.Launch{Name: wren, Infrastructure: w.Namespace + "/missing"}, 404, nil},
		{api.Launch{Name: wren, Infrastructure: w.Namespace + "/.."}, 404, nil},
		{api.Launch{Name: w.Namespace, Infrastructure: key}, 409, []string{"name"}},
		{api.Launch{Name: "Wren", Infrastructure: key, ReleaseImage: hub.HiddenRelease}, 422, []string{"name", "releaseImage"}},
		{api.Launch{Name: wren, Infrastructure: key, ClusterCIDR: "10.0.0.0/14"}, 422, []string{"clusterCIDR"}},
		{api.Launch{Name: wren, Infrastructure: key, NodePools: []api.LaunchPool{{}, {Zone: "eu-west-1z"}}}, 422, []string{"nodePools[1].zone"}},
		{api.Launch{Name: wren, Infrastructure: key, Labels: map[string]string{"cloud": "other"}}, 422, []string{"labels"}},
		{api.Launch{Name: wren, Infrastructure: key, Annotations: map[string]string{"image": "other"}}, 422, []string{"annotations"}},
	} {
		restRefused(t, w.TeamA, "POST "+restClusters(w.TeamA), c.launch, c.status, c.fields...)
	}
	restRefused(t, w.TeamB, "POST "+restClusters(w.TeamB), api.Launch{Name: wren, Infrastructure: key}, http.StatusForbidden, "infrastructure")
	if got := restGet[api.Infrastructure](t, w.Admin, restHCIs(w, hci.Name)).Summary; got.Phase != "Available" {
		t.Errorf("the HCI is %+v", got)
	}
}

func TestRESTTakesBackTheHCIThatItGaveUnlessItIsStale(t *testing.T) {
	t.Parallel()
	w := sandbox.NewWorld(t)
	manifest := restValuesHCI(t, w, w.Name("egret"))
	hci := restCreate(t, w, manifest)
	put := "PUT " + restHCIs(w, hci.Name)
	restRefused(t, w.Admin, "POST "+restHCIs(w), manifest, http.StatusConflict, "metadata.name")

	hci.Spec.AllowedNamespaces = []string{"*"}
	changed := restCall[api.Infrastructure](t, w.Admin, put, hci, http.StatusOK)
	if !slices.Equal(changed.Spec.AllowedNamespaces, []string{"*"}) {
		t.Errorf("the HCI allows %q", changed.Spec.AllowedNamespaces)
	}
	restRefused(t, w.Admin, put, hci, http.StatusConflict)
	changed.Spec.BaseDomain = "other.example.com"
	restRefused(t, w.Admin, put, changed, http.StatusUnprocessableEntity, "spec.baseDomain")
}
