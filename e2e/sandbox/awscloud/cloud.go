// Package awscloud is AWS for tests and the demo: moto, mended to behave like
// the real service, behind a loopback proxy that checks signatures, keeps
// accounts apart, logs calls and injects delay and faults.
package awscloud

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"sync"
	"sync/atomic"
	"time"
)

// Cloud is one running emulator. It is safe for parallel tests, each of which
// takes an Account of its own.
type Cloud struct {
	// URL serves every service, as AWS_ENDPOINT_URL. S3 is path-style.
	URL string

	moto   *moto
	server *http.Server

	mu       sync.Mutex
	accounts map[string]*Account
	keys     map[string]identity
	catchAll atomic.Pointer[Account]
}

// Start runs an emulator until Close, or until this process ends. The context
// bounds only the start.
func Start(ctx context.Context) (*Cloud, error) {
	m, err := startMoto(ctx)
	if err != nil {
		return nil, fmt.Errorf("start moto: %w", err)
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, errors.Join(err, m.stop())
	}
	c := &Cloud{
		URL:      "http://" + listener.Addr().String(),
		moto:     m,
		accounts: map[string]*Account{},
		keys:     map[string]identity{},
	}
	c.server = &http.Server{Handler: http.HandlerFunc(c.serve), ReadHeaderTimeout: time.Minute}
	go func() { _ = c.server.Serve(listener) }() // returns at Close
	return c, nil
}

// Close stops the emulator and discards all that it holds.
func (c *Cloud) Close() error {
	return errors.Join(c.server.Close(), c.moto.stop())
}

// Main runs a package's tests with one emulator, stored in *cloud, and returns
// their exit code:
//
//	var cloud *awscloud.Cloud
//
//	func TestMain(m *testing.M) { os.Exit(awscloud.Main(m, &cloud)) }
func Main(m interface{ Run() int }, cloud **Cloud) int {
	c, err := Start(context.Background())
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	*cloud = c
	code := m.Run()
	if err := c.Close(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	return code
}
