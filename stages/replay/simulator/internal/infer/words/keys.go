package words

import (
	"slices"
	"strings"

	"github.com/fidelity/fidelity/stages/internal/names"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// OtherRank is the KeyRank of a name that suggests no key.
var OtherRank = len(IDs) + len(Names)

// LinkedID is JSON-LD's name for an object's address. The key ends it, and a list has one too.
const LinkedID = "@id"

// KeyRank orders the members that may be a key: ids, then names, then the rest.
func KeyRank(name string) int {
	if name == LinkedID {
		return OtherRank
	}
	folded := model.Fold(name)
	if at := slices.Index(IDs, folded); at >= 0 {
		return at
	}
	if at := slices.Index(Names, folded); at >= 0 {
		return len(IDs) + at
	}
	return OtherRank
}

// SuggestsKey reports whether a member has a usual name for a key, such as "id" or "slug".
func SuggestsKey(member string) bool { return KeyRank(member) < OtherRank }

// EndsLikeKey reports whether a name such as "clientId" or "project_key" ends in a word for a key.
func EndsLikeKey(name string) bool {
	name = model.Fold(name)
	return pick.Some(keyEndings, func(ending string) bool { return strings.HasSuffix(name, ending) })
}

var keyEndings = Of("id key name slug")

// shortestNoun keeps "grid" and "paid" whole.
const shortestNoun = 3

// Stem returns a key that the names of one thing share, in the singular or the plural and with or without "id".
//
//	movies, movie_id and movieIds have one stem
func Stem(name string) string {
	name = names.Singular(model.Fold(Label(name)))
	for _, suffix := range [...]string{"uuid", "id"} {
		if noun, ok := strings.CutSuffix(name, suffix); ok && len(noun) >= shortestNoun {
			return names.StemOf(noun)
		}
	}
	return names.StemOf(name)
}
