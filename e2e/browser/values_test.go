package browser_test

import (
	"testing"

	"github.com/berth-hcp/berth/e2e/sandbox"
	"github.com/berth-hcp/berth/k8s/api/v1alpha1"
)

func TestValuesAreEnteredLaunchedOnAndDeletedWithNoCloudCall(t *testing.T) {
	t.Parallel()
	w := sandbox.NewWorld(t)
	egret, finch := w.Name("egret"), w.Name("finch")
	admin := signIn(t, w, w.Admin, "/infrastructures")
	admin.click("Enter existing")
	admin.fill("Name", egret)
	admin.choose("Namespace", w.Namespace)
	admin.choose("Region", "eu-west-1")
	admin.click("Add to the catalog")
	admin.seeError("VPC ID", "")
	admin.look("enter-errors")
	for label, value := range map[string]string{
		"Pull secret": pullSecret(t, w), "Base domain": "example.com", "Who may use it": w.TeamA.Namespace,
		"Machine network": "10.0.0.0/16", "VPC ID": "vpc-0a1b2c3d4e5f60718", "Subnets": "eu-west-1a subnet-0a1b2c3d4e5f60001 subnet-0a1b2c3d4e5f60002",
		"Public zone ID": "Z0PUBLIC", "Private zone ID": "Z0PRIVATE", "OIDC issuer URL": "https://oidc.example.com/" + egret,
		"Workers' instance profile": "worker", "Ingress role ARN": roleARN("ingress"), "Image registry role ARN": roleARN("registry"),
		"Storage role ARN": roleARN("storage"), "Network role ARN": roleARN("network"), "Cloud controller role ARN": roleARN("cloud"),
		"Node pool role ARN": roleARN("nodes"), "Control plane operator role ARN": roleARN("control"),
	} {
		admin.fill(label, value)
	}
	admin.click("Add to the catalog")
	admin.status("Available")
	admin.see("subnet-0a1b2c3d4e5f60002", roleARN("control"))
	admin.seeNo("Verify")
	admin.look("infrastructure-values")

	consumer := signIn(t, w, w.TeamA, "/clusters")
	consumer.look("clusters-empty")
	consumer.click("Launch a cluster")
	consumer.fill("Name", finch)
	consumer.click("Launch")
	consumer.status("Ready")
	consumer.click("Delete")
	consumer.confirm(finch, "Delete cluster")
	consumer.at(finch + " is gone")

	admin.status("Available")
	admin.click("Delete")
	admin.see("nothing in the cloud is touched")
	admin.confirm(egret, "Delete infrastructure")
	admin.at(egret + " is gone")
	if calls := w.Account.Calls(); len(calls) > 0 {
		t.Errorf("Berth called %s", calls[0].Action)
	}
}

func TestAClusterThatCannotStartSaysWhy(t *testing.T) {
	t.Parallel()
	w := sandbox.NewWorld(t)
	h := entered(t, w, "a-name-as-long-as-some-teams-like-theirs-to-be")
	// With its roles in an account that the operator's stand-in can look into, its made-up values are found out.
	roles := &h.Spec.Infrastructure.Platform.AWS.RolesRef
	for _, arn := range []*string{
		&roles.IngressARN, &roles.ImageRegistryARN, &roles.StorageARN, &roles.NetworkARN,
		&roles.KubeCloudControllerARN, &roles.NodePoolManagementARN, &roles.ControlPlaneOperatorARN,
	} {
		*arn = "arn:aws:iam::" + w.Account.ID + ":role/never-made"
	}
	sandbox.Must(t, w.Client.Update(t.Context(), h))
	sandbox.AwaitCondition(t, w.Client, h, v1alpha1.ConditionAvailable, "True")
	b := signIn(t, w, w.TeamA, pathOf(h))
	b.look("infrastructure-long-name")
	b.click("Launch a cluster")
	b.fill("Name", w.Name("dodo"))
	b.click("Launch")
	b.status("Failing")
	b.see("It needs attention", h.Spec.Infrastructure.IssuerURL)
	b.look("cluster-failing")
	b.click("Overview")
	b.see("Needs attention", h.Spec.Infrastructure.IssuerURL)
}
