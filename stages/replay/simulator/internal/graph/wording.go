package graph

import (
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/names"
	"github.com/fidelity/fidelity/stages/internal/scalar"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// wordsFor returns each way to write one type's name, followed by the same way to write another's.
//
//	book, author, Book, Author, books, authors, …
func wordsFor(from, to *Type) (pairs []string) {
	if from == to {
		return nil
	}
	spellings := func(t *Type) []string {
		words := names.Split(t.Noun)
		snake, spaced := strings.Join(words, "_"), strings.Join(words, " ")
		title := ""
		for _, word := range words {
			title += strings.ToUpper(word[:1]) + word[1:]
		}
		return []string{snake, spaced, title, Plural(snake), Plural(spaced), Plural(title)}
	}
	theirs, ours := spellings(from), spellings(to)
	for i := range theirs {
		pairs = append(pairs, theirs[i], ours[i])
	}
	return pairs
}

// Plural returns the plural of a noun.
func Plural(noun string) string {
	switch {
	case names.Singular(noun) != noun:
		return noun
	case strings.HasSuffix(noun, "y") && !strings.HasSuffix(noun, "ey") && !strings.HasSuffix(noun, "ay"):
		return strings.TrimSuffix(noun, "y") + "ies"
	case strings.HasSuffix(noun, "s") || strings.HasSuffix(noun, "x") || strings.HasSuffix(noun, "ch"):
		return noun + "es"
	}
	return noun + "s"
}

// replaceWords replaces the first of each pair with the second, where it stands as a word of its own.
func replaceWords(text string, pairs []string) string {
	isLetter := func(at int) bool { return at >= 0 && at < len(text) && scalar.IsAlnum(text[at]) }
	var out strings.Builder
next:
	for at := 0; at < len(text); {
		for i := 0; i < len(pairs) && !isLetter(at-1); i += 2 {
			if old := pairs[i]; old != "" && strings.HasPrefix(text[at:], old) && !isLetter(at+len(old)) {
				out.WriteString(pairs[i+1])
				at += len(old)
				continue next
			}
		}
		out.WriteByte(text[at])
		at++
	}
	return out.String()
}

// reworded returns a value with replace applied to each of its strings.
func reworded(v Value, replace func(string) string) Value {
	switch v.Kind() {
	case jsonview.String:
		return model.Str(replace(v.Text()))
	case jsonview.Array:
		elements := model.Elements(v)
		for i := range elements {
			elements[i] = reworded(elements[i], replace)
		}
		return model.ArrayOf(elements)
	case jsonview.Object:
		var o Object
		for name, member := range v.Members() {
			o.Set(name, reworded(member, replace))
		}
		return o.Value()
	}
	return v
}
