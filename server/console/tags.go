package console

import (
	"fmt"
	"strings"

	"github.com/berth-hcp/berth/k8s/catalog"
	"github.com/berth-hcp/berth/ui"
)

// A tag is the shape that every cloud's tags have.
type tag = struct {
	Key   string `json:"key"`
	Value string `json:"value"`
}

func askTags[T ~tag](name, hint string, at func(*catalog.HCI) *[]T) question {
	return lines(ui.Field{Name: name, Label: "Tags", Optional: true, Hint: "One key=value on each line. " + hint}, at, formatTag, parseTag)
}

func tagsFact[T ~tag](tags []T) ui.Fact {
	return fact("Tags", strings.Join(each(tags, formatTag), ", "))
}

// A key may hold "=" too. Spaces around the sign, which no key may hold, then tell where it ends.
func formatTag[T ~tag](of T) string {
	t := tag(of)
	if strings.Contains(t.Key, "=") || strings.Contains(t.Value, " = ") {
		return t.Key + " = " + t.Value
	}
	return t.Key + "=" + t.Value
}

func parseTag[T ~tag](line string) (T, error) {
	for _, sign := range []string{" = ", "="} {
		if key, value, ok := strings.Cut(line, sign); ok {
			return T{Key: strings.TrimSpace(key), Value: strings.TrimSpace(value)}, nil
		}
	}
	return T{}, fmt.Errorf("write %q as key=value", line)
}
