package graphql

import (
	"slices"

	"github.com/fidelity/fidelity/stages/internal/names"
	"github.com/fidelity/fidelity/stages/internal/protocol"
)

var (
	// holderWords name the members of an envelope that hold its rows.
	holderWords = names.SetOf(`nodes node edges edge docs doc data items item list results result rows records record returning
		entries entities entity hits values objects elements content`)
	// fillerWords say nothing of which rows a field leads to.
	fillerWords = names.SetOf("all one many my edge connection collection aggregate aggregated count total meta paginated list single into from unique first")
)

// IsHolder reports whether a field of an envelope is named for holding its rows, as "nodes" is.
func IsHolder(name string) bool { return holderWords[name] }

// Noun returns the words of a field's name that say what its rows are.
//
//	allBooks, books_aggregate and bookByTitle give "books", "books" and "book"
func Noun(words []string) []string {
	if at := slices.Index(words, "by"); at >= 0 && at < len(words)-1 {
		words = words[:at]
	}
	return slices.DeleteFunc(slices.Clone(words), func(word string) bool { return fillerWords[word] })
}

// Title returns the verb and the noun that a root field's name suggests. space is the noun of a field that groups it, or nil.
//
//	insert_books_one and books { create } are both Creating, and about books
func Title(name string, mutates bool, space []string) (verb protocol.Verb, noun []string) {
	words := names.Split(name)
	verb, i := protocol.VerbIn(words)
	isAlone := len(words) == 1 && space == nil           // A field called just "post" is named for its rows.
	fitsOperation := mutates || verb == protocol.Reading // In a query, the "post" of postComments is a noun too.
	if i >= 0 && words[i] != "by" && !isAlone && fitsOperation {
		words = slices.Delete(words, i, i+1)
	}
	if noun = Noun(words); len(noun) == 0 {
		return verb, space
	}
	return verb, noun
}

// NounUnder returns what a field's rows are called, given the noun of the field that selects it and whether that
// selects an id. outer is nil for a root.
//
//	in { allBooks { nodes { id author { name } } } }, nodes holds "books" and author holds an "author"
func NounUnder(name string, mutates bool, outer []string, hasID bool) []string {
	switch {
	case hasID:
		return Noun(names.Split(name))
	case outer != nil && (IsHolder(name) || name == "attributes"):
		return outer
	}
	_, noun := Title(name, mutates, outer)
	return noun
}

// SelectsID reports whether some fields have the one for an entity's id.
func SelectsID(fields []*Field) bool {
	return slices.ContainsFunc(fields, func(f *Field) bool { return names.IsOwnID(f.Name) })
}
