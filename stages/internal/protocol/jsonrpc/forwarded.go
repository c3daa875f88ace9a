package jsonrpc

import (
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/names"
)

// forwarders are the methods that only pass on a call which their arguments name.
var forwarders = names.SetOf("call execute invoke dispatch")

// forwarded unwraps a call whose arguments name the real method. It returns any other call as it is.
//
//	call {"model": "shop.book", "method": "read", "args": [7], "kwargs": {"lang": "en"}} is shop.book.read [7, {"lang": "en"}]
//	execute ["db", 2, "key", "shop.book", "read", 7] is shop.book.read [7]
func forwarded(name string, arguments jsonview.Value) (string, jsonview.Value) {
	if words := names.Split(name); len(words) == 0 || !forwarders[words[0]] {
		return name, arguments
	}
	if method := arguments.Get("method"); method.Kind() == jsonview.String && arguments.Get("args").Kind() == jsonview.Array {
		name = method.Text()
		if model := arguments.Get("model"); model.Kind() == jsonview.String {
			name = model.Text() + "." + name
		}
		return forwarded(name, joined(arguments.Get("args").First(), arguments.Get("kwargs")))
	}
	if arguments.Kind() != jsonview.Array {
		return name, arguments
	}
	for _, v := range arguments.Elements() {
		method := v.Next()
		if !isDottedName(v) || method.Kind() != jsonview.String || isDottedName(method) {
			continue
		}
		inner, rest := v.Text()+"."+method.Text(), method.Next()
		if names.Last(names.Split(name)) == "kw" {
			return inner, joined(rest.First(), rest.Next()) // An array of arguments is followed by an object of keywords.
		}
		return inner, joined(rest, jsonview.Value{})
	}
	return name, arguments
}

func isDottedName(v jsonview.Value) bool {
	return v.Kind() == jsonview.String && strings.Contains(v.Text(), ".") && !strings.ContainsAny(v.Text(), " @/")
}

// joined returns an array of first, the elements that follow it in its own array, and last. Either may be absent.
func joined(first, last jsonview.Value) jsonview.Value {
	var b jsonview.Builder
	b.BeginArray()
	for v := first; v.Exists(); v = v.Next() {
		b.Value(v)
	}
	if last.Exists() {
		b.Value(last)
	}
	b.End()
	return b.Finish()
}
