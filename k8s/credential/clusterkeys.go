package credential

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"golang.org/x/crypto/ssh"
	corev1 "k8s.io/api/core/v1"

	"github.com/berth-hcp/berth/infra"
	"github.com/berth-hcp/berth/k8s/api/v1alpha1"
)

const (
	pullSecretKey = "pullSecret"
	sshKeyKey     = "ssh-publickey"
)

// ClusterKeys is what a cluster gets from an HCI's Secrets. No cloud key and no private SSH key is among it.
type ClusterKeys struct {
	PullSecret []byte
	// SSHKeys is in authorized_keys format, and may be empty.
	SSHKeys []byte
	// SigningKey is empty where the cluster makes its own.
	SigningKey []byte
}

// ClusterKeys returns the checked pull secret and keys.
func (s Secrets) ClusterKeys() (ClusterKeys, error) {
	pullSecret, err := s.pullSecret()
	if err != nil {
		return ClusterKeys{}, err
	}
	provider := valuesOf(s.Provider)
	sshKeys, err := parseSSHKeys(provider.Get(sshKeyKey))
	if err != nil {
		return ClusterKeys{}, &infra.Problem{
			Reason: v1alpha1.ReasonSSHKeyInvalid, Field: cloudProviderField,
			Cause:  fmt.Sprintf("Key %q of credential %q %v.", sshKeyKey, provider.Name(), err),
			Remedy: "Store the content of the .pub file there, or leave it empty.",
		}
	}
	keys := ClusterKeys{PullSecret: pullSecret, SSHKeys: sshKeys}
	signingKey, err := s.SigningKey()
	if signingKey != nil {
		keys.SigningKey = EncodeSigningKey(signingKey)
	}
	return keys, err
}

func (s Secrets) pullSecret() ([]byte, error) {
	source, key, path, ref := s.Provider, pullSecretKey, cloudProviderField, s.hci.Spec.CloudProvider
	if s.hci.Spec.PullSecret != nil {
		source, key, path, ref = s.pull, corev1.DockerConfigJsonKey, pullSecretField, s.hci.Spec.PullSecret
	}
	problem := &infra.Problem{Reason: v1alpha1.ReasonPullSecretInvalid, Field: path}
	switch {
	case ref == nil:
		problem.Field, problem.Cause, problem.Remedy = pullSecretField, "The clusters have no pull secret.", "Name a Secret that holds one."
	case source == nil:
		problem.Cause = fmt.Sprintf("Secret %q does not exist in namespace %q.", ref.Name, s.hci.Namespace)
		problem.Remedy = "Create it with the pull secret, or name another."
	default:
		values := valuesOf(source)
		text := cmp.Or(values.Get(key), values.Get(pullSecretKey), values.Get(corev1.DockerConfigJsonKey))
		err := checkPullSecret(text)
		if err == nil {
			return []byte(text), nil
		}
		problem.Cause = fmt.Sprintf("Key %q of Secret %q %v.", key, ref.Name, err)
		problem.Remedy = "Store the pull secret there exactly as it was downloaded."
	}
	return nil, problem
}

// checkPullSecret never passes on the JSON decoder's own error, which quotes its input.
func checkPullSecret(text string) error {
	var config struct {
		Auths map[string]struct{} `json:"auths"`
	}
	err := json.Unmarshal([]byte(text), &config)
	var syntax *json.SyntaxError
	switch {
	case text == "":
		return errors.New("is missing or empty")
	case err != nil && strings.ContainsAny(text, "“”„‘’"):
		return errors.New("is not JSON: it has a curly quote, as an editor or a chat window makes")
	case errors.As(err, &syntax):
		return fmt.Errorf("is not JSON: it goes wrong at byte %d", syntax.Offset)
	case err != nil || len(config.Auths) == 0:
		return errors.New(`names no registry under "auths"`)
	}
	return nil
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

// parseSSHKeys returns one key a line, without comment lines, blank lines or carriage returns.
func parseSSHKeys(text string) ([]byte, error) {
	if strings.Contains(text, "PRIVATE KEY") || strings.Contains(text, "PuTTY-User-Key-File") {
		return nil, errors.New("holds a private key")
	}
	var keys []byte
	for i, line := range strings.Split(lineEnds.Replace(text), "\n") {
		line = strings.TrimSpace(line)
		if line == "" || strings.HasPrefix(line, "#") {
			continue
		}
		if _, _, _, _, err := ssh.ParseAuthorizedKey([]byte(line)); err != nil {
			return nil, fmt.Errorf("has no OpenSSH public key on line %d", i+1)
		}
		keys = append(keys, line+"\n"...)
	}
	return keys, nil
}
