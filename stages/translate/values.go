package translate

import (
	"slices"
	"strings"

	"github.com/fidelity/fidelity/stages/internal/fields"
	"github.com/fidelity/fidelity/stages/internal/idmap"
	"github.com/fidelity/fidelity/stages/internal/names"
	"github.com/fidelity/fidelity/stages/internal/protocol/resource"
	"github.com/fidelity/fidelity/stages/internal/scalar"
)

var (
	// operatorWords stand beside a field's name in a filter: filter[author][in].
	operatorWords = names.SetOf(`filter filters where selector eq neq ne in nin not exact is and or gt gte lt lte any all
		exclude include add remove set connect disconnect variables params input data value values`)
	// ownWords name, in a request, the ids of the call's own collection: ?after=7.
	ownWords = names.SetOf("key keys since after before starting ending max min")
)

// needsCollection reports whether a value can be looked up only once its collection is known.
func (t *translator) needsCollection(live string) bool {
	return t.memory.ByCollection && scalar.IsCounter(live)
}

// value translates a value of a query or a body. path is the names that lead to it.
func (t *translator) value(path []string, live string) (string, bool) {
	if t.needsCollection(live) {
		return t.number(path, live)
	}
	if env, ok := t.memory.Strict.Lookup(live); ok {
		return env, true
	}
	return t.text(live)
}

// number goes outwards through the names, to the first that says more than an operator or "id".
//
//	{"filter": {"author": {"in": [7]}}} names an author; {"ids": [7]} names the call's own kind
func (t *translator) number(path []string, live string) (string, bool) {
	// A procedure's bare arguments are mostly keys: deleteBook [7].
	own, isID := t.subject.Noun, len(path) == 0 || t.subject.IsProcedure && len(path) == 1
	for _, name := range slices.Backward(path) {
		if f := t.memory.Fields.Seen(own, name); f != nil && !f.OwnID && !f.Literal {
			if env, ok := throughField(f, live); ok {
				return env, true
			}
		}
		words := names.SplitKey(name)
		isID = isID || saysID(words)
		words = slices.DeleteFunc(words, saysNoKind)
		if len(words) > 0 {
			return t.namedNumber(own, words, isID, live)
		}
	}
	if !isID {
		return "", false
	}
	return t.memory.Collections.LookupAnywhere(own, t.host+resource.Collection(t.call), live)
}

func saysID(words []string) bool {
	if len(words) == 1 && (ownWords[words[0]] || words[0] == "include" || words[0] == "exclude") {
		return true
	}
	return names.IDs.HasAny(words)
}

func saysNoKind(word string) bool {
	return operatorWords[word] || names.IDs[word] || ownWords[word] || scalar.IsDigits(word)
}

// throughField looks a number up where an answer's field of the same name refers.
func throughField(f *fields.Field, live string) (string, bool) {
	if !f.Named && !f.Proved {
		return "", false
	}
	return f.Target.Lookup("", live)
}

// namedNumber tries the fields that the call's own entities spell in some way like these words, and then the
// collection that the words name.
func (t *translator) namedNumber(own string, words []string, isID bool, live string) (string, bool) {
	if !isID && names.Measures.HasAny(words) {
		return "", false
	}
	stem := names.Stem(words)
	for _, spelling := range []string{strings.Join(words, "_"), stem + "_id", stem + "Id", stem} {
		f := t.memory.Fields.Seen(own, spelling)
		if f == nil {
			continue
		}
		if f.Literal && !isID && names.Singular(spelling) == spelling {
			return "", false // The answers have shown that it is no reference.
		}
		if env, ok := throughField(f, live); ok {
			return env, true
		}
	}
	collections := t.memory.Collections
	noun, known := collections.NounOf(words)
	if env, ok := collections.Existing(noun).Lookup("", live); ok {
		return env, true
	}
	switch last := names.Singular(names.Last(words)); {
	case last == "parent" || last == "child":
		return collections.LookupAnywhere(own, "", live)
	case known:
		return collections.LookupAnywhere(noun, "", live)
	case names.NamesPerson(words) || words[0] == "user":
		return collections.LookupAnywhere("user", "", live)
	case isID:
		return collections.LookupDistinctive(live)
	}
	return "", false
}

// shortestRewritten is the shortest string that may hold a token and something more.
const shortestRewritten = 8

// text translates a string: the whole of it, or the parts that the passes rewrite.
func (t *translator) text(live string) (string, bool) {
	if pair := t.sendBack(live); pair != nil {
		return pair.Env, true
	}
	if len(t.memory.Rewriters) == 0 || len(live) < shortestRewritten {
		return "", false
	}
	var out []byte
	done := 0
	for i := range len(live) {
		if i < done || !scalar.IsWordByte(live[i]) || !scalar.StartsWord(live, i) {
			continue
		}
		n, env := t.memory.Rewrite(live, i)
		if n == 0 {
			continue
		}
		if n >= scalar.MinShortToken {
			t.sendBack(live[i : i+n])
		}
		t.rewrote = t.rewrote || env != live[i:i+n]
		out, done = append(append(out, live[done:i]...), env...), i+n
	}
	return string(out) + live[done:], done > 0
}

// sendBack returns the pair of a token or an id that a request holds, or nil. A client sends back only what it was
// issued, so this confirms the token.
func (t *translator) sendBack(live string) *idmap.Pair {
	pair := t.memory.Collections.Texts.ByLive(live)
	if pair == nil || pair.IsDoubtful() {
		return nil
	}
	pair.SentBack, pair.Confirmed = true, true
	return pair
}

// valueOrSame is value for callers that keep what cannot be translated.
func (t *translator) valueOrSame(path []string, live string) string {
	if env, ok := t.value(path, live); ok {
		return env
	}
	return live
}
