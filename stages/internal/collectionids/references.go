package collectionids

import (
	"slices"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/entity"
	"github.com/fidelity/fidelity/stages/internal/fields"
	"github.com/fidelity/fidelity/stages/internal/idmap"
	"github.com/fidelity/fidelity/stages/internal/judge"
	"github.com/fidelity/fidelity/stages/internal/names"
	"github.com/fidelity/fidelity/stages/internal/scalar"
	"github.com/fidelity/fidelity/stages/internal/walk"
)

const (
	// maxEquals is how many equal numbers a field may have before it is known to be no reference.
	maxEquals = 4
	// maxPairs caps the pairs that are kept of a field, and so the work of weighing it.
	maxPairs = 64
	// severalValues is how many accepted values it takes for a field's behaviour to be more than an accident.
	severalValues = 2
)

// SameEntity judges two values of a field through the one collection that the field is bound to.
func (m *mode) SameEntity(p *judge.Place) bool {
	live, env := p.IDs()
	if p.Is(walk.Clashed) || p.Field.NamesCall || scalar.IsBlankID(live) || scalar.IsBlankID(env) {
		return false
	}
	if p.Live.Kind() != p.Env.Kind() || !scalar.OneKindOfID(live, env) || p.Passes.Claimed(p, judge.AnyReference) {
		return false
	}
	switch {
	case p.Field.OwnID && !p.IsElement():
		m.learnOwnID(&p.Node) // Learning has not seen it if it is inside an object keyed by ids.
		m.holdStub(p)
		return p.Is(walk.Mapped)
	case scalar.IsCounter(live):
		return m.sameNumber(p, live, env)
	case p.Live.Kind() == jsonview.Number && !scalar.IsDigits(live):
		return false // 1.5 and -3 are no ids.
	}
	return m.sameText(p, live, env)
}

// sameNumber judges a numeric reference. One whose target has not been seen is accepted on trial if it is one-to-one.
func (m *mode) sameNumber(p *judge.Place, live, env string) bool {
	f := p.Field
	m.fields.Bind(f, p.IsElement())
	if f.Literal {
		return false
	}
	ids := m.collectionBeside(p)
	declared := ids != nil || f.IDName
	if ids == nil {
		ids = f.Target.Resolve()
	}
	pair, clash := ids.Find(live, env)
	if clash != nil {
		// The pair may be right for this parent's own children.
		known, _ := ids.Lookup(m.Collection, live)
		if known != env && f.IDName {
			m.ids.Conflicts++
		}
		return known == env
	}
	if pair == nil {
		pair = &idmap.Pair{Live: live, Env: env}
		if p.Is(walk.NoLearn) || !m.ids.FitsTargets(ids, live, env) {
			return ids.Explains(pair)
		}
		if !p.Is(walk.Ambiguous) {
			ids.Put(pair)
		}
	}
	m.acceptNumber(p, ids, pair, declared)
	return true
}

// acceptNumber accepts a pair for good if the field is known to refer, and otherwise on trial.
func (m *mode) acceptNumber(p *judge.Place, ids *idmap.Collection, pair *idmap.Pair, declared bool) {
	f := p.Field
	if len(f.Pairs) < maxPairs && !slices.Contains(f.Pairs, pair) {
		f.Pairs = append(f.Pairs, pair)
	}
	f.Accepted++
	explained := ids.Explains(pair)
	f.WasSent = f.WasSent || !f.Named && isOffByOne(pair) && m.wasSentHere(pair)
	alwaysMoves := len(f.Equals) == 0 && len(f.Pairs) >= severalValues && (!isOffByOne(pair) || f.WasSent)
	f.Proved = f.Proved || explained && (f.Named || alwaysMoves)
	keepsMoving := f.Named && !f.IsResult && f.Accepted > severalValues && m.ids.SawShifted
	switch {
	case !declared && !f.Proved && !keepsMoving:
		p.Defer(func() judge.Verdict { return m.settleNumber(f, ids, pair) })
	case !explained:
		pair.Unverified++
		m.acceptUnseen(p, ids, pair)
	}
}

// collectionBeside returns the collection that a sibling names, for a field that may refer to any, or nil.
//
//	{"collection": "books", "item": 7} or {"object_type": "book", "object_id": 7}
func (m *mode) collectionBeside(p *judge.Place) *idmap.Collection {
	words := p.Field.Words
	if len(words) != 1 || !names.Relatives[words[0]] || p.IsRoot() || p.IsListed() {
		return nil
	}
	sibling := m.Walker.Parent(&p.Node).Live.First()
	for n := 0; n < entity.MaxMembers && sibling.Exists(); n, sibling = n+1, sibling.Next() {
		if sibling.Kind() == jsonview.String && namesCollectionOf(sibling.Key(), words[0]) {
			noun, _ := m.ids.NounOf(names.Split(sibling.Text()))
			return m.ids.Of(noun)
		}
	}
	return nil
}

func namesCollectionOf(key, word string) bool {
	if key == "collection" || key == "table" || key == "model" {
		return true
	}
	words := names.Split(key)
	return len(words) == 2 && words[0] == word && (words[1] == "type" || words[1] == "kind")
}

// IsPlain stops the watch on a field that holds words, which can be neither a reference nor a token.
func (m *mode) IsPlain(f *fields.Field, v jsonview.Value) bool {
	if v.Kind() != jsonview.String || f.IDName || f.Pinned || f.Name == "" {
		return false
	}
	raw := v.Raw()
	return raw != `""` && !scalar.IsDigit(raw[1]) && !scalar.HoldsRandom(raw)
}

// Contradicts notes an equal value, and reports whether its field's collection maps it elsewhere.
//
//	with writer 2→3, "writer_id": 2 on both sides names two writers
func (m *mode) Contradicts(p *judge.Place) bool {
	id := scalar.IDText(p.Live)
	switch {
	case p.Is(walk.Clashed):
		return true
	case p.Is(walk.Mapped) || scalar.IsBlankID(id):
		return false
	case scalar.IsCounter(id):
		return m.contradictsNumber(p, id)
	}
	return m.contradictsText(p, id)
}

func (m *mode) contradictsText(p *judge.Place, id string) bool {
	f := p.Field
	f.Watched = f.IDName || f.Pinned || f.Name == ""
	if !f.IDName {
		return false
	}
	same, clash := m.ids.Texts.Find(id, id)
	if same == nil && clash == nil && !p.Is(walk.NoLearn|walk.Ambiguous) {
		m.ids.Texts.Put(&idmap.Pair{Live: id, Env: id})
	}
	return clash != nil && clash.Live == id
}

func (m *mode) contradictsNumber(p *judge.Place, id string) bool {
	f := p.Field
	m.fields.Bind(f, p.IsElement())
	if f.Literal {
		f.Watched = f.Name == "" // Whole answers of any kind share one field.
		return false
	}
	ids := f.Target.Resolve()
	known, mapped := ids.Lookup(m.Collection, id)
	if mapped && known != id || !mapped && ids.Contradicts(id, id) {
		// Either the reference is wrong, or the field never was one.
		f.Literal = !f.IDName && !f.Proved && f.Accepted < severalValues
		return !f.Literal
	}
	if len(f.Equals) <= maxEquals && !slices.Contains(f.Equals, id) {
		f.Equals = append(f.Equals, id)
	}
	if !f.Named && !f.Proved {
		f.Literal = len(f.Equals) > maxEquals
		return false
	}
	if !mapped && !p.Is(walk.NoLearn|walk.Ambiguous) && (f.IDName || f.Accepted > 0) {
		ids.Put(&idmap.Pair{Live: id, Env: id})
	}
	return false
}
