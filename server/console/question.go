package console

import (
	"net/url"
	"slices"
	"strings"
	"unicode"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/berth-hcp/berth/k8s/catalog"
	"github.com/berth-hcp/berth/k8s/refusal"
	"github.com/berth-hcp/berth/ui"
)

// A question ties a field to its place in an HCI. The field is named by that place's path, so
// that errors and failed checks find it, and its Values are the default answer.
type question struct {
	ui.Field
	read func(*catalog.HCI) []string
	// write takes answers that are trimmed and not empty. Its error is for the user.
	write func(*catalog.HCI, []string) error
}

// A topic is questions that belong together.
type topic struct {
	title, hint string
	questions   []question
}

// A questionnaire is a form about an HCI.
type questionnaire struct{ basic, advanced []topic }

func (q questionnaire) questions() []question {
	var all []question
	for _, t := range slices.Concat(q.basic, q.advanced) {
		all = append(all, t.questions...)
	}
	return all
}

// answersOf returns the answers that would describe an HCI as it is.
func (q questionnaire) answersOf(hci *catalog.HCI) url.Values {
	answers, scratch := url.Values{}, hci.DeepCopy() // reading makes the empty parts that lie on the way
	for _, question := range q.questions() {
		answers[question.Name] = question.read(scratch)
	}
	return answers
}

// apply writes the answers into an HCI, and leaves what is not asked about as it is.
func (q questionnaire) apply(answers url.Values, hci *catalog.HCI) error {
	var errs field.ErrorList
	for _, question := range q.questions() {
		if err := question.write(hci, question.answer(answers)); err != nil {
			errs = append(errs, &field.Error{Type: field.ErrorTypeInvalid, Field: question.Name, Detail: err.Error()})
		}
	}
	dropEmptyParts(hci)
	return refusal.OfFields(errs)
}

func (q question) answer(answers url.Values) []string {
	given := where(each(answers[q.Name], strings.TrimSpace), func(value string) bool { return value != "" })
	if len(given) == 0 {
		return q.Values
	}
	return given
}

// answered returns the answers that are not empty, and no other parameter of the request.
func (q questionnaire) answered(answers url.Values) url.Values {
	kept := url.Values{}
	for _, question := range q.questions() {
		if answer := question.answer(answers); len(answer) > 0 {
			kept[question.Name] = answer
		}
	}
	return kept
}

func groups(topics []topic, answers url.Values) []ui.Group {
	return each(topics, func(t topic) ui.Group {
		return ui.Group{Title: t.title, Hint: t.hint, Fields: each(t.questions, func(q question) ui.Field {
			q.Values = q.answer(answers)
			return q.Field
		})}
	})
}

// text asks for one string.
func text[T ~string](f ui.Field, at func(*catalog.HCI) *T) question {
	return question{
		Field: f,
		read:  func(hci *catalog.HCI) []string { return []string{string(*at(hci))} },
		write: func(hci *catalog.HCI, answer []string) error {
			*at(hci) = T(first(answer))
			return nil
		},
	}
}

// lines asks for a list, with an item on each line.
func lines[T any](f ui.Field, at func(*catalog.HCI) *[]T, format func(T) string, parse func(string) (T, error)) question {
	f.Control = ui.Lines
	return question{
		Field: f,
		read:  func(hci *catalog.HCI) []string { return []string{strings.Join(each(*at(hci), format), "\n")} },
		write: func(hci *catalog.HCI, answer []string) error {
			*at(hci) = nil
			for line := range strings.Lines(first(answer)) {
				if line = strings.TrimSpace(line); line == "" {
					continue
				}
				item, err := parse(line)
				if err != nil {
					return err
				}
				*at(hci) = append(*at(hci), item)
			}
			return nil
		},
	}
}

// wide gives each question a row of its own, for answers that are long.
func wide(questions ...question) []question {
	return each(questions, func(q question) question {
		q.Half = false
		return q
	})
}

// items splits what was typed at commas and spaces, and drops repeats.
func items(typed ...string) []string {
	var distinct []string
	for item := range strings.FieldsFuncSeq(strings.Join(typed, ","), func(r rune) bool { return r == ',' || unicode.IsSpace(r) }) {
		if !slices.Contains(distinct, item) {
			distinct = append(distinct, item)
		}
	}
	return distinct
}

func first[T any](all []T) (value T) {
	if len(all) > 0 {
		return all[0]
	}
	return value
}

func plainOptions(values []string) []ui.Option {
	return each(values, func(value string) ui.Option { return ui.Option{Value: value, Label: value} })
}

// ensure returns what a pointer points to, which it makes if need be.
func ensure[T any](pointer **T) *T {
	if *pointer == nil {
		*pointer = new(T)
	}
	return *pointer
}
