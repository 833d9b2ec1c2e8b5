package e2e_test

import (
	"testing"

	"github.com/berth-hcp/berth/e2e/sandbox"
	"github.com/berth-hcp/berth/infra"
)

func TestAnHCIIsNotDestroyedUnderOneThatWasGivenItsNetwork(t *testing.T) {
	s := newScene(t)
	owner := s.available(s.hci("heron"))
	guest := s.valuesHCI("egret")
	guest.Spec.Infrastructure.Platform.AWS.VPC = owner.Status.Infrastructure.Platform.AWS.VPC
	s.available(guest)
	s.Account.ResetCalls()

	s.remove(owner)
	s.expectText(s.await(owner, infra.ReasonBlocked), guest.Name, guest.Spec.Infrastructure.Platform.AWS.VPC)
	s.expectNoWrites()

	s.remove(guest)
	sandbox.AwaitGone(t, s.Client, owner)
	s.expectInventory(s.before)
}
