package hub

import "testing"

func TestChangesMergeForASubscriberThatDoesNotRead(t *testing.T) {
	var feed Feed
	stalled, reading := feed.Subscribe(t.Context()), feed.Subscribe(t.Context())
	for range 3 {
		feed.Notify()
		<-reading
	}
	if len(stalled) != 1 {
		t.Errorf("got %d signals, want 1", len(stalled))
	}
}
