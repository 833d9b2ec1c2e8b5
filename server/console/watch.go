package console

import (
	"context"
	"net/http"
	"net/url"
	"strings"

	"github.com/go-chi/chi/v5"

	"github.com/berth-hcp/berth/k8s/access"
	"github.com/berth-hcp/berth/k8s/refusal"
	"github.com/berth-hcp/berth/ui"
)

// watches finds the handler that keeps an address live.
type watches struct {
	patterns *chi.Mux
	handlers map[string]handler
}

func newWatches(routes []route) *watches {
	w := &watches{patterns: chi.NewMux(), handlers: map[string]handler{}}
	for _, r := range routes {
		w.patterns.Get(r.pattern, http.NotFound)
		w.handlers[r.pattern] = r.watch
	}
	return w
}

// start begins to watch an address for the user of ctx, whose browser has the regions with the given digests.
func (w *watches) start(ctx context.Context, address string, digests []string) *watch {
	target, err := url.ParseRequestURI(address)
	if err != nil {
		return &watch{}
	}
	params := chi.NewRouteContext()
	handle := w.handlers[w.patterns.Find(params, http.MethodGet, target.Path)]
	request := &http.Request{Method: http.MethodGet, URL: target, Form: target.Query()}
	shown := map[string]bool{}
	for _, digest := range digests {
		shown[digest] = true
	}
	return &watch{handle: handle, request: request.WithContext(context.WithValue(ctx, chi.RouteCtxKey, params)), shown: shown}
}

// A watch follows one page in one tab. With no handler, it never has anything to say.
type watch struct {
	handle  handler
	request *http.Request
	shown   map[string]bool // by digest
}

// changes draws the page afresh, with the user's rights as they are now, and returns the parts that the tab lacks.
func (w *watch) changes() (string, error) {
	if w.handle == nil {
		return "", nil
	}
	ctx := w.request.Context()
	p, err := w.handle(w.request, access.UserFrom(ctx))
	switch {
	case refusal.Is(err, refusal.NotFound):
		p = gonePage(w.request, "It was deleted, or you may no longer see it.")
	case refusal.Is(err, refusal.Forbidden):
		p = errorPage(http.StatusForbidden, err.Error())
	case err != nil || p.body == nil:
		return "", err
	}
	var html strings.Builder
	if p.final {
		w.handle = nil
		err := ui.Content(p.body).Render(ctx, &html)
		return html.String(), err
	}
	regions, err := ui.Regions(ctx, p.body)
	shown := map[string]bool{}
	for _, region := range regions {
		shown[region.Digest] = true
		if !w.shown[region.Digest] {
			html.WriteString(region.HTML)
		}
	}
	w.shown = shown
	return html.String(), err
}
