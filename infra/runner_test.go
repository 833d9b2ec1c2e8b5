package infra_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"sync"
	"testing"
	"time"

	"go.uber.org/goleak"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"pgregory.net/rapid"

	"github.com/berth-hcp/berth/infra"
	"github.com/berth-hcp/berth/k8s/api/v1alpha1"
)

func TestMain(m *testing.M) {
	// Before the command line is parsed, so that it can ask for another seed.
	if err := flag.Set("rapid.seed", "1"); err != nil {
		panic(err)
	}
	goleak.VerifyTestMain(m)
}

// mishap is what befalls one call.
type mishap int

const (
	none mishap = iota
	refused
	throttled
	replyLost
	crash
)

// thing is one resource of the toy cloud, with one setting.
type thing struct {
	needs    []int
	supplied bool
	// mishaps befall its next calls in turn.
	mishaps []mishap

	exists, configured bool
	mark               string
	// hidden is how many more looks miss it.
	hidden, lag int
}

// toy is a cloud that holds the runner to the order of its graph.
type toy struct {
	infra.Cloud
	request infra.Request

	mu     sync.Mutex
	things []*thing
	cancel func()
	writes int
	faults []string
}

func newToy(things ...*thing) *toy {
	hci := &v1alpha1.HostedClusterInfrastructure{ObjectMeta: metav1.ObjectMeta{Namespace: "infra", Name: "heron"}}
	return &toy{things: things, request: infra.Request{HCI: hci}}
}

func drawToy(t *rapid.T) *toy {
	c := newToy()
	for i := range rapid.IntRange(1, 12).Draw(t, "things") {
		th := &thing{supplied: rapid.IntRange(0, 5).Draw(t, "supplied") == 5}
		th.exists, th.configured = th.supplied, th.supplied
		if !th.supplied {
			th.lag = rapid.IntRange(0, 2).Draw(t, "lag")
			th.mishaps = rapid.SliceOfN(rapid.SampledFrom([]mishap{none, refused, throttled, replyLost, crash}), 0, 5).Draw(t, "mishaps")
			if i > 0 {
				th.needs = rapid.SliceOfNDistinct(rapid.IntRange(0, i-1), 0, min(i, 3), rapid.ID).Draw(t, "needs")
			}
		}
		c.things = append(c.things, th)
	}
	return c
}

var pace = infra.Pace{Pause: time.Microsecond, Looks: 2}

func (c *toy) Look(context.Context, infra.Request, infra.Purpose) (*infra.Graph, error) {
	g := &infra.Graph{Pace: pace}
	var nodes []*infra.Node
	for i, th := range c.things {
		name := fmt.Sprint(i)
		n := &infra.Node{Kind: "Thing", Name: name, Supplied: th.supplied}
		if th.exists && th.hidden == 0 {
			n.ID, n.Mark = name, th.mark
		}
		th.hidden = max(th.hidden-1, 0)
		for _, need := range th.needs {
			n.Needs = append(n.Needs, nodes[need])
		}
		n.Create = func(ctx context.Context) (string, error) {
			if err := c.call(ctx, th, func() { c.create(i) }); err != nil {
				return "", err
			}
			return name, nil
		}
		n.Delete = func(ctx context.Context) error { return c.call(ctx, th, func() { c.delete(i) }) }
		nodes = append(nodes, g.Add(n))
		if setting := g.Set(n, &infra.Node{}); !th.configured {
			setting.Drift = "It is not configured."
			setting.Repair = func(ctx context.Context) error {
				return c.call(ctx, th, func() {
					c.expect(th.exists, "%d was configured before it was there", i)
					th.configured = true
				})
			}
		}
	}
	return g, nil
}

func (c *toy) call(ctx context.Context, th *thing, effect func()) error {
	return pace.Retry(ctx, func() error {
		runtime.Gosched()
		c.mu.Lock()
		defer c.mu.Unlock()
		c.writes++
		c.expect(c.request.Record != nil, "a write came before the record")
		what := none
		if len(th.mishaps) > 0 {
			what, th.mishaps = th.mishaps[0], th.mishaps[1:]
		}
		switch what {
		case refused:
			return errors.New("refused")
		case throttled:
			return &infra.Problem{Passing: true, Tries: 3}
		}
		effect()
		switch what {
		case replyLost:
			return &infra.Problem{Passing: true, Stale: true}
		case crash:
			c.cancel()
			return ctx.Err()
		}
		return nil
	})
}

func (c *toy) expect(ok bool, format string, args ...any) {
	if !ok {
		c.faults = append(c.faults, fmt.Sprintf(format, args...))
	}
}

func (c *toy) create(i int) {
	th := c.things[i]
	c.expect(!th.exists, "%d was created twice", i)
	for _, need := range th.needs {
		c.expect(c.things[need].exists, "%d was created before %d", i, need)
	}
	th.exists, th.mark, th.hidden = true, c.request.Mark(), th.lag
}

func (c *toy) delete(i int) {
	c.expect(!c.things[i].supplied, "%d was supplied, and deleted", i)
	for j, other := range c.things {
		c.expect(!other.exists || !slices.Contains(other.needs, i), "%d was deleted before %d", i, j)
	}
	c.things[i].exists, c.things[i].configured = false, false
}

type operation func(context.Context, infra.Cloud, infra.Request, infra.Hooks) (infra.Report, error)

func (c *toy) run(op operation) (infra.Report, error) {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	c.cancel = cancel
	report, err := op(ctx, c, c.request, infra.Hooks{Record: func(_ context.Context, record v1alpha1.Record) error {
		record.Origins = maps.Clone(record.Origins)
		c.request.Record = &record
		return nil
	}})
	_, isProblem := errors.AsType[*infra.Problem](err)
	c.expect(err == nil || isProblem || errors.Is(err, context.Canceled), "%v is no Problem", err)
	return report, err
}

// persist repeats an operation as the controller does. Each failure uses up a mishap.
func (c *toy) persist(op operation) (report infra.Report) {
	var err error
	for range 5*len(c.things) + 1 {
		if report, err = c.run(op); err == nil {
			break
		}
	}
	c.expect(err == nil, "it never finished: %v", err)
	return report
}

func TestOrderIsRespectedAndApplyThenDestroyLeavesNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		c := drawToy(t)
		if rapid.Bool().Draw(t, "finish the apply") {
			for i, row := range c.persist(infra.Apply).Resources {
				c.expect(row.State == v1alpha1.StateReady && c.things[i].exists && c.things[i].configured, "%d is not ready", i)
			}
			writes := c.writes
			_, err := c.run(infra.Apply)
			c.expect(err == nil && c.writes == writes, "a healthy graph got %d writes and %v", c.writes-writes, err)
		} else {
			_, _ = c.run(infra.Apply)
		}
		c.persist(infra.Destroy)
		for i, th := range c.things {
			c.expect(th.exists == th.supplied, "%d exists: %t", i, th.exists)
		}
		if len(c.faults) > 0 {
			t.Fatal(c.faults)
		}
	})
}

func TestAFailureHoldsBackOnlyWhatNeedsIt(t *testing.T) {
	c := newToy(&thing{mishaps: []mishap{refused}}, &thing{needs: []int{0}}, &thing{}, &thing{needs: []int{2}})
	report, err := c.run(infra.Apply)
	var states []v1alpha1.ResourceState
	for _, row := range report.Resources {
		states = append(states, row.State)
	}
	want := []v1alpha1.ResourceState{v1alpha1.StateFailed, v1alpha1.StatePending, v1alpha1.StateReady, v1alpha1.StateReady}
	if !slices.Equal(states, want) || infra.AsProblem(err).Step != "create thing 0" {
		t.Errorf("got %v and %+v", states, infra.AsProblem(err))
	}
}

// fixed is a cloud whose every look gives the same nodes.
type fixed struct {
	infra.Cloud
	nodes []*infra.Node
}

func (f fixed) Look(context.Context, infra.Request, infra.Purpose) (*infra.Graph, error) {
	return &infra.Graph{Nodes: f.nodes, Pace: pace}, nil
}

func keepNothing(context.Context, v1alpha1.Record) error { return nil }

func TestAResourceStartsAsSoonAsWhatItNeedsIsReady(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	started := make(chan struct{})
	slow := &infra.Node{Name: "slow", Create: func(ctx context.Context) (string, error) {
		select {
		case <-started:
		case <-ctx.Done():
		}
		return "slow", nil
	}}
	first := &infra.Node{Name: "first", Create: func(context.Context) (string, error) { return "first", nil }}
	second := &infra.Node{Name: "second", Needs: []*infra.Node{first}, Create: func(context.Context) (string, error) {
		close(started)
		return "second", nil
	}}
	if _, err := infra.Apply(ctx, fixed{nodes: []*infra.Node{slow, first, second}}, newToy().request, infra.Hooks{Record: keepNothing}); err != nil {
		t.Errorf("the second waited for the slow one: %v", err)
	}
}

func TestDestroyIsNotDoneWhileTheCloudStillListsSomething(t *testing.T) {
	request := newToy().request
	request.Record = &v1alpha1.Record{}
	undead := &infra.Node{Kind: "Thing", ID: "undead", Mark: request.Mark(), Delete: func(context.Context) error { return nil }}
	_, err := infra.Destroy(t.Context(), fixed{nodes: []*infra.Node{undead}}, request, infra.Hooks{Record: keepNothing})
	if p := infra.AsProblem(err); p == nil || p.BlockerID != "undead" || !p.Passing {
		t.Errorf("got %+v", p)
	}
}
