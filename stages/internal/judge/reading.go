package judge

import (
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/fidelity/fidelity/stages/internal/secret"
)

// A reading is what a field's name alone suggests.
type reading struct {
	words      []string // less a final "id"
	identifier bool     // by the strict rules
	timeNamed  bool
	ownID      bool // the entity's own id
	idNamed    bool // an id, in any spelling
	measure    bool
	secret     bool
}

// Every probe meets the same names, so the first few thousand readings are kept.
var (
	readings     sync.Map
	readingCount atomic.Int32
)

const maxReadings = 4096

func readName(name string) reading {
	if known, ok := readings.Load(name); ok {
		return known.(reading)
	}
	name = strings.Clone(name)
	r := reading{
		words: words(name), identifier: IsIdentifierField(name), timeNamed: isTimeNamed(name), ownID: ownIDNames[name],
		secret: secret.IsName(name),
	}
	if last := len(r.words) - 1; last >= 0 && idWords[r.words[last]] {
		r.idNamed, r.words = true, r.words[:last]
	}
	r.words, r.idNamed = slices.Clip(r.words), r.idNamed || r.identifier
	r.measure = !r.idNamed && anyIn(measureWords, r.words)
	if len(name) <= longestWord && readingCount.Load() < maxReadings {
		readingCount.Add(1)
		readings.Store(name, r)
	}
	return r
}
