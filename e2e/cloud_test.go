package e2e_test

import (
	"testing"

	hyperv1 "github.com/openshift/hypershift/api/hypershift/v1beta1"
	corev1 "k8s.io/api/core/v1"

	"github.com/berth-hcp/berth/e2e/sandbox"
	"github.com/berth-hcp/berth/k8s/api/v1alpha1"
)

// cloud is a scene's account or subscription, for tests that are about the engine and not about one cloud.
type cloud interface {
	facts() facts
	// credential has a key that is new each time.
	credential() *corev1.Secret
	// platform is the least that an HCI asks for, and values are made up for one without a credential.
	platform() v1alpha1.Platform
	values(name string) *v1alpha1.Infrastructure
	networkOf(*HCI) string
	subnetOf(*hyperv1.HostedCluster) string

	inventory() []string
	counts() map[string]int
	calls() []cloudCall
	resetCalls()

	// stripRole takes the ingress operator's rights away, and returns a check of whether they are back.
	stripRole(*HCI) (repaired func() error)
	// startMachine starts one that looks like a cluster's, and returns what people call it.
	startMachine(*HCI) string
	denyNetworkDeletion()
	crashAtWrite(n int, crash func()) (lift func())
}

type facts struct {
	accountID string
	// manifest is the YAML of a platform that uses more fields, and pools is how many node pools a launch on it gets.
	manifest string
	pools    int
	// networkKind is the kind of the network's row, and denial the error code for a missing right.
	networkKind, denial string
	// madeUpSubnet is the subnet of values, as a cluster must spell it.
	madeUpSubnet string
}

type cloudCall struct {
	action string
	write  bool
}

// on puts a scene on one cloud.
type on func(*scene) cloud

func onAWS(s *scene) cloud   { return awsAccount{s} }
func onAzure(s *scene) cloud { return azureSubscription{s} }

var clouds = map[string]on{"AWS": onAWS, "Azure": onAzure}

// onEachCloud runs a test once for each cloud, in a world of its own.
func onEachCloud(t *testing.T, test func(*scene)) {
	t.Helper()
	t.Parallel()
	for name, on := range clouds {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(sceneIn(t, sandbox.Shared(t), on))
		})
	}
}

func (s *scene) expectInventory(want []string) {
	s.t.Helper()
	s.expectSame("the account", want, s.inventory())
}

func (s *scene) writes() (actions []string) {
	for _, call := range s.calls() {
		if call.write {
			actions = append(actions, call.action)
		}
	}
	return actions
}

func (s *scene) expectNoWrites() {
	s.t.Helper()
	for _, action := range s.writes() {
		s.t.Errorf("Berth called %s", action)
	}
}

func (s *scene) expectNoCalls() {
	s.t.Helper()
	if calls := s.calls(); len(calls) > 0 {
		s.t.Errorf("got %d cloud calls, the first %s", len(calls), calls[0].action)
	}
}
