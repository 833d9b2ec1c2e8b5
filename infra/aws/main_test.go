package aws_test

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/aws/aws-sdk-go-v2/service/ec2"
	"github.com/aws/aws-sdk-go-v2/service/iam"
	"github.com/aws/aws-sdk-go-v2/service/route53"
	"github.com/aws/aws-sdk-go-v2/service/s3"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/berth-hcp/berth/e2e/sandbox/awscloud"
	"github.com/berth-hcp/berth/infra"
	"github.com/berth-hcp/berth/infra/aws"
	"github.com/berth-hcp/berth/k8s/api/v1alpha1"
)

var emulator *awscloud.Cloud

func TestMain(m *testing.M) { os.Exit(awscloud.Main(m, &emulator)) }

const (
	baseDomain = "example.com"
	ownerTag   = "hci.hypershift.openshift.io/owner"
)

// account is an account with a public zone, and clients that act as its owner.
type account struct {
	*awscloud.Account
	t          *testing.T
	ctx        context.Context
	region     string
	cloud      infra.Cloud
	publicZone string
	// empty is its inventory before any HCI.
	empty []string

	ec2     *ec2.Client
	iam     *iam.Client
	route53 *route53.Client
	s3      *s3.Client
}

func newAccount(t *testing.T) *account { return newAccountIn(t, "us-east-1") }

func newAccountIn(t *testing.T, region string) *account {
	t.Parallel()
	a := &account{Account: emulator.NewAccount(), t: t, ctx: t.Context(), region: region, cloud: aws.NewQuick(aws.Settings{Endpoint: emulator.URL}, 4)}
	config := a.Config(region)
	a.ec2, a.iam, a.route53, a.s3 = ec2.NewFromConfig(config), iam.NewFromConfig(config), route53.NewFromConfig(config), s3.NewFromConfig(config)
	a.publicZone = must(a.CreatePublicZone(a.ctx, baseDomain))
	a.empty = a.inventory()
	return a
}

// through puts a handler between the code under test and the emulator, for replies that it cannot give.
func (a *account) through(handle func(w http.ResponseWriter, r *http.Request, emulator http.Handler)) {
	proxy := httputil.NewSingleHostReverseProxy(must(url.Parse(emulator.URL)))
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { handle(w, r, proxy) }))
	a.t.Cleanup(server.Close)
	a.cloud = aws.NewQuick(aws.Settings{Endpoint: server.URL}, 0)
}

// must is for a test's own calls, whose failure is no finding.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func (a *account) inventory() []string { return must(a.Inventory(a.ctx)) }

func (a *account) wantInventory(want []string) {
	a.t.Helper()
	got := a.inventory()
	for _, line := range got {
		if !slices.Contains(want, line) {
			a.t.Errorf("the account holds %s", line)
		}
	}
	for _, line := range want {
		if !slices.Contains(got, line) {
			a.t.Errorf("the account lacks %s", line)
		}
	}
}

// built is what an HCI with so many zones adds to an account, with its public zone.
func built(zones int) map[string]int {
	return map[string]int{
		"vpc": 1, "dhcp-options": 1, "internet-gateway": 1, "vpc-endpoint": 1, "subnet": 2 * zones, "address": zones,
		"nat-gateway": zones, "route-table": zones + 1, "hosted-zone": 3, "oidc-provider": 1, "role": 8, "instance-profile": 1,
	}
}

func (a *account) wantCounts(want map[string]int) {
	a.t.Helper()
	got := must(a.Counts(a.ctx))
	delete(got, "network-interface") // those of the NAT gateways
	if !maps.Equal(got, want) {
		a.t.Errorf("the account holds\n%v, want\n%v", got, want)
	}
}

// wantNoWrites fails on any write since the call log was reset.
func (a *account) wantNoWrites() {
	a.t.Helper()
	for _, call := range a.Writes() {
		a.t.Errorf("unwanted write: %s %v", call.Action, call.Params)
	}
}

func credential(key awscloud.Key, more ...string) infra.Credential {
	data := map[string][]byte{
		"aws_access_key_id": []byte(key.AccessKeyID), "aws_secret_access_key": []byte(key.SecretAccessKey + "\n"),
		"aws_session_token": []byte(key.SessionToken), "baseDomain": []byte(baseDomain),
	}
	for pair := range slices.Chunk(more, 2) {
		data[pair[0]] = []byte(pair[1])
	}
	return infra.NewCredential("aws-dev", data)
}

// hci plays the controller for one HCI: it keeps the record, and nothing else, between operations.
type hci struct {
	*account
	infra.Request
	spec *v1alpha1.Spec
	aws  *v1alpha1.AWSPlatform

	mu sync.Mutex
	// shown holds every row that was reported on the way.
	shown  []v1alpha1.Resource
	report infra.Report
}

// hci returns an HCI in the zones with these letters.
func (a *account) hci(name, zones string) *hci {
	object := &v1alpha1.HostedClusterInfrastructure{
		ObjectMeta: metav1.ObjectMeta{Namespace: "infra", Name: name},
		Spec:       v1alpha1.Spec{CloudProvider: &v1alpha1.SecretReference{Name: "aws-dev"}, Platform: a.cloud.InRegion(a.region)},
	}
	h := &hci{account: a, spec: &object.Spec, aws: object.Spec.Platform.AWS}
	h.Request = infra.Request{
		HCI: object, Credential: credential(a.Key), HubInfraID: "hub-x1", Host: infra.Host{OIDCBucket: a.oidcBucket(), OIDCRegion: a.region},
	}
	for _, letter := range zones {
		h.aws.Zones = append(h.aws.Zones, a.region+string(letter))
	}
	return h
}

func (a *account) oidcBucket() string { return "oidc-" + a.ID }

// adopter returns an HCI that writes out an infra ID and leaves all else to be found.
func (a *account) adopter(infraID string) *hci {
	h := a.hci("adopter", "")
	h.spec.InfraID = infraID
	return h
}

type operation func(context.Context, infra.Cloud, infra.Request, infra.Hooks) (infra.Report, error)

func (h *hci) run(ctx context.Context, op operation) (err error) {
	h.report, err = op(ctx, h.cloud, h.Request, infra.Hooks{
		Record: func(_ context.Context, record v1alpha1.Record) (err error) {
			h.HCI.SetRecord(record)
			h.Record, err = h.HCI.Record()
			return err
		},
		Progress: func(r infra.Report) {
			h.mu.Lock()
			defer h.mu.Unlock()
			for _, row := range slices.Concat(r.Resources, r.Leftovers) {
				if !slices.Contains(h.shown, row) {
					h.shown = append(h.shown, row)
				}
			}
		},
	})
	return err
}

func (h *hci) succeeds(op operation) *hci {
	h.t.Helper()
	if err := h.run(h.ctx, op); err != nil {
		h.t.Fatalf("%v\n%s\n%s", err, infra.AsProblem(err).Step, h.unready())
	}
	return h
}

func (h *hci) apply() *hci   { h.t.Helper(); return h.succeeds(infra.Apply) }
func (h *hci) sweep() *hci   { h.t.Helper(); return h.succeeds(infra.Sweep) }
func (h *hci) destroy() *hci { h.t.Helper(); return h.succeeds(infra.Destroy) }

// verify applies, and wants that to write nothing.
func (h *hci) verify() *hci {
	h.t.Helper()
	h.ResetCalls()
	h.apply().wantNoWrites()
	return h
}

// fails wants a Problem with the reason, whose message has all the words.
func (h *hci) fails(op operation, reason string, words ...string) infra.Problem {
	h.t.Helper()
	p := infra.AsProblem(h.run(h.ctx, op))
	if p == nil || p.Reason != reason {
		h.t.Fatalf("got %v, want %s\n%s", p, reason, h.unready())
	}
	for _, word := range words {
		if !strings.Contains(p.Message(), word) {
			h.t.Errorf("%q does not name %s", p.Message(), word)
		}
	}
	return *p
}

// refuses is fails, before any write.
func (h *hci) refuses(op operation, reason string, words ...string) infra.Problem {
	h.t.Helper()
	h.ResetCalls()
	p := h.fails(op, reason, words...)
	h.wantNoWrites()
	return p
}

func (h *hci) unready() string {
	var lines []string
	for _, row := range slices.Concat(h.report.Resources, h.report.Leftovers) {
		if row.State != v1alpha1.StateReady && row.State != v1alpha1.StateDeleted {
			lines = append(lines, fmt.Sprint(row))
		}
	}
	return strings.Join(lines, "\n")
}

// row returns the first resource of a kind whose name ends so.
func (h *hci) row(kind, suffix string) v1alpha1.Resource {
	h.t.Helper()
	i := slices.IndexFunc(h.report.Resources, func(r v1alpha1.Resource) bool { return r.Kind == kind && strings.HasSuffix(r.Name, suffix) })
	if i < 0 {
		h.t.Fatalf("no %s *%s among %v", kind, suffix, h.report.Resources)
	}
	return h.report.Resources[i]
}

func (h *hci) id(kind, suffix string) *string { h.t.Helper(); return new(h.row(kind, suffix).ID) }

func (h *hci) showed(state v1alpha1.ResourceState, words string) bool {
	return slices.ContainsFunc(h.shown, func(r v1alpha1.Resource) bool { return r.State == state && strings.Contains(r.Message, words) })
}

func (h *hci) values() *v1alpha1.AWSInfrastructure { return h.report.Infrastructure.Platform.AWS }

// plan wants a plan that writes nothing, and counts its actions.
func (h *hci) plan(plan func(context.Context, infra.Cloud, infra.Request) (infra.Plan, error)) (infra.Plan, map[infra.Action]int) {
	h.t.Helper()
	h.ResetCalls()
	p, actions := must(plan(h.ctx, h.cloud, h.Request)), map[infra.Action]int{}
	h.wantNoWrites()
	for _, step := range p.Steps {
		actions[step.Action]++
	}
	return p, actions
}

// same compares as JSON.
func same(t *testing.T, what string, got, want any) {
	t.Helper()
	if g, w := must(json.Marshal(got)), must(json.Marshal(want)); string(g) != string(w) {
		t.Errorf("%s:\n got %s\nwant %s", what, g, w)
	}
}
