package infra

import (
	"context"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/api/equality"

	"github.com/berth-hcp/berth/k8s/api/v1alpha1"
)

// maxPasses bounds how often one operation looks at the cloud and acts on what it sees.
const maxPasses = 8

// operation is one call of Apply, Sweep or Destroy. Its Record is the one last stored.
type operation struct {
	Request
	cloud   Cloud
	hooks   Hooks
	purpose Purpose
	report  Report
}

// run repeats pass, each time on a new look, until it asks for no other.
func (o *operation) run(ctx context.Context, pass func(context.Context, *Graph) (again bool, err error)) (Report, error) {
	for passes := 1; ; passes++ {
		g, err := o.look(ctx)
		if err != nil {
			return o.end(ctx, err)
		}
		again, err := pass(ctx, g)
		if !again || ctx.Err() != nil {
			return o.end(ctx, err)
		}
		if passes == maxPasses {
			problem := AsProblem(err)
			problem.Passing = problem.Passing && problem.Reason != ReasonCloudError // a refusal that no look explains is here to stay
			return o.end(ctx, problem)
		}
		if passes > 1 {
			if err := g.Pace.pause(ctx, passes); err != nil {
				return o.end(ctx, err)
			}
		}
	}
}

func (o *operation) end(ctx context.Context, err error) (Report, error) {
	switch {
	case ctx.Err() != nil:
		return o.report, ctx.Err()
	case err != nil:
		return o.report, AsProblem(err)
	}
	return o.report, nil
}

// look gives the cloud time to list what an earlier pass may have created. Believing it too
// soon would create a twin, or leave one behind.
func (o *operation) look(ctx context.Context) (*Graph, error) {
	for looks := 0; ; looks++ {
		g, err := look(ctx, o.cloud, o.Request, o.purpose)
		if err != nil || looks >= g.Pace.Looks || !slices.ContainsFunc(g.Nodes, o.unseen) {
			return g, err
		}
		if err := g.Pace.pause(ctx, 2*looks); err != nil {
			return nil, err
		}
	}
}

func look(ctx context.Context, cloud Cloud, r Request, purpose Purpose) (*Graph, error) {
	if err := r.refuseHubID(); err != nil {
		return nil, err
	}
	return cloud.Look(ctx, r, purpose)
}

func (o *operation) unseen(n *Node) bool {
	return o.Record != nil && n.Missing() && slices.Contains(o.Record.Unseen, n.key())
}

// extend returns base with what the runner has kept so far, and the origins of the given resources.
func (r Request) extend(base v1alpha1.Record, resources []*Node) v1alpha1.Record {
	base.Owner, base.Origins, base.Unseen = r.HCI.Key(), map[string]v1alpha1.Origin{}, nil
	if r.Record != nil {
		base.Built = r.Record.Built
		maps.Copy(base.Origins, r.Record.Origins)
	}
	for _, n := range resources {
		if origin := r.origin(n); origin != "" {
			base.Origins[n.ID] = origin
		}
	}
	return base
}

// store saves the record if it has changed.
func (o *operation) store(ctx context.Context, record v1alpha1.Record) error {
	if o.Record != nil && equality.Semantic.DeepEqual(*o.Record, record) {
		return nil
	}
	if err := o.hooks.Record(ctx, record); err != nil {
		return &Problem{Reason: v1alpha1.ReasonWaiting, Cause: "The HCI's record could not be saved on the hub.", Passing: true, Err: err}
	}
	o.Record = &record
	return nil
}

func firstFailure(checks []Check) error {
	for _, check := range checks {
		if check.Result == CheckFailed {
			return check.Problem
		}
	}
	return nil
}
