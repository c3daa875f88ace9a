package operations

import (
	"slices"
	"strings"

	"github.com/fidelity/fidelity/stages/internal/names"
	"github.com/fidelity/fidelity/stages/internal/protocol"
)

// A title is what an operation's name suggests.
//
//	"runs/set-tag" has the space runs, the verb Updating and the object tag
type title struct {
	// space holds the words of the part before the method's own name.
	space []string
	verb  protocol.Verb
	// words holds those of the method, and object those among them that say what it is done to.
	words, object []string
}

// fillers say nothing of what a method is done to.
var fillers = names.SetOf("all one many my unique first the get read list search count or and")

func titleOf(name string) title {
	parts := strings.FieldsFunc(name, func(r rune) bool { return r == '/' || r == '.' || r == ':' })
	if len(parts) == 0 {
		return title{}
	}
	t := title{words: names.Split(parts[len(parts)-1])}
	if len(parts) > 1 {
		t.space = slices.DeleteFunc(names.Split(parts[len(parts)-2]), func(word string) bool { return word == "service" })
	}
	var verbAt int
	t.verb, verbAt = protocol.VerbIn(t.words)
	for i, word := range t.words {
		if word == "by" {
			break // What follows names a key: getBookByTitle.
		}
		if i != verbAt && !fillers[word] {
			t.object = append(t.object, word)
		}
	}
	return t
}

// nouns returns the words that may name the operation's collection, the likeliest first.
func (t title) nouns() (nouns [][]string) {
	for _, noun := range [][]string{t.object, t.space} {
		if len(noun) > 0 {
			nouns = append(nouns, noun)
		}
	}
	return nouns
}

// isOnlyAbout reports whether the name says no more than a verb and a kind: addBook, but not addBookTag or tag.add.
func (t title) isOnlyAbout(k *kind) bool {
	nouns := t.nouns()
	return len(nouns) == 0 || k.stems[names.Stem(nouns[0])]
}

func (t title) reads() bool { return t.verb == protocol.Reading }

// oddness ranks a name by how little it says of the rows that the operation shows. Reads come first, and then short names.
//
//	listBooks, listBooksByYear, addBook
func (t title) oddness() int {
	const notReading = 100
	oddness := len(t.words)
	if !t.reads() {
		oddness += notReading
	}
	return oddness
}
