package browser_test

import (
	"net/url"
	"reflect"
	"slices"
	"testing"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	hyperv1 "github.com/openshift/hypershift/api/hypershift/v1beta1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/berth-hcp/berth/e2e/sandbox"
	"github.com/berth-hcp/berth/k8s/api/v1alpha1"
)

func createPath(w *sandbox.World) string {
	return "/infrastructures/create?spec.cloudProvider.name=" + url.QueryEscape(w.Namespace+"/"+w.Credential.Name)
}

func TestAFieldErrorSitsBesideItsFieldAndKeepsTheOtherValues(t *testing.T) {
	t.Parallel()
	w := sandbox.NewWorld(t)
	b := signIn(t, w, w.Admin, createPath(w))
	b.fill("Name", w.Name("tern"))
	b.choose("Region", "eu-west-1")
	b.click("eu-west-1b")
	b.click("Advanced")
	b.fill("VPC range", "10.0.0.0/99")
	b.fill("Tags", "cost-center=4711\nowner=platform")
	b.click("Advanced")
	b.click("Review the plan")
	b.seeError("VPC range", "")
	b.expect(`document.activeElement === `+field("VPC range"), "true")
	b.look("create-error")

	b.do(chromedp.Reload())
	b.seeError("VPC range", "")
	b.expect(field("Name")+".value", w.Name("tern"))
	b.expect(field("eu-west-1b")+".checked", "true")
	b.expect(field("Tags")+".value", "cost-center=4711\nowner=platform")
	if calls := w.Account.Calls(); len(calls) > 0 {
		t.Errorf("Berth called %s with bad input", calls[0].Action)
	}
}

func TestTheAdminPicksBetweenTwoPublicZonesInThePlan(t *testing.T) {
	t.Parallel()
	w := sandbox.NewWorld(t)
	second, err := w.Account.CreatePublicZone(t.Context(), sandbox.BaseDomain)
	sandbox.Must(t, err)
	h := newHCI(w, "ibis")
	b := signIn(t, w, w.Admin, createPath(w))
	b.fill("Name", h.Name)
	b.click("Review the plan")
	b.see("1 check failed", w.PublicZoneID)
	b.look("plan-choice")
	b.click(second)
	b.click("Check again")
	b.click("Create")
	b.status("Available")
	if reread(t, w, h); h.Status.Infrastructure.DNS.PublicZoneID != second {
		t.Errorf("got zone %s, want %s", h.Status.Infrastructure.DNS.PublicZoneID, second)
	}
}

func TestNodePoolsAreAddedAndRemovedWithWhatWasTyped(t *testing.T) {
	t.Parallel()
	w := sandbox.NewWorld(t)
	entered(t, w, "stork")
	b := signIn(t, w, w.TeamA, "/clusters/launch")
	inPool := func(n, selector string) string {
		return named("[role=group]", "Node pool "+n) + "?.querySelector(" + quote(selector) + ")"
	}
	b.fill("Name", w.Name("lark"))
	b.click("Add a node pool")
	b.press(inPool("3", "[type=text]"))
	b.do(chromedp.KeyEvent("Big"))
	b.click("Remove node pool 1")
	b.await("!" + inPool("3", "input"))
	b.fill("Nodes", "5")
	b.do(chromedp.KeyEvent("\r"))
	b.await(inPool("2", "[type=text][aria-invalid]") + `?.value === "Big"`)
	b.look("launch-error")
	b.do(chromedp.KeyEvent("\b\b\bbig\r"))
	b.at(w.Name("lark"))

	var pools hyperv1.NodePoolList
	sandbox.Must(t, w.Client.List(t.Context(), &pools, client.InNamespace(w.TeamA.Namespace)))
	got := map[string]int32{}
	for _, pool := range pools.Items {
		got[pool.Name] = *pool.Spec.Replicas
	}
	if want := map[string]int32{w.Name("lark") + "-us-east-1b": 5, w.Name("lark") + "-big": 1}; !reflect.DeepEqual(got, want) {
		t.Errorf("got node pools %v, want %v", got, want)
	}
}

func TestAnEditAppliesInPlaceAndNeverUndoesALaterOne(t *testing.T) {
	t.Parallel()
	w := sandbox.NewWorld(t)
	h := aws.built(t, w, "crane")
	b := signIn(t, w, w.Admin, pathOf(h))
	b.click("Launch a cluster")
	b.choose("Namespace", w.Namespace)
	b.see("This namespace holds the cloud credential")
	b.look("launch-warning")
	b.back()

	b.click("Edit")
	b.click(region + "c")
	b.fill("Tags", "cost-center=4711")
	b.fill("Who may use it", "*")
	b.look("edit")
	b.click("Save")
	b.see("Every namespace", "cost-center=4711", h.Name+"-nat-us-east-1c")
	if reread(t, w, h); !slices.Equal(h.Spec.Platform.AWS.Zones, []string{region + "a", region + "c"}) {
		t.Errorf("got zones %v", h.Spec.Platform.AWS.Zones)
	}

	b.click("Edit")
	b.fill("Who may use it", "team-z")
	patch(t, w, h, `{"spec":{"driftPolicy":"Report"}}`)
	b.click("Save")
	b.see("Someone changed")
	b.expect(field("Who may use it")+".value", "team-z")
	if reread(t, w, h); h.Spec.DriftPolicy != v1alpha1.DriftReport {
		t.Errorf("the stale form set the drift policy to %s", h.Spec.DriftPolicy)
	}
}

func TestAClusterIsLaunchedWithoutAScript(t *testing.T) {
	t.Parallel()
	w := sandbox.NewWorld(t)
	h := entered(t, w, "swift")
	b := newTab(t, w.Berth.URL)
	call(b, emulation.SetScriptExecutionDisabled, emulation.SetScriptExecutionDisabledParams{Value: true})
	b.signIn(w.TeamA, "/infrastructures")
	b.click("Launch a cluster on " + h.Name)
	b.fill("Name", w.Name("pipit"))
	b.click("Remove node pool 2")
	b.await("!" + named("button", "Remove node pool 1") + " && " + named("button", "Launch"))
	b.click("Launch")
	b.at(w.Name("pipit"))
	if loads := b.loads.Load(); loads != 3 {
		t.Errorf("got %d page loads, want one for each of 3 steps", loads)
	}
}
