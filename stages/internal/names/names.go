// Package names reads the names of fields, parameters and path segments. It has the one way to split a name into
// words and to make a singular, and lists of words, which match whole and never as parts of other words.
package names

import (
	"slices"
	"strings"

	"github.com/fidelity/fidelity/stages/internal/scalar"
)

// Split returns a name's words in lower case. It splits at punctuation and where a capital follows a small letter.
//
//	"blogPost_id" gives blog, post, id
func Split(name string) []string {
	words := make([]string, 0, 2)
	start := 0
	endWord := func(end int) {
		if start < end {
			words = append(words, strings.ToLower(name[start:end]))
		}
	}
	for i := range len(name) {
		switch c := name[i]; {
		case scalar.IsASCII(c) && !scalar.IsAlnum(c):
			endWord(i)
			start = i + 1
		case i > 0 && scalar.IsUpper(c) && scalar.IsLower(name[i-1]):
			endWord(i)
			start = i
		}
	}
	endWord(len(name))
	return words
}

// Last returns the last word, or "".
func Last(words []string) string {
	if len(words) == 0 {
		return ""
	}
	return words[len(words)-1]
}

// Singular returns the singular of a word in lower case, as far as its spelling tells: "movies" gives "movy".
// To ask whether two names mean one thing, compare their stems.
func Singular(word string) string {
	endsIn := func(suffixes ...string) bool {
		return slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(word, suffix) })
	}
	switch {
	case word == "children":
		return "child"
	case word == "people":
		return "person"
	case !endsIn("s") || endsIn("ss", "us", "is") || len(word) <= len("as"):
		return word
	case endsIn("ies") && len(word) > len("ties"):
		return strings.TrimSuffix(word, "ies") + "y"
	case endsIn("lves", "leaves"):
		return strings.TrimSuffix(word, "ves") + "f"
	case endsIn("sses", "xes", "ches", "shes", "tuses"):
		return strings.TrimSuffix(word, "es")
	}
	return strings.TrimSuffix(word, "s")
}

// IsPlural reports whether the last word is a plural.
func IsPlural(words []string) bool { return Singular(Last(words)) != Last(words) }

// Stem joins words into a key that the singular and the plural share. It need not be English.
//
//	"blogPosts" and "blog_post" give "blogpost"; "movies" and "movie" give "movy"
func Stem(words []string) string {
	if len(words) == 0 {
		return ""
	}
	noun := Singular(Last(words))
	// "movies" and "caches" lose too much as plurals, so their singulars lose it too.
	switch {
	case strings.HasSuffix(noun, "ie") && len(noun) > len("tie"):
		noun = strings.TrimSuffix(noun, "ie") + "y"
	case strings.HasSuffix(noun, "che"):
		noun = strings.TrimSuffix(noun, "e")
	}
	return strings.Join(words[:len(words)-1], "") + noun
}

// StemOf returns the stem of a name.
func StemOf(name string) string { return Stem(Split(name)) }

// Bounds on the search for the name before a value.
const (
	longestGap  = len(`": `)
	longestName = 64
)

// Before returns the words of the name that text ends in, less a final "id".
//
//	"/shelves/3?book_id=" gives book
func Before(text string) []string {
	end := scalar.RunStart(text, len(text), longestGap, func(c byte) bool { return !scalar.IsAlnum(c) })
	words := Split(text[scalar.RunStart(text, end, longestName, scalar.IsWordByte):end])
	if IDs[Last(words)] {
		return words[:len(words)-1]
	}
	return words
}

// A Set is a list of words.
type Set map[string]bool

// SetOf makes a set of the words between white space.
func SetOf(words string) Set {
	set := Set{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// HasAny reports whether one of the words is in the set.
func (s Set) HasAny(words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return s[word] })
}

// endInID are ordinary words, and the ids that are no kind's.
var endInID = SetOf(`paid unpaid prepaid postpaid overpaid valid invalid grid void avoid liquid solid fluid hybrid android rapid acid
	humid pyramid raid said vivid rigid orchid centroid asteroid lipid amid forbid outbid aid bid lid mid did kid maid braid
	uuid guid uid`)

// SplitKey is Split, and also parts an id from the kind that it is joined to.
//
//	"hostids" gives host, ids; "sid" gives s, id; "paid" gives paid
func SplitKey(name string) []string {
	words := Split(name)
	last := Last(words)
	kind, isJoined := strings.CutSuffix(strings.TrimSuffix(last, "s"), "id")
	if !isJoined || kind == "" || endInID[kind+"id"] {
		return words
	}
	return append(words[:len(words)-1], kind, last[len(kind):])
}
