package browser_test

import (
	"regexp"
	"slices"
	"testing"

	"github.com/berth-hcp/berth/e2e/sandbox"
	"github.com/berth-hcp/berth/k8s/api/v1alpha1"
)

// A cloud is what differs when one test runs on each.
type cloud struct {
	name, credential          string
	accountLabel, regionLabel string
	region                    string
	network                   string // the kind of its network
	foreignWords              *regexp.Regexp
	platform                  v1alpha1.Platform

	// In the story, hci is built in zones. Its plan names planned and its diagram has node.
	hci, planned, node string
	zones              []string
	// There, cluster is offered poolZones and gets pools.
	cluster, poolZones, nodesReady string
	pools                          []string

	// values answers the form for existing infrastructure, after which a pool can be in enteredZone.
	values      func(*testing.T, *sandbox.World) map[string]string
	enteredZone string

	account   func(*sandbox.World) string
	inventory func(*testing.T, *sandbox.World) []string
	calls     func(*sandbox.World) (all, writes int)
	// These hold the work half done until the page has shown that, however slow the machine.
	holdBuilding, holdDestroying func(*sandbox.World) (finish func())
}

func onEachCloud(t *testing.T, test func(*testing.T, cloud)) {
	for _, c := range []cloud{aws, azure} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			test(t, c)
		})
	}
}

func (c cloud) signIn(t *testing.T, w *sandbox.World, user sandbox.User, path string) *tab {
	t.Helper()
	b := signIn(t, w, user, path)
	b.cloud = c
	return b
}

// credentialIn is how a list of credentials names the world's.
func (c cloud) credentialIn(w *sandbox.World) string {
	return c.credential + " (" + c.name + " · " + w.Namespace + ")"
}

// built returns the least HCI that the engine can build.
func (c cloud) built(t *testing.T, w *sandbox.World, name string) *hci {
	t.Helper()
	h := newHCI(w, name)
	h.Spec.Platform, h.Spec.CloudProvider = *c.platform.DeepCopy(), &v1alpha1.SecretReference{Name: c.credential}
	return available(t, w, h)
}

func (c cloud) expectInventory(t *testing.T, w *sandbox.World, want []string) {
	t.Helper()
	if got := c.inventory(t, w); !slices.Equal(got, want) {
		t.Errorf("%s holds\n%q\nand should hold\n%q", c.name, got, want)
	}
}
