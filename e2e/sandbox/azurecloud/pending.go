package azurecloud

import (
	"errors"
	"net/http"
	"time"
)

var errPending = errors.New("the Azure emulator serves no resources yet")

type (
	grant     struct{}
	resource  struct{}
	operation struct{}
	address   struct{}
	turn      struct {
		Call
		s                *Subscription
		secret           string
		target           address
		body             Object
		longRunning, cut bool
		refusal, doom    *Error
		reply            struct{ header http.Header }
		then             func()
	}
)

func (address) top() string             { return "" }
func wholeSeconds(time.Duration) string { return "" }
func (s *Subscription) settle()         {}
func (s *Subscription) realTime() bool  { return false }
func (c *Cloud) serve(w http.ResponseWriter, _ *http.Request) {
	http.Error(w, errPending.Error(), http.StatusNotImplemented)
}

func (s *Subscription) GroupID(name string) string {
	return "/subscriptions/" + s.ID + "/resourceGroups/" + name
}
func (s *Subscription) Put(id string, body any) (Object, error)             { return nil, errPending }
func (s *Subscription) Get(id string) (Object, error)                       { return nil, errPending }
func (s *Subscription) List(path string) ([]Object, error)                  { return nil, errPending }
func (s *Subscription) Delete(id string) error                              { return errPending }
func (s *Subscription) CreateGroup(name, location string) (string, error)   { return "", errPending }
func (s *Subscription) CreatePublicZone(group, name string) (string, error) { return "", errPending }
func (s *Subscription) PutBlob(url string, content []byte) error            { return errPending }
func (s *Subscription) DeleteBlob(url string) error                         { return errPending }
func (s *Subscription) Inventory() []string                                 { return nil }
func (s *Subscription) Counts() map[string]int                              { return nil }
