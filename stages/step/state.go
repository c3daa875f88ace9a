package step

import (
	"sync"

	"github.com/fidelity/fidelity/stages/internal/judge"
)

// State returns the probe's one value of type T, which is zero at first. Give each stage, check or pass an unexported
// type of its own, and nothing else can reach its state.
//
// State may be called from any stage. The value itself is not guarded: two stages may share it only if both are among
// those from translate to normalise.
func State[T any](probe *Probe) *T {
	probe.states.mutex.Lock()
	defer probe.states.mutex.Unlock()
	return valueOfType[T](&probe.states.values)
}

// FieldState is State for one field of one kind of object, such as the "rev" of every document in the probe.
func FieldState[T any](p *Place) *T { return valueOfType[T](&judge.PlaceOf(p).Field.States) }

type states struct {
	mutex  sync.Mutex
	values []any
}

func valueOfType[T any](values *[]any) *T {
	for _, value := range *values {
		if found, ok := value.(*T); ok {
			return found
		}
	}
	made := new(T)
	*values = append(*values, made)
	return made
}
