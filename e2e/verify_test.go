package e2e_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/berth-hcp/berth/e2e/sandbox"
	"github.com/berth-hcp/berth/k8s/api/v1alpha1"
	"github.com/berth-hcp/berth/server/api"
)

func TestVerifyOfAHealthyHCIWritesNothing(t *testing.T) {
	onEachCloud(t, func(s *scene) {
		h := s.available(s.hci("heron"))
		since := h.Status.Conditions
		s.resetCalls()
		s.verify(h)
		if len(s.calls()) == 0 {
			s.t.Error("the cloud was not asked")
		}
		s.expectNoWrites()
		if !slices.Equal(since, h.Status.Conditions) {
			s.t.Errorf("the conditions went from %v to %v", since, h.Status.Conditions)
		}
	})
}

func TestDriftIsReportedOrRepairedByPolicy(t *testing.T) {
	onEachCloud(t, func(s *scene) {
		h := s.hci("heron")
		h.Spec.DriftPolicy = v1alpha1.DriftReport
		repaired := s.stripRole(s.available(h))
		s.resetCalls()
		s.verify(h)
		s.expectText(s.await(h, v1alpha1.ReasonDrifted), "ingress")
		sandbox.AwaitCondition(s.t, s.Client, h, v1alpha1.ConditionIAM, "False")
		sandbox.AwaitCondition(s.t, s.Client, h, v1alpha1.ConditionInfrastructure, "True")
		s.refusedLaunch(s.TeamA, api.Launch{Name: s.Name("wren"), Infrastructure: h.Key()}, http.StatusConflict)
		s.expectNoWrites()

		s.edit(h, func() { h.Spec.DriftPolicy = v1alpha1.DriftRepair })
		s.await(h, v1alpha1.ReasonFree)
		s.must(repaired())
	})
}

func TestAZoneIsAddedUnderARunningCluster(t *testing.T) {
	s := newScene(t)
	h := s.hci("heron")
	h.Spec.Platform.AWS.Zones = []string{"us-east-1a"}
	s.available(h)
	first := h.Status.Infrastructure.Platform.AWS.Zones[0]
	hc := s.launch(s.TeamA, h, "wren")
	s.edit(h, func() { h.Spec.Platform.AWS.Zones = []string{"us-east-1b", "us-east-1a"} })
	sandbox.AwaitCondition(t, s.Client, h, v1alpha1.ConditionReady, "True")
	zones := h.Status.Infrastructure.Platform.AWS.Zones
	if len(zones) != 2 || !slices.ContainsFunc(zones, func(z v1alpha1.AWSZone) bool { return z.Subnet == first.Subnet }) {
		t.Errorf("got zones %+v", zones)
	}
	s.remove(hc)
	s.destroy(h)
}

func (s *scene) confirmRemoval(h *HCI) {
	s.t.Helper()
	var ids []string
	for _, leftover := range h.Status.Leftovers {
		ids = append(ids, leftover.ID)
	}
	s.call(s.Admin, http.MethodPost, pathOfHCI(h)+"/confirm-removal", api.RemovalConfirmation{IDs: ids}, http.StatusAccepted)
}

func TestAnUnexplainedMachineBlocksUntilAnAdminConfirms(t *testing.T) {
	onEachCloud(t, func(s *scene) {
		h := s.available(s.hci("heron"))
		built := s.inventory()

		machine := s.startMachine(h)
		s.resetCalls()
		s.verify(h)
		s.expectText(s.await(h, v1alpha1.ReasonUnexplainedMachines), machine)
		if seen := s.call(s.TeamA, http.MethodGet, pathOfHCI(h), nil, http.StatusOK); strings.Contains(seen, machine) {
			s.t.Errorf("a consumer sees what another left: %s", seen)
		}
		s.refusedLaunch(s.TeamA, api.Launch{Name: s.Name("wren"), Infrastructure: h.Key()}, http.StatusConflict)
		s.expectNoWrites()
		s.confirmRemoval(h)
		s.await(h, v1alpha1.ReasonFree)
		s.expectInventory(built)

		// That confirmation does not cover the next one.
		machine = s.startMachine(h)
		s.resetCalls()
		s.remove(h)
		s.expectText(s.await(h, v1alpha1.ReasonUnexplainedMachines), machine)
		s.expectNoWrites()
		s.confirmRemoval(h)
		sandbox.AwaitGone(s.t, s.Client, h)
		s.expectInventory(s.before)
	})
}

func TestAPausedHCIMakesNoCallUntilItIsResumed(t *testing.T) {
	s := newScene(t)
	h := s.available(s.hci("heron"))
	s.call(s.Admin, http.MethodPost, pathOfHCI(h)+"/pause", nil, http.StatusOK)
	s.await(h, v1alpha1.ReasonPaused)
	s.Account.ResetCalls()
	s.refusedLaunch(s.TeamA, api.Launch{Name: s.Name("wren"), Infrastructure: h.Key()}, http.StatusConflict)
	s.remove(h)
	s.exists(h)
	s.await(h, v1alpha1.ReasonPaused)
	s.expectNoCalls()
	s.call(s.Admin, http.MethodPost, pathOfHCI(h)+"/resume", nil, http.StatusOK)
	sandbox.AwaitGone(t, s.Client, h)
	s.expectInventory(s.before)
}
