package trpc

import (
	"strconv"
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
)

// This file has the values that carry their types beside them, as superjson writes them:
//
//	{"json": [{"at": "2026-03-01T12:00:00.000Z"}], "meta": {"values": {"0.at": ["Date"]}}}

func isTyped(v jsonview.Value) bool {
	return v.Get("json").Exists() && (v.Len() == 1 || v.Len() == 2 && v.Get("meta").Exists())
}

// typedData returns the first typed value among a recorded call's answers. It is absent if there is none.
func typedData(like *evidence.Record) jsonview.Value {
	for _, data := range dataIn(like) {
		if isTyped(data) {
			return data
		}
	}
	return jsonview.Value{}
}

func dataIn(like *evidence.Record) []jsonview.Value {
	all := []jsonview.Value{like.Response.JSON.At("/result/data")}
	for _, answer := range like.Response.JSON.Elements() {
		all = append(all, answer.At("/result/data"))
	}
	return all
}

// A typedPlace is a place in a value, spelled with dots, and its type.
type typedPlace struct {
	at   string
	kind jsonview.Value
}

// writeTyped writes a value with the types that a recorded call gave to members of the same names.
func writeTyped(b *jsonview.Builder, v jsonview.Value, like *evidence.Record) {
	types := map[string]jsonview.Value{}
	var meta jsonview.Value
	for _, data := range dataIn(like) {
		for at, kind := range data.At("/meta/values").Members() {
			types[at[strings.LastIndexByte(at, '.')+1:]], meta = kind, data.Get("meta")
		}
	}
	b.BeginObject()
	defer b.End()
	b.Key("json")
	b.Value(v)
	places := typedPlaces(v, "", types)
	if places == nil {
		if recorded := typedData(like); recorded.Get("meta").Exists() && jsonview.Equal(recorded.Get("json"), v) {
			b.Key("meta") // The type is that of the whole value, as undefined is.
			b.Value(recorded.Get("meta"))
		}
		return
	}
	b.Key("meta")
	b.BeginObject()
	b.Key("values")
	b.BeginObject()
	for _, place := range places {
		b.Key(place.at)
		b.Value(place.kind)
	}
	b.End()
	for name, member := range meta.Members() {
		if name != "values" {
			b.Key(name)
			b.Value(member)
		}
	}
	b.End()
}

func typedPlaces(v jsonview.Value, prefix string, types map[string]jsonview.Value) (places []typedPlace) {
	for i, element := range v.Elements() {
		places = append(places, typedPlaces(element, prefix+strconv.Itoa(i)+".", types)...)
	}
	for name, member := range v.Members() {
		// The type "undefined" goes with a null, and every other type with a value.
		kind := types[name]
		if kind.Exists() && (member.Kind() == jsonview.Null) == (kind.First().Text() == "undefined") {
			places = append(places, typedPlace{prefix + name, kind})
		}
		places = append(places, typedPlaces(member, prefix+name+".", types)...)
	}
	return places
}
