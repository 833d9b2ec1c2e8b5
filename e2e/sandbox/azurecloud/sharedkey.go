package azurecloud

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/base64"
	"maps"
	"net/http"
	"slices"
	"strings"
)

func (t *turn) checkSharedKey(account *resource) *Error {
	if account.body.At("properties", "allowSharedKeyAccess") == false {
		return refuse(http.StatusForbidden, "KeyBasedAuthenticationNotPermitted", "Key based authentication is not permitted on this storage account.")
	}
	for _, key := range account.keys {
		secret, _ := base64.StdEncoding.DecodeString(key) // made by newAccountKey
		mac := hmac.New(sha256.New, secret)
		mac.Write([]byte(t.stringToSign(account.name())))
		if t.header.Get("Authorization") == "SharedKey "+account.name()+":"+base64.StdEncoding.EncodeToString(mac.Sum(nil)) {
			return nil
		}
	}
	return refuse(http.StatusForbidden, "AuthenticationFailed", "The signature of the request is not that of either account key.")
}

func (t *turn) stringToSign(account string) string {
	lines := []string{t.Method}
	for _, name := range []string{
		"Content-Encoding", "Content-Language", "Content-Length", "Content-MD5", "Content-Type", "Date",
		"If-Modified-Since", "If-Match", "If-None-Match", "If-Unmodified-Since", "Range",
	} {
		value := t.header.Get(name)
		if name == "Content-Length" && value == "0" {
			value = ""
		}
		lines = append(lines, value)
	}
	// The service sorts headers as words, in which hyphens do not count.
	word := strings.NewReplacer("-", "")
	byWord := func(a, b string) int {
		return strings.Compare(word.Replace(strings.ToLower(a)), word.Replace(strings.ToLower(b)))
	}
	for _, name := range slices.SortedFunc(maps.Keys(t.header), byWord) {
		if strings.HasPrefix(name, "X-Ms-") {
			lines = append(lines, strings.ToLower(name)+":"+strings.Join(t.header[name], ","))
		}
	}
	lines = append(lines, "/"+account+t.url.EscapedPath())
	for _, name := range slices.Sorted(maps.Keys(t.Query)) {
		lines = append(lines, strings.ToLower(name)+":"+strings.Join(slices.Sorted(slices.Values(t.Query[name])), ","))
	}
	return strings.Join(lines, "\n")
}
