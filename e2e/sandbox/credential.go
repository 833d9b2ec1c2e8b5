package sandbox

import (
	"crypto/ed25519"
	"crypto/rand"
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"strings"

	"golang.org/x/crypto/ssh"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/berth-hcp/berth/e2e/sandbox/awscloud"
)

// Credential is an ACM credential for AWS. Its secrets are random, so that LeakIn can find them.
type Credential struct {
	Name string
	awscloud.Key
	PullSecret, SSHPublicKey, SSHPrivateKey string

	registryAuth string
}

func newCredential(key awscloud.Key) (Credential, error) {
	_, private, err := ed25519.GenerateKey(nil)
	if err != nil {
		return Credential{}, err
	}
	public, err := ssh.NewPublicKey(private.Public())
	if err != nil {
		return Credential{}, err
	}
	block, err := ssh.MarshalPrivateKey(private, "")
	if err != nil {
		return Credential{}, err
	}
	auth := base64.StdEncoding.EncodeToString([]byte("robot:" + rand.Text()))
	return Credential{
		Name: "aws-dev", Key: key, registryAuth: auth,
		PullSecret:    fmt.Sprintf(`{"auths":{"quay.example.com":{"auth":%q}}}`, auth),
		SSHPublicKey:  strings.TrimSpace(string(ssh.MarshalAuthorizedKey(public))),
		SSHPrivateKey: strings.TrimSpace(string(pem.EncodeToMemory(block))),
	}, nil
}

// Secret is the credential as ACM's console stores it, trailing newlines and
// empty keys included. Change a copy of the credential to get a variant.
func (c Credential) Secret(namespace string) *corev1.Secret {
	return &corev1.Secret{
		ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: c.Name, Labels: map[string]string{
			"cluster.open-cluster-management.io/credentials": "",
			"cluster.open-cluster-management.io/type":        "aws",
		}},
		Data: map[string][]byte{
			"aws_access_key_id":     []byte(c.AccessKeyID),
			"aws_secret_access_key": []byte(c.SecretAccessKey),
			"baseDomain":            []byte(BaseDomain),
			"pullSecret":            []byte(c.PullSecret + "\n"),
			"ssh-publickey":         []byte(c.SSHPublicKey + "\n"),
			"ssh-privatekey":        []byte(c.SSHPrivateKey + "\n"),
			"httpProxy":             {}, "httpsProxy": {}, "noProxy": {}, "additionalTrustBundle": {},
		},
	}
}

// LeakIn names a secret of the credential that text holds, plain or in base64, or returns "".
func (c Credential) LeakIn(text string) string {
	for name, secret := range map[string]string{
		"the access key ID":     c.AccessKeyID,
		"the secret access key": c.SecretAccessKey,
		"the pull secret":       c.registryAuth,
		"the SSH private key":   strings.Split(c.SSHPrivateKey, "\n")[4], // a line of the private half
	} {
		if strings.Contains(text, secret) || containsEncoded(text, secret) {
			return name
		}
	}
	return ""
}

// containsEncoded finds secret inside any longer base64 value, wherever its groups of three bytes fall.
func containsEncoded(text, secret string) bool {
	for skip := range 3 {
		rest := secret[skip:]
		if strings.Contains(text, base64.StdEncoding.EncodeToString([]byte(rest[:len(rest)/3*3]))) {
			return true
		}
	}
	return false
}
