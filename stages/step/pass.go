package step

import (
	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/judge"
	"github.com/fidelity/fidelity/stages/report"
)

// A Pass is a named rule that excuses differences. The report counts what each pass excused.
type Pass struct {
	// Name is what --pass and --no-pass take: lower-case words joined by hyphens.
	Name string
	// Doc says in one line what it excuses. Help shows it.
	Doc string
	// Excuse is asked, in walk order, about each difference that no earlier pass excused.
	// It is called from several goroutines, and must not keep the Place.
	Excuse func(*Place) bool
}

// A Place is one difference between the live body and the environment's.
type Place judge.Place

// Values returns the two sides' values. One is absent for a missing or an extra field.
// A body of text is one string at the root.
func (p *Place) Values() (live, env jsonview.Value) { return (*judge.Place)(p).Values() }

// Category returns what the difference is reported as unless it is excused.
func (p *Place) Category() report.Category { return (*judge.Place)(p).Category() }

// Field returns the name of the member at the place or, for an element, of the array.
func (p *Place) Field() string { return (*judge.Place)(p).Name() }

// Pointer returns the place's pointer in the live body.
func (p *Place) Pointer() string { return (*judge.Place)(p).Pointer() }

// Call returns the live request and its tool, which is nil if only the translated request has one.
func (p *Place) Call() (*evidence.Request, *evidence.Tool) { return (*judge.Place)(p).Call() }

// Identify takes the two values for one id of a collection, and reports whether the id map allows that: a pair must
// be one-to-one. Later requests are translated with it. Returning its result from Excuse maps where true would mask.
func (p *Place) Identify(collection string) bool {
	return judge.Identify((*judge.Place)(p), collection)
}
