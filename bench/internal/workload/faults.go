package workload

import (
	"math/rand/v2"
	"slices"

	"github.com/fidelity/fidelity/bench/internal/tracker"
)

// A Fault is a planted difference. A right report finds the step unequal, in this category and no other.
type Fault struct {
	Ordinal  int    `json:"ordinal"`
	Category string `json:"category"`
}

// faults spoils some answers on their way to the recording. The application's state is untouched, so no other
// step is affected.
type faults struct {
	r *rand.Rand
	// shuffle puts every list of tickets out of order. Otherwise one answer with tickets in thirty is spoiled.
	shuffle bool
	planted []Fault
}

func (f *faults) plant(ordinal int, answer any) any {
	if !f.shuffle && f.r.IntN(30) != 0 {
		return answer
	}
	spoiled, category := f.spoil(answer)
	if category != "" {
		f.planted = append(f.planted, Fault{ordinal, category})
	}
	return spoiled
}

func (f *faults) spoil(answer any) (spoiled any, category string) {
	either := f.r.IntN(2) == 0
	switch a := answer.(type) {
	case tracker.Ticket:
		if either {
			a.Device.Viewport.Width++
			return a, "value"
		}
		return struct {
			tracker.Ticket
			Overdue bool `json:"overdue"`
		}{a, true}, "missing-field"
	case tracker.Page[tracker.Ticket]:
		if len(a.Items) < 2 {
			break
		}
		a.Items = slices.Clone(a.Items)
		swap := func(i, j int) { a.Items[i], a.Items[j] = a.Items[j], a.Items[i] }
		switch {
		case f.shuffle:
			f.r.Shuffle(len(a.Items), swap)
		case either:
			swap(0, len(a.Items)-1)
		default:
			a.Items[f.r.IntN(len(a.Items))].Priority = "none"
			return a, "value"
		}
		return a, "order"
	}
	return answer, ""
}
