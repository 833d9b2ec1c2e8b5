package v1alpha1

import (
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"
)

func named(namespace, name string) *HostedClusterInfrastructure {
	return &HostedClusterInfrastructure{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name, UID: "uid-1"}}
}

// Cloud resources carry these IDs, so the expected values must never change.
func TestTheDefaultInfraIDIsStable(t *testing.T) {
	for name, want := range map[string]string{
		"heron":                 "heron",
		strings.Repeat("n", 32): strings.Repeat("n", 32),
		strings.Repeat("n", 45): "nnnnnnnnnnnnnnnnnnnnnnn-22fc2db2",
		"heron.example.com":     "heron-example-com-810ea068",
		"twenty-two-characters1-and-more-than-fits": "twenty-two-characters1-99fcae91",
	} {
		got := named("infra", name).InfraID()
		if got != want || len(got) > MaxInfraIDLength || len(validation.IsDNS1123Label(got)) > 0 {
			t.Errorf("%q gives %q, want %q", name, got, want)
		}
	}
}

func TestShortenedInfraIDsAreDistinct(t *testing.T) {
	stem := strings.Repeat("n", 44)
	ids := map[string]bool{}
	for _, h := range []*HostedClusterInfrastructure{named("a", stem+"1"), named("a", stem+"2"), named("b", stem+"1"), named("a", "x.y"), named("a", "x-y")} {
		ids[h.InfraID()] = true
	}
	if len(ids) != 5 {
		t.Errorf("five HCIs have the IDs %v", ids)
	}
}

// Hubs hold leases in this format.
func TestAStoredLeaseOpensWhole(t *testing.T) {
	const stored = `{"owner":"infra/heron","ownerUID":"uid-1","cluster":{"namespace":"team-a","name":"wren"},` +
		`"clusterUID":"uid-2","phase":"Held","since":"2026-01-02T03:04:05Z","keyed":true}`
	h := named("infra", "heron")
	h.Annotations = map[string]string{AnnotationLease: stored}
	got, err := h.Lease()
	want := &Lease{
		Owner: "infra/heron", OwnerUID: "uid-1", Cluster: ClusterReference{Namespace: "team-a", Name: "wren"}, ClusterUID: "uid-2",
		Phase: LeaseHeld, Since: metav1.Date(2026, time.January, 2, 3, 4, 5, 0, time.UTC), Keyed: true,
	}
	if diff := cmp.Diff(want, got); diff != "" || err != nil {
		t.Fatalf("%v\n%s", err, diff)
	}
	if h.SetLease(got); h.Annotations[AnnotationLease] != stored {
		t.Errorf("it is written as %s", h.Annotations[AnnotationLease])
	}
}

func TestCopiedAnnotationsClaimNothing(t *testing.T) {
	original, copied := named("infra", "heron"), named("infra", "egret")
	original.SetRecord(Record{Account: "123456789012"})
	original.SetLease(&Lease{Phase: LeaseHeld})
	copied.Annotations = original.Annotations
	record, recordErr := copied.Record()
	lease, leaseErr := copied.Lease()
	if record != nil || lease != nil || recordErr != nil || leaseErr != nil {
		t.Errorf("got %v, %v, %v, %v", record, lease, recordErr, leaseErr)
	}
}

func TestADamagedAnnotationIsNotTakenForAnAbsentOne(t *testing.T) {
	h := named("infra", "heron")
	h.Annotations = map[string]string{AnnotationRecord: `{"owner":`, AnnotationLease: ""}
	if _, err := h.Record(); err == nil {
		t.Error("the record was read")
	}
	if _, err := h.Lease(); err == nil {
		t.Error("the lease was read")
	}
}
