//go:build hypershift

// These tests need the real CLI: HYPERSHIFT=path go test -tags hypershift ./e2e/bench

package bench_test

import (
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/berth-hcp/berth/e2e/sandbox"
)

func inventory(t *testing.T, w *sandbox.World) []string {
	t.Helper()
	lines, err := w.Account.Inventory(t.Context())
	sandbox.Must(t, err)
	return lines
}

func expectInventory(t *testing.T, w *sandbox.World, want []string) {
	t.Helper()
	if diff := cmp.Diff(want, inventory(t, w)); diff != "" {
		t.Errorf("the account differs (-want +got):\n%s", diff)
	}
}

func TestBerthAdoptsWhatTheCLIMadeWithNoNewResource(t *testing.T) {
	zones := "--zones=" + strings.Join(threeZones, ",")
	for name, flags := range map[string][]string{
		"its defaults":              nil,
		"three zones":               {zones},
		"zones out of order":        {"--zones=us-east-1c,us-east-1a"},
		"another name and range":    {"--name=other", "--vpc-cidr=10.77.0.0/16"},
		"a domain prefix":           {"--base-domain-prefix=apps-here"},
		"no domain prefix":          {"--base-domain-prefix=none"},
		"a single NAT gateway":      {zones, "--single-nat-gateway"},
		"public subnets only":       {zones, "--public-only"},
		"tags that Berth never had": {"--additional-tags=budget=17"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			w := sandbox.NewWorld(t)
			before := inventory(t, w)
			berth := engine{t, w}
			h := berth.hci("heron")
			h.Spec.InfraID, h.Spec.Platform.AWS.Zones = w.Name("made"), nil
			cli{t, w, h.Spec.InfraID}.create(flags...)
			made := inventory(t, w)

			berth.create(h)
			expectInventory(t, w, made)
			w.Account.ResetCalls()
			if berth.verify(h); len(w.Account.Writes()) > 0 {
				t.Errorf("a verify after adoption wrote %+v", w.Account.Writes())
			}
			berth.destroy(h)
			expectInventory(t, w, before)
		})
	}
}

func TestTheCLIDestroysWhatBerthMade(t *testing.T) {
	w := sandbox.NewWorld(t)
	before := inventory(t, w)
	berth := engine{t, w}
	h := berth.hci("heron")
	berth.create(h)

	cli{t, w, h.InfraID()}.destroy()
	expectInventory(t, w, before)
	berth.destroy(h)
}
