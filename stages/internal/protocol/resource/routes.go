// Package resource reads from paths and operations' names which kind of thing a call is about. It is the only part of
// the judge that reads a path for its meaning.
//
// A noun is the stem of a kind's name, such as "book". A collection is the path of one list of them, such as
// /shelves/3/books.
package resource

import (
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/internal/names"
)

var (
	// viewWords end a path without naming a kind of thing: /books/search.
	viewWords = names.SetOf("me self my search list all latest query find bulk batch create new update delete remove destroy get")
	// verbWords start an operation's name: fetchBook.
	verbWords = names.SetOf("add fetch load set edit insert")
)

// Routes is what a manifest says about an application's kinds of thing. It is immutable.
type Routes struct {
	nouns, collections, operations names.Set
	keys                           map[key]bool
	tools                          []toolNouns
}

// A key is a field, other than an entity's id, that some path uses.
type key struct{ noun, field string }

type toolNouns struct {
	answer string   // what the tool's entities are
	params []string // what each parameter names
}

// NewRoutes reads a manifest's templates.
func NewRoutes(m *evidence.Manifest) *Routes {
	r := &Routes{nouns: names.Set{}, collections: names.Set{}, operations: names.Set{}, keys: map[key]bool{}}
	for i := range m.Tools {
		r.tools = append(r.tools, r.readTool(&m.Tools[i]))
	}
	return r
}

func (r *Routes) readTool(tool *evidence.Tool) toolNouns {
	var nouns toolNouns
	afterPlural := false
	readLiteral := func(literal string) {
		words := nounWords(literal)
		if len(words) == 0 {
			return
		}
		noun, plural := names.Stem(words), names.IsPlural(words)
		r.nouns[noun], r.collections[noun] = true, r.collections[noun] || plural
		// In /issues/assigned the second word only picks among the issues.
		if plural || !afterPlural {
			nouns.answer, afterPlural = noun, plural && !names.Wrappers[noun]
		}
	}
	for index, segment := range strings.Split(strings.TrimPrefix(tool.Template, "/"), "/") {
		param := tool.ParamAt(index)
		if param == nil {
			readLiteral(segment)
			continue
		}
		readLiteral(param.Collection())
		nouns.params, afterPlural = append(nouns.params, nouns.answer), false
		r.collections[nouns.answer] = true
		if param.Field != "" && !names.IsOwnID(param.Field) {
			r.keys[key{nouns.answer, param.Field}] = true
		}
	}
	if tool.Operation.Name != "" {
		nouns.answer = operationNoun(tool.Operation.Name)
		r.operations[nouns.answer] = true
	}
	return nouns
}

func isVerb(word string) bool { return viewWords[word] || verbWords[word] }

// nounWords returns a literal segment's words, or none if it names no kind of thing, as "_all_docs" and "search" do not.
func nounWords(segment string) []string {
	literal, _, _ := strings.Cut(segment, ".")
	words := names.Split(literal)
	if strings.HasPrefix(literal, "_") || len(words) == 1 && viewWords[words[0]] {
		return nil
	}
	return words
}

// operationNoun returns what an operation is about: "book" for ListBooks, createBook and BookById.
func operationNoun(name string) string {
	words := names.Split(name)
	if by := slices.Index(words, "by"); by > 0 {
		words = words[:by]
	}
	words = slices.DeleteFunc(words, isVerb)
	if len(words) == 0 {
		return strings.ToLower(name)
	}
	return names.Stem(words)
}

// Noun returns what a call's entities are, or "" if it fits no tool.
func (r *Routes) Noun(match evidence.Match) string {
	if match.Tool == nil || match.Index >= len(r.tools) {
		return ""
	}
	return r.tools[match.Index].answer
}

// ParamNoun returns what a parameter of a call's path names.
func (r *Routes) ParamNoun(match evidence.Match, param int) string {
	return r.tools[match.Index].params[param]
}

// HasNoun reports whether some path has the noun.
func (r *Routes) HasNoun(noun string) bool { return r.nouns[noun] }

// HasItems reports whether some path has the noun in the plural, or before a parameter.
func (r *Routes) HasItems(noun string) bool { return r.collections[noun] }

// HasOperation reports whether some operation is about the noun.
func (r *Routes) HasOperation(noun string) bool { return r.operations[noun] }

// IsKey reports whether some path names the noun's entities by a field that is not their id: /issues/{number}.
func (r *Routes) IsKey(noun, field string) bool { return r.keys[key{noun, field}] }
