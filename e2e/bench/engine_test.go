package bench_test

import (
	"testing"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/berth-hcp/berth/e2e/sandbox"
	"github.com/berth-hcp/berth/k8s/api/v1alpha1"
)

type HCI = v1alpha1.HostedClusterInfrastructure

// engine has Berth work on a world's account. It waits by watching, so that no polling interval is measured.
type engine struct {
	tb    testing.TB
	world *sandbox.World
}

func (e engine) hci(name string) *HCI {
	return &HCI{
		ObjectMeta: metav1.ObjectMeta{Namespace: e.world.Namespace, Name: e.world.Name(name)},
		Spec: v1alpha1.Spec{
			CloudProvider: &v1alpha1.SecretReference{Name: e.world.Credential.Name},
			Platform:      v1alpha1.Platform{Type: v1alpha1.PlatformAWS, AWS: &v1alpha1.AWSPlatform{Region: region, Zones: threeZones}},
		},
	}
}

func (e engine) create(hcis ...*HCI) {
	e.tb.Helper()
	e.each(hcis, func(h *HCI) error { return e.world.Client.Create(e.tb.Context(), h) }, func(_ watch.EventType, h *HCI) bool {
		return meta.IsStatusConditionTrue(h.Status.Conditions, v1alpha1.ConditionReady)
	})
}

func (e engine) verify(hcis ...*HCI) {
	e.tb.Helper()
	request := time.Now().Format(time.RFC3339Nano)
	patch := client.RawPatch(types.MergePatchType, []byte(`{"metadata":{"annotations":{"`+v1alpha1.AnnotationVerifyRequestedAt+`":"`+request+`"}}}`))
	e.each(hcis, func(h *HCI) error { return e.world.Client.Patch(e.tb.Context(), h, patch) }, func(_ watch.EventType, h *HCI) bool {
		return h.Status.LastVerifyRequest == request
	})
}

func (e engine) destroy(hcis ...*HCI) {
	e.tb.Helper()
	e.each(hcis, func(h *HCI) error { return e.world.Client.Delete(e.tb.Context(), h) }, func(change watch.EventType, _ *HCI) bool {
		return change == watch.Deleted
	})
}

// each begins something for every HCI, and returns when it is done for all.
func (e engine) each(hcis []*HCI, begin func(*HCI) error, done func(watch.EventType, *HCI) bool) {
	e.tb.Helper()
	changes, stop := e.world.WatchHCIs(e.tb)
	defer stop()
	pending := map[string]*HCI{}
	for _, h := range hcis {
		sandbox.Must(e.tb, begin(h))
		pending[h.Name] = h
	}
	for change := range changes {
		if latest, ok := change.Object.(*HCI); ok && pending[latest.Name] != nil {
			if *pending[latest.Name] = *latest; done(change.Type, latest) {
				delete(pending, latest.Name)
			}
		}
		if len(pending) == 0 {
			return
		}
	}
	for _, h := range pending {
		e.tb.Fatalf("%s did not get there: %+v", h.Name, h.Status.Conditions)
	}
}

// awaitStarted returns once the controllers run, which in a new sandbox is a moment after Berth serves. It makes no cloud call.
func (e engine) awaitStarted() {
	e.tb.Helper()
	probe := e.hci("probe")
	probe.Spec.CloudProvider.Name = "absent"
	sandbox.Must(e.tb, e.world.Client.Create(e.tb.Context(), probe))
	sandbox.AwaitCondition(e.tb, e.world.Client, probe, v1alpha1.ConditionReady, metav1.ConditionFalse)
}
