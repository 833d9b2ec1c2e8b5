package proc_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/berth-hcp/berth/e2e/sandbox/proc"
)

const parentRole = "PROC_TEST_PARENT"

func TestMain(m *testing.M) {
	if os.Getenv(parentRole) == "" {
		os.Exit(m.Run())
	}
	if err := beParent(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// beParent starts a child and a grandchild that hold its output open, prints a folder's name and waits to be killed.
func beParent() error {
	dir, _, err := proc.TempDir("berth-proc-")
	if err != nil {
		return err
	}
	cmd := exec.CommandContext(context.Background(), "sh", "-c", "sleep 600 & wait")
	cmd.Stdout = os.Stdout
	child, err := proc.Start(cmd)
	if err != nil {
		return err
	}
	fmt.Println(dir)
	<-child.Exited()
	return nil
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestNothingOutlivesAKilledParent(t *testing.T) {
	t.Parallel()
	deadline := time.Now().Add(time.Minute)
	output, input, err := os.Pipe()
	must(t, err)
	must(t, output.SetReadDeadline(deadline))
	cmd := exec.CommandContext(t.Context(), os.Args[0])
	cmd.Env, cmd.Stdout = append(os.Environ(), parentRole+"=1"), input
	parent, err := proc.Start(cmd)
	must(t, err)
	must(t, input.Close())
	dir, err := bufio.NewReader(output).ReadString('\n')
	must(t, err)
	dir = strings.TrimSpace(dir)
	_, err = os.Stat(dir)
	must(t, err)

	parent.Kill()

	if _, err := io.ReadAll(output); err != nil {
		t.Errorf("a descendant still holds the pipe: %v", err)
	}
	for _, err := os.Stat(dir); err == nil; _, err = os.Stat(dir) {
		if time.Now().After(deadline) {
			t.Fatalf("%s is still there", dir)
		}
		time.Sleep(100 * time.Millisecond)
	}
}

func TestAwaitReportsAChildThatEnds(t *testing.T) {
	t.Parallel()
	child, err := proc.Start(exec.CommandContext(t.Context(), "sh", "-c", "exit 3"))
	must(t, err)
	err = child.Await(t.Context(), func(context.Context) error { return io.EOF })
	if err == nil || !strings.Contains(err.Error(), "exit status 3") {
		t.Errorf("got %v", err)
	}
}

func TestAFolderStaysEvenIfNobodyKeepsItsRemover(t *testing.T) {
	t.Parallel()
	dir, _, err := proc.TempDir("berth-proc-")
	must(t, err)
	runtime.GC()
	time.Sleep(2 * time.Second) // a removal would begin after one
	_, err = os.Stat(dir)
	must(t, err)
}
