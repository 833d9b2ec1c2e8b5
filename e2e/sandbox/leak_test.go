package sandbox

import (
	"crypto/rand"
	"encoding/base64"
	"maps"
	"slices"
	"testing"

	"github.com/berth-hcp/berth/e2e/sandbox/awscloud"
	"github.com/berth-hcp/berth/e2e/sandbox/azurecloud"
)

func worldOfSecrets(t *testing.T) *World {
	keys, err := newClusterKeys()
	Must(t, err)
	return &World{
		Credential:      Credential{ClusterKeys: keys, Key: awscloud.Key{AccessKeyID: "AKIA" + rand.Text(), SecretAccessKey: rand.Text()}},
		AzureCredential: AzureCredential{ClusterKeys: keys, Key: azurecloud.Key{ClientSecret: rand.Text()}},
	}
}

func TestLeaksAreFoundPlainAndInBase64(t *testing.T) {
	t.Parallel()
	w, other := worldOfSecrets(t), worldOfSecrets(t)
	values := w.Credential.Secret("infra").Data
	maps.Copy(values, w.AzureCredential.Secret("infra").Data)
	secrets := []string{"aws_access_key_id", "aws_secret_access_key", "osServicePrincipal.json", "pullSecret", "ssh-privatekey"}
	for key, value := range values {
		for _, before := range []string{"", "{", `{"`} {
			plain := before + string(value) + "}"
			for _, text := range []string{plain, base64.StdEncoding.EncodeToString([]byte(plain))} {
				if leak := w.LeakIn(text); (leak != "") != slices.Contains(secrets, key) {
					t.Errorf("%s as %q: got %q", key, text, leak)
				}
				if leak := other.LeakIn(text); leak != "" {
					t.Errorf("%s is taken for %s of another world", key, leak)
				}
			}
		}
	}
}
