// Package azurecloud is Azure for tests and the demo: sign-in, Resource Manager
// and blob storage on one loopback HTTPS port. It keeps state, keeps
// subscriptions apart, refuses what Azure refuses, logs calls and injects delay
// and faults.
package azurecloud

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"os"
	"strings"
	"sync"
	"time"
)

// Cloud is one running emulator. It is safe for parallel tests, each of which
// takes a Subscription of its own.
type Cloud struct {
	// URL is the authority host, the Resource Manager endpoint and the blob
	// host. An account's blob endpoint is <URL>/blob/<account>/.
	URL string
	// CA is the certificate, in PEM, that a client must trust. CAFile holds it
	// until Close.
	CA     []byte
	CAFile string
	// Client trusts the CA, and connects to nothing but this emulator.
	Client *http.Client

	server *http.Server
	guests guests

	// mu may be taken while a subscription's lock is held, never the reverse.
	mu            sync.Mutex
	subscriptions map[string]*Subscription // by ID
	tenants       map[string]*Subscription
	grants        map[string]grant         // by access token
	accounts      map[string]*Subscription // by storage account name
}

// Start runs an emulator until Close. The context bounds only the start.
func Start(ctx context.Context) (*Cloud, error) {
	certificate, ca, err := newCertificate()
	if err != nil {
		return nil, fmt.Errorf("make a certificate: %w", err)
	}
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	caFile, err := writeTemp(ca)
	if err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	c := &Cloud{
		URL:           "https://" + listener.Addr().String(),
		CA:            ca,
		CAFile:        caFile,
		Client:        clientOf(listener.Addr().String(), ca),
		subscriptions: map[string]*Subscription{},
		tenants:       map[string]*Subscription{},
		grants:        map[string]grant{},
		accounts:      map[string]*Subscription{},
	}
	c.server = &http.Server{Handler: http.HandlerFunc(c.serve), ReadHeaderTimeout: time.Minute, ErrorLog: slog.NewLogLogger(quietHandshakes{slog.Default().Handler()}, slog.LevelError)}
	// HTTP/1.1 only, so that a dropped reply cuts one call and no other.
	secure := tls.NewListener(listener, &tls.Config{Certificates: []tls.Certificate{certificate}})
	go func() { _ = c.server.Serve(secure) }() // returns at Close
	return c, nil
}

// quietHandshakes drops the complaint about a client that hung up while it connected.
type quietHandshakes struct{ slog.Handler }

func (h quietHandshakes) Handle(ctx context.Context, r slog.Record) error {
	if strings.Contains(r.Message, "TLS handshake error") {
		return nil
	}
	return h.Handler.Handle(ctx, r)
}

func clientOf(address string, ca []byte) *http.Client {
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(ca)
	return &http.Client{Transport: &http.Transport{
		TLSClientConfig:     &tls.Config{RootCAs: roots},
		MaxIdleConnsPerHost: 64,
		DialContext: func(ctx context.Context, network, to string) (net.Conn, error) {
			if to != address {
				return nil, fmt.Errorf("%s is not the Azure emulator", to)
			}
			return new(net.Dialer).DialContext(ctx, network, to)
		},
	}}
}

// Close stops the emulator and discards all that it holds.
func (c *Cloud) Close() error {
	c.Client.CloseIdleConnections()
	return errors.Join(c.server.Close(), os.Remove(c.CAFile))
}

// Main runs a package's tests with one emulator, stored in *cloud, and returns
// their exit code:
//
//	var cloud *azurecloud.Cloud
//
//	func TestMain(m *testing.M) { os.Exit(azurecloud.Main(m, &cloud)) }
func Main(m interface{ Run() int }, cloud **Cloud) (code int) {
	var err error
	if *cloud, err = Start(context.Background()); err == nil {
		code = m.Run()
		err = (*cloud).Close()
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	return code
}
