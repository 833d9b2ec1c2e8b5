package awscloud

import (
	"crypto/rand"
	"encoding/hex"
	"fmt"
	"net/http"
	"time"
)

func (c *Cloud) serve(w http.ResponseWriter, h *http.Request) {
	r, err := parseRequest(h)
	if err != nil {
		http.Error(w, err.Error(), http.StatusNotImplemented)
		return
	}
	who, refused := c.authenticate(r)
	switch {
	case refused != nil:
		r.respond(w, reply{Refusal: refused})
	case who.owner:
		r.respond(w, who.account.answerOwner(r, who))
	default:
		r.respond(w, who.account.answerUser(r, who))
	}
}

func (a *Account) answerOwner(r *request, who identity) reply {
	a.mu.Lock()
	defer a.mu.Unlock()
	return a.perform(r, who, behavior{Quotas: a.quotas})
}

func (a *Account) answerUser(r *request, who identity) reply {
	a.mu.Lock()
	latency := a.delay / 2
	a.mu.Unlock()

	r.travel(latency)
	t := a.attempt(r, who)
	if t.then != nil {
		t.then()
	}
	if t.cut {
		panic(http.ErrAbortHandler)
	}
	r.travel(latency)
	return t.reply
}

// travel waits, and abandons the call if its client does.
func (r *request) travel(d time.Duration) {
	select {
	case <-time.After(d):
	case <-r.http.Context().Done():
		panic(http.ErrAbortHandler)
	}
}

// attempt puts a call through permissions and faults, performs it and logs it.
func (a *Account) attempt(r *request, who identity) *turn {
	a.mu.Lock()
	defer a.mu.Unlock()
	r.Time = time.Now()
	t := &turn{request: r, behavior: behavior{Quotas: a.quotas}}
	t.reply.Refusal = a.authorize(r, who)
	for _, f := range a.faults {
		if f.dead == r.signature.keyID {
			return &turn{cut: true}
		}
	}
	for _, f := range a.faults {
		if t.reply.Refusal == nil {
			f.meet(t)
		}
	}
	if t.reply.Refusal == nil {
		t.reply = a.perform(r, who, t.behavior)
	}
	if t.reply.Refusal != nil {
		r.Error = t.reply.Refusal.Code
	}
	a.calls = append(a.calls, r.Call)
	return t
}

// perform answers what concerns identities itself, and leaves the rest to moto.
// The caller holds a.mu.
func (a *Account) perform(r *request, who identity, b behavior) reply {
	switch r.IAMAction {
	case "sts:GetCallerIdentity":
		return callerIdentity(r, who)
	case "sts:GetSessionToken":
		return queryResult(r, credentialsXML(a.cloud.issue(who, true)))
	case "sts:AssumeRole":
		return a.cloud.assumeRole(r, who)
	case "iam:SimulatePrincipalPolicy":
		return a.simulate(r)
	}
	headers := map[string]string{}
	for name := range r.http.Header {
		headers[name] = r.http.Header.Get(name)
	}
	return a.cloud.moto.do(motoRequest{
		Account: a.ID, Service: r.Service, Action: r.Action, Region: r.Region,
		Method: r.http.Method, URI: r.http.URL.RequestURI(), Headers: headers, Body: r.body, Behavior: b,
	})
}

func (r *request) respond(w http.ResponseWriter, answer reply) {
	id := newRequestID()
	for name, value := range answer.Headers {
		w.Header().Set(name, value)
	}
	w.Header().Set("X-Amzn-Requestid", id)
	w.Header().Set("X-Amz-Request-Id", id)
	if answer.Refusal != nil {
		contentType, body := r.dialect.format(answer.Refusal, id)
		w.Header().Set("Content-Type", contentType)
		answer.Status, answer.Body = answer.Refusal.Status, []byte(body)
	}
	w.WriteHeader(answer.Status)
	_, _ = w.Write(answer.Body) // fails only if the client has gone
}

func newRequestID() string {
	var b [16]byte
	_, _ = rand.Read(b[:]) // never fails
	s := hex.EncodeToString(b[:])
	return fmt.Sprintf("%s-%s-%s-%s-%s", s[:8], s[8:12], s[12:16], s[16:20], s[20:])
}
