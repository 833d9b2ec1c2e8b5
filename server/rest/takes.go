package rest

import (
	"bytes"
	"io"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/berth-hcp/berth/server/api"
)

// takes is the input that a route reads. Any other is refused, because ignoring it can
// do harm: a delete with a misspelt deletionPolicy, or with dryRun, would destroy.
type takes struct {
	query []string
	body  bool
}

func (t takes) check(r *http.Request) error {
	if err := checkPath(r); err != nil {
		return err
	}
	if err := t.checkQuery(r.URL.RawQuery); err != nil {
		return err
	}
	if t.body {
		return nil
	}
	// Some clients cannot post without a body, and send an empty object.
	start, err := io.ReadAll(io.LimitReader(r.Body, 64))
	if start = bytes.TrimSpace(start); err != nil || len(start) > 0 && string(start) != "{}" {
		return api.NewProblem(http.StatusBadRequest, "This request takes no body.")
	}
	return nil
}

func checkPath(r *http.Request) error {
	if strings.Contains(r.Pattern, "{namespace}") && len(validation.IsDNS1123Label(r.PathValue("namespace"))) > 0 ||
		strings.Contains(r.Pattern, "{name}") && len(validation.IsDNS1123Subdomain(r.PathValue("name"))) > 0 {
		return api.NewProblem(http.StatusNotFound, "There is nothing at this address: names have only lower-case letters, digits, hyphens and dots.")
	}
	return nil
}

func (t takes) checkQuery(raw string) error {
	query, err := url.ParseQuery(raw)
	if err != nil {
		return api.NewProblem(http.StatusBadRequest, "The query is not URL-encoded.")
	}
	for _, name := range slices.Sorted(maps.Keys(query)) {
		switch {
		case len(t.query) == 0:
			return badField(name, "This request takes no query parameters.")
		case !slices.Contains(t.query, name):
			return badField(name, "This request takes only these query parameters: "+strings.Join(t.query, ", ")+".")
		case len(query[name]) > 1:
			return badField(name, "This query parameter is given twice.")
		}
	}
	return nil
}
