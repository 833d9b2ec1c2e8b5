package azurecloud

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
)

const blobRoot = "/blob/"

type blob struct {
	content           []byte
	contentType, etag string
	modified          time.Time
}

type blobError struct {
	XMLName       xml.Name `xml:"Error"`
	Code, Message string
}

type blobList struct {
	XMLName xml.Name   `xml:"EnumerationResults"`
	Blobs   []blobName `xml:"Blobs>Blob"`
}

type blobName struct{ Name string }

// blobAddress is a path of the form /blob/<account>/<container>/<name>.
type blobAddress struct{ account, container, name string }

func (c *Cloud) routeBlob(t *turn) *Error {
	t.errorBody = func(e *Error) any { return blobError{Code: e.Code, Message: e.Message} }
	t.Action = typeContainer + "/blobs/" + verbs[t.Method]
	var a blobAddress
	a.account, a.container, _ = strings.Cut(strings.TrimPrefix(t.Path, blobRoot), "/")
	a.container, a.name, _ = strings.Cut(a.container, "/")
	if t.s = c.accountOwner(a.account); t.s == nil {
		return blobResourceNotFound()
	}
	if t.header.Get("Authorization") != "" {
		t.s.locked(func() {
			if account := t.s.account(a.account); account != nil {
				t.secret = account.keyHolder
			}
		})
	}
	t.handle = a.serve
	return nil
}

func blobResourceNotFound() *Error {
	return missing("ResourceNotFound", "The specified resource does not exist.")
}

func (s *Subscription) account(name string) *resource {
	for _, account := range s.all(typeAccount, s.scope()) {
		if account.name() == name && account.state != creating {
			return account
		}
	}
	return nil
}

func (a blobAddress) serve(t *turn) *Error {
	account := t.s.account(a.account)
	if account == nil {
		return blobResourceNotFound()
	}
	container := t.s.find(kindOf(typeContainer).idIn(account.id, a.container))
	if err := t.checkBlobAccess(account, container, a.name); err != nil {
		return err
	}
	switch {
	case container == nil:
		return missing("ContainerNotFound", "The specified container does not exist.")
	case a.name == "" && t.Method == http.MethodGet && t.Query.Get("comp") == "list":
		return t.listBlobs(container)
	case a.name == "" || t.Query.Has("comp") || t.Method == http.MethodPost || t.Method == http.MethodPatch:
		return invalid("UnsupportedQueryParameter", "The emulator does not serve %s %s.", t.Method, t.url.RequestURI())
	case t.Method == http.MethodPut:
		return t.putBlob(container, a.name)
	}
	b, found := container.blobs[a.name]
	switch {
	case !found:
		return missing("BlobNotFound", "The specified blob does not exist.")
	case t.Method == http.MethodDelete:
		if err := t.checkConditions(b.etag, "ConditionNotMet"); err != nil {
			return err
		}
		delete(container.blobs, a.name)
		return t.reply(http.StatusAccepted, nil)
	}
	b.describe(t.replyHeader)
	t.replyHeader.Set("Content-Type", b.contentType)
	t.replyHeader.Set("Content-Length", strconv.Itoa(len(b.content)))
	return t.reply(http.StatusOK, b.content)
}

func (t *turn) checkBlobAccess(account, container *resource, name string) *Error {
	authorization := t.header.Get("Authorization")
	switch {
	case t.own && t.Write:
		return nil
	case account.text("publicNetworkAccess") == "Disabled" || account.text("networkAcls", "defaultAction") == "Deny":
		return refuse(http.StatusForbidden, "AuthorizationFailure", "This request is not authorized to perform this operation.")
	case strings.HasPrefix(authorization, "Bearer "):
		return refuse(http.StatusForbidden, "AuthorizationPermissionMismatch", "The principal has no role on this account's data.")
	case authorization != "":
		return t.checkSharedKey(account)
	case !allowsPublicAccess(account):
		return publicAccessNotPermitted()
	case t.Write || container == nil || container.text("publicAccess") == "None" || name == "" && container.text("publicAccess") != "Container":
		return blobResourceNotFound()
	}
	return nil
}

func (t *turn) putBlob(container *resource, name string) *Error {
	if t.header.Get("X-Ms-Blob-Type") != "BlockBlob" {
		return invalid("MissingRequiredHeader", "The header x-ms-blob-type must be BlockBlob.")
	}
	old, exists := container.blobs[name]
	if exists && t.header.Get("If-None-Match") == "*" {
		return conflict("BlobAlreadyExists", "The specified blob already exists.")
	}
	if err := t.checkConditions(old.etag, "ConditionNotMet"); err != nil {
		return err
	}
	b := blob{
		content: []byte(t.Body), etag: fmt.Sprintf(`"0x%X"`, t.s.next()), modified: t.Time,
		contentType: cmp.Or(t.header.Get("X-Ms-Blob-Content-Type"), t.header.Get("Content-Type"), "application/octet-stream"),
	}
	container.blobs[name] = b
	b.describe(t.replyHeader)
	return t.reply(http.StatusCreated, nil)
}

func (b blob) describe(header http.Header) {
	header.Set("ETag", b.etag)
	header.Set("Last-Modified", b.modified.UTC().Format(http.TimeFormat))
}

func (t *turn) listBlobs(container *resource) *Error {
	var list blobList
	for _, name := range slices.Sorted(maps.Keys(container.blobs)) {
		if strings.HasPrefix(name, t.Query.Get("prefix")) {
			list.Blobs = append(list.Blobs, blobName{name})
		}
	}
	return t.reply(http.StatusOK, list)
}
