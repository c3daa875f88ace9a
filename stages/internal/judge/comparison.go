package judge

import (
	"iter"
	"sync"
	"time"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/proof"
	"github.com/fidelity/fidelity/stages/report"
)

// An Exchange is one call with the two sides' answers.
type Exchange struct {
	// Request and Match are the live call, and Translated is the one that the environment answered.
	Request, Translated *evidence.Request
	Match               evidence.Match
	// Start is when the live call was made, or zero.
	Start time.Time

	LiveStatus, EnvStatus int
	Live, Env             jsonview.Value
	// Teaches says that the environment's answer was to this call, so that ids may be learned from it.
	Teaches   bool
	EnvOrigin string
	// Entities points at the answer's own entities or, with BareID, at the id of the one that it made.
	Entities string
	BareID   bool
	Proof    *proof.Write
}

// A Comparison is the places that one walk found in an Exchange. It is valid until the next Compare.
type Comparison struct {
	Exchange
	memory     *Memory
	collection string
	own        jsonview.Value // the live value at Entities

	frames []spot // the containers that were entered
	places []spot

	// trying is set while elements are walked by position in the hope that they pair so, and failed once they do not.
	trying, failed bool
	learned        bool  // the walk that teaches is over
	generated      space // the values that the generated pass has paired in this answer
	place          Place
}

// spareSpots holds the frames and places of probes that have ended, so that the next need not grow its own.
var spareSpots = sync.Pool{New: func() any { return new([2][]spot) }}

func (c *Comparison) borrowSpots() {
	spare := spareSpots.Get().(*[2][]spot)
	c.frames, c.places = spare[0], spare[1]
}

// returnSpots drops large buffers, which every later probe would have to clear.
func (c *Comparison) returnSpots() {
	if cap(c.frames)+cap(c.places) <= 4096 {
		clear(c.frames[:cap(c.frames)])
		clear(c.places[:cap(c.places)])
		spareSpots.Put(&[2][]spot{c.frames[:0], c.places[:0]})
	}
	c.frames, c.places = nil, nil
}

// Compare walks the two bodies once, and learns the ids that they teach.
func (m *Memory) Compare(x Exchange) *Comparison {
	c := &m.comparison
	*c = Comparison{Exchange: x, memory: m, frames: c.frames[:0], places: c.places[:0]}
	c.collection, c.own = Collection(x.Match, -1), x.Live.At(x.Entities)
	if x.EnvOrigin != "" {
		m.envOrigin = x.EnvOrigin
	}
	if IsWrite(x.Request.Method) {
		m.writes++
	}
	c.noteAsked()
	root := spot{live: x.Live, env: x.Env, parent: -1, index: -1, field: c.rootField()}
	if !x.Teaches || m.rules.References && x.LiveStatus/100 != x.EnvStatus/100 {
		root.flags = blind
	}
	if x.BareID && x.Entities == "" {
		root.flags |= ownID
	}
	c.walk(&root)
	for i := range c.places {
		if p := &c.places[i]; p.kind == keyPair && m.rules.References {
			c.learnKey(p)
		} else if m.rules.References {
			c.learnEntity(p)
		} else {
			c.learnStrict(p)
		}
	}
	c.learned = true
	return c
}

// IsWrite reports whether a method may change an application.
func IsWrite(method string) bool {
	return method == "POST" || method == "PUT" || method == "PATCH" || method == "DELETE"
}

// Places yields, in walk order, every place where the bodies differ. Each is valid until the next.
func (c *Comparison) Places() iter.Seq[*Place] {
	return func(yield func(*Place) bool) { c.yield(0, len(c.places), yield) }
}

func (c *Comparison) yield(from, to int, yield func(*Place) bool) bool {
	var deferred spot // inside the loop, it would be moved to the heap
	for i := from; i < to; i++ {
		p := &c.places[i]
		switch {
		case p.flags&muted != 0 || p.kind == keyPair:
		case p.kind == scalarList || p.kind == keyedObject:
			// How these pair depends on the ids that this very answer taught.
			start := len(c.places)
			if deferred = *p; deferred.kind == scalarList {
				c.list(&deferred)
			} else {
				c.mappedMembers(&deferred)
			}
			if !c.yield(start, len(c.places), yield) {
				return false
			}
		case p.kind != equalScalars || c.contradicted(p):
			c.place = Place{spot: *p, comparison: c, category: categories[p.kind], trials: c.place.trials[:0]}
			if !yield(&c.place) {
				return false
			}
		}
	}
	return true
}

// contradicted reports whether two equal values differ all the same, because the map gives the live one another partner.
func (c *Comparison) contradicted(p *spot) bool {
	m := c.memory
	if m.rules.Tokens {
		c.noteEqualToken(p)
	}
	if m.rules.References {
		return p.flags&clashed != 0 || c.equalReferenceClashes(p)
	}
	if p.flags&ownID == 0 {
		return false
	}
	id := idText(p.live)
	mapped, ok := m.spec.lookupIn(c.collection, id)
	return ok && mapped != id
}

// Differences compares two values by the strict rules, with nothing mapped or excused.
func Differences(a, b jsonview.Value) []Finding {
	var found []Finding
	for p := range NewMemory(Setting{}).Compare(Exchange{Request: &evidence.Request{}, Live: a, Env: b}).Places() {
		found = append(found, p.finding(""))
	}
	return found
}

var categories = [...]report.Category{
	equalScalars: report.Value, scalars: report.Value, unlike: report.Value, missing: report.MissingField,
	extra: report.ExtraField, length: report.Length, order: report.Order,
}
