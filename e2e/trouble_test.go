package e2e_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/berth-hcp/berth/e2e/sandbox"
	"github.com/berth-hcp/berth/e2e/sandbox/awscloud"
	"github.com/berth-hcp/berth/infra"
	"github.com/berth-hcp/berth/k8s/api/v1alpha1"
)

// awaitBlocker waits until a try has failed and the next is scheduled.
func (s *scene) awaitBlocker(h *HCI) *v1alpha1.Blocker {
	s.t.Helper()
	sandbox.Eventually(s.t, func() error {
		if s.exists(h); h.Status.Blocker == nil || h.Status.Blocker.NextTry == nil {
			return fmt.Errorf("nothing blocks %s: %+v", h.Name, h.Status.Conditions)
		}
		return nil
	})
	return h.Status.Blocker
}

func TestAStuckDeletionSaysWhyAndCanBeAbandoned(t *testing.T) {
	onEachCloud(t, func(s *scene) {
		h := s.available(s.hci("heron"))
		network := s.networkOf(h)
		s.denyNetworkDeletion()
		s.remove(h)
		blocker := s.awaitBlocker(h)
		s.expectText(blocker.Step, "delete "+s.facts().networkKind)
		s.expectText(blocker.CloudError, s.facts().denial)
		if blocker.RequestID == "" || blocker.Since.IsZero() || blocker.ID != network {
			s.t.Errorf("got %+v", blocker)
		}
		since := blocker.Since
		if s.verify(h); !s.awaitBlocker(h).Since.Equal(&since) {
			s.t.Errorf("a retry moved the start from %v to %v", since, h.Status.Blocker.Since)
		}

		s.expectText(s.call(s.Admin, http.MethodPost, pathOfHCI(h)+"/abandon", nil, http.StatusAccepted), network)
		sandbox.AwaitGone(s.t, s.Client, h)
		s.expectText(s.awaitEvent(h, "LeftInCloud"), network)
	})
}

func TestAStuckSweepKeepsTheHCIOutOfTheCatalog(t *testing.T) {
	s := newScene(t)
	h := s.available(s.hci("heron"))
	hc := s.launch(s.TeamA, h, "wren")
	s.Account.Deny("s3:DeleteBucket")
	s.remove(hc)
	s.expectText(s.awaitBlocker(h).Step, "image-registry")
	sandbox.AwaitCondition(t, s.Client, h, v1alpha1.ConditionAvailable, "False")

	s.Account.Deny()
	s.call(s.Admin, http.MethodPost, pathOfHCI(h)+"/verify", nil, http.StatusAccepted)
	s.await(h, v1alpha1.ReasonFree)
	s.destroy(h)
}

func TestDestroyNamesSomeoneElsesInterfaceAndFinishesOnceItIsGone(t *testing.T) {
	s := newScene(t)
	h := s.available(s.hci("heron"))
	made, err := s.ec2().CreateNetworkInterface(t.Context(), &ec2.CreateNetworkInterfaceInput{
		SubnetId: &h.Status.Infrastructure.Platform.AWS.Zones[0].Subnet.ID,
	})
	s.must(err)
	id := made.NetworkInterface.NetworkInterfaceId
	s.remove(h)
	s.expectText(s.await(h, infra.ReasonBlocked), *id)

	_, err = s.ec2().DeleteNetworkInterface(t.Context(), &ec2.DeleteNetworkInterfaceInput{NetworkInterfaceId: id})
	s.must(err)
	sandbox.AwaitGone(t, s.Client, h)
	s.expectInventory(s.before)
}

func TestAFullQuotaIsNamedBeforeAnythingIsMade(t *testing.T) {
	s := newScene(t)
	s.Account.SetQuotas(func(q *awscloud.Quotas) { q.VPCs = 1 })
	h := s.hci("heron")
	s.create(h)
	s.expectText(s.await(h, "QuotaExceeded"), "VPC")
	s.destroy(h)
	s.expectNoWrites()
}

func TestASlowResourceHoldsUpNoOtherHCI(t *testing.T) {
	s := newScene(t)
	lift := s.Account.Inject(awscloud.SlowNAT(time.Hour, 0))
	slow := s.hci("slow")
	s.create(slow)
	sandbox.AwaitCondition(t, s.Client, slow, v1alpha1.ConditionIAM, "True")
	other := s.neighbour()
	other.available(other.hci("quick"))

	// Nor does it hold up its own deletion.
	lift()
	s.destroy(slow)
}

func TestTwentyThrottledHCIsShowAsWaitingAndAllFinish(t *testing.T) {
	s := newScene(t)
	s.Account.Inject(awscloud.Throttle("*").Every(3))
	changes, stop := s.WatchHCIs(t)
	defer stop()
	for i := range 20 {
		s.create(s.hci(fmt.Sprint("heron", i)))
	}

	free, waited := map[string]bool{}, false
	for change := range changes {
		h := change.Object.(*HCI)
		if c := meta.FindStatusCondition(h.Status.Conditions, v1alpha1.ConditionAvailable); c != nil {
			if v1alpha1.NeedsAttention(c.Reason) {
				t.Fatalf("%s shows a failure: %s", h.Name, c.Message)
			}
			if waited = waited || c.Reason == v1alpha1.ReasonWaiting; c.Reason == v1alpha1.ReasonFree {
				free[h.Name] = true
			}
		}
		if len(free) == 20 {
			break
		}
	}
	counts := s.counts()
	if len(free) != 20 || !waited || counts["vpc"] != 20 || counts["address"] != 20 || counts["role"] != 160 {
		t.Errorf("%d finished, waiting was shown: %t, and the account has %v", len(free), waited, counts)
	}
}

func TestAStaleAbandonAnnotationDoesNotTurnADestroyIntoALeak(t *testing.T) {
	s := newScene(t)
	h := s.hci("heron")
	h.Annotations = map[string]string{v1alpha1.AnnotationAbandon: "true"}
	s.call(s.Admin, http.MethodDelete, pathOfHCI(s.available(h)), nil, http.StatusAccepted)
	sandbox.AwaitGone(t, s.Client, h)
	s.expectInventory(s.before)
}
