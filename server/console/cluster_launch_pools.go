package console

import (
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/berth-hcp/berth/infra"
	"github.com/berth-hcp/berth/k8s/cluster"
	"github.com/berth-hcp/berth/k8s/refusal"
	"github.com/berth-hcp/berth/ui"
)

const (
	// poolParam lists the keys of the form's pools in order. Their fields are named "pool.<key>.<part>".
	poolParam        = "pool"
	intentAddPool    = "add-pool"
	intentRemovePool = "remove-pool."
	// maxTypedPools bounds the page that a request can ask for. A launch has a lower limit of its own.
	maxTypedPools = 100
)

// A typedPool is a node pool as the form holds it.
type typedPool struct {
	key                        int
	name, size, replicas, zone string
}

func poolField(key int, part string) string { return fmt.Sprintf("%s.%d.%s", poolParam, key, part) }

func typedPools(answers url.Values) []typedPool {
	var pools []typedPool
	for _, listed := range answers[poolParam][:min(len(answers[poolParam]), maxTypedPools)] {
		key, err := strconv.Atoi(listed)
		if err != nil {
			continue
		}
		part := func(name string) string { return strings.TrimSpace(answers.Get(poolField(key, name))) }
		pools = append(pools, typedPool{key, part("name"), part("size"), part("replicas"), part("zone")})
	}
	return pools
}

func parsePools(typed []typedPool) ([]cluster.Pool, error) {
	var errs field.ErrorList
	pools := make([]cluster.Pool, len(typed))
	for i, t := range typed {
		replicas, err := strconv.ParseInt(t.replicas, 10, 32)
		if err != nil {
			errs = append(errs, field.Invalid(field.NewPath("nodePools").Index(i).Child("replicas"), t.replicas, "enter a whole number"))
		}
		pools[i] = cluster.Pool{Name: t.name, Size: t.size, Zone: t.zone, Replicas: new(int32(replicas))}
	}
	return pools, refusal.OfFields(errs)
}

// revisePools returns the pools to show next: those that were typed, after the button that was
// pressed, or the defaults if the form is new or is now for another HCI.
func revisePools(answers url.Values, hci string, options cluster.Options) []typedPool {
	pools, intent := typedPools(answers), answers.Get(ui.Intent)
	lastKey := slices.Max(append(each(pools, func(p typedPool) int { return p.key }), 0))
	add := func(p cluster.Pool) {
		lastKey++
		pools = append(pools, typedPool{key: lastKey, size: p.Size, zone: p.Zone, replicas: strconv.Itoa(int(*p.Replicas))})
	}
	pools = slices.DeleteFunc(pools, func(p typedPool) bool { return intent == intentRemovePool+strconv.Itoa(p.key) })
	switch defaults := options.NodePools; {
	case len(pools) == 0 || answers.Get(drawnForParam) != hci:
		pools = nil
		for _, p := range defaults {
			add(p)
		}
	case intent == intentAddPool && len(defaults) > 0:
		add(defaults[len(pools)%len(defaults)])
	}
	return pools
}

func poolsView(pools []typedPool, zones []ui.Option, offered []infra.MachineSize) (views []ui.Pool, keys []string) {
	sizes := each(offered, func(s infra.MachineSize) ui.Option {
		return ui.Option{Value: s.Name, Label: fmt.Sprintf("%s (%d vCPU, %d GiB)", s.Name, s.CPUs, s.MemoryGiB)}
	})
	for i, p := range pools {
		key := strconv.Itoa(p.key)
		view := ui.Pool{Key: key, Title: fmt.Sprintf("Node pool %d", i+1), Fields: []ui.Field{
			{Name: poolField(p.key, "zone"), Label: "Zone", Control: ui.Select, Options: zones, Values: []string{p.zone}},
			{Name: poolField(p.key, "size"), Label: "Size", Control: ui.Select, Options: sizes, Values: []string{p.size}},
			{Name: poolField(p.key, "replicas"), Label: "Nodes", Control: ui.Number, Values: []string{p.replicas}},
			{Name: poolField(p.key, "name"), Label: "Name", Optional: true, Values: []string{p.name}},
		}}
		if len(pools) > 1 {
			view.Remove = ui.Button{Label: fmt.Sprintf("Remove node pool %d", i+1), Intent: intentRemovePool + key}
		}
		views, keys = append(views, view), append(keys, key)
	}
	return views, keys
}

func poolSlots(pools []ui.Pool) []slot {
	var slots []slot
	for i, pool := range pools {
		for j, f := range pool.Fields {
			part := f.Name[strings.LastIndex(f.Name, ".")+1:]
			slots = append(slots, slot{fmt.Sprintf("nodePools[%d].%s", i, part), &pool.Fields[j]})
		}
	}
	return slots
}
