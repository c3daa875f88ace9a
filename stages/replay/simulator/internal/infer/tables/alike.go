package tables

import (
	"slices"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// keysCompared is how many observations of each of two sources are searched for common keys. It is a cap on work.
const keysCompared = 256

// alike reports whether two objects with one key agree in most members that they share, and in any name or title.
func alike(a, b *facts.Observation) bool {
	same, shared := 0, 0
	for name, v := range a.Object.Members() {
		other := b.Object.Get(name)
		if !other.Exists() || name == a.Source.Key {
			continue
		}
		if model.IsBlank(v) && model.IsBlank(other) {
			continue // Any two things may agree on nothing.
		}
		shared++
		if jsonview.Equal(v, other) {
			same++
			continue
		}
		if words.Titles.Has(name) && v.Kind() == other.Kind() && !words.LooksRandom(a.Key()) {
			return false // Book 7 and author 7 differ in name. With one random key, the row was only renamed.
		}
	}
	if shared == 0 {
		return words.IDs.Has(a.Source.Key) && a.Call.Capture == b.Call.Capture // There is only the id to go by.
	}
	return isMost(same, shared)
}

// mostlyAlike reports whether at least half of the keys that two sources have in common name alike objects.
// It holds if they have none in common.
func mostlyAlike(a, b *facts.Source) bool {
	earliest := map[string]*facts.Observation{}
	for _, seen := range slices.Backward(b.Observations[:min(len(b.Observations), keysCompared)]) {
		earliest[seen.Key()] = seen
	}
	balance := 0
	for _, seen := range a.Observations[:min(len(a.Observations), keysCompared)] {
		other := earliest[seen.Key()]
		if other == nil || other.Call.Capture != seen.Call.Capture {
			continue
		}
		delete(earliest, seen.Key()) // Each key has one vote.
		if alike(seen, other) {
			balance++
		} else {
			balance--
		}
	}
	return balance >= 0
}
