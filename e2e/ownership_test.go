package e2e_test

import (
	"net/http"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	ec2types "github.com/aws/aws-sdk-go-v2/service/ec2/types"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	clusterv1 "open-cluster-management.io/api/cluster/v1"

	"github.com/berth-hcp/berth/e2e/sandbox"
	"github.com/berth-hcp/berth/e2e/sandbox/hub"
	"github.com/berth-hcp/berth/k8s/api/v1alpha1"
)

func (s *scene) ec2() *ec2.Client { return ec2.NewFromConfig(s.Account.Config(testRegion)) }

func clusterTag(kind ec2types.ResourceType, infraID string) []ec2types.TagSpecification {
	return []ec2types.TagSpecification{{ResourceType: kind, Tags: []ec2types.Tag{{Key: new("kubernetes.io/cluster/" + infraID), Value: new("owned")}}}}
}

// foreignVPC is what another tool's cluster leaves in an account.
func (s *scene) foreignVPC(infraID string) {
	s.t.Helper()
	_, err := s.ec2().CreateVpc(s.t.Context(), &ec2.CreateVpcInput{
		CidrBlock: new("192.168.0.0/20"), TagSpecifications: clusterTag(ec2types.ResourceTypeVpc, infraID),
	})
	s.must(err)
}

func TestALaterHCIWithTheSameInfraIDTouchesNothing(t *testing.T) {
	onEachCloud(t, func(s *scene) {
		first := s.hci("zeta")
		// Within the same second, and earlier in the alphabet.
		second, values := s.hci("alpha"), s.valuesHCI("beta")
		second.Spec.InfraID, values.Spec.InfraID = first.Name, first.Name
		for _, h := range []*HCI{first, second, values} {
			s.create(h)
		}
		s.await(first, v1alpha1.ReasonFree)
		built, secrets := s.inventory(), s.secretNames(s.Namespace)

		// A copy brings the first one's annotations and finalizer along.
		copied := &HCI{Spec: second.Spec, ObjectMeta: metav1.ObjectMeta{
			Namespace: s.Namespace, Name: s.Name("copy"), Annotations: first.Annotations, Finalizers: first.Finalizers,
		}}
		s.create(copied)
		s.resetCalls()
		for _, later := range []*HCI{second, values, copied} {
			s.expectText(s.await(later, v1alpha1.ReasonInfraIDConflict), first.Name)
			s.remove(later)
			sandbox.AwaitGone(s.t, s.Client, later)
		}
		s.expectNoWrites()
		s.expectInventory(built)
		s.expectSame("the admin's Secrets", secrets, s.secretNames(s.Namespace))

		again := s.hci("gamma")
		again.Spec.InfraID = first.Name
		s.expectText(s.call(s.Admin, http.MethodPost, pathOfHCIs(s.Namespace), again, http.StatusConflict), "spec.infraID", "taken")
		s.destroy(first)
	})
}

func TestAnotherToolsClusterIsLeftAlone(t *testing.T) {
	t.Parallel()
	for name, prepare := range map[string]func(*scene, *HCI){
		"the infra ID is only the HCI's name": func(s *scene, h *HCI) { s.foreignVPC(h.Name) },
		"the infra ID is the hub's": func(s *scene, h *HCI) {
			h.Spec.InfraID = hub.InfraID
			s.foreignVPC(hub.InfraID)
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t)
			h := s.hci("prod")
			prepare(s, h)
			s.before = s.inventory()
			s.create(h)
			s.expectText(s.await(h, v1alpha1.ReasonInfraIDConflict), h.InfraID())
			s.destroy(h)
			s.expectNoWrites()
		})
	}
}

func TestAnOrphanedHCIsResourcesAreAdoptedByAnother(t *testing.T) {
	onEachCloud(t, func(s *scene) {
		first := s.hci("heron")
		first.Spec.DeletionPolicy = v1alpha1.DeletionOrphan
		s.available(first)
		built, network := s.inventory(), s.networkOf(first)
		s.resetCalls()
		s.remove(first)
		sandbox.AwaitGone(s.t, s.Client, first)
		s.expectNoWrites()

		heir := s.hci("egret")
		heir.Spec.InfraID = first.Name
		if got := s.networkOf(s.available(heir)); !strings.EqualFold(got, network) { // Azure may change the case
			s.t.Errorf("it has network %s, want %s", got, network)
		}
		s.expectInventory(built)
		s.launch(s.TeamA, heir, "wren")
	})
}

func TestOrphansLeaveOutWhatTheHubExplains(t *testing.T) {
	s := newScene(t)
	orphan, claimed, values := s.Name("lost"), s.Name("claimed"), s.available(s.valuesHCI("egret"))
	managed := managedCluster(s.Name("eks"))
	s.create(managed)
	sandbox.Eventually(t, func() error {
		s.exists(managed)
		managed.Status.ClusterClaims = []clusterv1.ManagedClusterClaim{{Name: "infrastructure.openshift.io", Value: `{"infraName":"` + claimed + `"}`}}
		return s.Client.Status().Update(t.Context(), managed)
	})
	explained := []string{hub.InfraID, claimed, managed.Name, values.Name}
	for _, id := range append(explained, orphan) {
		s.foreignVPC(id)
	}
	path := "/api/v1/namespaces/" + s.Namespace + "/credentials/" + s.Credential.Name + "/orphans?region=" + testRegion
	found := s.call(s.Admin, http.MethodGet, path, nil, http.StatusOK)
	s.expectText(found, orphan)
	for _, id := range explained {
		if strings.Contains(found, id) {
			t.Errorf("%s is offered", id)
		}
	}
	s.expectNoWrites()
}
