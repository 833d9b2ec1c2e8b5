package console

import (
	"net/url"

	"github.com/berth-hcp/berth/k8s/api/v1alpha1"
	"github.com/berth-hcp/berth/k8s/catalog"
	"github.com/berth-hcp/berth/ui"
)

// clouds holds each cloud's part of the pages.
var clouds = map[v1alpha1.PlatformType]cloudPart{v1alpha1.PlatformAWS: aws{}}

// A cloudPart is what the pages need to know about one cloud.
type cloudPart interface {
	// location asks where an HCI is.
	location(regions []string) question
	// placement asks where to build, on the short form: the location and what depends on it.
	placement(regions []string, answers url.Values) []question
	// tuning asks the rest of what to build.
	tuning() []topic
	// changes asks for what can still change about an HCI.
	changes(catalog.Entry) []question
	// networkValues and identityValues ask for the IDs of what exists already.
	networkValues() []question
	identityValues() []question
	dropEmptyParts(*catalog.HCI)

	facts(*catalog.HCI) []ui.Fact
	// figure says how to draw a resource, and must expect kinds that it does not know.
	figure(infraID string, resource v1alpha1.Resource) figure
}
