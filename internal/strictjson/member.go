package strictjson

import (
	"reflect"
	"slices"
	"strings"
)

// member is a struct's field, with the options in its json tag.
type member struct {
	value   reflect.Value
	options []string
}

// membersOf returns, by key, the fields whose json tag names one. Those of an
// embedded struct count too.
func membersOf(object reflect.Value) map[string]*member {
	members := map[string]*member{}
	for _, field := range reflect.VisibleFields(object.Type()) {
		tag := strings.Split(field.Tag.Get("json"), ",")
		if key := tag[0]; key != "" && key != "-" {
			members[key] = &member{object.FieldByIndex(field.Index), tag[1:]}
		}
	}
	return members
}

// nullable reports whether json.Marshal can write null for m.
func (m *member) nullable() bool {
	canBeNil := m.value.Kind() == reflect.Slice || m.value.Kind() == reflect.Pointer
	return canBeNil && !slices.Contains(m.options, "omitempty") && !slices.Contains(m.options, "omitzero")
}

// dropEmptyList makes an empty list nil where json.Marshal omits both, so that a
// value is the same after it is written and read again.
func (m *member) dropEmptyList() {
	if m.value.Kind() == reflect.Slice && m.value.Len() == 0 && slices.Contains(m.options, "omitempty") {
		m.value.SetZero()
	}
}
