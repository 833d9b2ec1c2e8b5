package tools

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

var (
	condaInstaller   = installer{"tools", installWithConda}
	envtestInstaller = installer{"envtest", installWithEnvtest}
	venvInstaller    = installer{"moto", installWithVenv}
)

const setupEnvtest = "sigs.k8s.io/controller-runtime/tools/setup-envtest@release-0.22"

func installWithConda(ctx context.Context, dir string) error {
	for _, client := range []string{"micromamba", "mamba", "conda"} {
		if _, err := exec.LookPath(client); err != nil {
			continue
		}
		_, err := run(ctx, client, "create", "-y", "-q", "-p", dir, "--override-channels", "-c", "conda-forge",
			"kubernetes-server="+kubernetesVersion, "kubernetes-client="+kubernetesVersion, "etcd",
			"moto="+motoVersion, "flask", "flask-cors")
		return err
	}
	return errors.New("none of micromamba, mamba and conda is on PATH")
}

func installWithEnvtest(ctx context.Context, dir string) error {
	programs, err := run(ctx, "go", "run", setupEnvtest, "use", kubernetesVersion+".x", "--bin-dir", dir, "-p", "path")
	if err != nil {
		return err
	}
	return os.Symlink(programs, filepath.Join(dir, "bin"))
}

func installWithVenv(ctx context.Context, dir string) error {
	if _, err := run(ctx, "python3", "-m", "venv", dir); err != nil {
		return err
	}
	_, err := run(ctx, filepath.Join(dir, "bin", "pip"), "install", "-q", "moto[server]=="+motoVersion)
	return err
}

// run announces one step of an installation, since it can take a minute, and returns its output.
func run(ctx context.Context, name string, args ...string) (string, error) {
	fmt.Fprintln(os.Stderr, "Installing what the sandbox needs:", name, strings.Join(args, " "))
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("%s: %w\n%s", name, err, &stderr)
	}
	return strings.TrimSpace(string(out)), nil
}
