package sandbox

import (
	"encoding/base64"
	"testing"

	"github.com/berth-hcp/berth/e2e/sandbox/awscloud"
)

func TestLeaksAreFoundPlainAndInBase64(t *testing.T) {
	t.Parallel()
	c, err := newCredential(awscloud.Key{AccessKeyID: "AKIAONEONEONEONEONE1", SecretAccessKey: "one/secret+of/forty/characters/in/length"})
	Must(t, err)
	other, err := newCredential(awscloud.Key{AccessKeyID: "AKIATWOTWOTWOTWOTWO2", SecretAccessKey: "another"})
	Must(t, err)
	for key, value := range c.Secret("infra").Data {
		secret := key == "aws_access_key_id" || key == "aws_secret_access_key" || key == "pullSecret" || key == "ssh-privatekey"
		for _, before := range []string{"", "{", `{"`} {
			plain := before + string(value) + "}"
			for _, text := range []string{plain, base64.StdEncoding.EncodeToString([]byte(plain))} {
				if leak := c.LeakIn(text); (leak != "") != secret {
					t.Errorf("%s as %q: got %q", key, text, leak)
				}
				if leak := other.LeakIn(text); leak != "" {
					t.Errorf("%s is taken for %s of another credential", key, leak)
				}
			}
		}
	}
}
