package words

import (
	"slices"
	"strings"

	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// otherRank is the keyRank of a name that suggests no key.
var OtherRank = len(IDs) + len(Names)

// KeyRank orders the members that may be a key: ids, then names, then the rest.
func KeyRank(name string) int {
	folded := model.Fold(name)
	if at := slices.Index(IDs, folded); at >= 0 {
		return at
	}
	if at := slices.Index(Names, folded); at >= 0 {
		return len(IDs) + at
	}
	return OtherRank
}

// EndsLikeKey reports whether a name such as "clientId" or "project_key" ends in a word for a key.
func EndsLikeKey(name string) bool {
	name = model.Fold(name)
	return pick.Some(keyEndings, func(ending string) bool { return strings.HasSuffix(name, ending) })
}

var keyEndings = Of("id key name slug")

// Stem folds a name, and drops a plural's ending and any "id" after it.
func Stem(name string) string {
	name = model.Singular(model.Fold(Label(name)))
	for _, suffix := range [...]string{"uuid", "id"} {
		if rest, ok := strings.CutSuffix(name, suffix); ok && len(rest) > 2 {
			return model.Singular(rest)
		}
	}
	return name
}
