package azurecloud

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
)

// checkBody refuses a body that the SDK's model cannot carry whole, and drops
// its nulls, which mean the same as absent fields.
func (t *turn) checkBody(model any) *Error {
	if t.body == nil {
		return invalid("InvalidRequestContent", "The request has no content.")
	}
	var carried Object
	err := json.Unmarshal([]byte(t.Body), model)
	if err == nil {
		carried, err = objectOf(model)
	}
	if err != nil {
		return invalid("InvalidRequestContent", "The request content could not be deserialized: %v.", err)
	}
	if field := lostField(t.body, carried, ""); field != "" {
		return invalid("InvalidRequestContent", "Could not find member '%s' on object of type '%T'.", field[1:], model)
	}
	return nil
}

func objectOf(value any) (object Object, err error) {
	data, err := json.Marshal(value)
	if err == nil {
		err = json.Unmarshal(data, &object)
	}
	return object, err
}

// lostField is the path of the first field that was sent and not carried.
func lostField(sent, carried any, path string) string {
	if carried == nil && sent != nil {
		return path
	}
	list, _ := sent.([]any)
	carriedList, _ := carried.([]any)
	for i := range min(len(list), len(carriedList)) {
		if lost := lostField(list[i], carriedList[i], path+"."+strconv.Itoa(i)); lost != "" {
			return lost
		}
	}
	object := asObject(sent)
	maps.DeleteFunc(object, func(_ string, value any) bool { return value == nil })
	for _, field := range slices.Sorted(maps.Keys(object)) {
		if lost := lostField(object[field], asObject(carried)[field], path+"."+field); lost != "" {
			return lost
		}
	}
	return ""
}
