package standin

import (
	"encoding/json"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

// policy is as much of IAM's language as a cluster's roles use.
type policy []statement

type statement struct {
	Effect           string
	Action, Resource oneOrMany[string]
	Principal        map[string]oneOrMany[string]
	Condition        map[string]map[string]oneOrMany[any]
}

type oneOrMany[T any] []T

func (l *oneOrMany[T]) UnmarshalJSON(data []byte) error {
	if data[0] != '[' {
		data = slices.Concat([]byte("["), data, []byte("]"))
	}
	return json.Unmarshal(data, (*[]T)(l))
}

// parsePolicy reads a document as IAM returns it, URL-encoded.
func parsePolicy(encoded string) (policy, error) {
	text, err := url.PathUnescape(encoded)
	if err != nil {
		return nil, err
	}
	var document struct{ Statement oneOrMany[statement] }
	err = json.Unmarshal([]byte(text), &document)
	return policy(document.Statement), err
}

// allows takes a conditional Allow to apply and a conditional Deny not to.
func (p policy) allows(c call) bool {
	return p.decide(c.action, func(s statement) bool {
		return anyMatches(s.Resource, c.resource) && (s.Effect == "Allow" || len(s.Condition) == 0)
	})
}

func (p policy) trusts(kind, principal, action string, claims map[string]string) bool {
	return p.decide(action, func(s statement) bool { return slices.Contains(s.Principal[kind], principal) && s.holdsFor(claims) })
}

func (p policy) decide(action string, applies func(statement) bool) bool {
	allowed := false
	for _, s := range p {
		if anyMatches(s.Action, action) && applies(s) {
			if s.Effect != "Allow" {
				return false
			}
			allowed = true
		}
	}
	return allowed
}

func (s statement) holdsFor(claims map[string]string) bool {
	for operator, tests := range s.Condition {
		for key, values := range tests {
			met := func(value any) bool {
				text, _ := value.(string)
				return operator == "StringEquals" && text == claims[key] || operator == "StringLike" && matches(text, claims[key])
			}
			if !slices.ContainsFunc(values, met) {
				return false
			}
		}
	}
	return true
}

func anyMatches(patterns []string, value string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return matches(pattern, value) })
}

var wildcards = strings.NewReplacer(`\*`, ".*", `\?`, ".")

func matches(pattern, value string) bool {
	if !strings.ContainsAny(pattern, "*?") {
		return pattern == value
	}
	return regexp.MustCompile("^" + wildcards.Replace(regexp.QuoteMeta(pattern)) + "$").MatchString(value)
}
