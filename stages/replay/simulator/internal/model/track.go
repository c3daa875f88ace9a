package model

import (
	"slices"
	"strconv"
	"strings"
)

// A Track is how a route's rules fared on the capture's own calls. It grades the calls that come later.
type Track struct {
	// Name is the route as people read it.
	Name string
	// Unruled holds the fields that the route's calls were seen to change, and that its rules do not.
	Unruled []*Unruled

	tallies map[trait]*tally
	// reaches holds the tables in which the route's calls were seen to change a row.
	reaches []*Table
	// creates counts the recorded calls that made a row, and required holds the members that all of those sent.
	creates  int
	required []string
}

// A tally counts the recorded calls that have a trait.
type tally struct {
	// recorded counts them all, and unexplained those that the rules get wrong though they were learned from them.
	recorded, unexplained int
	// predicted and mispredicted count those that were hidden from the learner.
	predicted, mispredicted int
}

// An Unruled is a field that calls change in a way that no rule gives.
type Unruled struct {
	Table *Table
	// Column is "" where whole rows come or go.
	Column string
	// Own says that only the rows which the calls wrote were seen to change.
	Own     bool
	Entries []*Recording
}

// Field names what changes, as "books.year" or "the rows of books".
func (u *Unruled) Field() string {
	if u.Column == "" {
		return "the rows of " + u.Table.Name
	}
	return u.Table.Name + "." + u.Column
}

// A Prediction says how a call was answered by rules that were learned without it.
type Prediction uint8

// The predictions.
const (
	NotHidden Prediction = iota
	Predicted
	Mispredicted
)

// Track returns the route's record. It must not change once the model is learned.
func (h *Handler) Track() *Track { return &h.track }

// Add counts one recorded call. Calls come in order.
func (t *Track) Add(trial *Trial) {
	if t.tallies == nil {
		t.tallies = map[trait]*tally{}
	}
	for _, tr := range trial.traits {
		if t.tallies[tr] == nil {
			t.tallies[tr] = &tally{}
		}
		t.tallies[tr].recorded++
	}
	if slices.Contains(trial.traits, trait{kind: succeeds, name: createView}) {
		t.addCreate(trial.traits)
	}
	for _, change := range trial.Changes {
		if !slices.Contains(t.reaches, change.Table) {
			t.reaches = append(t.reaches, change.Table)
		}
	}
	for _, missed := range trial.Missed {
		t.AddUnruled(missed)
	}
}

func (t *Track) addCreate(traits []trait) {
	if t.creates++; t.creates > 1 {
		t.required = slices.DeleteFunc(t.required, func(name string) bool { return !sends(traits, name) })
		return
	}
	for _, tr := range traits {
		if tr.kind == sendsMember && !strings.Contains(tr.name, ".") && !slices.Contains(t.required, tr.name) {
			t.required = append(t.required, tr.name)
		}
	}
}

func sends(traits []trait, member string) bool {
	return slices.ContainsFunc(traits, func(tr trait) bool { return tr.kind == sendsMember && tr.name == member })
}

// AddUnruled notes a field that no rule explains, with one recording.
func (t *Track) AddUnruled(missed Unruled) {
	at := slices.IndexFunc(t.Unruled, func(u *Unruled) bool { return u.Table == missed.Table && u.Column == missed.Column })
	if at < 0 {
		t.Unruled = append(t.Unruled, &missed)
		return
	}
	known := t.Unruled[at]
	known.Own = known.Own && missed.Own
	if !endsWith(known.Entries, missed.Entries[0]) {
		known.Entries = append(known.Entries, missed.Entries[0])
	}
}

// Score notes how a call fared, once all have been added. A right answer speaks for each of its traits. A wrong one
// is put down to the rarest, since the others have more calls to speak for them.
func (t *Track) Score(trial *Trial, prediction Prediction) {
	tested := slices.DeleteFunc(slices.Clone(trial.traits), func(tr trait) bool { return !tr.mustBePredicted() })
	rarest := 0
	for i, tr := range tested {
		if n := t.tallies[tr].recorded; i == 0 || n < rarest {
			rarest = n
		}
	}
	for _, tr := range tested {
		tally := t.tallies[tr]
		switch {
		case trial.Right && prediction == Predicted:
			tally.predicted++
		case tally.recorded > rarest: // A rarer trait takes the blame.
		case !trial.Right:
			tally.unexplained++
		case prediction == Mispredicted:
			tally.mispredicted++
		}
	}
}

// Rarest returns how many recorded calls share the rarest trait that a prediction can test, or zero if there is none.
func (t *Track) Rarest(trial *Trial) (calls int) {
	for _, tr := range trial.traits {
		if n := t.tallies[tr].recorded; tr.mustBePredicted() && (calls == 0 || n < calls) {
			calls = n
		}
	}
	return calls
}

// doubt notes what the record says against the call in flight.
func (t *Track) doubt(q *inquiry, h *Handler) {
	if len(h.Recordings) == 0 {
		q.doubt(Doubt{Assumed, "the route was never recorded, and is guessed from those of other tables"})
		return
	}
	if len(q.traits) == 0 {
		q.doubt(untested)
	}
	for _, tr := range q.traits {
		q.doubt(t.doubtOf(tr))
	}
	if slices.Contains(q.traits, trait{kind: succeeds, name: createView}) {
		for _, name := range t.required {
			if !sends(q.traits, name) {
				q.doubt(Doubt{Assumed, "no recorded call creates a row without " + name})
			}
		}
	}
	for _, u := range t.Unruled {
		if w := h.Writes[""]; u.Own && w != nil && w.Reply != nil && w.Reply.View != nil && w.Reply.View.Shows(u.Column) {
			q.doubt(Doubt{Assumed, "no rule explains what the call does to " + u.Field()})
		}
	}
	if !h.Reads && slices.ContainsFunc(q.traits, func(tr trait) bool { return tr.kind == succeeds }) && h.hasUnknownCause() {
		q.doubt(Doubt{Assumed, "a guard may be missing: the route has a recorded error whose cause is not known"})
	}
}

// hasUnknownCause reports whether some recorded error of the route is given only for that very request.
func (h *Handler) hasUnknownCause() bool {
	return slices.ContainsFunc(h.Guards, (*Guard).hasUnknownCause)
}

func (g *Guard) hasUnknownCause() bool {
	_, same := g.Test.(SameRequest)
	return same
}

func (t trait) hasUnknownCause() bool { return t.guard != nil && t.guard.hasUnknownCause() }

// rightPerWrong is how many right predictions outweigh a wrong one. A hidden call may be the only one to show some rule,
// which the served model then has.
const rightPerWrong = 4

func (t *Track) doubtOf(tr trait) Doubt {
	tally := t.tallies[tr]
	switch {
	case tally == nil && tr.isMild():
		return Doubt{Seen, "no recorded call " + tr.String()}
	case tally == nil:
		return Doubt{Assumed, "no recorded call " + tr.String()}
	case !tr.mustBePredicted():
		return Doubt{}
	case tally.unexplained > 0:
		return Doubt{Assumed, "the rules do not explain a recorded call that " + tr.String()}
	case tally.recorded == 1 && tally.predicted == 0:
		return Doubt{Seen, "only one recorded call " + tr.String()}
	case tally.mispredicted*rightPerWrong > tally.predicted:
		return Doubt{Seen, "a hidden call that " + tr.String() + " was predicted wrongly"}
	case tally.predicted == 0:
		return Doubt{Seen, "no hidden call that " + tr.String() + " was predicted"}
	}
	return Doubt{}
}

func plural(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}
