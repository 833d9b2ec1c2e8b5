package console

import (
	"cmp"
	"fmt"
	"net/http"
	"strings"

	"github.com/berth-hcp/berth/k8s/access"
	"github.com/berth-hcp/berth/k8s/cluster"
	"github.com/berth-hcp/berth/ui"
)

var statusOfStep = map[cluster.StepState]ui.Status{
	cluster.StepPending: {Tone: ui.Idle, Text: "Not begun"},
	cluster.StepActive:  {Tone: ui.Busy, Text: "Under way"},
	cluster.StepDone:    {Tone: ui.OK, Text: "Done"},
	cluster.StepFailed:  {Tone: ui.Danger, Text: "Failed"},
	cluster.StepSkipped: {Tone: ui.Neutral, Text: "Skipped"},
}

func (c *Console) showCluster(r *http.Request, user access.User) (page, error) {
	found, err := c.cluster(r, user)
	if err != nil {
		return unlessDeleted(r, err)
	}
	return page{title: found.Name, section: clustersPath, body: ui.ClusterPage(clusterView(found))}, nil
}

func (c *Console) cluster(r *http.Request, user access.User) (cluster.Cluster, error) {
	namespace, name := object(r)
	return c.options.Clusters.Get(r.Context(), user, namespace, name)
}

func clusterView(c cluster.Cluster) ui.Cluster {
	view := ui.Cluster{
		Heading:  ui.Heading{Crumbs: []ui.Link{clustersLink}, Title: c.Name, Status: clusterStatus(c.Phase), Summary: c.Message, Actions: clusterActions(c)},
		Timeline: each(c.Timeline, milestone), Access: accessFacts(c), Details: clusterFacts(c),
		NodePools: ui.Panel{Title: "Node pools", Table: ui.Table{Columns: []string{"Name", "Status", "Nodes", "Size", "Zone"}, Rows: poolRows(c)}},
	}
	if c.Phase == cluster.Failing {
		view.Heading.Summary, view.Notices = "", []ui.Notice{{Tone: ui.Danger, Title: "It needs attention", Text: c.Message}}
	}
	if c.Warning != "" {
		view.Notices = append(view.Notices, ui.Notice{Tone: ui.Warning, Title: "It runs beside the cloud credential", Text: c.Warning})
	}
	return view
}

func clusterActions(c cluster.Cluster) []ui.Action {
	if c.Phase == cluster.Deleting {
		return nil
	}
	var actions []ui.Action
	home := clusterURL(c.Namespace, c.Name)
	if c.Can.Delete {
		actions = append(actions, ui.Action{Label: "Delete", Icon: "trash", Weight: ui.Careful, URL: home + "/delete"})
	}
	if c.Can.Kubeconfig && c.HasKubeconfig {
		actions = append(actions, ui.Action{Label: "Download kubeconfig", Icon: "download", Weight: ui.Primary, URL: home + "/kubeconfig", Download: true})
	}
	return actions
}

func milestone(m cluster.Milestone) ui.Milestone {
	view := ui.Milestone{Status: statusOfStep[m.State], Title: m.Name, Time: m.At}
	if m.State != cluster.StepPending { // its words are those of work under way
		view.Text = m.Detail
	}
	return view
}

func accessFacts(c cluster.Cluster) []ui.Fact {
	console := ui.Value{Note: "Shows once the cluster is installed."}
	if c.ConsoleURL != "" {
		console = ui.Value{Text: strings.TrimPrefix(c.ConsoleURL, "https://"), URL: c.ConsoleURL, External: true}
	}
	api := ui.Value{Note: "Shows once the control plane is up."}
	if c.APIURL != "" {
		api = ui.Value{Text: c.APIURL, Copy: true}
	}
	return []ui.Fact{{Name: "Console", Value: console}, {Name: "API server", Value: api}}
}

func clusterFacts(c cluster.Cluster) []ui.Fact {
	site := infrastructureOf(c)
	site.Note = ""
	return known(
		fact("Namespace", c.Namespace),
		ui.Fact{Name: "Infrastructure", Value: site},
		fact("Location", phrase(c.Platform, c.Region)),
		fact("Release", cmp.Or(c.Version, c.ReleaseImage)),
		fact("Networks", networksPhrase(c.Networks)),
		fact("Requested by", c.RequestedBy),
	)
}

func networksPhrase(n cluster.Networks) string {
	named := func(name, ranges string) string {
		if ranges == "" {
			return ""
		}
		return name + "\u00a0" + ranges
	}
	return phrase(named("Machines", strings.Join(n.Machine, ", ")), named("Pods", n.Cluster), named("Services", n.Service))
}

func poolRows(c cluster.Cluster) []ui.Row {
	return each(c.NodePools, func(p cluster.NodePool) ui.Row {
		status := ui.Value{Status: ui.Status{Tone: ui.Waiting, Text: "Not ready"}, Note: p.Message}
		switch {
		case c.Phase == cluster.Deleting:
			status = ui.Value{Status: clusterStatus(c.Phase)}
		case p.Ready:
			status.Status = ui.Status{Tone: ui.OK, Text: "Ready"}
		}
		return ui.Row{Key: "pool/" + p.Name, Cells: []ui.Value{
			{Text: p.Name}, status, {Text: fmt.Sprintf("%d of %d", p.ReadyNodes, p.Replicas)}, {Text: p.Size}, {Text: cmp.Or(p.Zone, "—")},
		}}
	})
}
