package console

import (
	"fmt"
	"slices"
	"strings"

	"github.com/berth-hcp/berth/infra"
	"github.com/berth-hcp/berth/ui"
)

var statusOfCheck = map[infra.CheckResult]ui.Status{
	infra.CheckPassed:  {Tone: ui.OK, Text: "Passed"},
	infra.CheckFailed:  {Tone: ui.Danger, Text: "Failed"},
	infra.CheckUnknown: {Tone: ui.Info, Text: "Could not be checked"},
}

var statusOfAction = map[infra.Action]ui.Status{
	infra.ActionCreate:  {Tone: ui.Add, Text: "Create"},
	infra.ActionAdopt:   {Tone: ui.Held, Text: "Adopt"},
	infra.ActionRepair:  {Tone: ui.Warning, Text: "Repair"},
	infra.ActionKeep:    {Tone: ui.OK, Text: "Keep"},
	infra.ActionDelete:  {Tone: ui.Remove, Text: "Delete"},
	infra.ActionBlocked: {Tone: ui.Danger, Text: "Blocked"},
}

func failed(check infra.Check) bool { return check.Result == infra.CheckFailed }

// stepsPanel lists what a plan would do to each resource. A resource that is yet to be made has no ID to show.
func stepsPanel(title string, steps []infra.Step) ui.Panel {
	hasIDs := slices.ContainsFunc(steps, func(s infra.Step) bool { return s.ID != "" })
	panel := ui.Panel{Title: title, Summary: tally(steps), Table: ui.Table{Columns: []string{"Resource", "Name", "Action"}}}
	if hasIDs {
		panel.Table.Columns[1] = "ID"
	}
	for _, step := range steps {
		cells := []ui.Value{{Text: step.Kind}, {Text: step.Name}}
		if hasIDs {
			cells = resourceCells(step.Resource)
		}
		panel.Table.Rows = append(panel.Table.Rows, ui.Row{Cells: append(cells, ui.Value{Status: statusOfAction[step.Action], Note: step.Message})})
	}
	return panel
}

// tally is "28 to create, 2 to adopt".
func tally(steps []infra.Step) string {
	var parts []string
	for _, action := range items(each(steps, func(s infra.Step) string { return string(s.Action) })...) {
		format := "%d to %s"
		if action == string(infra.ActionBlocked) {
			format = "%d %s"
		}
		parts = append(parts, fmt.Sprintf(format, len(where(steps, func(s infra.Step) bool { return string(s.Action) == action })), action))
	}
	return strings.Join(parts, ", ")
}
