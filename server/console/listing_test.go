package console

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/berth-hcp/berth/ui"
)

func TestALongListIsSearchedAndPagedByItsAddress(t *testing.T) {
	table := ui.Table{Columns: []string{"Name"}}
	for i := range 120 {
		table.Rows = append(table.Rows, ui.Row{Cells: []ui.Value{{Text: fmt.Sprintf("wren-%03d", i)}}})
	}
	for query, want := range map[string]struct {
		rows int
		text string
	}{
		"":             {pageSize, "Next page"},
		"page=3":       {20, "wren-119"},
		"page=99":      {20, "Previous page"},
		"page=-1":      {pageSize, "wren-000"},
		"q=WREN-11":    {10, "wren-110"},
		"q=x&page=two": {0, "Nothing matches"},
	} {
		r := httptest.NewRequestWithContext(t.Context(), http.MethodGet, "/clusters?"+query, nil)
		r.Form = r.URL.Query()
		var html strings.Builder
		err := listPage(r, ui.List{Panel: ui.Panel{Table: table}}).body.Render(t.Context(), &html)
		if rows := strings.Count(html.String(), `scope="row"`); err != nil || rows != want.rows || !strings.Contains(html.String(), want.text) {
			t.Errorf("%q: got %d rows and %v, want %d with %q", query, rows, err, want.rows, want.text)
		}
	}
}
