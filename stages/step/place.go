package step

import (
	"iter"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/idmap"
	"github.com/fidelity/fidelity/stages/internal/judge"
	"github.com/fidelity/fidelity/stages/internal/names"
	"github.com/fidelity/fidelity/stages/internal/walk"
	"github.com/fidelity/fidelity/stages/report"
)

// A Place is one difference between the live body and the environment's.
type Place judge.Handle[judge.Place]

// Values returns the two sides' values. One is absent for a missing or an extra field.
// A body of text is one string at the root.
func (p *Place) Values() (live, env jsonview.Value) {
	at := judge.PlaceOf(p)
	return at.Live, at.Env
}

// Category returns what the difference is reported as unless it is excused.
func (p *Place) Category() report.Category { return judge.PlaceOf(p).Category }

// Field returns the name of the member at the place or, for an element, of the array.
func (p *Place) Field() string {
	at := judge.PlaceOf(p)
	if at.Kind == walk.Extra {
		return at.Env.Key()
	}
	return at.Field.Name
}

// Pointer returns the place's pointer in the live body.
func (p *Place) Pointer() string {
	at := judge.PlaceOf(p)
	return at.Turn.Walker.Pointer(&at.Node, walk.InLive)
}

// Call returns the live request and its tool, which is nil if only the translated request has one.
func (p *Place) Call() (*evidence.Request, *evidence.Tool) {
	turn := judge.PlaceOf(p).Turn
	return turn.Request, turn.Match.Tool
}

// Step returns the step that the place is in, and through it the probe.
func (p *Place) Step() *Learned { return judge.PlaceOf(p).Passes.Step().(*Learned) }

// Memory returns the probe's id map.
func (p *Place) Memory() *Memory { return (*Memory)(judge.PlaceOf(p).Turn.Memory.Handle()) }

// Parents yields the two sides' containers round the place, the nearest first. They hold its sibling fields.
func (p *Place) Parents() iter.Seq2[jsonview.Value, jsonview.Value] {
	return func(yield func(live, env jsonview.Value) bool) {
		at := judge.PlaceOf(p)
		w := &at.Turn.Walker
		for n := w.Parent(&at.Node); n != nil && yield(n.Live, n.Env); {
			n = w.Parent(n)
		}
	}
}

// A Fact is something that may be true of a place. Facts join with |.
type Fact uint16

// The facts.
const (
	// Changed is two scalars that differ.
	Changed Fact = 1 << iota
	// Equal is two equal scalars. They are a difference only if the id map gives the live one another partner.
	Equal
	// Mapped is an id that was paired when this answer was learned from.
	Mapped
	// Element is in an array, and Keyed in an object whose keys are ids.
	Element
	Keyed
	// InEntity is inside an object that has an id, and OwnField directly in one of the answer's own entities.
	InEntity
	OwnField
	// Unrelated values may be about different things, so nothing should be learned from them.
	Unrelated
	// Ambiguous values are in elements that nothing tells apart, so they may be accepted but should not be mapped.
	Ambiguous
	// IDName and TimeName say that the field is named as an id, or as a time by the strict rules.
	IDName
	TimeName
	// WasEqual says that the field has had one value on both sides somewhere in the probe so far.
	WasEqual
	// InWrite is in the answer to a call that may change something.
	InWrite
	// HoldsTime says that an earlier pass excused two strings part by part, and that some part was a time.
	HoldsTime
)

// Is reports whether any of the facts is true of the place.
func (p *Place) Is(facts Fact) bool {
	at := judge.PlaceOf(p)
	for ; facts != 0; facts &= facts - 1 {
		if (facts & -facts).holdsAt(at) {
			return true
		}
	}
	return false
}

func (f Fact) holdsAt(p *judge.Place) bool {
	switch f {
	case Changed:
		return p.Kind == walk.Scalars
	case Equal:
		return p.Kind == walk.Equal
	case Mapped:
		return p.Is(walk.Mapped)
	case Element:
		return p.IsElement()
	case Keyed:
		return p.Is(walk.Keyed)
	case InEntity:
		return p.Is(walk.InEntity)
	case OwnField:
		return !p.IsRoot() && !p.IsElement() && p.Turn.Walker.Parent(&p.Node).Is(walk.OwnEntity)
	case Unrelated:
		return p.Is(walk.NoLearn)
	case Ambiguous:
		return p.Is(walk.Ambiguous)
	case IDName:
		return p.Field.IDName
	case TimeName:
		return p.Field.StrictTime
	case WasEqual:
		return p.Field.SawEqual
	case InWrite:
		return p.Turn.IsWrite
	case HoldsTime:
		return p.Excuse.HoldsTime
	}
	return false
}

// Words returns the field's name in lower-case words, less a final "id". The slice is shared: do not change it.
func (p *Place) Words() []string { return judge.PlaceOf(p).Field.Words }

// Reference reports whether the field's name suggests a reference, and whether its name and values together do.
func (p *Place) Reference() (named, likely bool) {
	at := judge.PlaceOf(p)
	likely = at.Turn.Memory.Fields.MayRefer(at.Field, at.IsElement())
	return at.Field.Named, likely
}

// Identify takes the two values for one id of a collection, and reports whether the id map allows that: a pair must
// be one-to-one. Later requests are translated with it. Returning its result from Excuse maps where true would mask.
func (p *Place) Identify(collection string) bool {
	at := judge.PlaceOf(p)
	if live, env := at.IDs(); at.Kind != walk.Scalars || live == "" || env == "" {
		return false
	}
	return at.Turn.Mode.Identify(at, names.StemOf(collection)) && p.Accept(IDValue)
}

// SameEntity is Identify with the collection left to the id map, which goes by the field's name and values. It may
// defer the verdict.
func (p *Place) SameEntity() bool {
	at := judge.PlaceOf(p)
	return at.Kind == walk.Scalars && at.Turn.Mode.SameEntity(at) && p.Accept(IDValue)
}

// Remember adds a pair of tokens to the id map unless either has a partner, and reports whether it did.
// Later requests are translated with it.
func (p *Place) Remember(pair *Pair) bool { return judge.PlaceOf(p).Remember((*idmap.Pair)(pair)) }

// Watch asks that [Pass.Observe] see the field's equal values from now on, even if they look like plain words.
// It returns a function that says whether [WasEqual] holds by then, for a deferred verdict.
func (p *Place) Watch() (wasEqual func() bool) {
	f := judge.PlaceOf(p).Field
	f.Pinned, f.Watched = true, true
	return func() bool { return f.SawEqual }
}

// Accept says what kind of value is being excused. It returns true, for Excuse to return.
func (p *Place) Accept(kind ValueKind) bool {
	judge.PlaceOf(p).Excuse.Kind = judge.ValueKind(kind)
	return true
}

// Accepted returns the kind of value that the place was excused as.
func (p *Place) Accepted() ValueKind { return ValueKind(judge.PlaceOf(p).Excuse.Kind) }

// Doubt has the excuse counted as unverified.
func (p *Place) Doubt() { judge.PlaceOf(p).Excuse.Unverified = true }

// Defer puts the excuse on trial: decide is called once the whole probe has been seen, and must not use the Place.
// Call it only on the way to returning true or, from [Pass.Observe], to put an earlier pass's excuse on trial.
func (p *Place) Defer(decide func() Verdict) {
	judge.PlaceOf(p).Defer(func() judge.Verdict { return judge.Verdict(decide()) })
}

// DeferOn is Defer for a verdict about a pair of tokens. If twins show that the pair only lacked evidence and that it
// recurs, their noise rule still holds it to the map.
func (p *Place) DeferOn(pair *Pair, decide func() Verdict) {
	judge.PlaceOf(p).Excuse.Token = (*idmap.Pair)(pair)
	p.Defer(decide)
}

// SetCategory changes what the difference is reported as unless a later pass excuses it.
func (p *Place) SetCategory(category report.Category) { judge.PlaceOf(p).Category = category }

// Claimed asks every pass's Claims a question about the place, and reports whether any said yes.
func (p *Place) Claimed(q Question) bool {
	at := judge.PlaceOf(p)
	return at.Passes.Claimed(at, judge.Question(q))
}
