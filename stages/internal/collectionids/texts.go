package collectionids

import (
	"github.com/fidelity/fidelity/stages/internal/idmap"
	"github.com/fidelity/fidelity/stages/internal/judge"
	"github.com/fidelity/fidelity/stages/internal/names"
	"github.com/fidelity/fidelity/stages/internal/scalar"
	"github.com/fidelity/fidelity/stages/internal/walk"
)

// sameText judges a reference that is no counter. It is accepted at once if the two are known as one id, or if the
// field's name says that they are ids. Otherwise it is on trial, unless another pass claims it.
func (m *mode) sameText(p *judge.Place, live, env string) bool {
	f := p.Field
	pair, clash := m.ids.Texts.Find(live, env)
	switch {
	case pair != nil && pair.IsEntity():
		return true
	case pair != nil && f.IDName:
		pair.Unverified++
		m.acceptUnseen(p, m.ids.Texts, pair)
		return true
	case clash != nil && f.IDName:
		m.ids.Conflicts++
		return false
	case clash != nil || p.Is(walk.NoLearn):
		return false
	case f.StrictID && !p.IsElement() || f.IDName && eitherLooksRandom(live, env):
		m.learnNamedText(p, live, env)
		return true
	case scalar.AreGlobalIDs(live, env):
		return m.textOnTrial(p, live, env)
	case len(live) != len(env) || !scalar.IsWord(live) || !scalar.IsWord(env):
		return false
	case p.Passes.Claimed(p, judge.UnknownID):
		return false
	}
	return m.textOnTrial(p, live, env)
}

// learnNamedText maps a new pair under an id's name, as the strict rules would. A token inside it is paired too, as it
// may show elsewhere by itself; the id does not wait for that token's evidence.
//
//	"file_id": "uploads/9f86d081884c7d659a2f.png"
func (m *mode) learnNamedText(p *judge.Place, live, env string) {
	if !scalar.IsWord(live) && p.Passes.Claimed(p, judge.PartOfID) {
		p.Excuse.Deferred = p.Excuse.Deferred[:0]
	}
	pair := &idmap.Pair{Live: live, Env: env, Unverified: 1}
	if !p.Is(walk.Ambiguous) {
		p.Remember(pair)
	}
	m.acceptUnseen(p, m.ids.Texts, pair)
}

// textOnTrial holds if the pair shows as an entity's id later. It holds unverified if the field's name suggests a
// reference and the two look like fresh ids.
//
//	"owner": "k3x9a1b7c2d8e4f"
func (m *mode) textOnTrial(p *judge.Place, live, env string) bool {
	f := p.Field
	m.fields.Bind(f, p.IsElement())
	areGlobal, isSure := scalar.AreGlobalIDs(live, env), !p.Is(walk.Ambiguous)
	fresh := f.Named && (areGlobal || scalar.FreshDraws(live, env, scalar.MinRandomID) && !scalar.DifferInLabel(live, env))
	if !fresh && !areGlobal && !eitherLooksRandom(live, env) {
		return false
	}
	f.Accepted++
	if fresh && isSure {
		p.Remember(&idmap.Pair{Live: live, Env: env})
	}
	p.Defer(func() judge.Verdict {
		if m.ids.Texts.Confirms(live, env) {
			return judge.Verified
		}
		if isSure && m.namesOtherEntity(live, env) {
			return judge.Rejected
		}
		return judge.Unverified.If(fresh && (!f.SawEqual || f.Accepted >= severalValues))
	})
	return true
}

// namesOtherEntity reports whether an entity has shown either of two texts as its id, with another partner.
func (m *mode) namesOtherEntity(live, env string) bool {
	_, clash := m.ids.Texts.Find(live, env)
	return clash != nil && clash.IsEntity()
}

func (m *mode) IsIDAfter(words []string, live, env string) bool {
	noun, _ := m.ids.NounOf(words)
	mapped, ok := m.ids.Existing(noun).Lookup(m.Collection, live)
	return ok && mapped == env
}

// AssumeIDAfter handles an id in a URL whose entity has not been seen yet. It holds if the entity shows later, or the
// two sides ask for it. Failing that, it holds unverified where the field is never equal and its numbers are one-to-one.
//
//	"/books/1" and "/books/3", then "/books/2" and "/books/4"
func (m *mode) AssumeIDAfter(p *judge.Place, words []string, live, env string) bool {
	noun, _ := m.ids.NounOf(words)
	inURLs, f := m.ids.InURLs(noun), p.Field
	pair, clash := inURLs.Find(live, env)
	if clash != nil || m.ids.Existing(noun).Contradicts(live, env) {
		return false
	}
	if pair == nil {
		pair = inURLs.Put(&idmap.Pair{Live: live, Env: env})
	}
	f.InURLs++
	p.Defer(func() judge.Verdict {
		switch ids := m.ids.Existing(noun); {
		case ids.Confirms(live, env):
			return judge.Verified
		case ids.Contradicts(live, env) || inURLs.IsOutOfStep(pair):
			return judge.Rejected
		case m.Memory.Asked[[2]string{live, env}] == noun:
			return judge.Verified
		}
		namesKind := names.IsPlural(words) || m.ids.IsCollection(noun)
		mayBeIDs := m.ids.SawShifted || !m.ids.SawNumbered && namesKind
		return judge.Unverified.If(mayBeIDs && f.InURLs >= severalValues && !f.SawEqual)
	})
	return true
}
