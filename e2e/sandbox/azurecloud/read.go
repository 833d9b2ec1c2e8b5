package azurecloud

import (
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const pageSize = 4

func (k *kind) get(t *turn) *Error {
	r, _, err := k.locate(t)
	if err != nil {
		return err
	}
	if r == nil {
		return k.notFound(t)
	}
	return t.show(http.StatusOK, r)
}

func (t *turn) show(status int, r *resource) *Error {
	if r.kind.etags {
		t.replyHeader.Set("ETag", t.s.etag(r))
	}
	return t.reply(status, t.s.view(r))
}

func (k *kind) list(t *turn) *Error {
	if _, err := t.holder(); err != nil {
		return err
	}
	if _, err := t.filter(); err != nil {
		return err
	}
	return t.page(t.s.all(k.typ, t.target.holder), t.s.view)
}

// page answers with some of the resources, which are in the order of their IDs.
func (t *turn) page(resources []*resource, view func(*resource) Object) *Error {
	keys := make([]string, len(resources))
	for i, r := range resources {
		keys[i] = strings.ToLower(r.id)
	}
	return t.pageOf(keys, func(i int) Object { return view(resources[i]) })
}

// pageFixed answers with some of a list that never changes its order.
func (t *turn) pageFixed(items []Object) *Error {
	keys := make([]string, len(items))
	for i := range items {
		keys[i] = fmt.Sprintf("%06d", i)
	}
	return t.pageOf(keys, func(i int) Object { return items[i] })
}

// pageOf starts a list of several pages with an empty one. A link names the key
// to go on from, so deleting while paging skips nothing.
func (t *turn) pageOf(keys []string, item func(int) Object) *Error {
	size := pageSize
	if top, err := strconv.Atoi(t.Query.Get("$top")); err == nil && top > 0 {
		size = min(size, top)
	}
	from, _ := slices.BinarySearch(keys, t.Query.Get("$skipToken"))
	to := min(from+size, len(keys))
	if t.whole {
		to = len(keys)
	} else if to < len(keys) && !t.Query.Has("$skipToken") {
		to = from
	}
	page := Object{"value": []any{}}
	for i := from; i < to; i++ {
		page.Append(item(i), "value")
	}
	if to < len(keys) {
		query := maps.Clone(t.Query)
		query.Set("$skipToken", keys[to])
		page["nextLink"] = t.s.cloud.URL + t.url.EscapedPath() + "?" + query.Encode()
	}
	return t.reply(http.StatusOK, page)
}

var filterTerm = regexp.MustCompile(`(?i)^(\w+)(?: eq '((?:[^']|'')*)'|\((?:'([^']*)')?\))(?: and |$)`)

// filter reads a $filter of "field eq 'value'" and "function('value')" terms,
// joined by "and". It refuses any term but those known.
func (t *turn) filter(known ...string) (map[string]string, *Error) {
	terms := map[string]string{}
	for rest := t.Query.Get("$filter"); rest != ""; {
		match := filterTerm.FindStringSubmatch(rest)
		i := slices.IndexFunc(known, func(name string) bool { return match != nil && strings.EqualFold(name, match[1]) })
		if i < 0 {
			return nil, invalid("InvalidFilterInQueryString", "Invalid $filter '%s' specified in the query string.", t.Query.Get("$filter"))
		}
		terms[known[i]] = strings.ReplaceAll(match[2], "''", "'") + match[3]
		rest = rest[len(match[0]):]
	}
	return terms, nil
}
