package rules

import (
	"encoding/json"
	"fmt"
	"math/big"
	"strconv"
	"strings"

	"go.starlark.net/starlark"

	"github.com/fidelity/fidelity/evidence/jsonview"
)

// fromJSON returns a copy of a value that a handler may change. An absent value is None.
func fromJSON(v jsonview.Value) starlark.Value {
	switch v.Kind() {
	case jsonview.Object:
		dict := new(starlark.Dict)
		for name, member := range v.Members() {
			setMember(dict, name, fromJSON(member))
		}
		return dict
	case jsonview.Array:
		var elements []starlark.Value
		for _, element := range v.Elements() {
			elements = append(elements, fromJSON(element))
		}
		return starlark.NewList(elements)
	case jsonview.String:
		return starlark.String(v.Text())
	case jsonview.Bool:
		return starlark.Bool(v.Raw() == "true")
	case jsonview.Number:
		if n, isInteger := new(big.Int).SetString(v.Raw(), 10); isInteger {
			return starlark.MakeBigInt(n)
		}
		n, _ := strconv.ParseFloat(v.Raw(), 64) // It is infinite if it is out of range.
		return starlark.Float(n)
	}
	return starlark.None
}

func setMember(dict *starlark.Dict, name string, v starlark.Value) {
	_ = dict.SetKey(starlark.String(name), v) // The dict is new, and any string is a key.
}

// toJSON writes a value as JSON. Unlike Starlark's own encoder, it keeps the order of members, and has limits.
func toJSON(v starlark.Value) (jsonview.Value, error) {
	text, err := appendJSON(nil, v, 0)
	if err != nil {
		return jsonview.Value{}, err
	}
	return jsonview.Parse(string(text))
}

func appendJSON(out []byte, v starlark.Value, depth int) ([]byte, error) {
	if depth > maxDepth {
		return nil, fmt.Errorf("a value is nested over %d deep, or holds itself", maxDepth)
	}
	if len(out)+starlark.Len(v) > maxLength {
		return nil, errTooLong
	}
	switch v := v.(type) {
	case starlark.NoneType:
		return append(out, "null"...), nil
	case starlark.Bool:
		return strconv.AppendBool(out, bool(v)), nil
	case starlark.Int:
		return append(out, v.String()...), nil
	case starlark.Float:
		text, err := json.Marshal(float64(v))
		return append(out, text...), err
	case starlark.String:
		return jsonview.AppendQuoted(out, strings.ToValidUTF8(string(v), "\uFFFD")), nil
	case *starlark.Dict:
		return appendObject(out, v, depth)
	case *starlark.List, starlark.Tuple:
		return appendArray(out, v.(starlark.Indexable), depth)
	}
	return nil, fmt.Errorf("a value of type %s is not JSON", v.Type())
}

func appendObject(out []byte, dict *starlark.Dict, depth int) (_ []byte, err error) {
	out = append(out, '{')
	for i, item := range dict.Items() {
		name, ok := starlark.AsString(item[0])
		if !ok {
			return nil, fmt.Errorf("a member's name must be a string, not of type %s", item[0].Type())
		}
		if i > 0 {
			out = append(out, ',')
		}
		out, err = appendJSON(append(jsonview.AppendQuoted(out, name), ':'), item[1], depth+1)
		if err != nil {
			return nil, err
		}
	}
	return append(out, '}'), nil
}

func appendArray(out []byte, list starlark.Indexable, depth int) (_ []byte, err error) {
	out = append(out, '[')
	for i := range list.Len() {
		if i > 0 {
			out = append(out, ',')
		}
		out, err = appendJSON(out, list.Index(i), depth+1)
		if err != nil {
			return nil, err
		}
	}
	return append(out, ']'), nil
}

// textOf spells a scalar as a URL does, so that the id 7 and the id "7" are one.
func textOf(v starlark.Value) (string, error) {
	value, err := toJSON(v)
	if err == nil && !value.IsScalar() {
		err = fmt.Errorf("want a string or a number, not a value of type %s", v.Type())
	}
	return value.Text(), err
}
