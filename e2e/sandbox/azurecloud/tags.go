package azurecloud

import (
	"cmp"
	"net/http"
	"strings"
	"unicode/utf8"

	"github.com/Azure/azure-sdk-for-go/sdk/resourcemanager/resources/armresources/v3"
)

const typeTags = "Microsoft.Resources/tags"

func addTagRoutes() {
	for _, method := range []string{http.MethodGet, http.MethodPut, http.MethodPatch} {
		addRoute(method, typeTags+"/*", route{version: resourcesVersion, handle: serveTags})
	}
}

func serveTags(t *turn) *Error {
	r, err := t.holder()
	switch {
	case err != nil && err.Code == "ParentResourceNotFound":
		return missing("ResourceNotFound", "The Resource '%s' was not found.", t.target.holder)
	case err != nil:
		return err
	case r == nil || t.target.name != "default":
		return unknownRoute(t)
	case r.kind.place == nowhere:
		return invalid("TagsNotSupported", "Resources of type '%s' take no tags.", r.kind.typ)
	}
	if t.Write {
		if err := t.changeTags(r); err != nil {
			return err
		}
	}
	return t.reply(http.StatusOK, Object{
		"id": r.shownID() + "/providers/" + typeTags + "/default", "name": "default", "type": typeTags,
		"properties": Object{"tags": r.body.object("tags").clone()},
	})
}

func (t *turn) changeTags(r *resource) *Error {
	operation, body := "Replace", model[armresources.TagsResource]()
	if t.Method == http.MethodPatch {
		operation, body = t.body.Text("operation"), model[armresources.TagsPatchResource]()
	}
	if err := cmp.Or(t.checkBody(body), r.kind.checkWritable(t, r, nil)); err != nil {
		return err
	}
	tags := r.body.object("tags").clone()
	switch operation {
	case "Replace":
		clear(tags)
	case "Merge", "Delete":
	default:
		return invalid("InvalidRequestContent", "The operation '%s' is not Merge, Replace or Delete.", operation)
	}
	for name, value := range t.body.object("properties", "tags") {
		key, _ := tagKey(tags, name)
		if operation != "Delete" {
			tags[key] = value
		} else if value == "" || value == tags[key] {
			delete(tags, key)
		}
	}
	if err := r.kind.checkTags(tags); err != nil {
		return err
	}
	r.body["tags"] = tags
	t.s.touch(r)
	return nil
}

// tagKey is a tag's name as the resource spells it, if it has the tag.
func tagKey(tags Object, name string) (key string, found bool) {
	for key := range tags {
		if strings.EqualFold(key, name) {
			return key, true
		}
	}
	return name, false
}

func (k *kind) checkTags(tags Object) *Error {
	if limit := cmp.Or(k.maxTags, 50); len(tags) > limit {
		return invalid("TooManyTags", "A resource of type '%s' can have at most %d tags.", k.typ, limit)
	}
	longest := 512
	if k.typ == typeAccount {
		longest = 128
	}
	seen := map[string]bool{}
	for name := range tags {
		switch {
		case name == "" || strings.ContainsAny(name, `<>%&\?/`):
			return invalid("InvalidTagNameCharacters", `The tag name '%s' is empty or has one of the reserved characters <>%%&\?/.`, name)
		case utf8.RuneCountInString(name) > longest:
			return invalid("InvalidTagNameLength", "The tag name '%s' is longer than %d characters.", name, longest)
		case utf8.RuneCountInString(tags.Text(name)) > 256:
			return invalid("InvalidTagValueLength", "The value of tag '%s' is longer than 256 characters.", name)
		case seen[strings.ToLower(name)]:
			return invalid("DuplicateTagName", "The tag name '%s' is given twice. Tag names ignore case.", name)
		}
		seen[strings.ToLower(name)] = true
	}
	return nil
}
