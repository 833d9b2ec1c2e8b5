package infra

import (
	"slices"
	"sync"
)

// walk visits each node in a goroutine of its own, once those that come before it have been
// visited. A visit reports whether the way is clear, and is told of the first earlier node that did not.
func walk(nodes []*Node, before map[*Node][]*Node, visit func(n, obstacle *Node) bool) {
	type outcome struct {
		done  chan struct{}
		clear bool
	}
	outcomes := make(map[*Node]*outcome, len(nodes))
	for _, n := range nodes {
		outcomes[n] = &outcome{done: make(chan struct{})}
	}
	var visits sync.WaitGroup
	for _, n := range nodes {
		visits.Go(func() {
			var obstacle *Node
			for _, earlier := range before[n] {
				if o := outcomes[earlier]; o != nil {
					if <-o.done; !o.clear && obstacle == nil {
						obstacle = earlier
					}
				}
			}
			outcomes[n].clear = visit(n, obstacle)
			close(outcomes[n].done)
		})
	}
	visits.Wait()
}

func buildOrder(nodes []*Node) map[*Node][]*Node {
	before := map[*Node][]*Node{}
	for _, n := range nodes {
		before[n] = n.Needs
	}
	return before
}

func deleteOrder(nodes []*Node) map[*Node][]*Node {
	before := map[*Node][]*Node{}
	for _, n := range nodes {
		for _, held := range slices.Concat(n.Needs, n.Holds) {
			before[held] = append(before[held], n)
		}
	}
	return before
}
