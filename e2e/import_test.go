package e2e_test

import (
	"net/http"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "open-cluster-management.io/api/cluster/v1"

	"github.com/berth-hcp/berth/e2e/sandbox"
	"github.com/berth-hcp/berth/k8s/api/v1alpha1"
	"github.com/berth-hcp/berth/server/api"
)

func TestTheAddonsManagedClusterIsAdopted(t *testing.T) {
	s := newScene(t)
	h := s.available(s.valuesHCI("egret"))
	s.StandIns.AddonGoesFirst(s.Name("wren"))
	hc := s.launch(s.TeamA, h, "wren")
	if !s.StandIns.AutoImported(hc.Name) {
		t.Fatal("the add-on did not go first")
	}
	s.call(s.TeamA, http.MethodDelete, pathOfCluster(hc), nil, http.StatusAccepted)
	sandbox.AwaitGone(t, s.Client, hc)
	if !s.StandIns.TeardownOf(hc.Name).DetachedFirst {
		t.Error("the cluster was deleted before it was detached")
	}
}

func TestAnUnrelatedManagedClusterIsNeverTouched(t *testing.T) {
	s := newScene(t)
	h := s.available(s.valuesHCI("egret"))
	unrelated := managedCluster(s.Name("wren"))
	s.create(unrelated)
	s.expectText(s.refusedLaunch(s.TeamA, api.Launch{Name: unrelated.Name, Infrastructure: h.Key()}, http.StatusConflict), `"name"`, "is taken")

	hc := handWritten(h, s.TeamA.Namespace, unrelated.Name)
	s.create(hc)
	s.awaitEvent(hc, "NameNotAllowed")
	s.call(s.TeamA, http.MethodDelete, pathOfCluster(hc), nil, http.StatusAccepted)
	sandbox.AwaitGone(t, s.Client, hc)
	s.await(h, v1alpha1.ReasonFree)
	if after := managedCluster(unrelated.Name); !s.exists(after) || after.UID != unrelated.UID || after.DeletionTimestamp != nil || len(after.Annotations) > 0 {
		t.Errorf("it was touched: %+v", after.ObjectMeta)
	}
}

func TestAClusterIsNeverNamedAfterANamespace(t *testing.T) {
	s := newScene(t)
	h := s.available(s.valuesHCI("egret"))
	// HyperShift would take this one for the control plane of cluster "wren", and delete it afterwards.
	s.create(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: s.TeamA.Namespace + "-" + s.Name("wren")}})
	for _, name := range []string{s.Namespace, "default", s.Name("wren")} {
		s.expectText(s.refusedLaunch(s.TeamA, api.Launch{Name: name, Infrastructure: h.Key()}, http.StatusConflict), `"name"`, "is taken")
	}
	s.await(h, v1alpha1.ReasonFree)
}

func TestClusterNamesAreUniqueAcrossNamespaces(t *testing.T) {
	s := newScene(t)
	hc := s.launch(s.TeamA, s.available(s.valuesHCI("egret")), "wren")
	other := s.available(s.valuesHCI("stork"))
	s.expectText(s.refusedLaunch(s.TeamB, api.Launch{Name: hc.Name, Infrastructure: other.Key()}, http.StatusConflict), "is taken")

	twin := handWritten(other, s.TeamB.Namespace, hc.Name)
	s.create(twin)
	s.awaitEvent(twin, "NameNotAllowed")
	s.expectNoSecrets(twin.Namespace)
}

func TestTheAddonsImportOverAnExistingNamespaceIsNotAdopted(t *testing.T) {
	s := newScene(t)
	h := s.available(s.valuesHCI("egret"))
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: s.Name("precious")}}
	s.create(namespace)
	time.Sleep(time.Until(namespace.CreationTimestamp.Add(time.Second))) // ages are whole seconds

	// With Secrets of its own, the cluster comes up without a lease.
	hc := handWritten(h, s.TeamA.Namespace, namespace.Name)
	hc.Spec.SecretEncryption = nil
	pull := secretNamed(hc.Namespace, hc.Spec.PullSecret.Name)
	pull.StringData = map[string]string{corev1.DockerConfigJsonKey: s.Credential.PullSecret}
	s.create(pull)
	s.create(hc)
	managed := managedCluster(hc.Name)
	sandbox.AwaitCondition(t, s.Client, managed, clusterv1.ManagedClusterConditionAvailable, "True")

	s.expectText(s.awaitPhase(hc, "Failing").Message, "is taken")
	if s.await(h, v1alpha1.ReasonInfraIDInUse); h.Status.Cluster != nil || managed.Annotations[v1alpha1.AnnotationCluster] != "" {
		t.Error("the cluster has the lease, or its import was adopted")
	}
}

func TestADetachThatHangsDoesNotKeepTheHCI(t *testing.T) {
	s := newScene(t)
	h := s.available(s.valuesHCI("egret"))
	hc := s.launch(s.TeamA, h, "wren")
	managed := managedCluster(hc.Name)
	s.edit(managed, func() { managed.Finalizers = append(managed.Finalizers, "example.com/hangs") })
	s.await(h, v1alpha1.ReasonLeased)
	s.remove(hc)
	s.await(h, v1alpha1.ReasonFree)
	if !s.exists(managed) || managed.DeletionTimestamp == nil {
		t.Error("the cluster is not being detached")
	}
}
