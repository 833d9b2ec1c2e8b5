package azurecloud

import (
	"encoding/json"
	"strings"
)

// Object is a JSON object, such as a resource as Azure shows it.
type Object map[string]any

// ID is the resource's ID.
func (o Object) ID() string { return o.Text("id") }

// Name is the resource's name.
func (o Object) Name() string { return o.Text("name") }

// At is the value at a path of field names, or nil.
func (o Object) At(path ...string) any {
	var value any = o
	for _, field := range path {
		value = asObject(value)[field]
	}
	return value
}

// Text is the string at a path, or "".
func (o Object) Text(path ...string) string {
	text, _ := o.At(path...).(string)
	return text
}

// Texts are the strings of the list at a path.
func (o Object) Texts(path ...string) (texts []string) {
	list, _ := o.At(path...).([]any)
	for _, item := range list {
		text, _ := item.(string)
		texts = append(texts, text)
	}
	return texts
}

// Objects are the objects of the list at a path. They are shared, not copied.
func (o Object) Objects(path ...string) (objects []Object) {
	list, _ := o.At(path...).([]any)
	for _, item := range list {
		if object := asObject(item); object != nil {
			objects = append(objects, object)
		}
	}
	return objects
}

// Set puts a value at a path, and makes the objects on the way.
func (o Object) Set(value any, path ...string) {
	last := len(path) - 1
	for _, field := range path[:last] {
		if asObject(o[field]) == nil {
			o[field] = Object{}
		}
		o = asObject(o[field])
	}
	o[path[last]] = value
}

// Append adds an item to the list at a path.
func (o Object) Append(item any, path ...string) {
	list, _ := o.At(path...).([]any)
	o.Set(append(list, item), path...)
}

// Decode fills a model of the SDK, or any other struct.
func (o Object) Decode(into any) error {
	data, err := json.Marshal(o)
	if err != nil {
		return err
	}
	return json.Unmarshal(data, into)
}

func asObject(value any) Object {
	if object, ok := value.(Object); ok {
		return object
	}
	object, _ := value.(map[string]any)
	return object
}

func (o Object) object(path ...string) Object { return asObject(o.At(path...)) }

func (o Object) number(path ...string) int {
	if n, ok := o.At(path...).(float64); ok {
		return int(n)
	}
	n, _ := o.At(path...).(int)
	return n
}

func (o Object) setDefault(value any, path ...string) {
	if o.At(path...) == nil {
		o.Set(value, path...)
	}
}

// clone is never nil, so that it can be written to.
func (o Object) clone() Object {
	clone := make(Object, len(o))
	for field, value := range o {
		clone[field] = cloneValue(value)
	}
	return clone
}

func cloneValue(value any) any {
	if list, ok := value.([]any); ok {
		clone := make([]any, len(list))
		for i, item := range list {
			clone[i] = cloneValue(item)
		}
		return clone
	}
	if object := asObject(value); object != nil {
		return object.clone()
	}
	return value
}

// find gives the values at a dotted path, going through every list on the way.
func (o Object) find(path string) []Object {
	field, rest, deeper := strings.Cut(path, ".")
	found := o.Objects(field)
	if object := o.object(field); object != nil {
		found = []Object{object}
	}
	if !deeper {
		return found
	}
	var all []Object
	for _, object := range found {
		all = append(all, object.find(rest)...)
	}
	return all
}

func listOf[T any](items []T) []any {
	list := make([]any, len(items))
	for i, item := range items {
		list[i] = item
	}
	return list
}
