package model

import (
	"slices"
	"strconv"
	"testing"
)

// Each moment is held against a state that was given the same changes one by one. They are asked from the last to the
// first, so the shared indexes are ahead of most.
func TestAMomentKnowsNothingOfLaterChanges(t *testing.T) {
	l := newLibrary(t)
	var timeline Timeline
	var changes []Change
	for i := range 5 * fewRows {
		change := Change{Key: strconv.Itoa(1 + i%(2*fewRows))}
		if i%7 != 0 {
			data := parse(t, `{"year":`+strconv.Itoa(i%3)+`}`)
			change.Row = &Row{Table: l.books, Key: change.Key, Seq: 10 + i%(2*fewRows), Data: data}
		}
		timeline.Add(change.Key, change.Row)
		changes = append(changes, change)
	}
	momentAt := func(n int) *State {
		return Moment(l.state.model, func(*Table) (*Timeline, int) { return &timeline, n })
	}
	for n := len(changes); n >= 0; n-- {
		got := momentAt(n)
		want := PastState(l.state.model, func(*Table) ([]Change, bool) { return changes[:n], false })
		for _, terms := range [][]Term{nil, {Equals(at("year"), "1")}, {Equals(at("year"), "0", "2")}} {
			if !slices.Equal(got.Where(l.books, terms), want.Where(l.books, terms)) {
				t.Fatalf("after %d changes, other rows match %v", n, terms)
			}
		}
		if got, want := got.distinct(l.books, at("year")), want.distinct(l.books, at("year")); !slices.Equal(got, want) {
			t.Fatalf("after %d changes, the years are %v, want %v", n, got, want)
		}
	}

	edited := momentAt(3)
	edited.put(l.books, "2", nil)
	if edited.Row(l.books, "2") != nil || edited.Row(l.books, "3") != changes[2].Row || momentAt(3).Row(l.books, "2") == nil {
		t.Error("a change to a moment is not its own, on top of the earlier ones")
	}
}
