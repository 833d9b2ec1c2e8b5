package e2e_test

import (
	"encoding/json"
	"net/http"
	"slices"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/berth-hcp/berth/e2e/sandbox"
	"github.com/berth-hcp/berth/e2e/sandbox/awscloud"
	"github.com/berth-hcp/berth/k8s/api/v1alpha1"
	"github.com/berth-hcp/berth/server/api"
)

func restPlanHas(plan api.Plan, action, kind string) bool {
	return slices.ContainsFunc(plan.Steps, func(s api.Step) bool { return s.Action == action && s.Kind == kind })
}

func TestRESTPlansWriteNothingAndTellOfAFailedCheck(t *testing.T) {
	t.Parallel()
	w := sandbox.NewWorld(t)
	line, hci := "POST /namespaces/"+w.Namespace+"/infrastructure-plans", restCloudHCI(w, w.Name("heron"))
	failed := func(c api.Check) bool { return c.Result == "failed" }

	plan := restCall[api.Plan](t, w.Admin, line, hci, http.StatusOK)
	if plan.Account != w.Account.ID || !restPlanHas(plan, "create", "VPC") || slices.ContainsFunc(plan.Checks, failed) {
		t.Errorf("the plan is %+v", plan)
	}
	w.Account.SetQuotas(func(q *awscloud.Quotas) { q.Addresses = 0 })
	if plan := restCall[api.Plan](t, w.Admin, line, hci, http.StatusOK); !slices.ContainsFunc(plan.Checks, failed) {
		t.Errorf("with no address left, the checks are %+v", plan.Checks)
	}
	if writes, stored := w.Account.Writes(), restGet[api.List[any]](t, w.Admin, restHCIs(w)).Items; len(writes)+len(stored) > 0 {
		t.Errorf("Berth made the writes %v and stored %v", writes, stored)
	}
}

func TestRESTPausesResumesAndVerifies(t *testing.T) {
	t.Parallel()
	w := sandbox.NewWorld(t)
	hci := restCreate(t, w, restCloudHCI(w, w.Name("heron")))
	act := func(action string, status int) api.Infrastructure {
		return restCall[api.Infrastructure](t, w.Admin, "POST "+restHCIs(w, hci.Name, action), nil, status)
	}
	if got := act("pause", http.StatusOK).Summary; got.Phase != "Paused" {
		t.Errorf("after pause the HCI is %+v", got)
	}
	restRefused(t, w.TeamA, "POST "+restClusters(w.TeamA), api.Launch{Name: w.Name("wren"), Infrastructure: hci.Key()}, http.StatusConflict, "infrastructure")
	act("resume", http.StatusOK)

	w.Account.ResetCalls()
	asked := act("verify", http.StatusAccepted).Annotations[v1alpha1.AnnotationVerifyRequestedAt]
	restAwait(t, w.Admin, restHCIs(w, hci.Name), func(i api.Infrastructure) bool {
		return i.Status.LastVerifyRequest == asked && i.Summary.Phase == "Available"
	})
	if calls, writes := w.Account.Calls(), w.Account.Writes(); len(calls) == 0 || len(writes) > 0 {
		t.Errorf("verify made %d calls, with the writes %v", len(calls), writes)
	}
}

func TestRESTOrphansFindsAdoptsAndDestroys(t *testing.T) {
	t.Parallel()
	w := sandbox.NewWorld(t)
	before := restInventory(t, w)
	heron := restCreate(t, w, restCloudHCI(w, w.Name("heron"))).Name
	built := restInventory(t, w)
	credential := "/namespaces/" + w.Namespace + "/credentials/" + w.Credential.Name
	orphans := func() []api.Orphan {
		return restGet[api.List[api.Orphan]](t, w.Admin, credential+"/orphans?region=us-east-1").Items
	}
	restRefused(t, w.Admin, "GET "+credential+"/orphans", nil, http.StatusUnprocessableEntity, "region")
	if got := orphans(); len(got) > 0 {
		t.Errorf("what an HCI holds is offered: %+v", got)
	}

	restDelete(t, w.Admin, restHCIs(w, heron)+"?deletionPolicy=Orphan")
	if got := orphans(); len(got) != 1 || got[0].InfraID != heron || len(got[0].Resources) == 0 {
		t.Fatalf("the orphans are %+v", got)
	}
	adopted := restCall[api.Infrastructure](t, w.Admin, "POST "+credential+"/adopt", api.Adoption{InfraID: heron, Region: "us-east-1"}, http.StatusCreated)
	if adopted.Spec.DriftPolicy != v1alpha1.DriftReport || adopted.Spec.DeletionPolicy != v1alpha1.DeletionOrphan {
		t.Errorf("the adopted HCI has %+v", adopted.Spec)
	}
	restAwaitHCI(t, w, heron, "Available")
	if plan := restGet[api.Plan](t, w.Admin, restHCIs(w, heron, "destroy-plan")); !restPlanHas(plan, "delete", "VPC") {
		t.Errorf("the destroy plan is %+v", plan)
	}
	if now := restInventory(t, w); !slices.Equal(now, built) {
		t.Errorf("the account holds %q, and held %q", now, built)
	}

	restDelete(t, w.Admin, restHCIs(w, heron)+"?deletionPolicy=Delete")
	if after := restInventory(t, w); !slices.Equal(after, before) {
		t.Errorf("the account holds %q, and held %q", after, before)
	}
}

func TestRESTRemovesAnUnexplainedVolumeOnceConfirmedAndAbandonsAStuckDeletion(t *testing.T) {
	t.Parallel()
	w := sandbox.NewWorld(t)
	heron := restCreate(t, w, restCloudHCI(w, w.Name("heron"))).Name
	path, cloud := restHCIs(w, heron), ec2.NewFromConfig(w.Account.Config("us-east-1"))
	volume, err := cloud.CreateVolume(t.Context(), &ec2.CreateVolumeInput{
		AvailabilityZone: new("us-east-1a"), Size: new(int32(1)),
		TagSpecifications: []ec2types.TagSpecification{{
			ResourceType: ec2types.ResourceTypeVolume, Tags: []ec2types.Tag{{Key: new("kubernetes.io/cluster/" + heron), Value: new("owned")}},
		}},
	})
	sandbox.Must(t, err)
	w.Account.Inject(awscloud.Fail("DeleteVpc", "UnauthorizedOperation").Always())

	restCall[any](t, w.Admin, "DELETE "+path, nil, http.StatusAccepted)
	restAwait(t, w.Admin, path, func(i api.Infrastructure) bool {
		return slices.ContainsFunc(i.Status.Leftovers, func(r v1alpha1.Resource) bool { return r.ID == *volume.VolumeId })
	})
	restRefused(t, w.Admin, "POST "+path+"/confirm-removal", api.RemovalConfirmation{IDs: []string{"vol-other"}}, http.StatusConflict, "ids")
	restCall[any](t, w.Admin, "POST "+path+"/confirm-removal", api.RemovalConfirmation{IDs: []string{*volume.VolumeId}}, http.StatusAccepted)

	stuck := restAwait(t, w.Admin, path, func(i api.Infrastructure) bool { return i.Status.Blocker != nil && i.Status.Blocker.RequestID != "" })
	if counts, err := w.Account.Counts(t.Context(), "us-east-1"); err != nil || counts["volume"] != 0 || counts["vpc"] != 1 || !stuck.Summary.NeedsAttention {
		t.Errorf("the account holds %v (%v), and the HCI is %+v", counts, err, stuck.Summary)
	}
	left := restCall[api.Abandonment](t, w.Admin, "POST "+path+"/abandon", nil, http.StatusAccepted).Remaining
	if !slices.ContainsFunc(left, func(r v1alpha1.Resource) bool { return r.Kind == "VPC" }) {
		t.Errorf("what remains is %+v", left)
	}
	restAwaitGone(t, w.Admin, path)
}

func TestRESTReleasesTheLeaseOfAClusterThatWasNotRestored(t *testing.T) {
	t.Parallel()
	w := sandbox.NewWorld(t)
	egret := w.Name("egret")
	var backup v1alpha1.HostedClusterInfrastructure
	sandbox.Must(t, json.Unmarshal(restValuesHCI(t, w, egret), &backup))
	backup.UID = "before-the-restore"
	backup.SetLease(&v1alpha1.Lease{
		Cluster:    v1alpha1.ClusterReference{Namespace: w.TeamA.Namespace, Name: w.Name("wren")},
		ClusterUID: "before-the-restore", Phase: v1alpha1.LeaseHeld, Since: metav1.Now(), Keyed: true,
	})
	backup.UID = ""
	sandbox.Must(t, w.Client.Create(t.Context(), &backup))

	restAwaitHCI(t, w, egret, "Blocked")
	restCall[any](t, w.Admin, "POST "+restHCIs(w, egret, "release-lease"), nil, http.StatusAccepted)
	restAwaitHCI(t, w, egret, "Available")
}
