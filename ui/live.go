package ui

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"strings"

	"github.com/a-h/templ"
)

// Region is a part of a page that the event stream keeps up to date.
type Region struct {
	ID string
	// Digest changes with the content, and is in the HTML too, so a browser can say what it has.
	Digest string
	HTML   string
}

type regionsKey struct{}

// Regions renders the live parts of a page's body.
func Regions(ctx context.Context, body templ.Component) ([]Region, error) {
	var regions []Region
	err := body.Render(context.WithValue(ctx, regionsKey{}, &regions), io.Discard)
	return regions, err
}

// live makes its children a Region. A page must have the same regions in every state, so they
// go outside conditions, and they do not nest.
func live(id string) templ.Component {
	return templ.ComponentFunc(func(ctx context.Context, w io.Writer) error {
		children := templ.GetChildren(ctx)
		var content strings.Builder
		if err := children.Render(templ.ClearChildren(ctx), &content); err != nil {
			return err
		}
		sum := sha256.Sum256([]byte(id + content.String()))
		region := Region{ID: id, Digest: hex.EncodeToString(sum[:8])}
		region.HTML = `<div id="` + templ.EscapeString(id) + `" data-live="` + region.Digest + `">` + content.String() + `</div>`
		if regions, ok := ctx.Value(regionsKey{}).(*[]Region); ok {
			*regions = append(*regions, region)
		}
		_, err := io.WriteString(w, region.HTML)
		return err
	})
}
