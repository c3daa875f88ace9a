package collectionids

import (
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/entity"
	"github.com/fidelity/fidelity/stages/internal/fields"
	"github.com/fidelity/fidelity/stages/internal/idmap"
	"github.com/fidelity/fidelity/stages/internal/pairing"
	"github.com/fidelity/fidelity/stages/internal/scalar"
	"github.com/fidelity/fidelity/stages/internal/walk"
)

// deepestPairing caps the nested arrays that are paired by likeness, since each reads all that is inside it. Those
// further in go by position, which shows every difference, and teach no ids.
const deepestPairing = 64

// Array pairs by position if every pair is alike there, and otherwise by likeness.
func (m *mode) Array(n walk.Node) {
	if m.paired == deepestPairing {
		e := walk.ElementsOf(&n)
		e.SetPairs(pairing.ByPosition(len(e.Live), len(e.Env), pairing.Weak))
		m.Walker.Elements(&n, e)
		return
	}
	if !entity.SortedByRandomID(n.Live, false) && m.Walker.TryInPlace(&n) {
		return
	}
	e := walk.ElementsOf(&n)
	e.SetPairs(m.pairByLikeness(&n, e.Live, e.Env))
	m.paired++
	m.Walker.Elements(&n, e)
	m.paired--
}

// MayVary allows a leaf that differs between runs, unless it is an id that is known to be another entity's.
func (m *mode) MayVary(n walk.Node) bool {
	if n.Live.Kind() != n.Env.Kind() || !m.isUnstable(n.Field, n.IsElement(), n.Live) {
		return false
	}
	if !n.Field.OwnID {
		return true
	}
	live, env := n.IDs()
	known, ok := m.ownCollection(&n, live).Lookup(m.Collection, live)
	return !ok || known == env
}

// isUnstable reports whether a leaf is of a kind that differs between two runs: an id, a time, a token or a URL.
func (m *mode) isUnstable(f *fields.Field, inArray bool, v jsonview.Value) bool {
	switch v.Kind() {
	case jsonview.Number:
		return f.IDName || f.StrictTime || scalar.EpochDigits(v.Raw()) > 0 || m.fields.MayRefer(f, inArray)
	case jsonview.String:
		text := v.Text()
		if f.IDName || looksUnstable(text) {
			return true
		}
		return scalar.IsCounter(text) && m.fields.MayRefer(f, inArray) || m.ids.Texts.IsRenamed(text)
	}
	return false
}

func looksUnstable(text string) bool {
	return scalar.MayHoldTime(text) || scalar.IsURL(text) || holdsNumberedName(text) || scalar.HoldsRandom(text)
}

// holdsNumberedName reports whether text names something by number, as "Closed #12" and "memos/5" do.
func holdsNumberedName(text string) bool {
	i := strings.LastIndexAny(text, "#/")
	return i > 0 && i+1 < len(text) && scalar.IsDigit(text[i+1]) && !scalar.IsDigit(text[i-1])
}

// isGivenName reports whether an id is a word that someone chose, such as "inbox", and so the same in every run.
func (m *mode) isGivenName(id jsonview.Value) bool {
	all, _ := scalar.Classes(id.Text())
	return id.Kind() == jsonview.String && all&(scalar.Digit|scalar.Upper) == 0 && !m.ids.Texts.IsRenamed(id.Text())
}

func (m *mode) pairByLikeness(n *walk.Node, live, env []jsonview.Value) []pairing.Pair {
	var leaves []pairing.Leaf // one buffer for all the elements
	fingerprints := func(elements []jsonview.Value) []pairing.Fingerprint {
		all := make([]pairing.Fingerprint, len(elements))
		for i, element := range elements {
			start := len(leaves)
			leaves = m.appendLeaves(leaves, element, position{field: n.Field, inEntity: n.Is(walk.InEntity), inArray: true})
			all[i] = pairing.NewFingerprint(entity.IDOf(element), leaves[start:])
		}
		return all
	}
	livePrints, envPrints := fingerprints(live), fingerprints(env)
	ids := m.ids.Existing(m.Walker.ObjectAt(n).Noun)
	return pairing.ByLikeness(livePrints, envPrints, m.through(ids), entity.SortedByRandomID(n.Live, false))
}

// through returns a function that looks counters up in ids, which may be nil, and other ids in the map of texts.
func (m *mode) through(ids *idmap.Collection) walk.KeyMap {
	return func(live string) (string, bool) {
		if scalar.IsCounter(live) {
			return ids.Lookup(m.Collection, live)
		}
		return m.ids.Texts.Lookup("", live)
	}
}

// A position is where a value is in an element.
type position struct {
	field             *fields.Field
	path              pairing.Path
	inEntity, inArray bool
}

// appendLeaves appends the leaves of a value that do not differ between runs.
func (m *mode) appendLeaves(leaves []pairing.Leaf, v jsonview.Value, at position) []pairing.Leaf {
	switch v.Kind() {
	case jsonview.Array:
		at.path, at.inArray = at.path.Element(), true
		for element := v.First(); element.Exists(); element = element.Next() {
			leaves = m.appendLeaves(leaves, element, at)
		}
	case jsonview.Object:
		object, inEntity := m.fields.Under(at.field, at.inEntity, v), at.inEntity || entity.OwnID(v).Exists()
		var f *fields.Field
		for member := v.First(); member.Exists(); member = member.Next() {
			key := member.Key()
			if scalar.IsDigits(key) || scalar.IsUUID(key) {
				leaves = m.appendLeaves(leaves, member, position{at.field, at.path.Entry(), inEntity, true})
				continue
			}
			f = object.Field(key, f)
			leaves = m.appendLeaves(leaves, member, position{f, at.path.Member(key), inEntity, false})
		}
	default:
		if !m.isUnstable(at.field, at.inArray, v) || at.field.IDName && m.isGivenName(v) {
			leaves = append(leaves, at.path.Leaf(v))
		}
	}
	return leaves
}

// JudgesEqualLists is true because with 1→2, the lists [1] and [1] name different entities.
func (*mode) JudgesEqualLists() bool { return true }

// List pairs the scalars whose ids are known, and the others in order.
func (m *mode) List(n walk.Node) {
	e := walk.ElementsOf(&n)
	mapping := func(i int) (string, bool) { return m.lookupElement(n.Field, scalar.IDText(e.Live[i])) }
	inPlace, anyMoved := len(e.Live) == len(e.Env), false
	for i := range e.Live {
		if wanted, ok := mapping(i); ok {
			anyMoved = anyMoved || wanted != scalar.IDText(e.Live[i])
			inPlace = inPlace && wanted == scalar.IDText(e.Env[i])
		}
	}
	if !anyMoved && !e.AreEqual() && pairing.SameValues(e.Live, e.Env) {
		m.Walker.Add(&n, walk.Order)
		return
	}
	byPosition := pairing.Sure
	if entity.SortedByRandomID(n.Live, false) && entity.SortedByRandomID(n.Env, false) {
		byPosition = pairing.Ambiguous
	}
	if inPlace {
		e.Pairs = pairing.ByPosition(len(e.Live), len(e.Env), byPosition)
		m.Walker.Elements(&n, e)
		return
	}
	matching := pairing.NewMatching(len(e.Live), len(e.Env))
	matching.JoinByKey(mapping, func(j int) string { return scalar.IDText(e.Env[j]) })
	if !anyMoved {
		liveValue := func(i int) (string, bool) { return pairing.ValueKey(e.Live[i]), true }
		matching.JoinByKey(liveValue, func(j int) string { return pairing.ValueKey(e.Env[j]) })
	}
	e.Reordered = pairing.Crosses(matching.Pairs())
	if len(e.Live) == len(e.Env) {
		matching.JoinRest(byPosition)
	}
	e.Pairs = matching.Pairs()
	m.Walker.Elements(&n, e)
}

func (m *mode) lookupElement(f *fields.Field, live string) (string, bool) {
	if !scalar.IsCounter(live) {
		return m.ids.Texts.Lookup("", live)
	}
	if !m.fields.MayRefer(f, true) {
		return "", false
	}
	return f.Target.Lookup("", live)
}
