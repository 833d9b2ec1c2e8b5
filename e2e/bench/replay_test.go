package bench_test

import (
	"cmp"
	"net/http"
	"strings"
	"testing"
	"time"

	armruntime "github.com/Azure/azure-sdk-for-go/sdk/azcore/arm/runtime"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/runtime"
	"github.com/Azure/azure-sdk-for-go/sdk/azcore/streaming"
	"github.com/Azure/azure-sdk-for-go/sdk/storage/azblob"

	"github.com/berth-hcp/berth/e2e/sandbox"
	"github.com/berth-hcp/berth/e2e/sandbox/azurecloud"
)

// replay makes Berth's calls again, one at a time and in the order in which they took effect, and waits for each
// operation before the next call. That order keeps the writes to one identity apart, so it is kind to the peer.
type replay struct {
	tb       testing.TB
	world    *sandbox.World
	pipeline runtime.Pipeline

	// Azure chooses these, so they differ the second time.
	identityOf map[string]string // by the first run's principal
	storageKey string
}

// newReplay must see the subscription while it holds what Berth built.
func newReplay(tb testing.TB, w *sandbox.World) *replay {
	subscription := w.Subscription
	pipeline, err := armruntime.NewPipeline("replay", "v0.0.0", subscription.CredentialFor(subscription.Key), runtime.PipelineOptions{}, subscription.ClientOptions())
	sandbox.Must(tb, err)
	identities, err := subscription.List("/subscriptions/" + subscription.ID + "/providers/Microsoft.ManagedIdentity/userAssignedIdentities")
	sandbox.Must(tb, err)
	r := &replay{tb: tb, world: w, pipeline: pipeline, identityOf: map[string]string{}}
	for _, identity := range identities {
		r.identityOf[identity.Text("properties", "principalId")] = identity.ID()
	}
	return r
}

// run leaves out what the peer does for itself: signing in, polling and trying again.
func (r *replay) run(calls []azurecloud.Call) {
	for _, call := range calls {
		retried := call.Status == http.StatusTooManyRequests || call.Write && call.Error != ""
		switch {
		case retried, call.Action == azurecloud.ActionToken, call.Action == azurecloud.ActionPoll:
		case strings.HasPrefix(call.Path, "/blob/"):
			r.blob(call)
		default:
			r.manage(call)
		}
	}
}

func (r *replay) manage(call azurecloud.Call) {
	reply, body := r.send(call.Method, r.world.Azure.URL+call.Path+"?"+call.Query.Encode(), r.withNewPrincipal(call.Body))
	if call.Write && reply.StatusCode >= http.StatusBadRequest {
		r.tb.Fatalf("%s %s: %v", call.Method, call.Path, body)
	}
	if keys := body.Objects("keys"); len(keys) > 0 {
		r.storageKey = keys[0].Text("value")
	}
	operation := cmp.Or(reply.Header.Get("Azure-AsyncOperation"), reply.Header.Get("Location"))
	for running := operation != ""; running; running = reply.StatusCode == http.StatusAccepted || body.Text("status") == "InProgress" {
		wait, err := time.ParseDuration(reply.Header.Get("Retry-After") + "s")
		sandbox.Must(r.tb, err)
		time.Sleep(wait)
		reply, body = r.send(http.MethodGet, operation, "")
	}
}

func (r *replay) withNewPrincipal(body string) string {
	for old, id := range r.identityOf {
		if strings.Contains(body, old) {
			identity, err := r.world.Subscription.Get(id)
			sandbox.Must(r.tb, err)
			return strings.ReplaceAll(body, old, identity.Text("properties", "principalId"))
		}
	}
	return body
}

// outcome is a reply without its body.
type outcome struct {
	StatusCode int
	Header     http.Header
}

func (r *replay) send(method, url, payload string) (_ outcome, body azurecloud.Object) {
	request, err := runtime.NewRequest(r.tb.Context(), method, url)
	sandbox.Must(r.tb, err)
	if payload != "" {
		sandbox.Must(r.tb, request.SetBody(streaming.NopCloser(strings.NewReader(payload)), "application/json"))
	}
	reply, err := r.pipeline.Do(request)
	sandbox.Must(r.tb, err)
	defer reply.Body.Close()
	sandbox.Must(r.tb, runtime.UnmarshalAsJSON(reply, &body))
	return outcome{reply.StatusCode, reply.Header}, body
}

func (r *replay) blob(call azurecloud.Call) {
	ctx, host := r.tb.Context(), r.world.Azure.URL+"/blob/"
	parts := strings.SplitN(strings.TrimPrefix(call.Path, "/blob/"), "/", 3)
	account, container, name := parts[0], parts[1], parts[2]
	if !call.Write {
		request, err := http.NewRequestWithContext(ctx, call.Method, r.world.Azure.URL+call.Path, nil)
		sandbox.Must(r.tb, err)
		reply, err := r.world.Azure.Client.Do(request)
		sandbox.Must(r.tb, err)
		sandbox.Must(r.tb, reply.Body.Close())
		return
	}
	key, err := azblob.NewSharedKeyCredential(account, r.storageKey)
	sandbox.Must(r.tb, err)
	client, err := azblob.NewClientWithSharedKeyCredential(host+account, key, &azblob.ClientOptions{ClientOptions: r.world.Subscription.ClientOptions().ClientOptions})
	sandbox.Must(r.tb, err)
	_, err = client.UploadBuffer(ctx, container, name, []byte(call.Body), nil)
	sandbox.Must(r.tb, err)
}
