package awscloud

import (
	"context"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"sync"

	"github.com/berth-hcp/berth/e2e/sandbox/tools"
)

//go:embed mend/*.py
var mends embed.FS

// moto is the Python process. It takes one line of JSON at a time on standard
// input, which makes every call atomic, and exits when that pipe closes, so it
// cannot outlive this process.
type moto struct {
	cmd   *exec.Cmd
	stdin io.Closer

	mu       sync.Mutex
	requests *json.Encoder
	replies  *json.Decoder
}

// motoRequest is Call in mend/call.py.
type motoRequest struct {
	Account  string            `json:"account"`
	Service  string            `json:"service"`
	Action   string            `json:"action"`
	Region   string            `json:"region"`
	Method   string            `json:"method"`
	URI      string            `json:"uri"`
	Headers  map[string]string `json:"headers"`
	Body     []byte            `json:"body"`
	Behavior behavior          `json:"behavior"`
}

// reply is an answer from moto or from the proxy: a refusal, or else a body.
type reply struct {
	Refusal *refusal          `json:"refusal"`
	Status  int               `json:"status"`
	Headers map[string]string `json:"headers"`
	Body    []byte            `json:"body"`
}

func startMoto(ctx context.Context) (*moto, error) {
	python, err := tools.Moto(ctx)
	if err != nil {
		return nil, err
	}
	dir, err := os.MkdirTemp("", "berth-moto-")
	if err != nil {
		return nil, err
	}
	// Python has read every file by the time that it reports ready.
	defer func() { _ = os.RemoveAll(dir) }()
	if err := os.CopyFS(dir, mends); err != nil {
		return nil, err
	}
	m, err := launch(python, dir)
	if err != nil {
		return nil, err
	}
	keepRunning := context.AfterFunc(ctx, func() { _ = m.cmd.Process.Kill() })
	defer keepRunning()
	if err := m.replies.Decode(new(reply)); err != nil {
		return nil, errors.Join(ctx.Err(), fmt.Errorf("wait for %s: %w", python, err), m.stop())
	}
	return m, nil
}

func launch(python, dir string) (*moto, error) {
	cmd := exec.Command(python, "-m", "mend.main") //nolint:noctx // it runs until stop
	// A bare environment keeps the user's AWS settings and keys away from boto.
	cmd.Env = []string{
		"PYTHONPATH=" + dir,
		"PYTHONSAFEPATH=1",
		"AWS_CONFIG_FILE=" + os.DevNull,
		"AWS_SHARED_CREDENTIALS_FILE=" + os.DevNull,
		"AWS_ACCESS_KEY_ID=unused",
		"AWS_SECRET_ACCESS_KEY=unused",
		"AWS_EC2_METADATA_DISABLED=true",
		"MOTO_EC2_LOAD_DEFAULT_AMIS=false",
	}
	cmd.Stderr = os.Stderr
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	return &moto{cmd: cmd, stdin: stdin, requests: json.NewEncoder(stdin), replies: json.NewDecoder(stdout)}, nil
}

func (m *moto) do(req motoRequest) reply {
	m.mu.Lock()
	defer m.mu.Unlock()
	var r reply
	err := m.requests.Encode(req)
	if err == nil {
		err = m.replies.Decode(&r)
	}
	if err != nil {
		return refuse(http.StatusNotImplemented, "EmulatorFailure", "moto has stopped: "+err.Error())
	}
	return r
}

func (m *moto) stop() error {
	return errors.Join(m.stdin.Close(), m.cmd.Wait())
}
