package azurecloud

import (
	"encoding/json"
	"net/http"
	"net/url"
	"strings"
)

// GroupID is the ID that a resource group of this subscription has.
func (s *Subscription) GroupID(name string) string { return s.scope() + "/resourceGroups/" + name }

// Put creates or replaces a resource, from an Object, a model of the SDK or a
// json.RawMessage. Like all of a test's own calls it obeys the resource's rules,
// finishes at once, and bypasses delay, permissions, faults and the call log.
func (s *Subscription) Put(id string, body any) (Object, error) {
	data, err := json.Marshal(body)
	if err != nil {
		return nil, err
	}
	return s.callARM(http.MethodPut, id, data)
}

// Get reads a resource, or anything else that Resource Manager serves.
func (s *Subscription) Get(id string) (Object, error) { return s.callARM(http.MethodGet, id, nil) }

// List reads all the pages of a list, such as <group ID>/resources or
// <zone ID>/all. The path may have a query.
func (s *Subscription) List(path string) ([]Object, error) {
	list, err := s.Get(path)
	return list.Objects("value"), err
}

// Delete removes a resource or a group.
func (s *Subscription) Delete(id string) error {
	_, err := s.callARM(http.MethodDelete, id, nil)
	return err
}

func (s *Subscription) callARM(method, target string, body []byte) (Object, error) {
	path, query, _ := strings.Cut(target, "?")
	t := newTurn(method, &url.URL{Path: path, RawQuery: query}, http.Header{}, body)
	t.s, t.own, t.whole = s, true, true
	t.refusal = routeARM(t)
	if s.play(t); t.refusal != nil {
		return nil, t.refusal
	}
	return objectOf(t.replyBody)
}

// CreateGroup makes a resource group, unless it exists, and returns its ID.
func (s *Subscription) CreateGroup(name, location string) (string, error) {
	_, err := s.Get(s.GroupID(name))
	if IsNotFound(err) {
		_, err = s.Put(s.GroupID(name), Object{"location": location})
	}
	return s.GroupID(name), err
}

// CreatePublicZone makes a public DNS zone, and its group if that is missing,
// and returns the zone's ID.
func (s *Subscription) CreatePublicZone(group, name string) (string, error) {
	groupID, err := s.CreateGroup(group, locations[s.CloudName()][0].name)
	if err != nil {
		return "", err
	}
	id := kindOf(typeZone).idIn(groupID, name)
	_, err = s.Put(id, Object{"location": "global"})
	return id, err
}

// ReadBlob reads a blob as anyone on the internet would, but outside the call log.
func (s *Subscription) ReadBlob(url string) ([]byte, error) {
	return s.callBlob(http.MethodGet, url, nil)
}

// PutBlob writes a blob, with no need of a key.
func (s *Subscription) PutBlob(url string, content []byte) error {
	_, err := s.callBlob(http.MethodPut, url, content)
	return err
}

// DeleteBlob removes a blob, with no need of a key.
func (s *Subscription) DeleteBlob(url string) error {
	_, err := s.callBlob(http.MethodDelete, url, nil)
	return err
}

func (s *Subscription) callBlob(method, address string, body []byte) ([]byte, error) {
	path, ok := strings.CutPrefix(address, s.cloud.URL+blobRoot)
	if !ok {
		return nil, missing("ResourceNotFound", "%s is not a blob of the emulator.", address)
	}
	t := newTurn(method, &url.URL{Path: blobRoot + path}, http.Header{"X-Ms-Blob-Type": {"BlockBlob"}}, body)
	t.own = true
	if t.refusal = s.cloud.routeBlob(t); t.refusal == nil {
		t.s.play(t)
	}
	if t.refusal != nil {
		return nil, t.refusal
	}
	content, _ := t.replyBody.([]byte)
	return append([]byte(nil), content...), nil
}
