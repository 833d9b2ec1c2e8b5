package aws

import (
	"maps"
	"slices"
	"time"

	"golang.org/x/time/rate"

	"github.com/berth-hcp/berth/infra"
)

// NewQuick is New with short pauses and no rate limits.
func NewQuick(s Settings, looks int) infra.Cloud {
	c := New(s).(*cloud)
	c.pace = infra.Pace{Pause: 5 * time.Millisecond, Looks: looks}
	c.limiters.rates = func(string) callRate { return callRate{rate.Inf, 1} }
	return c
}

// SimulatedActions are the permissions that preflight asks about.
func SimulatedActions() []string {
	tables := append(slices.Collect(maps.Values(toOwn)), toRead, toRepair, toSweep)
	return slices.Sorted(slices.Values(union(mapped(tables, actions)...)))
}
