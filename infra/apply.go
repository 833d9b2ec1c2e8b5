package infra

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/berth-hcp/berth/k8s/api/v1alpha1"
)

// Apply builds, adopts, verifies and repairs. It returns nil only if every resource is ready,
// and makes no write to a healthy HCI.
func Apply(ctx context.Context, cloud Cloud, r Request, hooks Hooks) (Report, error) {
	o := &operation{Request: r, cloud: cloud, hooks: hooks, purpose: ToApply}
	return o.run(ctx, o.apply)
}

// build is one pass of Apply.
type build struct {
	Request
	*progress
	graph *Graph
	nodes []*Node
	// built lists the intents to which the drift policy applies.
	built []string
}

func newBuild(r Request, g *Graph, publish func(Report)) *build {
	b := &build{Request: r, graph: g, nodes: g.With(Resource, Setting)}
	if r.Record != nil {
		b.built = r.Record.Built
	} else if slices.ContainsFunc(b.nodes, func(n *Node) bool { return r.origin(n) != "" && !r.supplied(n) }) {
		b.built = intents(b.nodes) // an adoption: whatever is amiss is drift
	}
	b.progress = newProgress(r, g, publish, b.firstState)
	b.resources, b.leftovers, b.offerings = b.nodes, []*Node{}, g.Offerings
	if !r.InUse {
		b.leftovers = newRemoval(r, g, ToSweep, nil).leftovers
	}
	return b
}

func (o *operation) apply(ctx context.Context, g *Graph) (again bool, err error) {
	b := newBuild(o.Request, g, o.hooks.Progress)
	if err := firstFailure(b.checks(ctx, false)); err != nil {
		if o.Record != nil {
			o.report.Resources = b.report().Resources
		}
		return false, err
	}
	creations := b.creations()
	record := o.extend(g.Record, b.nodes)
	record.Built, record.Unseen = b.built, keys(creations)
	if err := o.store(ctx, record); err != nil {
		return false, err
	}

	b.publishInfrastructure()
	walk(b.nodes, buildOrder(b.nodes), func(n, obstacle *Node) bool { return b.visit(ctx, n, obstacle) })
	b.publishInfrastructure()
	o.report = b.report()

	if ctx.Err() != nil {
		return false, ctx.Err()
	}
	if err := o.store(ctx, b.conclude(record, creations)); err != nil {
		return false, err
	}
	if problem, stale := b.outcome(g); problem != nil {
		return stale, problem
	}
	return false, b.drift()
}

// checks returns the outcome of preflight. The part that costs calls runs for a plan, or when there is something to create.
func (b *build) checks(ctx context.Context, planning bool) []Check {
	// Ownership comes first: what else is wrong with someone else's resources is beside the point.
	checks := append([]Check{b.checkOwnership(b.graph)}, b.graph.Checks...)
	if b.graph.Preflight != nil && (planning || firstFailure(checks) == nil) && len(b.creations()) > 0 {
		checks = append(checks, b.graph.Preflight(ctx)...)
	}
	return checks
}

func (b *build) creations() []*Node {
	return only(b.nodes, func(n *Node) bool { return n.Missing() && b.restraint(n) == "" })
}

// restraint says why a node that differs must be left so, or nothing if it may be written.
func (b *build) restraint(n *Node) string {
	switch {
	case n.Create == nil && n.Repair == nil:
		return "Berth cannot mend that."
	case !slices.Contains(b.built, n.intent()):
		return ""
	case n.Missing() && n.Pinned && b.InUse:
		return "A running cluster knows it by its ID, so it is not replaced until that cluster is gone."
	case b.HCI.Spec.DriftPolicy == v1alpha1.DriftReport:
		return "The drift policy is Report."
	}
	return ""
}

func (b *build) firstState(n *Node) (v1alpha1.ResourceState, string) {
	switch {
	case n.Role == Leftover || n.Role == Obstacle:
		return leftoverState(n)
	case n.differs() && b.restraint(n) == "", !n.differs() && n.Await != nil:
		return v1alpha1.StatePending, ""
	case n.Missing() && n.Supplied:
		return v1alpha1.StateDrifted, "Berth does not create it, and has not found one to use."
	case n.differs() && !n.Benign:
		return v1alpha1.StateDrifted, difference(n) + " " + b.restraint(n)
	}
	return v1alpha1.StateReady, n.Note
}

func difference(n *Node) string {
	if n.Missing() {
		return "It is missing."
	}
	return n.Drift
}

// visit brings one node to what it should be, and reports whether others can rely on it.
func (b *build) visit(ctx context.Context, n, obstacle *Node) bool {
	if state := b.state(n); state != v1alpha1.StatePending {
		return state == v1alpha1.StateReady
	}
	if n.differs() {
		if obstacle != nil {
			b.holdBack(n, obstacle)
			return false
		}
		if !b.write(ctx, n) {
			return false
		}
	}
	if n.Await != nil {
		b.set(n, v1alpha1.StateCreating, "")
		if !b.run(ctx, n, "wait for", n.Await) {
			return false
		}
	}
	b.set(n, v1alpha1.StateReady, n.Note)
	return true
}

func (b *build) holdBack(n, obstacle *Node) {
	if b.state(obstacle) == v1alpha1.StateDrifted {
		b.set(n, v1alpha1.StateDrifted, fmt.Sprintf("%s It needs %s, which has drifted.", difference(n), obstacle))
	} else {
		b.set(n, v1alpha1.StatePending, fmt.Sprintf("It needs %s.", obstacle))
	}
}

func (b *build) write(ctx context.Context, n *Node) bool {
	b.set(n, v1alpha1.StateCreating, "")
	if n.Role == Setting {
		return b.run(ctx, n, "configure", n.Repair)
	}
	return b.run(ctx, n, "create", func(ctx context.Context) (err error) {
		n.ID, err = n.Create(ctx)
		return err
	})
}

func (b *build) publishInfrastructure() {
	b.change(func() {
		if b.graph.Infrastructure != nil {
			b.infrastructure = b.graph.Infrastructure()
		}
	})
}

// conclude adds to the record what the pass has done.
func (b *build) conclude(record v1alpha1.Record, creations []*Node) v1alpha1.Record {
	record.Origins = maps.Clone(record.Origins)
	for _, n := range creations {
		if b.state(n) == v1alpha1.StateReady {
			record.Origins[n.ID] = v1alpha1.OriginCreated
		}
	}
	record.Unseen = keys(only(creations, func(n *Node) bool {
		return b.state(n) == v1alpha1.StateReady || b.state(n) == v1alpha1.StateWaiting
	}))
	unfinished := intents(only(b.nodes, func(n *Node) bool { return b.state(n) != v1alpha1.StateReady }))
	record.Built = slices.DeleteFunc(intents(b.nodes), func(intent string) bool {
		return slices.Contains(unfinished, intent) && !slices.Contains(b.built, intent)
	})
	return record
}

func (b *build) drift() error {
	drifted := slices.DeleteFunc(b.report().Resources, func(row v1alpha1.Resource) bool { return row.State == v1alpha1.StateReady })
	if len(drifted) == 0 {
		return nil
	}
	first := drifted[0]
	problem := &Problem{Reason: v1alpha1.ReasonDrifted, Cause: fmt.Sprintf("%s %s has drifted. %s", first.Kind, first.Name, first.Message)}
	if len(drifted) > 1 {
		problem.Cause += fmt.Sprintf(" In all, %d resources have drifted.", len(drifted))
	}
	if b.HCI.Spec.DriftPolicy == v1alpha1.DriftReport {
		problem.Remedy, problem.Field = "Mend it in the cloud, or set the drift policy to Repair.", "spec.driftPolicy"
	}
	return problem
}

func keys(nodes []*Node) []string { return distinct(nodes, (*Node).key) }

func intents(nodes []*Node) []string { return distinct(nodes, (*Node).intent) }

func distinct(nodes []*Node, of func(*Node) string) []string {
	var values []string
	for _, n := range nodes {
		values = append(values, of(n))
	}
	slices.Sort(values)
	return slices.Compact(values)
}
