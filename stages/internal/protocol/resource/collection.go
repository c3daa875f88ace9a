package resource

import (
	"path"
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/internal/names"
	"github.com/fidelity/fidelity/stages/internal/protocol"
)

// Collection returns the collection that a call names: its live path, less a final parameter.
//
//	/shelves/3/books/7 names /shelves/3/books
func Collection(match evidence.Match) string { return CollectionBefore(match, -1) }

// CollectionBefore returns the live path up to a parameter, with the parameters before it decoded once.
//
//	/shelves/3/books/7 gives /shelves for parameter 0, and /shelves/3/books for parameter 1
func CollectionBefore(match evidence.Match, param int) string {
	if match.Tool == nil {
		return ""
	}
	template, params := strings.TrimSuffix(match.Tool.Template, "/"), match.Tool.Params
	if len(params) == 0 {
		return template
	}
	if params[0].Index+1 == strings.Count(template, "/") && params[0].Prefix == "" {
		return template[:strings.LastIndexByte(template, '/')] // The only parameter is the last segment.
	}
	segments := strings.Split(template, "/")
	for i, p := range params {
		at := p.Index + 1
		if at >= len(segments) {
			break
		}
		before := ""
		if p.Prefix != "" {
			before = "/" + p.Collection()
		}
		if i == param || at == len(segments)-1 {
			return strings.Join(segments[:at], "/") + before
		}
		segments[at-1] += before
		// A decoded slash must not read as the end of a segment.
		segments[at] = strings.ReplaceAll(evidence.DecodeSegment(match.Args[i]), "/", "\x00")
	}
	return strings.Join(segments, "/")
}

// HostOf returns the host that stands before a collection's path, which is "" for the application's own.
func HostOf(collection string) string {
	host, _, _ := strings.Cut(collection, "/")
	return host
}

// Siblings reports whether two collections are one kind of child under two parents.
//
//	/shelves/3/books and /shelves/4/books
func Siblings(a, b string) bool {
	last := func(collection string) string { return collection[strings.LastIndexByte(collection, '/')+1:] }
	return a != b && strings.Count(a, "/") == strings.Count(b, "/") && last(a) == last(b)
}

var removeWords = names.SetOf("delete remove destroy")

// BulkCollection returns the collection that a write to many names, or "".
//
//	PATCH /books and POST /books/delete name /books; PATCH /books/7 is a write to one
func BulkCollection(request *evidence.Request, match evidence.Match) string {
	if match.Tool == nil {
		return ""
	}
	last := strings.Count(strings.TrimSuffix(match.Tool.Template, "/"), "/") - 1
	if match.Tool.ParamAt(last) != nil {
		return ""
	}
	collection := Collection(match)
	switch protocol.Of(request).Intent(request) {
	case protocol.Replace, protocol.Amend, protocol.Remove:
		return collection
	case protocol.Submit:
		if parent, verb := path.Split(collection); removeWords[verb] {
			return strings.TrimSuffix(parent, "/")
		}
	}
	return ""
}

// AsksFor reports whether the last segment of a request's path is the key.
func AsksFor(request *evidence.Request, key string) bool { return path.Base(request.Path) == key }

// A KeyPair is what two requests have in one place of their paths, and the noun before it.
type KeyPair struct{ Noun, Live, Env string }

// DifferingKeys lists the places in which two paths of one length differ.
//
//	/books/7 and /books/9 give {book 7 9}
func DifferingKeys(live, env *evidence.Request) []KeyPair {
	if live.Path == env.Path {
		return nil
	}
	a, b := strings.Split(live.Path, "/"), strings.Split(env.Path, "/")
	if len(a) != len(b) {
		return nil
	}
	var keys []KeyPair
	for i := 1; i < len(a); i++ {
		if a[i] != b[i] {
			keys = append(keys, KeyPair{names.StemOf(a[i-1]), a[i], b[i]})
		}
	}
	return keys
}
