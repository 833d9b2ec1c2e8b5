package console

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/berth-hcp/berth/k8s/api/v1alpha1"
	"github.com/berth-hcp/berth/k8s/catalog"
	"github.com/berth-hcp/berth/ui"
)

func TestTheDiagramDrawsEveryResourceWhateverItIs(t *testing.T) {
	hci := &catalog.HCI{}
	hci.Status.Resources = []v1alpha1.Resource{
		{Kind: "Private subnet", Name: "twin", Group: v1alpha1.GroupNetwork, Zone: "us-east-1a"},
		{Kind: "Private subnet", Name: "twin", Group: v1alpha1.GroupNetwork, Zone: "us-east-1a"},
		{Kind: "NAT gateway", Name: "without its subnet", Group: v1alpha1.GroupNetwork, Zone: "us-east-1b"},
		{Kind: "Resource group", Name: "twin", Group: v1alpha1.GroupNetwork},
		{Kind: "Resource group", Name: "twin", Group: v1alpha1.GroupNetwork},
		{Kind: "Subnet", Name: "without its network", Group: v1alpha1.GroupNetwork},
		{Kind: "Role assignment", Name: "without its identity", Group: v1alpha1.GroupIdentity},
		{Kind: "Unheard of", Name: "in a zone", Group: v1alpha1.GroupNetwork, Zone: "us-east-1b"},
		{Kind: "Unheard of", Name: "in no group", State: "Novel"},
	}
	for _, platform := range append(slices.Collect(maps.Keys(clouds)), "Novel") {
		hci.Spec.Platform.Type = platform
		view := ui.Infrastructure{Resources: resourcesView(hci), Details: infrastructureFacts(catalog.Entry{HCI: hci}), Values: valueFacts(hci)}
		var html strings.Builder
		if err := ui.InfrastructurePage(view).Render(t.Context(), &html); err != nil {
			t.Fatal(err)
		}
		nodes := regexp.MustCompile(`id="node-[^"]+"`).FindAllString(html.String(), -1)
		if slices.Sort(nodes); len(slices.Compact(nodes)) != len(hci.Status.Resources) {
			t.Errorf("%s: got nodes %q for %d resources", platform, nodes, len(hci.Status.Resources))
		}
	}
}
