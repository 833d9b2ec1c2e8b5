package console

import (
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
	hci.Spec.Platform.Type = v1alpha1.PlatformAWS
	hci.Status.Resources = []v1alpha1.Resource{
		{Kind: "Private subnet", Name: "twin", Group: v1alpha1.GroupNetwork, Zone: "us-east-1a"},
		{Kind: "Private subnet", Name: "twin", Group: v1alpha1.GroupNetwork, Zone: "us-east-1a"},
		{Kind: "NAT gateway", Name: "without its subnet", Group: v1alpha1.GroupNetwork, Zone: "us-east-1b"},
		{Kind: "Unheard of", Name: "in a zone", Group: v1alpha1.GroupNetwork, Zone: "us-east-1b"},
		{Kind: "Unheard of", Name: "in no group", State: "Novel"},
	}
	var html strings.Builder
	if err := ui.InfrastructurePage(ui.Infrastructure{Resources: resourcesView(hci)}).Render(t.Context(), &html); err != nil {
		t.Fatal(err)
	}
	nodes := regexp.MustCompile(`id="node-[^"]+"`).FindAllString(html.String(), -1)
	if slices.Sort(nodes); len(slices.Compact(nodes)) != len(hci.Status.Resources) {
		t.Errorf("got nodes %q for %d resources", nodes, len(hci.Status.Resources))
	}
}
