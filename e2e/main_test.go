// Package e2e_test drives the built binary in the sandbox, as its users would.
package e2e_test

import (
	"os"
	"testing"

	"github.com/berth-hcp/berth/e2e/sandbox"
)

func TestMain(m *testing.M) { os.Exit(sandbox.Main(m, sandbox.Options{})) }
