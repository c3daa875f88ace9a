package fields

import (
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/fidelity/fidelity/stages/internal/names"
	"github.com/fidelity/fidelity/stages/internal/scalar"
)

// Traits is what a field's name alone suggests.
type Traits struct {
	// Words are those of the name, less a final "id". They are shared, and must not be changed.
	Words []string
	// StrictID and StrictTime say that the strict rules read it as an id, or its numbers as times.
	StrictID, StrictTime bool
	// OwnID says that it is its entity's own id, and IDName that it is some id, in any spelling.
	OwnID, IDName bool
	// Measure says that it is a quantity.
	Measure bool
}

// Every probe meets the same names, so the traits of the first few thousand are kept.
var (
	keptTraits sync.Map
	keptCount  atomic.Int32
)

const maxKept = 4096

// TraitsOf reads a name.
func TraitsOf(name string) Traits {
	if known, ok := keptTraits.Load(name); ok {
		return known.(Traits)
	}
	name = strings.Clone(name) // or it would keep a whole recording in memory
	words := names.SplitKey(name)
	t := Traits{
		StrictID: names.IsStrictID(name), StrictTime: names.IsStrictTime(name), OwnID: names.IsOwnID(name),
	}
	endsInID := names.IDs[names.Last(words)]
	if endsInID {
		words = words[:len(words)-1]
	}
	t.Words, t.IDName = slices.Clip(words), endsInID || t.StrictID
	t.Measure = !t.IDName && names.Measures.HasAny(words)
	if len(name) <= scalar.LongestWord && keptCount.Load() < maxKept {
		keptCount.Add(1)
		keptTraits.Store(name, t)
	}
	return t
}
