package aws_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/berth-hcp/berth/e2e/sandbox/awscloud"
	"github.com/berth-hcp/berth/infra"
	"github.com/berth-hcp/berth/infra/aws"
	"github.com/berth-hcp/berth/k8s/api/v1alpha1"
)

// crashAt lets the nth write take effect and kills the operation, whose successor has the record alone.
// It reports whether there were that many writes.
func (h *hci) crashAt(n int, op operation) bool {
	ctx, kill := context.WithCancel(h.ctx)
	defer kill()
	lift := h.Inject(awscloud.CrashAtWrite(n, kill))
	defer lift()
	err := h.run(ctx, op)
	if err != nil && !errors.Is(err, context.Canceled) {
		h.t.Fatal(err)
	}
	return err != nil
}

func TestACrashAfterAnyWriteEndsAsACleanRunDoes(t *testing.T) {
	t.Parallel()
	// One more than either has, so that the last case shows that no write is left out.
	const writes = 48
	for n := 1; n <= writes; n++ {
		t.Run(fmt.Sprint("write ", n), func(t *testing.T) {
			h := newAccount(t).hci("heron", "a")
			h.cloud = aws.NewQuick(aws.Settings{Endpoint: emulator.URL}, 0)
			h.spec.ManageDNS, h.spec.DriftPolicy = true, v1alpha1.DriftReport

			crashed := h.crashAt(n, infra.Apply)
			want := built(1)
			want["hosted-zone"], want["record"] = 4, 1
			h.apply().wantCounts(want)
			h.verify().wantOrigins(v1alpha1.OriginCreated)
			h.wantRouting()

			crashed = h.crashAt(n, infra.Destroy) || crashed
			h.destroy().wantInventory(h.empty)
			same(t, "crashed", crashed, n < writes)
		})
	}
}

func TestDestroyAfterACrashFindsAZoneThatWasNeverTagged(t *testing.T) {
	h := newAccount(t).hci("heron", "a")
	lift := h.Inject(awscloud.Fail("ChangeTagsForResource", "InvalidInput").Always(), awscloud.DropReply("CreateHostedZone"))
	h.fails(infra.Apply, infra.ReasonCloudError)
	lift()
	h.Record.Origins = nil // as when the process dies before it can record anything more
	h.destroy().wantInventory(h.empty)
}

func TestALostReplyMakesNoTwin(t *testing.T) {
	t.Parallel()
	for _, action := range []string{
		"CreateVpc", "CreateSubnet", "AllocateAddress", "CreateInternetGateway", "CreateDhcpOptions", "CreateNatGateway", "CreateRouteTable",
		"CreateVpcEndpoint", "CreateHostedZone", "CreateRole", "AddRoleToInstanceProfile", "AttachInternetGateway", "ReplaceRouteTableAssociation",
	} {
		t.Run(action, func(t *testing.T) {
			h := newAccount(t).hci("heron", "a")
			h.Inject(awscloud.DropReply(action), awscloud.Invisible(2, action))
			h.apply().wantCounts(built(1))
		})
	}
}

func TestResourcesThatAreSlowToAppearAreMadeOnce(t *testing.T) {
	t.Parallel()
	for name, actions := range map[string][]string{"subnets, addresses and roles": {"CreateSubnet", "AllocateAddress", "CreateRole"}, "everything": nil} {
		t.Run(name, func(t *testing.T) {
			h := newAccount(t).hci("heron", "abc")
			h.Inject(awscloud.Invisible(3, actions...))
			h.apply().apply().wantCounts(built(3))
			if !h.showed(v1alpha1.StateWaiting, "not caught up") || h.showed(v1alpha1.StateFailed, "") {
				t.Errorf("want waiting and no failure, got %v", h.shown)
			}
			h.destroy().wantInventory(h.empty)
		})
	}
}

func TestWhatNeverAppearsFailsInBoundedTime(t *testing.T) {
	h := newAccount(t).hci("heron", "a")
	h.Inject(awscloud.Fail("CreateNatGateway", "InvalidSubnetID.NotFound").Always())
	if p := h.fails(infra.Apply, infra.ReasonCloudError, "never appeared"); p.Passing || p.Step != "create NAT gateway heron-nat-us-east-1a" {
		t.Errorf("got %+v", p)
	}
	same(t, "what needs it", h.row("Private route table", "").State, v1alpha1.StatePending)
	same(t, "what does not", h.row("Role", "-openshift-ingress").State, v1alpha1.StateReady)
}

func TestARefusalThatNoLookExplainsStopsShowingAsWaiting(t *testing.T) {
	h := newAccount(t).hci("heron", "a")
	h.cloud = aws.NewQuick(aws.Settings{Endpoint: emulator.URL}, 0)
	h.Inject(awscloud.Fail("CreateInstanceProfile", "EntityAlreadyExists").Always())
	same(t, "passing", h.fails(infra.Apply, infra.ReasonCloudError, "EntityAlreadyExists").Passing, false)
}

func TestAReplyThatLacksItsContentFailsTheOperationAndNotTheProcess(t *testing.T) {
	t.Parallel()
	for _, action := range []string{"GetRole", "CreateVpc"} {
		t.Run(action, func(t *testing.T) {
			h := newAccount(t).hci("heron", "a")
			h.through(func(w http.ResponseWriter, r *http.Request, emulator http.Handler) {
				body := must(io.ReadAll(r.Body))
				if r.Body = io.NopCloser(bytes.NewReader(body)); !bytes.HasPrefix(body, []byte("Action="+action+"&")) {
					emulator.ServeHTTP(w, r)
				}
			})
			h.fails(infra.Apply, infra.ReasonCloudError)
		})
	}
}

func TestAFailedNATGatewayIsExplainedAndReplacedAndItsRouteFollows(t *testing.T) {
	h := newAccount(t).hci("heron", "abc")
	h.Inject(awscloud.SlowNAT(200*time.Millisecond, 0), awscloud.FailNAT(2))
	h.apply().wantCounts(built(3))
	h.wantRouting()
	if !h.showed(v1alpha1.StateFailed, "did not start (") {
		t.Errorf("the reason never showed: %v", h.shown)
	}
}

func TestHCIsThatShareAnAccountFinishWhileEveryThirdCallIsThrottled(t *testing.T) {
	a := newAccount(t)
	a.Inject(awscloud.Throttle("*").Every(3))
	var hcis []*hci
	for i := range 4 {
		hcis = append(hcis, a.hci(fmt.Sprint("heron-", i), "a"))
	}
	all := func(op operation) {
		var running sync.WaitGroup
		for _, h := range hcis {
			running.Go(func() {
				if err := h.run(a.ctx, op); err != nil || h.showed(v1alpha1.StateFailed, "") || !h.showed(v1alpha1.StateWaiting, "throttling") {
					t.Errorf("%s: want waiting and no failure, got %v\n%s", h.HCI.Name, err, h.unready())
				}
			})
		}
		running.Wait()
	}
	all(infra.Apply)
	same(t, "addresses", must(a.Counts(a.ctx))["address"], 4)
	all(infra.Destroy)
	a.wantInventory(a.empty)
}

func TestKeysOfOneAccountShareRoute53sRateLimit(t *testing.T) {
	a := newAccount(t)
	a.cloud = aws.New(aws.Settings{Endpoint: emulator.URL})
	start := time.Now()
	var plans sync.WaitGroup
	for i := range 4 {
		h := a.hci(fmt.Sprint("heron-", i), "a")
		h.Credential = credential(a.NewKey())
		plans.Go(func() { must(infra.PlanApply(a.ctx, a.cloud, h.Request)) })
	}
	plans.Wait()
	// A loaded machine can bunch calls up on their way, but cannot make any early.
	calls := slices.DeleteFunc(a.Calls(), func(c awscloud.Call) bool { return c.Service != "route53" })
	if last := calls[len(calls)-1].Time.Sub(start); len(calls) < 8 || last < time.Duration(len(calls)-1)*time.Second/5 {
		t.Errorf("%d calls within %s", len(calls), last)
	}
}

func TestACancelledWriteIsAnsweredBeforeTheOperationReturns(t *testing.T) {
	h := newAccount(t).hci("heron", "a")
	h.SetDelay(100 * time.Millisecond)
	ctx, cancel := context.WithCancel(h.ctx)
	_, err := infra.Apply(ctx, h.cloud, h.Request, infra.Hooks{
		Record: func(_ context.Context, record v1alpha1.Record) error {
			h.Record = &record
			time.AfterFunc(30*time.Millisecond, cancel)
			return nil
		},
	})
	if !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
	landed := len(h.Writes())
	time.Sleep(200 * time.Millisecond)
	same(t, "writes that landed", len(h.Writes()), landed)
	h.SetDelay(0)
	h.destroy().wantInventory(h.empty)
}

func TestNothingIsWrittenUnlessTheRecordIsSaved(t *testing.T) {
	h := newAccount(t).hci("heron", "a")
	_, err := infra.Apply(h.ctx, h.cloud, h.Request, infra.Hooks{Record: func(context.Context, v1alpha1.Record) error { return errors.New("conflict") }})
	if h.wantNoWrites(); err == nil || !strings.Contains(err.Error(), "conflict") {
		t.Errorf("got %v", err)
	}
}
