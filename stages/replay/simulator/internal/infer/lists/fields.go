package lists

import (
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

var nameWords = words.Of("name title username login slug")

// isColumn reports whether a path is a member of the row itself.
func isColumn(at model.Path) bool { return len(at) == 1 }

func isName(at model.Path) bool { return isColumn(at) && nameWords.Has(at[0]) }

// isLink reports whether a field is named as a URL is.
func isLink(at model.Path) bool { return words.Links.Inside(at[len(at)-1]) }

// isKeyName reports whether a member is named as an id or a name is.
func isKeyName(name string) bool { return words.KeyRank(name) < words.OtherRank }

func kindAt(t *facts.Table, at model.Path) jsonview.Kind {
	return t.Fields[model.Fold(at.String())].Kind
}

// varies reports whether some values are not all the same.
func varies(values []jsonview.Value) bool {
	return pick.Some(values, func(v jsonview.Value) bool { return v.Raw() != values[0].Raw() })
}

// textPaths returns the paths that hold free text.
func textPaths(t *facts.Table) []model.Path {
	return pick.Filter(t.Paths, func(at model.Path) bool { return holdsText(t, at) })
}

func holdsText(t *facts.Table, at model.Path) bool {
	if t.Column(at[0]).Embeds != nil {
		return false // It is another row's.
	}
	if kind := kindAt(t, at); kind != jsonview.String && !layout.IsContainer(kind) {
		return false
	}
	if words.Links.Inside(at.String()) || words.Types.Has(at[0]) {
		return false
	}
	var texts []string
	for _, v := range t.Sampled {
		texts = append(texts, v.Row.Texts(at)...)
	}
	return pick.Some(texts, func(text string) bool { return text != "" }) && !pick.Some(texts, isMachineText)
}

// isMachineText reports whether a text is a URL, a token or a time.
func isMachineText(text string) bool {
	const shortestToken = 12 // A threshold of evidence: a shorter code, such as a part's number, may be searched for.
	if len(text) >= shortestToken && words.LooksRandom(text) {
		return true
	}
	return strings.HasPrefix(text, "http") || layout.IsTime(model.Str(text))
}

// searchPaths returns the text that a search most likely covers: not the states, the references or what all rows share.
func searchPaths(t *facts.Table) []model.Path {
	const leastToShare = 3 // A threshold of evidence: two rows may have one text by chance.
	all := textPaths(t)
	free := pick.Filter(all, func(at model.Path) bool {
		if words.States.Inside(at[0]) || t.Reference(at[0]) != nil {
			return false
		}
		values := t.Values(at)
		return len(values) < leastToShare || varies(values)
	})
	if len(free) == 0 {
		return all
	}
	return free
}
