// Package proc makes child processes and temporary folders that cannot outlive
// this process, even if it is killed or a test times out.
package proc

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"sync"
	"syscall"
	"time"
)

// Process is a running child.
type Process struct {
	cmd    *exec.Cmd
	exited chan struct{}
}

// Start starts cmd in a process group of its own, so that Ctrl-C reaches only
// the parent, which can then stop its children in order.
func Start(cmd *exec.Cmd) (*Process, error) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	p := &Process{cmd: cmd, exited: make(chan struct{})}
	dismiss, err := onDeath(`kill -s KILL -- "-$1"`, strconv.Itoa(cmd.Process.Pid))
	if err != nil {
		return nil, errors.Join(err, cmd.Process.Kill(), cmd.Wait())
	}
	go func() {
		_ = cmd.Wait() // the outcome is in cmd.ProcessState
		dismiss()
		close(p.exited)
	}()
	return p, nil
}

// Exited is closed once the process has ended.
func (p *Process) Exited() <-chan struct{} { return p.exited }

// Kill ends the process and its group with SIGKILL, and waits for it.
func (p *Process) Kill() {
	p.signal(syscall.SIGKILL)
	<-p.exited
}

// Stop asks the process to end with SIGTERM, and kills it once grace has passed.
func (p *Process) Stop(grace time.Duration) {
	p.signal(syscall.SIGTERM)
	select {
	case <-p.exited:
	case <-time.After(grace):
		p.Kill()
	}
}

func (p *Process) signal(s syscall.Signal) {
	select {
	case <-p.exited: // its ID may be another's by now
	default:
		_ = syscall.Kill(-p.cmd.Process.Pid, s) // fails only if it has just ended
	}
}

// Await calls ready until it returns nil. It gives up when the process or ctx ends.
func (p *Process) Await(ctx context.Context, ready func(context.Context) error) error {
	name := filepath.Base(p.cmd.Path)
	for {
		err := ready(ctx)
		if err == nil {
			return nil
		}
		select {
		case <-p.exited:
			return fmt.Errorf("%s ended before it was ready: %s", name, p.cmd.ProcessState)
		case <-ctx.Done():
			return fmt.Errorf("%s is not ready: %w", name, errors.Join(context.Cause(ctx), err))
		case <-time.After(100 * time.Millisecond):
		}
	}
}

// TempDir makes a folder that goes when remove is called or this process dies.
func TempDir(pattern string) (dir string, remove func(), err error) {
	if dir, err = os.MkdirTemp("", pattern); err != nil {
		return "", nil, err
	}
	// The pause lets the children that write there die first.
	dismiss, err := onDeath(`sleep 1; rm -rf -- "$1"`, dir)
	if err != nil {
		return "", nil, errors.Join(err, os.Remove(dir))
	}
	return dir, func() {
		_ = os.RemoveAll(dir) // at worst a temporary folder stays
		dismiss()
	}, nil
}

// lifelines keeps the pipes from the garbage collector, which would close them as our death does.
var lifelines sync.Map

// onDeath has a shell run script, with arg as $1, if this process ends before
// dismiss is called. The shell reads a pipe that the kernel closes when we die.
func onDeath(script, arg string) (dismiss func(), err error) {
	watcher := exec.Command("/bin/sh", "-c", "read -r _ || { "+script+"; }", "sh", arg) //nolint:noctx // it must outlive every context
	watcher.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	lifeline, err := watcher.StdinPipe()
	if err != nil {
		return nil, err
	}
	if err := watcher.Start(); err != nil {
		return nil, err
	}
	lifelines.Store(lifeline, nil)
	return func() {
		defer lifelines.Delete(lifeline)
		_, _ = io.WriteString(lifeline, "\n") // fails only if the shell has gone already
		_ = watcher.Wait()
	}, nil
}

// FreeAddress returns a loopback host:port that nothing listens on, for a child to take.
func FreeAddress(ctx context.Context) (string, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	return listener.Addr().String(), listener.Close()
}

// Listening is a readiness check for Await: it passes once address accepts connections.
func Listening(address string) func(context.Context) error {
	return func(ctx context.Context) error {
		conn, err := new(net.Dialer).DialContext(ctx, "tcp", address)
		if err != nil {
			return err
		}
		return conn.Close()
	}
}

// Tail returns the end of a child's log file, to explain a failure.
func Tail(path string) string {
	log, err := os.ReadFile(path)
	if err != nil {
		return err.Error()
	}
	return string(log[max(0, len(log)-4000):])
}
