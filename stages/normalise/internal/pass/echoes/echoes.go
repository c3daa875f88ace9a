// Package echoes is the pass that compares the values in an answer with those that its client sent.
//
//  1. If one side gives a value back under the name that it was sent under, so must the other. This takes back the
//     excuses of earlier passes, which accept any two new ids.
//  2. Two values that each client made up for itself, and got back, agree (made_up.go).
package echoes

import (
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/names"
	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/internal/scalar"
	"github.com/fidelity/fidelity/stages/internal/sent"
	"github.com/fidelity/fidelity/stages/step"
)

// Pass accepts each client's own made-up values, and rejects an echo that only one side gives.
//
//	both clients send "tax_id": "DE12345", and one side answers "DE99999"
var Pass = step.Pass{
	Name:    "echoes",
	Doc:     "a value that each client made up and got back; if one side gives a value back, both must",
	Prepare: prepare,
	Excuse:  excuse,
	Spans:   []step.SpanRule{{Rank: 35, Explain: madeUpWord}}, // before ids and new tokens, which it may look like
	Claims:  claims,
	Observe: observe,
}

// A ledger is what one probe's clients have sent.
type ledger struct {
	// live and env hold the ids and tokens that each client sent, by their value.
	live, env map[string][]sending
	// key is the last segment of each side's path, in the step in flight.
	key struct{ live, env string }
	madeUp
}

// A sending is one value of one request.
type sending struct {
	name string
	step *step.Replayed
	// lasts says that later answers are held to it too, since a write has stored it.
	lasts bool
}

func prepare(s *step.Replayed) bool {
	l := step.State[ledger](s.Probe)
	live, env := s.Sides()
	l.key.live, l.key.env = "", ""
	if len(s.Live.Args) == 0 && live.Request.Query == "" && live.Request.Body.Text == "" {
		return false
	}
	isWrite := protocol.MayWrite(live.Request)
	isStored := isWrite && protocol.Delivered(live.Request, live.Status, live.Body) && protocol.EndedAlike(live.Status, env.Status)
	sent.Each(live.Request, env.Request, func(v *sent.Value) {
		if v.Unlike {
			return
		}
		if isWrite && s.Answer.Recorded != nil && v.Live != v.Env {
			l.madeUp.add(s.Probe.Memory, v.Live, v.Env)
		}
		if v.Part != sent.Path {
			// A number that an environment was sent as it stood may only have lacked a translation.
			isSure := s.Answer.Recorded != nil || v.Live != v.Env || !scalar.IsCounter(v.Live)
			l.add(v, sending{name: v.Name, step: s, lasts: isStored && isSure})
		} else if v.Depth == 0 && len(s.Live.Args) > 0 {
			l.key.live, l.key.env = v.Live, v.Env
		}
	})
	return false
}

func (l *ledger) add(v *sent.Value, how sending) {
	isBlank := scalar.IsBlankID(v.Live) && v.Name != "id" // Calls may be numbered from 0.
	if isBlank || len(v.Live) > scalar.LongestWord || strings.Contains(v.Live, " ") {
		return // No earlier pass takes it for an id or a token.
	}
	if l.live == nil {
		l.live, l.env = map[string][]sending{}, map[string][]sending{}
	}
	l.live[v.Live], l.env[v.Env] = withSending(l.live[v.Live], how), withSending(l.env[v.Env], how)
}

// mostNames bounds the names that are kept for one value. The oldest go first.
const mostNames = 16

func withSending(all []sending, how sending) []sending {
	if i := slices.IndexFunc(all, func(s sending) bool { return s.name == how.name }); i >= 0 {
		all[i].step, all[i].lasts = how.step, how.lasts || all[i].lasts
		return all
	}
	return append(all[max(0, len(all)-mostNames+1):], how)
}

// observe takes back an excuse where only one side echoes.
func observe(p *step.Place) {
	if !p.Is(step.Changed) || p.Accepted() == step.TimeValue {
		return // Times have their own rules.
	}
	if p.Accepted() == step.OtherValue && !holdsOrigin(p) {
		return // It was not taken for an id, but by a rule that knows the values, such as a user's for letter case.
	}
	l := step.State[ledger](p.Step().Probe)
	if live, env := l.echoes(p); live != env || l.losesKey(p) {
		p.Defer(func() step.Verdict { return step.Rejected })
	}
}

func holdsOrigin(p *step.Place) bool {
	live, _ := p.Values()
	origin, _ := p.Memory().Origins()
	return origin != "" && strings.Contains(live.Text(), origin)
}

// echoes reports whether each side's value is one that its client sent under the place's name.
func (l *ledger) echoes(p *step.Place) (live, env bool) {
	liveValue, envValue := p.Values()
	lives, envs := l.live[liveValue.Text()], l.env[envValue.Text()]
	if len(lives)+len(envs) == 0 {
		return false, false
	}
	kind := kindAt(p)
	// A parent is another kind of thing in each request, so only this one counts.
	mayLast := kind != "" && !names.Relatives[kind] && !names.Wrappers[kind] && !p.Is(step.Mapped)
	fits := func(s sending) bool {
		return (s.step == p.Step().Replayed || s.lasts && mayLast) && kindOf(s.name) == kind
	}
	return slices.ContainsFunc(lives, fits), slices.ContainsFunc(envs, fits)
}

// kindOf returns what a name says of its value, less that it is an id: "owner" for owner_id and for ownerIds.
func kindOf(name string) string {
	words := names.SplitKey(name)
	if names.IDs[names.Last(words)] {
		words = words[:len(words)-1]
	}
	return names.Stem(words)
}

// kindAt is kindOf for a place. An own id goes by the member that its object is under: {"owner": {"id": 7}}.
func kindAt(p *step.Place) string {
	if !names.IsOwnID(p.Field()) {
		return kindOf(p.Field())
	}
	for parent := range p.Parents() {
		if key := parent.Key(); key != "" {
			return kindOf(key)
		}
	}
	return ""
}

// losesKey reports whether the live entity shows the key that it was asked for by, and the other shows its own nowhere.
//
//	GET /issues/3 on both sides, answered with "number": 3 and "number": 4
func (l *ledger) losesKey(p *step.Place) bool {
	live, _ := p.Values()
	if l.key.live == "" || live.Text() != l.key.live || !p.Is(step.OwnField) {
		return false
	}
	for _, env := range p.Parents() {
		return !shows(env, l.key.env)
	}
	return false
}

// shows reports whether an object has a value as a member, or as the id of one.
func shows(object jsonview.Value, value string) bool {
	for _, member := range object.Members() {
		if member.Text() == value || member.Get("id").Text() == value {
			return true
		}
	}
	return false
}
