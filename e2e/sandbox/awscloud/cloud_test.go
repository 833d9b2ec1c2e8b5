package awscloud_test

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"testing"
)

// moto shares its parent's standard error, so that pipe ends only when both have gone.
func TestMotoEndsWithAKilledParent(t *testing.T) {
	t.Parallel()
	const asParent = "AWSCLOUD_TEST_PARENT"
	if os.Getenv(asParent) != "" {
		fmt.Fprintln(os.Stderr, "running")
		must(io.ReadAll(os.Stdin))
		return
	}
	parent := exec.CommandContext(t.Context(), must(os.Executable()), "-test.run=^"+t.Name()+"$")
	parent.Env = append(os.Environ(), asParent+"=1")
	must(parent.StdinPipe())
	stderr := bufio.NewReader(must(parent.StderrPipe()))
	must(0, parent.Start())
	if line := must(stderr.ReadString('\n')); line != "running\n" {
		t.Fatalf("the parent said %q", line)
	}
	must(0, parent.Process.Kill())
	if rest := must(io.ReadAll(stderr)); len(rest) > 0 {
		t.Errorf("moto did not end quietly: %s", rest)
	}
	if parent.Wait() == nil {
		t.Error("the parent ended before it was killed")
	}
}
