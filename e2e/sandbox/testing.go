package sandbox

import (
	"context"
	"sync"
	"testing"
)

var shared struct {
	once    sync.Once
	opts    Options
	sandbox *Sandbox
	err     error
}

// Main runs a package's tests and then closes their shared sandbox, which has opts:
//
//	func TestMain(m *testing.M) { os.Exit(sandbox.Main(m, sandbox.Options{})) }
func Main(m *testing.M, opts Options) int {
	shared.opts = opts
	code := m.Run()
	if shared.sandbox != nil {
		shared.sandbox.Close()
	}
	return code
}

// Shared returns the sandbox that a package's tests share, starting it on first use.
func Shared(tb testing.TB) *Sandbox {
	tb.Helper()
	shared.once.Do(func() { shared.sandbox, shared.err = Start(context.Background(), shared.opts) })
	Must(tb, shared.err)
	return shared.sandbox
}

// New starts a sandbox for one test, which may then kill Berth or change the
// whole hub. It costs some seconds of a core, so prefer Shared.
func New(tb testing.TB, opts Options) *Sandbox {
	tb.Helper()
	s, err := Start(tb.Context(), opts)
	Must(tb, err)
	tb.Cleanup(s.Close)
	return s
}

// Must ends the test if err is not nil.
func Must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}
