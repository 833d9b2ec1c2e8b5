package console

import (
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/berth-hcp/berth/ui"
)

const (
	searchParam = "q"
	pageParam   = "page"
	pageSize    = 50
	// searchFrom is the length at which a list gets a search box.
	searchFrom = 8
)

// listPage shows the rows of a list that the address searches for, one page of them at a time.
func listPage(r *http.Request, view ui.List) page {
	path, search := r.URL.Path, strings.TrimSpace(r.Form.Get(searchParam))
	rows := view.Panel.Table.Rows
	if search != "" || len(rows) >= searchFrom {
		view.Search = &ui.Search{URL: path, Name: searchParam, Label: "Name, namespace or status", Text: search}
	}
	if search != "" {
		rows = where(rows, func(row ui.Row) bool { return matches(row, search) })
		view.Panel.Empty = ui.Empty{
			Icon: "search", Title: "Nothing matches", Text: fmt.Sprintf("No row has “%s” in it.", search),
			Actions: []ui.Action{{Label: "Show all", URL: path}},
		}
	}
	last := max(1, (len(rows)+pageSize-1)/pageSize)
	number, _ := strconv.Atoi(r.Form.Get(pageParam)) // anything else is the first page
	number = min(max(number, 1), last)
	view.Panel.Table.Rows = rows[(number-1)*pageSize : min(number*pageSize, len(rows))]
	turn := func(label string, to int) {
		query := url.Values{searchParam: {search}, pageParam: {strconv.Itoa(to)}}
		view.Pages = append(view.Pages, ui.Action{Label: label, URL: withQuery(path, query)})
	}
	if number > 1 {
		turn("Previous page", number-1)
	}
	if number < last {
		turn("Next page", number+1)
	}
	return page{title: view.Heading.Title, section: path, body: ui.ListPage(view)}
}

func matches(row ui.Row, search string) bool {
	words := phrase(each(row.Cells, func(cell ui.Value) string { return phrase(cell.Text, cell.Note, cell.Status.Text) })...)
	return strings.Contains(strings.ToLower(words), strings.ToLower(search))
}

func searchURL(path, search string) string { return withQuery(path, url.Values{searchParam: {search}}) }
