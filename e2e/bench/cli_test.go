// Package bench_test measures Berth beside the hypershift CLI, in one run and through one emulator.
package bench_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/berth-hcp/berth/e2e/sandbox"
	"github.com/berth-hcp/berth/e2e/sandbox/hub"
)

func TestMain(m *testing.M) { os.Exit(sandbox.Main(m, sandbox.Options{})) }

const region = "us-east-1"

var threeZones = []string{region + "a", region + "b", region + "c"}

// cli runs the hypershift CLI that HYPERSHIFT names, on a world's account.
type cli struct {
	tb      testing.TB
	world   *sandbox.World
	infraID string
}

func (c cli) run(args ...string) {
	c.tb.Helper()
	home := c.tb.TempDir()
	keys := filepath.Join(home, "credentials")
	profile := fmt.Sprintf("[default]\naws_access_key_id=%s\naws_secret_access_key=%s\n", c.world.Account.AccessKeyID, c.world.Account.SecretAccessKey)
	sandbox.Must(c.tb, os.WriteFile(keys, []byte(profile), 0o600))
	kubeconfig, err := c.world.Hub.Kubeconfig(c.world.Admin.Token)
	sandbox.Must(c.tb, err)

	cmd := exec.CommandContext(c.tb.Context(), os.Getenv("HYPERSHIFT"), append(args, "--infra-id", c.infraID, "--region", region, "--aws-creds", keys)...)
	cmd.Env = []string{"HOME=" + home, "KUBECONFIG=" + kubeconfig, "AWS_ENDPOINT_URL=" + c.world.Cloud.URL, "AWS_EC2_METADATA_DISABLED=true"}
	if out, err := cmd.CombinedOutput(); err != nil {
		c.tb.Fatalf("hypershift %s: %v\n%s", strings.Join(args, " "), err, out)
	}
}

// create builds the network with the given flags, and then the roles.
func (c cli) create(flags ...string) {
	c.tb.Helper()
	output := filepath.Join(c.tb.TempDir(), "infra.json")
	c.run(append([]string{"create", "infra", "aws", "--name", c.infraID, "--base-domain", sandbox.BaseDomain, "--output-file", output}, flags...)...)
	text, err := os.ReadFile(output)
	sandbox.Must(c.tb, err)
	var zones struct{ PublicZoneID, PrivateZoneID, LocalZoneID string }
	sandbox.Must(c.tb, json.Unmarshal(text, &zones))
	c.run("create", "iam", "aws", "--output-file", output,
		"--public-zone-id", zones.PublicZoneID, "--private-zone-id", zones.PrivateZoneID, "--local-zone-id", zones.LocalZoneID,
		"--oidc-storage-provider-s3-bucket-name", hub.OIDCBucket, "--oidc-storage-provider-s3-region", hub.OIDCRegion)
}

func (c cli) destroy() {
	c.tb.Helper()
	c.run("destroy", "infra", "aws", "--name", c.infraID, "--base-domain", sandbox.BaseDomain, "--aws-infra-grace-period", "3m")
	c.run("destroy", "iam", "aws")
}
