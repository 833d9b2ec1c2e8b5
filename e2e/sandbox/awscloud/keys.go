package awscloud

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"net/http"
	"regexp"
	"strings"
	"time"

	"github.com/aws/aws-sdk-go-v2/aws"
	v4 "github.com/aws/aws-sdk-go-v2/aws/signer/v4"
)

// Key is an AWS credential. Its values are random, so a test can search
// replies and logs for them.
type Key struct {
	AccessKeyID     string
	SecretAccessKey string
	SessionToken    string
}

// identity is who holds a key.
type identity struct {
	key     Key
	account *Account
	owner   bool   // exempt from delay, permissions, faults and the log
	session string // "<role>/<session name>" for an assumed role
}

// NewKey issues another key for the account's user.
func (a *Account) NewKey() Key {
	return a.cloud.issue(identity{account: a}, false)
}

// NewSessionKey issues a key that works only with its session token.
func (a *Account) NewSessionKey() Key {
	return a.cloud.issue(identity{account: a}, true)
}

// Revoke makes a key unknown.
func (a *Account) Revoke(key Key) {
	a.cloud.mu.Lock()
	defer a.cloud.mu.Unlock()
	delete(a.cloud.keys, key.AccessKeyID)
}

// TakeUnknownKeys makes every key that no account has issued a key of this one,
// so that a credential with made-up values works.
func (a *Account) TakeUnknownKeys() { a.cloud.catchAll.Store(a) }

func (c *Cloud) issue(who identity, temporary bool) Key {
	prefix := "AKIA"
	if temporary {
		prefix, who.key.SessionToken = "ASIA", "sandboxToken"+rand.Text()
	}
	who.key.AccessKeyID = prefix + rand.Text()[:16]
	who.key.SecretAccessKey = "sandboxSecret/" + rand.Text()
	c.mu.Lock()
	defer c.mu.Unlock()
	c.keys[who.key.AccessKeyID] = who
	return who.key
}

// signature is a parsed Signature Version 4 Authorization header.
type signature struct {
	keyID, region, service string
	headers                []string
	value                  string
}

var authorization = regexp.MustCompile(
	`^AWS4-HMAC-SHA256 Credential=([^/]*)/\d+/([^/]+)/([^/]+)/aws4_request, ?SignedHeaders=([^,]+), ?Signature=(\w+)$`)

func parseSignature(r *http.Request) (signature, bool) {
	m := authorization.FindStringSubmatch(r.Header.Get("Authorization"))
	if m == nil {
		return signature{}, false
	}
	return signature{keyID: m[1], region: m[2], service: m[3], headers: strings.Split(m[4], ";"), value: m[5]}, true
}

func (c *Cloud) authenticate(r *request) (identity, *refusal) {
	c.mu.Lock()
	who, known := c.keys[r.signature.keyID]
	c.mu.Unlock()
	switch catchAll := c.catchAll.Load(); {
	case !known && catchAll != nil:
		return identity{account: catchAll}, nil
	case !known || who.key.SessionToken != r.http.Header.Get("X-Amz-Security-Token"):
		return who, &r.dialect.unknownKey
	case !r.signedWith(who.key):
		return who, &r.dialect.wrongSecret
	}
	return who, nil
}

// signedWith signs the request again and compares.
func (r *request) signedWith(key Key) bool {
	at, err := time.Parse("20060102T150405Z", r.http.Header.Get("X-Amz-Date"))
	if err != nil {
		return false
	}
	again := r.http.Clone(r.http.Context())
	again.Header, again.ContentLength = http.Header{}, 0
	for _, name := range r.signature.headers {
		if name == "content-length" {
			again.ContentLength = r.http.ContentLength
		} else if name != "host" {
			again.Header[http.CanonicalHeaderKey(name)] = r.http.Header.Values(name)
		}
	}
	payload := r.http.Header.Get("X-Amz-Content-Sha256")
	if payload == "" {
		sum := sha256.Sum256(r.body)
		payload = hex.EncodeToString(sum[:])
	}
	signer := v4.NewSigner(func(o *v4.SignerOptions) { o.DisableURIPathEscaping = r.Service == "s3" })
	secret := aws.Credentials{AccessKeyID: key.AccessKeyID, SecretAccessKey: key.SecretAccessKey, SessionToken: key.SessionToken}
	if err := signer.SignHTTP(again.Context(), secret, again, payload, r.signature.service, r.Region, at); err != nil {
		return false
	}
	expected, _ := parseSignature(again)
	return expected.value == r.signature.value
}
