package bench_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/aws/aws-sdk-go-v2/service/sts"

	"github.com/berth-hcp/berth/e2e/sandbox"
	"github.com/berth-hcp/berth/e2e/sandbox/awscloud"
)

const (
	callDelay = 250 * time.Millisecond
	// route53Limit is the calls a second that Route53 long allowed an account.
	route53Limit = 5
	// What the CLI calls for three zones, where there is no CLI to run.
	cliCreateCalls, cliDestroyCalls = 100, 118
)

// measurement is API time: the emulator's NAT gateways are ready at once.
type measurement struct {
	time.Duration
	calls []awscloud.Call
}

func measure(w *sandbox.World, work func()) measurement {
	time.Sleep(2 * time.Second) // the rate limiters forget the work before
	w.Account.ResetCalls()
	start := time.Now()
	work()
	return measurement{time.Since(start), w.Account.Calls()}
}

// warmWorld has been through one life already, so that nobody pays for the emulator setting up the account.
func warmWorld(b *testing.B) *sandbox.World {
	w := sandbox.NewWorld(b)
	berth := engine{b, w}
	h := berth.hci("warm")
	berth.create(h)
	berth.destroy(h)
	w.Account.SetDelay(callDelay)
	w.Account.Inject(awscloud.Route53RateLimit(route53Limit))
	return w
}

// peer returns the CLI's create and destroy, or as many calls in sequence through the same proxy.
func peer(b *testing.B, w *sandbox.World) (create, destroy func()) {
	if os.Getenv("HYPERSHIFT") != "" {
		c := cli{b, w, w.Name("peer")}
		return func() { c.create("--zones", strings.Join(threeZones, ",")) }, c.destroy
	}
	client := sts.NewFromConfig(w.Cloud.Config(w.Account.Key, region))
	sequence := func(calls int) func() {
		return func() {
			for range calls {
				_, err := client.GetCallerIdentity(b.Context(), nil)
				sandbox.Must(b, err)
			}
		}
	}
	return sequence(cliCreateCalls), sequence(cliDestroyCalls)
}

func BenchmarkOneHCI(b *testing.B) {
	w := warmWorld(b)
	berth := engine{b, w}
	peerCreate, peerDestroy := peer(b, w)
	for b.Loop() {
		h := berth.hci("heron")
		create := measure(w, func() { berth.create(h) })
		verify := measure(w, func() { berth.verify(h) })
		destroy := measure(w, func() { berth.destroy(h) })
		compare(b, "create", create, measure(w, peerCreate), 6)
		compare(b, "destroy", destroy, measure(w, peerDestroy), 7)
		b.Logf("verify:  Berth %.2fs in %d calls", verify.Seconds(), len(verify.calls))
	}
	b.ReportMetric(0, "ns/op")
}

func compare(b *testing.B, what string, berth, peer measurement, target float64) {
	ratio := peer.Seconds() / berth.Seconds()
	b.Logf("%s: Berth %.2fs in %d calls, peer %.2fs in %d calls", what, berth.Seconds(), len(berth.calls), peer.Seconds(), len(peer.calls))
	b.ReportMetric(ratio, "x-faster-"+what)
	if ratio < target {
		b.Errorf("%s is %.2f times faster; the target is %v", what, ratio, target)
	}
}

func BenchmarkTwentyHCIs(b *testing.B) {
	w := warmWorld(b)
	berth := engine{b, w}
	for b.Loop() {
		var hcis []*HCI
		for i := range 20 {
			hcis = append(hcis, berth.hci(fmt.Sprint("heron", i)))
		}
		againstRoute53(b, "create", measure(w, func() { berth.create(hcis...) }))
		againstRoute53(b, "destroy", measure(w, func() { berth.destroy(hcis...) }))
	}
	b.ReportMetric(0, "ns/op")
}

// againstRoute53 leaves throttled calls out of the floor, so that they cannot flatter the ratio.
func againstRoute53(b *testing.B, what string, m measurement) {
	all := len(m.calls)
	answered := slices.DeleteFunc(m.calls, func(c awscloud.Call) bool { return c.Service != "route53" || c.Error == "Throttling" })
	floor := float64(len(answered)) / route53Limit
	b.Logf("%s: %.1fs in %d calls; its %d Route53 calls need %.1fs", what, m.Seconds(), all, len(answered), floor)
	b.ReportMetric(m.Seconds()/floor, "x-route53-"+what)
	if m.Seconds() > 1.5*floor {
		b.Errorf("%s takes %.2f times what Route53 allows; the target is 1.5", what, m.Seconds()/floor)
	}
}
