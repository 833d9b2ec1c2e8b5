package aws

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"
)

// statement is one of an IAM policy document.
type statement struct {
	Effect    string
	Principal map[string]string `json:",omitempty"`
	Action    []string
	Resource  []string  `json:",omitempty"`
	Condition condition `json:",omitempty"`
}

// condition holds values by operator and key.
type condition map[string]map[string]any

func document(statements ...statement) string {
	text, _ := json.Marshal(map[string]any{"Version": "2012-10-17", "Statement": statements}) // strings and booleans always encode
	return string(text)
}

// decodeDocument undoes the URL encoding in which IAM returns a document.
func decodeDocument(text string) string {
	if decoded, err := url.PathUnescape(text); err == nil {
		return decoded
	}
	return text
}

// sameDocument reports whether two documents say the same, however they order and group it.
func sameDocument(a, b string) bool { return maps.Equal(grants(a), grants(b)) }

// grants splits a document into one entry for each action on each resource.
func grants(text string) map[string]bool {
	var doc struct{ Statement any }
	if json.Unmarshal([]byte(text), &doc) != nil {
		return nil
	}
	all := map[string]bool{}
	for _, s := range listOf(doc.Statement) {
		fields, _ := s.(map[string]any)
		actions, resources := listOf(fields["Action"]), listOf(fields["Resource"])
		for _, key := range []string{"Sid", "Action", "Resource"} {
			delete(fields, key)
		}
		rest := canonical(fields)
		for _, action := range actions {
			for _, resource := range resources {
				all[fmt.Sprintln(strings.ToLower(fmt.Sprint(action)), resource, rest)] = true
			}
		}
	}
	return all
}

// listOf takes a lone value as IAM does, for a list of one.
func listOf(value any) []any {
	if list, ok := value.([]any); ok {
		return list
	}
	return []any{value}
}

func canonical(value any) string {
	var parts []string
	if fields, ok := value.(map[string]any); ok {
		for key, v := range fields {
			parts = append(parts, key+"="+canonical(v))
		}
	} else {
		parts = mapped(listOf(value), func(v any) string { return fmt.Sprint(v) })
	}
	slices.Sort(parts)
	return fmt.Sprintf("%q", slices.Compact(parts))
}
