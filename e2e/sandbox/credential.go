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
	"github.com/berth-hcp/berth/e2e/sandbox/azurecloud"
)

// ClusterKeys are what an ACM credential holds for any cloud. Like every secret
// of a world they are random, so that LeakIn can find them.
type ClusterKeys struct {
	PullSecret, SSHPublicKey, SSHPrivateKey string

	registryAuth string
}

func newClusterKeys() (ClusterKeys, error) {
	_, private, err := ed25519.GenerateKey(nil)
	if err != nil {
		return ClusterKeys{}, err
	}
	public, err := ssh.NewPublicKey(private.Public())
	if err != nil {
		return ClusterKeys{}, err
	}
	block, err := ssh.MarshalPrivateKey(private, "")
	if err != nil {
		return ClusterKeys{}, err
	}
	auth := base64.StdEncoding.EncodeToString([]byte("robot:" + rand.Text()))
	return ClusterKeys{
		registryAuth:  auth,
		PullSecret:    fmt.Sprintf(`{"auths":{"quay.example.com":{"auth":%q}}}`, auth),
		SSHPublicKey:  strings.TrimSpace(string(ssh.MarshalAuthorizedKey(public))),
		SSHPrivateKey: strings.TrimSpace(string(pem.EncodeToMemory(block))),
	}, nil
}

// secret is a credential as ACM's console stores it, trailing newlines and empty keys included.
func (k ClusterKeys) secret(namespace, name, kind string, own map[string]string) *corev1.Secret {
	data := map[string][]byte{
		"baseDomain":     []byte(BaseDomain),
		"pullSecret":     []byte(k.PullSecret + "\n"),
		"ssh-publickey":  []byte(k.SSHPublicKey + "\n"),
		"ssh-privatekey": []byte(k.SSHPrivateKey + "\n"),
		"httpProxy":      {}, "httpsProxy": {}, "noProxy": {}, "additionalTrustBundle": {},
	}
	for key, value := range own {
		data[key] = []byte(value)
	}
	return &corev1.Secret{Data: data, ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name, Labels: map[string]string{
		"cluster.open-cluster-management.io/credentials": "",
		"cluster.open-cluster-management.io/type":        kind,
	}}}
}

// Credential is an ACM credential for AWS.
type Credential struct {
	Name string
	awscloud.Key
	ClusterKeys
}

// Secret is the credential on the hub. Change a copy of the credential to get a variant.
func (c Credential) Secret(namespace string) *corev1.Secret {
	return c.secret(namespace, c.Name, "aws", map[string]string{"aws_access_key_id": c.AccessKeyID, "aws_secret_access_key": c.SecretAccessKey})
}

// AzureCredential is an ACM credential for Azure.
type AzureCredential struct {
	Name, SubscriptionID, CloudName string
	azurecloud.Key
	ClusterKeys
}

// Secret is the credential on the hub. Change a copy of the credential to get a variant.
func (c AzureCredential) Secret(namespace string) *corev1.Secret {
	return c.secret(namespace, c.Name, "azr", map[string]string{
		"cloudName":                   c.CloudName,
		"baseDomainResourceGroupName": DNSGroup,
		"osServicePrincipal.json": fmt.Sprintf(`{"clientId":%q,"clientSecret":%q,"tenantId":%q,"subscriptionId":%q}`,
			c.ClientID, c.ClientSecret, c.TenantID, c.SubscriptionID),
	})
}
