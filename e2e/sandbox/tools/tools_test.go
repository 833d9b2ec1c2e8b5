package tools

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
)

func writeScript(dir, name, body string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(dir, name), []byte("#!/bin/sh\n"+body), 0o700)
}

func installEtcd(_ context.Context, dir string) error {
	return writeScript(filepath.Join(dir, "bin"), "etcd", "")
}

func TestManyAskingAtOnceInstallOnce(t *testing.T) {
	root := t.TempDir()
	var installs atomic.Int32
	counting := installer{"tools", func(ctx context.Context, dir string) error {
		installs.Add(1)
		return installEtcd(ctx, dir)
	}}
	var askers sync.WaitGroup
	for range 8 {
		askers.Go(func() {
			if _, err := findOrInstall(t.Context(), root, "etcd", counting); err != nil {
				t.Error(err)
			}
		})
	}
	askers.Wait()
	if installs.Load() != 1 {
		t.Errorf("installed %d times", installs.Load())
	}
}

func TestAnInterruptedInstallationIsNeverUsed(t *testing.T) {
	root := t.TempDir()
	interrupted := installer{"first", func(ctx context.Context, dir string) error {
		return errors.Join(installEtcd(ctx, dir), context.Canceled)
	}}
	for range 2 {
		path, err := findOrInstall(t.Context(), root, "etcd", interrupted, installer{"second", installEtcd})
		if want := filepath.Join(root, "second/bin/etcd"); path != want {
			t.Fatalf("got %q, %v; want %s", path, err, want)
		}
	}
}

func TestMotoOnPathIsUsedOnlyInTheRightVersion(t *testing.T) {
	for version, used := range map[string]bool{motoVersion: true, "5.0.0": false} {
		t.Run(version, func(t *testing.T) {
			dir := t.TempDir()
			for _, variable := range []string{"PATH", "HOME", "XDG_CACHE_HOME"} {
				t.Setenv(variable, dir)
			}
			if err := errors.Join(writeScript(dir, "moto_server", ""), writeScript(dir, "python3", "echo "+version)); err != nil {
				t.Fatal(err)
			}
			_, err := Moto(t.Context())
			if used && err != nil {
				t.Error(err)
			}
			if !used && (err == nil || !strings.Contains(err.Error(), "pip install 'moto[server]==5.1.22'")) {
				t.Errorf("got %v, want to be told what to install", err)
			}
		})
	}
}
