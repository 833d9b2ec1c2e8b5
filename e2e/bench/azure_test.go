package bench_test

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	hyperv1 "github.com/openshift/hypershift/api/hypershift/v1beta1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/berth-hcp/berth/e2e/sandbox"
	"github.com/berth-hcp/berth/e2e/sandbox/azurecloud"
	"github.com/berth-hcp/berth/k8s/api/v1alpha1"
	"github.com/berth-hcp/berth/server/api"
)

const (
	operationTime = 2 * time.Second
	// ARM's documented limits on writes to identities and their federated credentials.
	identityWritesASecond = 2
	identityWriteGap      = 4 * time.Second

	identityWrite = "Microsoft.ManagedIdentity/userAssignedIdentities/*write"
)

func (e engine) azureHCI(name string) *HCI {
	h := e.hci(name)
	h.Spec.CloudProvider.Name, h.Spec.AllowedNamespaces = e.world.AzureCredential.Name, []string{"*"}
	h.Spec.Platform = v1alpha1.Platform{Type: v1alpha1.PlatformAzure, Azure: &v1alpha1.AzurePlatform{Location: "eastus"}}
	return h
}

// underModel times work in a subscription that is as slow as the model says, and returns the calls that it made.
func underModel(subscription *azurecloud.Subscription, work func()) (time.Duration, []azurecloud.Call) {
	subscription.SetDelay(callDelay)
	subscription.SetLRODuration(operationTime)
	lift := subscription.Inject(azurecloud.IdentityWriteLimits())
	defer func() {
		lift()
		subscription.SetDelay(0)
		subscription.SetLRODuration(0)
	}()
	subscription.ResetCalls()
	start := time.Now()
	work()
	return time.Since(start), subscription.Calls()
}

func BenchmarkAzureReady(b *testing.B) {
	for b.Loop() {
		w := sandbox.NewWorld(b)
		berth := engine{b, w}
		h := berth.azureHCI("ibis")
		berth.awaitStarted()
		ready, calls := underModel(w.Subscription, func() { berth.create(h) })
		built, again := w.Subscription.Counts(), newReplay(b, w)
		berth.destroy(h)
		inSequence, replayed := underModel(w.Subscription, func() { again.run(calls) })
		if diff := cmp.Diff(built, w.Subscription.Counts()); diff != "" {
			b.Fatalf("the calls in sequence built something else:\n%s", diff)
		}

		chain := longestChain(calls)
		b.Logf("Ready in %.2fs and %d calls; the longest chain is %.2fs; in sequence, %.2fs and %d calls",
			ready.Seconds(), len(calls), chain.Seconds(), inSequence.Seconds(), len(replayed))
		overChain, faster := ready.Seconds()/chain.Seconds(), inSequence.Seconds()/ready.Seconds()
		b.ReportMetric(overChain, "x-longest-chain")
		b.ReportMetric(faster, "x-faster-create")
		if overChain > 1.3 {
			b.Errorf("Ready takes %.2f times the longest chain; the target is 1.3", overChain)
		}
		if faster < 2.5 {
			b.Errorf("Ready is %.2f times faster than in sequence; the target is 2.5", faster)
		}
	}
	b.ReportMetric(0, "ns/op")
}

// longestChain is the least time in which any client could make these writes. It must sign in, read
// once and create a resource group. Then comes the longest of three chains: security group, virtual network
// and link, each a write, an operation and a poll; the writes to the busiest identity; and the writes to all
// identities. Refused writes do not count, so that they cannot flatter the ratio.
func longestChain(calls []azurecloud.Call) time.Duration {
	all, busiest, each := 0, 0, map[string]int{}
	for _, call := range calls {
		if call.Is(identityWrite) && call.Error == "" {
			identity, _, _ := strings.Cut(strings.ToLower(call.Path), "/federatedidentitycredentials/")
			each[identity]++
			all, busiest = all+1, max(busiest, each[identity])
		}
	}
	return 3*callDelay + max(
		3*(callDelay+operationTime+callDelay),
		time.Duration(busiest-1)*identityWriteGap+callDelay,
		time.Duration((all-1)/identityWritesASecond)*time.Second+callDelay)
}

// BenchmarkAzureReuse counts from the deletion of one cluster until the next is available.
func BenchmarkAzureReuse(b *testing.B) {
	for b.Loop() {
		w := sandbox.NewWorld(b)
		berth := engine{b, w}
		h := berth.azureHCI("ibis")
		berth.create(h)
		first := berth.launch(w.TeamA, h, "wren")
		took, calls := underModel(w.Subscription, func() {
			sandbox.Must(b, w.Client.Delete(b.Context(), first))
			sandbox.AwaitGone(b, w.Client, first)
			berth.launch(w.TeamB, h, "finch")
		})
		b.Logf("the second cluster was available %.2fs and %d calls after the first was deleted", took.Seconds(), len(calls))
		created := slices.DeleteFunc(calls, func(c azurecloud.Call) bool {
			return !c.Is("Microsoft.Network/*/write") || c.Status == http.StatusOK || c.Error != "" // 200 is an update
		})
		b.ReportMetric(float64(len(created)), "network-resources-created")
		for _, call := range created {
			b.Errorf("it created %s", call.Path)
		}
	}
	b.ReportMetric(0, "ns/op")
}

// launch returns a cluster that is available.
func (e engine) launch(team sandbox.User, h *HCI, name string) *hyperv1.HostedCluster {
	e.tb.Helper()
	sandbox.AwaitCondition(e.tb, e.world.Client, h, v1alpha1.ConditionAvailable, metav1.ConditionTrue)
	launch := api.Launch{Name: e.world.Name(name), Infrastructure: h.Key()}
	if reply := team.Request(e.tb, http.MethodPost, "/api/v1/namespaces/"+team.Namespace+"/clusters", launch); reply.Status != http.StatusCreated {
		e.tb.Fatalf("launch: %s", reply)
	}
	hc := &hyperv1.HostedCluster{ObjectMeta: metav1.ObjectMeta{Namespace: team.Namespace, Name: launch.Name}}
	sandbox.AwaitCondition(e.tb, e.world.Client, hc, string(hyperv1.HostedClusterAvailable), metav1.ConditionTrue)
	return hc
}
