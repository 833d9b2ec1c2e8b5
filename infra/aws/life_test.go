package aws_test

import "testing"

func TestThreeZonesAreBuiltVerifiedAndDestroyedWithinTheCallBudget(t *testing.T) {
	h := newAccount(t).hci("heron", "abc")
	within := func(what string, budget int) {
		t.Helper()
		if t.Logf("%d calls to %s", len(h.Calls()), what); len(h.Calls()) > budget {
			t.Errorf("the budget is %d", budget)
		}
		h.ResetCalls()
	}

	h.apply().wantCounts(built(3))
	within("create", 140)
	h.verify()
	within("verify", 55)
	h.destroy().wantInventory(h.empty)
	within("destroy", 140)
}
