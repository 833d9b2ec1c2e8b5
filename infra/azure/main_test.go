package azure_test

import (
	"context"
	"crypto/rand"
	"crypto/rsa"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/berth-hcp/berth/e2e/sandbox/azurecloud"
	"github.com/berth-hcp/berth/infra"
	"github.com/berth-hcp/berth/infra/azure"
	"github.com/berth-hcp/berth/k8s/api/v1alpha1"
)

var emulator *azurecloud.Cloud

func TestMain(m *testing.M) { os.Exit(azurecloud.Main(m, &emulator)) }

const (
	ownerTag   = "hci.hypershift.openshift.io_owner"
	network    = "Microsoft.Network/"
	identities = "Microsoft.ManagedIdentity/userAssignedIdentities"
	roles      = "Microsoft.Authorization/roleAssignments"
)

type object = azurecloud.Object

var firstKey, secondKey = newKey(), newKey()

func newKey() *rsa.PublicKey { return &must(rsa.GenerateKey(rand.Reader, 2048)).PublicKey }

// must is for a test's own calls, whose failure is no finding.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newCloud() infra.Cloud {
	return must(azure.New(azure.Settings{AuthorityHost: emulator.URL, ResourceManager: emulator.URL, CAFile: emulator.CAFile}))
}

var quickCloud = sync.OnceValue(func() infra.Cloud { return azure.Hurry(newCloud()) })

// site is a subscription with the public zone example.com in the group dns.
type site struct {
	*azurecloud.Subscription
	t        *testing.T
	location string
	zone     string
	// bare is its inventory before any HCI.
	bare []string
}

func newSite(t *testing.T) *site { return newSiteIn(t, azurecloud.PublicCloud, "eastus") }

func newSiteIn(t *testing.T, cloud, location string) *site {
	t.Parallel()
	s := &site{Subscription: emulator.NewSubscription(), t: t, location: location}
	s.SetCloud(cloud)
	s.SetFeature(azurecloud.EncryptionAtHost, true)
	s.zone = must(s.CreatePublicZone("dns", "example.com"))
	s.bare = s.Inventory()
	return s
}

func (s *site) idOf(group, kind, name string) string {
	return s.GroupID(group) + "/providers/" + kind + "/" + name
}

// put makes a resource in the site's location, and its group if need be.
func (s *site) put(group, kind, name string, body object) string {
	must(s.CreateGroup(group, s.location))
	if body["location"] == nil {
		body["location"] = s.location
	}
	must(s.Put(s.idOf(group, kind, name), body))
	return s.idOf(group, kind, name)
}

func (s *site) get(id string) object { return must(s.Get(id)) }

func (s *site) edit(id string, value any, path ...string) {
	o := s.get(id)
	o.Set(value, path...)
	must(s.Put(id, o))
}

func (s *site) remove(ids ...string) {
	for _, id := range ids {
		must(id, s.Delete(id))
	}
}

func (s *site) has(id string) bool {
	_, err := s.Get(id)
	return err == nil
}

func (s *site) holds(want []string) {
	s.t.Helper()
	got := s.Inventory()
	without := func(a, b []string) []string {
		return slices.DeleteFunc(slices.Clone(a), func(line string) bool { return slices.Contains(b, line) })
	}
	if !slices.Equal(got, want) {
		s.t.Errorf("the subscription has too much: %q\nand lacks: %q", without(got, want), without(want, got))
	}
}

// quietly wants something to make no write.
func (s *site) quietly(do func()) {
	s.t.Helper()
	s.ResetCalls()
	do()
	if writes := s.Writes(); len(writes) > 0 {
		s.t.Errorf("%d unwanted writes, first %s %s", len(writes), writes[0].Method, writes[0].Path)
	}
}

func (s *site) credential(key azurecloud.Key, more ...string) infra.Credential {
	data := map[string][]byte{
		"osServicePrincipal.json": must(json.Marshal(map[string]string{
			"subscriptionId": s.ID, "tenantId": key.TenantID, "clientId": key.ClientID, "clientSecret": key.ClientSecret + "\n",
		})),
		"cloudName": []byte(s.CloudName()), "baseDomain": []byte("example.com"), "baseDomainResourceGroupName": []byte("dns"),
	}
	for i := 0; i < len(more); i += 2 {
		data[more[i]] = []byte(more[i+1])
	}
	return infra.NewCredential("azure-dev", data)
}

// hci plays the controller for one HCI: it keeps the record, and nothing else, between operations.
type hci struct {
	*site
	infra.Request
	cloud infra.Cloud
	spec  *v1alpha1.Spec

	report infra.Report
	// waits holds the message of each row that was shown as waiting.
	waits sync.Map
}

func (s *site) hci(name string) *hci {
	h := &hci{site: s, cloud: quickCloud()}
	h.Request = infra.Request{Credential: s.credential(s.Key), IssuerKey: firstKey, HCI: &v1alpha1.HostedClusterInfrastructure{
		ObjectMeta: metav1.ObjectMeta{Namespace: "infra", Name: name},
		Spec:       v1alpha1.Spec{CloudProvider: &v1alpha1.SecretReference{Name: "azure-dev"}, Platform: h.cloud.InRegion(s.location)},
	}}
	h.spec = &h.HCI.Spec
	return h
}

func (s *site) adopter(infraID string) *hci {
	h := s.hci("adopter")
	h.spec.InfraID = infraID
	return h
}

// supply returns the Azure values under spec.infrastructure.
func (h *hci) supply() *v1alpha1.AzureInfrastructure {
	if h.spec.Infrastructure == nil {
		h.spec.Infrastructure = &v1alpha1.Infrastructure{Platform: v1alpha1.PlatformInfrastructure{Azure: &v1alpha1.AzureInfrastructure{}}}
	}
	return h.spec.Infrastructure.Platform.Azure
}

type operation func(context.Context, infra.Cloud, infra.Request, infra.Hooks) (infra.Report, error)

func (h *hci) run(ctx context.Context, op operation) *infra.Problem {
	keep := func(_ context.Context, record v1alpha1.Record) error {
		h.HCI.SetRecord(record)
		h.Record = must(h.HCI.Record())
		return nil
	}
	watch := func(r infra.Report) {
		for _, row := range r.Resources {
			if row.State == v1alpha1.StateWaiting {
				h.waits.Store(row.Message, true)
			}
		}
	}
	report, err := op(ctx, h.cloud, h.Request, infra.Hooks{Record: keep, Progress: watch})
	h.report = report
	if text := fmt.Sprintf("%v %#v %v", err, infra.AsProblem(err), report); strings.Contains(text, h.ClientSecret) {
		h.t.Errorf("the secret is in %s", text)
	}
	return infra.AsProblem(err)
}

func (h *hci) do(ops ...operation) *hci {
	h.t.Helper()
	for _, op := range ops {
		if p := h.run(h.t.Context(), op); p != nil {
			h.t.Fatalf("%s: %s (%v)", p.Step, p.Message(), p)
		}
	}
	return h
}

// verify applies, and wants that to write nothing.
func (h *hci) verify() *hci {
	h.t.Helper()
	h.quietly(func() { h.t.Helper(); h.do(infra.Apply) })
	return h
}

// fails wants a Problem with the reason, whose message has all the words.
func (h *hci) fails(op operation, reason string, words ...string) infra.Problem {
	h.t.Helper()
	p := h.run(h.t.Context(), op)
	if p == nil || p.Reason != reason || slices.ContainsFunc(words, func(w string) bool { return !strings.Contains(strings.ToLower(p.Message()), strings.ToLower(w)) }) {
		h.t.Fatalf("got %#v, want %s naming %q", p, reason, words)
	}
	return *p
}

// refuses is fails, before any write.
func (h *hci) refuses(op operation, reason string, words ...string) {
	h.t.Helper()
	h.quietly(func() { h.t.Helper(); h.fails(op, reason, words...) })
}

// id returns that of the first resource of a kind whose name has the words.
func (h *hci) id(kind, words string) string {
	h.t.Helper()
	for _, row := range h.report.Resources {
		if row.Kind == kind && strings.Contains(row.Name, words) {
			return row.ID
		}
	}
	h.t.Fatalf("no %s %s among %v", kind, words, h.report.Resources)
	return ""
}

func (h *hci) values() *v1alpha1.AzureInfrastructure { return h.report.Infrastructure.Platform.Azure }

// plan wants a plan that writes nothing, and counts its actions.
func (h *hci) plan(plan func(context.Context, infra.Cloud, infra.Request) (infra.Plan, error)) (p infra.Plan, actions map[infra.Action]int) {
	h.t.Helper()
	h.quietly(func() { p = must(plan(h.t.Context(), h.cloud, h.Request)) })
	actions = map[infra.Action]int{}
	for _, step := range p.Steps {
		actions[step.Action]++
	}
	return p, actions
}

// lease starts a lease, which explains what is made from now on.
func (h *hci) lease() { h.LeasedSince = time.Now() }

// equal compares as Go prints.
func equal(t *testing.T, what string, got, want any) {
	t.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("%s:\n got %v\nwant %v", what, got, want)
	}
}
