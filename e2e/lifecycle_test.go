package e2e_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/iam"
	hyperv1 "github.com/openshift/hypershift/api/hypershift/v1beta1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	clusterv1 "open-cluster-management.io/api/cluster/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/berth-hcp/berth/e2e/sandbox"
	"github.com/berth-hcp/berth/e2e/sandbox/hub"
	"github.com/berth-hcp/berth/e2e/sandbox/standin"
	"github.com/berth-hcp/berth/k8s/api/v1alpha1"
	"github.com/berth-hcp/berth/server/api"
)

const hciManifest = `
apiVersion: hypershift.openshift.io/v1alpha1
kind: HostedClusterInfrastructure
metadata: {name: %s, namespace: %s}
spec:
  cloudProvider: {name: %s}
  allowedNamespaces: [%s]
  platform: %s
`

func (s *scene) kubectl(user sandbox.User, stdin string, args ...string) string {
	s.t.Helper()
	out, err := user.Kubectl(s.t, stdin, args...)
	if err != nil {
		s.t.Fatalf("kubectl %v: %v\n%s", args, err, out)
	}
	return out
}

func managedCluster(name string) *clusterv1.ManagedCluster {
	return &clusterv1.ManagedCluster{ObjectMeta: metav1.ObjectMeta{Name: name}}
}

func TestKubectlBuildsAnHCIAndTheAccountEndsAsItWas(t *testing.T) {
	onEachCloud(t, func(s *scene) {
		h, secrets := s.hci("heron"), s.secretNames(s.Namespace)
		manifest := fmt.Sprintf(hciManifest, h.Name, h.Namespace, s.secret.Name, s.TeamA.Namespace, s.facts().manifest)
		s.kubectl(s.Admin, manifest, "apply", "-f", "-")
		s.kubectl(s.Admin, "", "wait", "-n", h.Namespace, "hci/"+h.Name, "--for=condition=Available", "--timeout=3m")
		s.await(h, v1alpha1.ReasonFree)
		for _, c := range h.Status.Conditions {
			if c.Status != metav1.ConditionTrue {
				s.t.Errorf("condition %s is %s", c.Type, c.Status)
			}
		}
		s.expectText(s.kubectl(s.Admin, manifest, "apply", "-f", "-"), "unchanged")
		built := s.inventory()

		s.StandIns.AddonStandsAside(s.Name("wren"))
		hc := s.launch(s.TeamA, h, "wren")
		s.expectText(s.await(h, v1alpha1.ReasonLeased), hc.Name)
		addons := &unstructured.Unstructured{}
		addons.SetGroupVersionKind(hub.KlusterletAddonConfigKind)
		sandbox.Eventually(s.t, func() error {
			return s.Client.Get(s.t.Context(), client.ObjectKey{Namespace: hc.Name, Name: hc.Name}, addons)
		})
		var pools hyperv1.NodePoolList
		s.must(s.Client.List(s.t.Context(), &pools, client.InNamespace(hc.Namespace)))
		s.expectSame("the number of node pools", s.facts().pools, len(pools.Items))

		s.call(s.TeamA, http.MethodDelete, pathOfCluster(hc), nil, http.StatusAccepted)
		sandbox.AwaitGone(s.t, s.Client, hc)
		if got, want := s.StandIns.TeardownOf(hc.Name), (standin.Teardown{DetachedFirst: true, IAMIntact: true, SecretsIntact: true}); got != want {
			s.t.Errorf("the operator saw %+v", got)
		}
		s.await(h, v1alpha1.ReasonFree)
		s.expectInventory(built)
		s.expectNoSecrets(hc.Namespace)
		s.destroy(h)
		s.expectSame("the admin's Secrets", secrets, s.secretNames(s.Namespace))
	})
}

func TestAnHCIIsReusedByAnotherTeamAfterAPlainDelete(t *testing.T) {
	onEachCloud(t, func(s *scene) {
		h := s.available(s.hci("heron"))
		built := s.inventory()
		s.StandIns.AddonStandsAside(s.Name("wren"))
		first := s.launch(s.TeamA, h, "wren")
		firstKey := secretNamed(first.Namespace, first.Spec.SecretEncryption.AESCBC.ActiveKey.Name)
		s.exists(firstKey)

		s.kubectl(s.TeamA, "", "delete", "-n", first.Namespace, "hostedcluster", first.Name)
		s.await(h, v1alpha1.ReasonFree)
		s.expectInventory(built)
		s.expectNoSecrets(first.Namespace)
		sandbox.AwaitGone(s.t, s.Client, managedCluster(first.Name))

		s.resetCalls()
		second := s.launch(s.TeamB, h, "finch")
		s.expectNoCalls()
		secondKey := secretNamed(second.Namespace, second.Spec.SecretEncryption.AESCBC.ActiveKey.Name)
		if s.exists(secondKey); len(secondKey.Data["key"]) != 32 || slices.Equal(firstKey.Data["key"], secondKey.Data["key"]) {
			s.t.Error("the second cluster has no etcd key of its own")
		}
		s.remove(second)
		s.destroy(h)
	})
}

func TestADeletedHCIWaitsForItsClusterAndNamesIt(t *testing.T) {
	onEachCloud(t, func(s *scene) {
		h := s.available(s.hci("heron"))
		hc := s.launch(s.TeamA, h, "wren")
		s.resetCalls()

		s.remove(h)
		s.expectText(s.await(h, v1alpha1.ReasonWaitingForCluster), hc.Namespace+"/"+hc.Name)
		if seen := s.call(s.TeamB, http.MethodGet, pathOfHCI(h), nil, http.StatusOK); strings.Contains(seen, hc.Name) {
			s.t.Errorf("another team is told who holds it: %s", seen)
		}

		release := s.StandIns.HoldTerminating(hc.Name)
		s.call(s.TeamA, http.MethodDelete, pathOfCluster(hc), nil, http.StatusAccepted)
		sandbox.Eventually(s.t, func() error {
			if s.exists(hc); hc.DeletionTimestamp == nil {
				return fmt.Errorf("%s is not terminating", hc.Name)
			}
			return nil
		})
		s.expectText(s.await(h, v1alpha1.ReasonWaitingForCluster), hc.Name)
		s.expectNoWrites()

		release()
		sandbox.AwaitGone(s.t, s.Client, h)
		if !s.StandIns.TeardownOf(hc.Name).IAMIntact {
			s.t.Error("IAM did not outlive the cluster")
		}
		s.expectInventory(s.before)
	})
}

func TestTheCloudIsCleanedUpWhenTheCredentialGoesFirst(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]func(*scene, *HCI){
		"the Secret": func(s *scene, h *HCI) {
			s.remove(s.secret)
			s.verify(h)
			s.await(h, v1alpha1.ReasonFree)
			s.remove(h)
			sandbox.AwaitGone(s.t, s.Client, s.secret)
		},
		"its namespace": func(s *scene, _ *HCI) {
			namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: s.Namespace}}
			s.remove(namespace)
			sandbox.AwaitGone(s.t, s.Client, namespace)
		},
		"the Secret, by force": func(s *scene, h *HCI) {
			s.remove(s.secret)
			s.edit(s.secret, func() { s.secret.Finalizers = nil })
			s.remove(h)
			s.expectText(s.await(h, v1alpha1.ReasonCredentialMissing), s.secret.Name)
			s.create(s.credential())
		},
	} {
		t.Run(name, func(t *testing.T) {
			onEachCloud(t, func(s *scene) {
				h := s.available(s.hci("heron"))
				test(s, h)
				sandbox.AwaitGone(s.t, s.Client, h)
				s.expectInventory(s.before)
			})
		})
	}
}

func TestAValuesOnlyHCIMakesNoCloudCall(t *testing.T) {
	onEachCloud(t, func(s *scene) {
		h := s.available(s.valuesHCI("egret"))
		hc := s.launch(s.TeamA, h, "wren")
		s.expectSame("the subnet", s.facts().madeUpSubnet, s.subnetOf(hc))
		s.call(s.TeamA, http.MethodDelete, pathOfCluster(hc), nil, http.StatusAccepted)
		sandbox.AwaitGone(s.t, s.Client, hc)
		s.await(h, v1alpha1.ReasonFree)
		s.expectNoSecrets(hc.Namespace)
		s.destroy(h)
		s.expectNoCalls()
	})
}

func TestAWrongTrustPolicyFailsTheClusterUntilVerifyRepairsIt(t *testing.T) {
	s := newScene(t)
	h := s.available(s.hci("heron"))
	hc := s.launch(s.TeamA, h, "wren")

	_, err := iam.NewFromConfig(s.Account.Config(testRegion)).UpdateAssumeRolePolicy(t.Context(), &iam.UpdateAssumeRolePolicyInput{
		RoleName:       new(h.Name + "-node-pool"),
		PolicyDocument: new(`{"Version":"2012-10-17","Statement":[{"Effect":"Allow","Principal":{"Service":"ec2.amazonaws.com"},"Action":"sts:AssumeRole"}]}`),
	})
	s.must(err)
	s.expectFailingUntilVerified(h, hc, "ValidAWSIdentityProvider")
}

func (s *scene) expectFailingUntilVerified(h *HCI, hc *hyperv1.HostedCluster, why string) {
	s.t.Helper()
	s.StandIns.Recheck(hc.Name)
	s.expectText(s.awaitPhase(hc, "Failing").Message, why)

	s.verify(h)
	s.StandIns.Recheck(hc.Name)
	s.awaitPhase(hc, "Ready")
}

func TestAWrongIDFailsTheCluster(t *testing.T) {
	s := newScene(t)
	h := s.available(s.hci("heron"))
	hc := handWritten(h, s.TeamA.Namespace, s.Name("wren"))
	hc.Spec.Platform.AWS.CloudProviderConfig.VPC = "vpc-0123456789abcdef0"
	s.create(hc)
	s.expectText(s.awaitPhase(hc, "Failing").Message, "vpc-0123456789abcdef0")
}

func TestAPlainHyperShiftClusterCanHost(t *testing.T) {
	t.Parallel()
	s := sceneIn(t, sandbox.New(t, sandbox.Options{Hub: hub.Options{WithoutOptionalAPIs: true}}), onAWS)
	s.expectText(s.Berth.Log(), "no ManagedCluster API", "no ClusterImageSet API")
	h := s.available(s.hci("heron"))
	launch := api.Launch{Name: "wren", Infrastructure: h.Key()}
	s.expectText(s.refusedLaunch(s.TeamA, launch, http.StatusUnprocessableEntity), "releaseImage")

	launch.ReleaseImage = "registry.example.com/any-release:4.20.0"
	s.call(s.TeamA, http.MethodPost, pathOfClusters(s.TeamA.Namespace), launch, http.StatusCreated)
	hc := &hyperv1.HostedCluster{ObjectMeta: metav1.ObjectMeta{Namespace: s.TeamA.Namespace, Name: launch.Name}}
	timeline := s.awaitPhase(hc, "Ready").Timeline
	s.expectText(timeline[len(timeline)-1].Detail, "not imported")
	s.call(s.TeamA, http.MethodDelete, pathOfCluster(hc), nil, http.StatusAccepted)
	s.destroy(h)
}
