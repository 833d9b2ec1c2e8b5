package console

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/berth-hcp/berth/k8s/api/v1alpha1"
	"github.com/berth-hcp/berth/k8s/catalog"
	"github.com/berth-hcp/berth/ui"
)

// A figure is a resource with its node, which a cloud may give a better icon and label.
type figure struct {
	v1alpha1.Resource
	node *ui.Resource
}

var toneOfResource = map[v1alpha1.ResourceState]ui.Tone{
	v1alpha1.StatePending:     ui.Idle,
	v1alpha1.StateCreating:    ui.Busy,
	v1alpha1.StateWaiting:     ui.Waiting,
	v1alpha1.StateReady:       ui.OK,
	v1alpha1.StateDrifted:     ui.Warning,
	v1alpha1.StateFailed:      ui.Danger,
	v1alpha1.StateDeleting:    ui.Busy,
	v1alpha1.StateDeleted:     ui.Neutral,
	v1alpha1.StateKept:        ui.Held,
	v1alpha1.StateBlocking:    ui.Danger,
	v1alpha1.StateUnexplained: ui.Warning,
}

var originWords = map[v1alpha1.Origin]string{
	v1alpha1.OriginCreated:  "Created by Berth",
	v1alpha1.OriginAdopted:  "Adopted, so it is destroyed with the rest",
	v1alpha1.OriginSupplied: "Supplied, so Berth never deletes it",
}

var groupTitles = map[v1alpha1.ResourceGroup]string{v1alpha1.GroupNetwork: "Network", v1alpha1.GroupDNS: "DNS", v1alpha1.GroupIdentity: "Identities"}

func resourceStatus(r v1alpha1.Resource) ui.Status {
	return ui.Status{Tone: cmp.Or(toneOfResource[r.State], ui.Info), Text: string(r.State)}
}

func resourcesView(hci *catalog.HCI) ui.Resources {
	cloud := cloudOf(hci.Spec.Platform.Type)
	var figures []figure
	seen := map[string]int{}
	for _, r := range hci.Status.Resources {
		// Kind and name are there from the start, unlike the ID, but need not be unique.
		key := strings.Join(strings.Fields(r.Kind+" "+r.Name), "-")
		seen[key]++
		node := &ui.Resource{
			Key: fmt.Sprintf("%s-%d", key, seen[key]), Icon: "cluster", Label: r.Kind,
			Kind: r.Kind, Name: r.Name, ID: cloud.shortID(r.ID), Status: resourceStatus(r), Message: r.Message,
			Facts: known(fact("Name", r.Name), identifier("ID", r.ID), fact("Zone", r.Zone), fact("Origin", originWords[r.Origin])),
		}
		if hci.DeletionTimestamp != nil && r.State == v1alpha1.StatePending && r.ID != "" {
			node.Status = ui.Status{Tone: ui.Remove, Text: "To delete"} // it is still there, and must not look gone
		}
		figures = append(figures, figure{r, node})
	}
	view := ui.Resources{Diagram: cloud.diagram(hci, figures), Progress: progress(hci)}
	// The table scrolls, so what is wrong goes first.
	rows := each(figures, func(f figure) ui.Resource { return *f.node })
	wrong := func(r ui.Resource) bool { return r.Status.Tone == ui.Danger || r.Status.Tone == ui.Warning }
	view.Rows = append(where(rows, wrong), where(rows, func(r ui.Resource) bool { return !wrong(r) })...)
	return view
}

func machineRange(hci *catalog.HCI) string {
	return first(cmp.Or(hci.Status.Infrastructure, &v1alpha1.Infrastructure{}).Networking.MachineNetwork).CIDR
}

func drawWithItsGroup(d *ui.Diagram, f figure) {
	title := cmp.Or(groupTitles[f.Group], "Other")
	box := entryFor(&d.Others, ui.Box{Title: title}, func(b ui.Box) bool { return b.Title == title })
	box.Contents = append(box.Contents, *f.node)
}

// drawInBox never drops a resource: one whose place is taken goes beside the one that has it.
func drawInBox(box *ui.Box, asBox bool, node ui.Resource) {
	if asBox && box.Self == nil {
		box.Self = &node
	} else {
		box.Contents = append(box.Contents, node)
	}
}

// entryFor returns the item that matches, after adding fresh if none does.
func entryFor[T any](all *[]T, fresh T, matches func(T) bool) *T {
	if !slices.ContainsFunc(*all, matches) {
		*all = append(*all, fresh)
	}
	return &(*all)[slices.IndexFunc(*all, matches)]
}

// progress counts the resources that are as they should be: ready, or gone if the HCI is being destroyed.
func progress(hci *catalog.HCI) ui.Progress {
	goal := v1alpha1.StateReady
	if hci.DeletionTimestamp != nil {
		goal = v1alpha1.StateDeleted
	}
	due := where(hci.Status.Resources, func(r v1alpha1.Resource) bool { return r.State != v1alpha1.StateKept })
	done := where(due, func(r v1alpha1.Resource) bool { return r.State == goal })
	return ui.Progress{Done: len(done), Of: len(due), Text: fmt.Sprintf("%d of %d %s", len(done), len(due), strings.ToLower(string(goal)))}
}

func resourceCells(r v1alpha1.Resource) []ui.Value {
	if r.Name == "" || r.Name == r.ID {
		return []ui.Value{{Text: r.Kind}, {Text: r.ID}}
	}
	return []ui.Value{{Text: r.Kind}, {Text: r.Name, Note: r.ID}}
}

func resourceTable(resources []v1alpha1.Resource) ui.Table {
	return ui.Table{Columns: []string{"Resource", "Name and ID"}, Rows: each(resources, func(r v1alpha1.Resource) ui.Row {
		return ui.Row{Cells: resourceCells(r)}
	})}
}

// resourceTableWithStates also says how each resource stands, and why.
func resourceTableWithStates(resources []v1alpha1.Resource) ui.Table {
	return ui.Table{Columns: []string{"Resource", "Name and ID", "State"}, Rows: each(resources, func(r v1alpha1.Resource) ui.Row {
		return ui.Row{Cells: append(resourceCells(r), ui.Value{Status: resourceStatus(r), Note: r.Message})}
	})}
}
