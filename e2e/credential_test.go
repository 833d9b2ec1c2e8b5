package e2e_test

import (
	"encoding/json"
	"errors"
	"net/http"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/berth-hcp/berth/e2e/sandbox"
	"github.com/berth-hcp/berth/k8s/api/v1alpha1"
)

// Every world also fails its test if Berth uses the keys in its environment.
func TestAnEmptyKeyIsNamedAndTheEnvironmentIsNotUsed(t *testing.T) {
	s := newScene(t)
	s.setCredential(map[string]string{"aws_access_key_id": " \n"})
	h := s.hci("heron")
	s.expectText(s.call(s.Admin, http.MethodPost, pathOfHCIs(s.Namespace), h, http.StatusUnprocessableEntity), "spec.cloudProvider.name", "aws_access_key_id")

	s.create(h)
	s.expectText(s.await(h, v1alpha1.ReasonCredentialInvalid), s.Credential.Name, "aws_access_key_id")
	sandbox.AwaitCondition(t, s.Client, h, v1alpha1.ConditionProviderSecret, "False")
	s.expectNoCalls()

	s.setCredential(map[string]string{"aws_access_key_id": s.Credential.AccessKeyID + "\r\n"})
	s.await(h, v1alpha1.ReasonFree)
}

func TestAnHCIThatBuiltNothingIsDeletedWithoutItsCredential(t *testing.T) {
	s := newScene(t)
	h := s.hci("heron")
	h.Spec.CloudProvider.Name = "absent"
	s.create(h)
	s.expectText(s.await(h, v1alpha1.ReasonCredentialMissing), "absent")
	s.destroy(h)
}

func TestAKeyForAnotherAccountBlocksAndChangesNothing(t *testing.T) {
	onEachCloud(t, func(s *scene) {
		h := s.available(s.hci("heron"))
		built := s.inventory()
		other := s.neighbour()
		accounts := []string{s.facts().accountID, other.facts().accountID}

		s.useKeyOf(other)
		s.expectText(s.await(h, v1alpha1.ReasonAccountChanged), accounts...)
		s.remove(h)
		s.expectText(s.await(h, v1alpha1.ReasonAccountChanged), accounts...)
		other.expectNoWrites()
		s.expectInventory(built)

		s.useKeyOf(s)
		sandbox.AwaitGone(s.t, s.Client, h)
		s.expectInventory(s.before)
	})
}

func TestARefusedKeyBlocks(t *testing.T) {
	s := newScene(t)
	h := s.available(s.hci("heron"))
	s.Account.Revoke(s.Credential.Key)
	s.remove(h)
	s.await(h, v1alpha1.ReasonCredentialRefused)
	status, err := json.Marshal(h.Status)
	s.must(err)
	if leak := s.LeakIn(string(status)); leak != "" {
		t.Errorf("the status holds the %s", leak)
	}
}

func TestBadClusterKeysAreFieldErrorsThatEchoNothing(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		key, says, reason string
		value             func(sandbox.Credential) string
	}{
		"a pull secret with a curly quote": {
			"pullSecret", "curly quote", v1alpha1.ReasonPullSecretInvalid,
			func(c sandbox.Credential) string { return strings.Replace(c.PullSecret, `"`, "“", 1) },
		},
		"a private key where the public one belongs": {
			"ssh-publickey", "private key", v1alpha1.ReasonSSHKeyInvalid,
			func(c sandbox.Credential) string { return c.SSHPrivateKey },
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := newScene(t)
			s.setCredential(map[string]string{c.key: c.value(s.Credential)})
			h := s.hci("heron")
			reply := s.call(s.Admin, http.MethodPost, pathOfHCIs(s.Namespace), h, http.StatusUnprocessableEntity)
			s.create(h)
			for _, text := range []string{reply, s.await(h, c.reason)} {
				s.expectText(text, c.key, c.says)
				if leak := s.LeakIn(text); leak != "" {
					t.Errorf("the %s is echoed", leak)
				}
			}
			s.expectText(reply, "spec.cloudProvider.name")
			s.expectNoWrites()
		})
	}
}

func TestAClusterGetsThePullSecretAndPublicKeysAndNothingElse(t *testing.T) {
	s := newScene(t)
	keys := strings.TrimSpace(s.Credential.SSHPublicKey) + "\n"
	s.setCredential(map[string]string{"ssh-publickey": keys + keys})
	hc := s.launch(s.TeamA, s.available(s.hci("heron")), "wren")

	ssh := secretNamed(hc.Namespace, hc.Spec.SSHKey.Name)
	if s.exists(ssh); len(ssh.Data) != 1 || string(ssh.Data["id_rsa.pub"]) != keys+keys {
		t.Errorf("the SSH Secret has %d keys, and public keys %q", len(ssh.Data), ssh.Data["id_rsa.pub"])
	}
	const rotated = "{\n  \"auths\": {\n    \"registry.example.com\": {\"auth\": \"cm90YXRlZDpzZWNyZXQ=\"}\n  }\n}"
	s.setCredential(map[string]string{"pullSecret": rotated})
	pull := secretNamed(hc.Namespace, hc.Spec.PullSecret.Name)
	sandbox.Eventually(t, func() error {
		if s.exists(pull); len(pull.Data) != 1 || string(pull.Data[corev1.DockerConfigJsonKey]) != rotated {
			return errors.New("the cluster does not have the rotated pull secret alone")
		}
		return nil
	})
}
