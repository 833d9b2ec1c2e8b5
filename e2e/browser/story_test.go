package browser_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	hyperv1 "github.com/openshift/hypershift/api/hypershift/v1beta1"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/berth-hcp/berth/e2e/sandbox"
	"github.com/berth-hcp/berth/e2e/sandbox/awscloud"
)

// It is not parallel, so that it finds the hub empty.
func TestAnAdminBuildsAConsumerLaunchesAndBothCleanUp(t *testing.T) {
	w := sandbox.Shared(t).Default
	before := inventory(t, w)
	admin, consumer := signIn(t, w, w.Admin, "/"), signIn(t, w, w.TeamA, "/infrastructures")
	admin.see("No infrastructure yet", "No clusters yet")
	admin.look("overview-empty")
	consumer.see("No infrastructure is offered to you yet")
	consumer.seeNo("Credentials", "Orphans", "Create infrastructure")
	consumer.look("catalog-empty")

	buildHeron(admin, w)
	launchWren(consumer, w)
	admin.status("In use")
	admin.see("Cluster team-a/wren holds it")
	admin.look("infrastructure-in-use")
	downloadKubeconfig(consumer, w)
	consumer.click("Clusters")
	consumer.at("Clusters")
	consumer.look("clusters")
	consumer.click("Overview")
	consumer.at("Overview")
	consumer.look("overview")

	deleteWren(consumer, w)
	admin.status("Available")
	admin.click("Destroy")
	admin.see("What will go", "NAT gateway", "to delete")
	admin.look("destroy")
	lift := w.Account.Inject(awscloud.Throttle("DeleteNatGateway").Always())
	admin.confirm("heron", "Destroy infrastructure")
	admin.status("Deleting")
	admin.await(nodesIn("Deleted") + " > 0")
	admin.look("infrastructure-deleting")
	lift()
	admin.at("heron is gone")
	admin.look("gone")

	expectInventory(t, w, before)
	admin.neverReloaded()
	consumer.neverReloaded()
}

// nodesIn is an expression for how many resources the diagram shows in a state.
func nodesIn(state string) string {
	return fmt.Sprintf(`document.querySelectorAll('[aria-label="Diagram"] [aria-label=%q]').length`, state)
}

func buildHeron(admin *tab, w *sandbox.World) {
	admin.click("Credentials")
	admin.at("Credentials")
	admin.look("credentials")
	admin.click("Create infrastructure with aws-dev")
	admin.fill("Name", "heron")
	admin.choose("Region", region)
	for _, zone := range []string{"a", "b", "c"} {
		admin.click(region + zone)
	}
	admin.fill("Who may use it", "team-a")
	admin.look("create")
	w.Account.ResetCalls()
	admin.click("Review the plan")
	admin.at("Plan for heron")
	admin.see("Preflight checks", "heron-nat-us-east-1c", "to create")
	admin.look("plan")
	if writes := w.Account.Writes(); len(writes) > 0 {
		admin.t.Errorf("the plan called %s", writes[0].Action)
	}

	// The build is held half done until the page has shown that, however slow the machine.
	lift := w.Account.Inject(awscloud.Throttle("CreateNatGateway").Always())
	admin.click("Create")
	admin.status("Provisioning")
	admin.await(nodesIn("Ready") + " > 12 && " + nodesIn("Creating") + " + " + nodesIn("Waiting") + " > 0")
	admin.look("infrastructure-provisioning")
	lift()
	admin.status("Available")
	admin.expect(nodesIn("Ready"), read[string](admin, `String(document.querySelectorAll('[aria-label="Table of resources"] tbody tr').length)`))
	admin.expect(`document.querySelector("[aria-live=polite]").textContent`, "heron: Available")
	admin.look("infrastructure")
	admin.press(named(`[aria-label="Diagram"] button`, "NAT gateway"))
	admin.see("Created by Berth")
	admin.look("infrastructure-drawer")
	admin.click("Close")
}

func launchWren(consumer *tab, w *sandbox.World) {
	consumer.see("heron", "Available") // the catalog has been open all along
	consumer.look("catalog")
	consumer.click("Launch a cluster on heron")
	consumer.fill("Name", "wren")
	consumer.see("10.0.0.0/16", "10.132.0.0/14")
	consumer.look("launch")
	consumer.click("Launch")
	consumer.at("wren")
	consumer.look("cluster-provisioning")
	consumer.status("Ready")
	consumer.see("The hub manages the cluster.", "3 of 3 ready", "console-openshift-console.apps.heron.example.com")
	consumer.look("cluster")
	var pools hyperv1.NodePoolList
	sandbox.Must(consumer.t, w.Client.List(consumer.t.Context(), &pools, client.InNamespace("team-a")))
	if len(pools.Items) != 3 {
		consumer.t.Errorf("got %d node pools, want one in each of 3 zones", len(pools.Items))
	}
}

func downloadKubeconfig(consumer *tab, w *sandbox.World) {
	t := consumer.t
	consumer.click("Download kubeconfig")
	var secret corev1.Secret
	sandbox.Must(t, w.Client.Get(t.Context(), client.ObjectKey{Namespace: "team-a", Name: "wren-admin-kubeconfig"}, &secret))
	sandbox.Eventually(t, func() error {
		got, err := os.ReadFile(filepath.Join(consumer.downloads, "wren-kubeconfig.yaml"))
		if err == nil && (len(got) == 0 || !bytes.Equal(got, secret.Data["kubeconfig"])) {
			return fmt.Errorf("the download, of %d bytes, is not the cluster's kubeconfig", len(got))
		}
		return err
	})
}

func deleteWren(consumer *tab, w *sandbox.World) {
	consumer.click("wren")
	consumer.click("Delete")
	consumer.see("What will go", "wren-us-east-1a")
	consumer.fill("Type “wren” to confirm", "finch")
	consumer.click("Delete cluster")
	consumer.seeError("Type “wren” to confirm", "nothing was done")
	consumer.look("delete-cluster")
	release := w.StandIns.HoldTerminating("wren")
	consumer.confirm("wren", "Delete cluster")
	consumer.status("Deleting")
	consumer.look("cluster-deleting")
	release()
	consumer.at("wren is gone")
}
