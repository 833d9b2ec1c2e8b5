package hub

import (
	"slices"
	"testing"
)

func TestTheVersionComesFromTheTagAlone(t *testing.T) {
	for image, want := range map[string]string{
		"quay.example.com/ocp-release:4.20.2-multi":          "4.20.2",
		"quay.example.com/ocp-release:4.21.0-rc.3-x86_64":    "4.21.0-rc.3",
		"10.1.2.3:5000/ocp-release:4.9.0":                    "4.9.0",
		"10.1.2.3:5000/ocp-release@sha256:0123456789abcdef":  "",
		"quay.example.com/ocp-release:4.20.2@sha256:0123abc": "4.20.2",
	} {
		if got := ImageVersion(image); got != want {
			t.Errorf("%s: got %q, want %q", image, got, want)
		}
	}
}

func TestTheDefaultReleaseIsTheNewestThatIsNoPreview(t *testing.T) {
	want := []Release{
		{Name: "z", Version: "4.20.10", Image: "r:4.20.10-multi"},
		{Name: "a", Version: "4.20.10", Image: "r:4.20.10-x86_64"},
		{Version: "4.20.9"},
		{Version: "4.9.0"},
		{Version: "4.21.0-rc.1"},
		{Name: "unversioned"},
	}
	got := slices.Clone(want)
	slices.Reverse(got)
	if slices.SortFunc(got, bestFirst); !slices.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}
