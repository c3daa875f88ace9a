package secret

import (
	"slices"

	"github.com/fidelity/fidelity/evidence/jsonview"
)

// AppendJSON appends v as Value.AppendCompact does, with every secret in it masked: at any depth, in pairs such as
// {"name": "Cookie", "value": …}, and inside the JSON and URLs that strings hold. Null and booleans hide nothing,
// and stay. If limit is positive, it may stop anywhere after out has grown to that length.
func AppendJSON(out []byte, v jsonview.Value, limit int) []byte {
	switch v.Kind() {
	case jsonview.String:
		return jsonview.AppendQuoted(out, Text(v.Text()))
	case jsonview.Array, jsonview.Object:
		return appendContainer(out, v, limit)
	}
	return v.AppendCompact(out, limit)
}

func appendContainer(out []byte, v jsonview.Value, limit int) []byte {
	isObject, brackets := v.Kind() == jsonview.Object, "[]"
	if isObject {
		brackets = "{}"
	}
	out = append(out, brackets[0])
	for child, first := v.First(), true; child.Exists(); child, first = child.Next(), false {
		if limit > 0 && len(out) >= limit {
			return out
		}
		if !first {
			out = append(out, ',')
		}
		if isObject {
			out = append(jsonview.AppendQuoted(out, Text(child.Key())), ':')
		}
		if isObject && IsMember(v, child) {
			out = append(out, `"`+Mask+`"`...)
		} else {
			out = AppendJSON(out, child, limit)
		}
	}
	return append(out, brackets[1])
}

// IsMember reports whether one member of an object is a secret, by its own name or by the name that it is paired with.
func IsMember(object, member jsonview.Value) bool {
	if kind := member.Kind(); kind == jsonview.Null || kind == jsonview.Bool {
		return false
	}
	name := member.Key()
	if endsIn(name, "value") && isNamedBeside(object, name[:len(name)-len("value")]) {
		return true
	}
	return IsName(name) && (member.Kind() != jsonview.String || !isSetting(name, member.Text()))
}

// isNamedBeside reports whether the member that names an object's value gives it a credential's name.
//
//	{"name": "Cookie", "value": …}, {"ParameterKey": "DBPassword", "ParameterValue": …} and JSON Patch's
//	{"op": "add", "path": "/password", "value": …}
func isNamedBeside(object jsonview.Value, prefix string) bool {
	if object.Get("op").Exists() && object.Get("path").IsScalar() && IsName(object.Get("path").Text()) {
		return true
	}
	return slices.ContainsFunc([]string{"name", "Name", "NAME", "key", "Key", "KEY"}, func(key string) bool {
		sibling := object.Get(prefix + key)
		return sibling.IsScalar() && IsName(sibling.Text())
	})
}
