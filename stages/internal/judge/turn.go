package judge

import (
	"time"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/proof"
	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/internal/protocol/resource"
	"github.com/fidelity/fidelity/stages/internal/walk"
	"github.com/fidelity/fidelity/stages/report"
)

// An Exchange is one call with the two sides' answers. Its fields are public API, through step.Places.
type Exchange struct {
	// Request and Match are the live call, and Translated is the one that the environment answered.
	Request, Translated *evidence.Request
	Match               evidence.Match
	// Host is the one that the call went to, or "" if that is the application's own.
	Host string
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

// A Mode is one way to map ids: strictids or collectionids. Each Turn has its own.
type Mode interface {
	walk.Mode
	// Begin is called before the walk, and reports whether the two answers may teach ids.
	Begin() bool
	// Learn is offered every node that the walk kept, before any is judged.
	Learn(n *walk.Node)
	// Contradicts reports whether two equal values differ all the same, as the map gives the live one another partner.
	Contradicts(p *Place) bool

	// SameEntity reports whether two scalars that differ name one entity.
	SameEntity(p *Place) bool
	// Identify takes two scalars for one id of a noun, and reports whether the map allows that.
	Identify(p *Place, noun string) bool
	// IsIDAfter reports whether two numbers inside a text are one id of the collection that the words before name.
	IsIDAfter(words []string, live, env string) bool
	// AssumeIDAfter puts two such numbers on trial, and reports whether the map allows that.
	AssumeIDAfter(p *Place, words []string, live, env string) bool
}

// A Turn is the work on one step, from its walk until it is judged. Then a later step takes it over.
type Turn struct {
	*Exchange
	Memory *Memory
	Walker walk.Walker
	Mode   Mode
	// Collection is the path of the collection that the call names.
	Collection string
	IsWrite    bool

	place Place
}

// A Comparison is a step's own Exchange, and its claim on a Turn.
type Comparison struct {
	Exchange
	turn *Turn
}

// Begin starts the work on a step.
func (m *Memory) Begin(x Exchange) (*Comparison, *Turn) {
	t := m.spare
	if t == nil {
		t = &Turn{Memory: m}
		t.Mode = m.NewMode(t)
		t.Walker = walk.Walker{Mode: t.Mode, Fields: m.Fields}
	}
	c := &Comparison{Exchange: x, turn: t}
	m.spare, t.Exchange, t.Collection, t.IsWrite = nil, &c.Exchange, resource.Collection(x.Match), protocol.MayWrite(x.Request)
	if m.ByCollection {
		t.Collection = x.Host + t.Collection
	}
	return c, t
}

// Turn returns the work that c began, or nil if there is none or a later step has taken it over.
func (c *Comparison) Turn() *Turn {
	if c.turn == nil || c.turn.Exchange != &c.Exchange {
		return nil
	}
	return c.turn
}

// Walk goes through the two bodies, and returns the nodes to learn from.
func (t *Turn) Walk(teaches bool) []walk.Node {
	root := t.Memory.Fields.Root(t.Request, t.Match, t.Live)
	return t.Walker.Start(walk.Bodies{
		Live: t.Live, Env: t.Env, Field: root, Own: t.Live.At(t.Entities), BareID: t.BareID, Teaches: teaches,
	})
}

// Places visits, in the order of the live body, each place that differs or that has equal values which may teach.
// A place is valid until the next. After this a later step may take the turn over.
func (t *Turn) Places(passes Passes, visit func(*Place)) {
	p := &t.place
	p.Turn, p.Passes, p.handle.to = t, passes, p
	t.Walker.Each(func(n *walk.Node) {
		p.Node, p.Category, p.Excuse = *n, categories[n.Kind], Excuse{Deferred: p.Excuse.Deferred[:0]}
		visit(p)
	})
	t.Memory.spare = t
}

var categories = [...]report.Category{
	walk.Equal: report.Value, walk.Scalars: report.Value, walk.Unlike: report.Value,
	walk.Missing: report.MissingField, walk.Extra: report.ExtraField, walk.Length: report.Length, walk.Order: report.Order,
}
