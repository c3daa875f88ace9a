package model

import (
	"slices"
	"sync"

	"github.com/fidelity/fidelity/stages/replay/simulator/internal/spread"
)

// A tableCache holds what is worked out from a table's initial rows, on first use and for all sessions.
type tableCache struct {
	byKeyOnce sync.Once
	byKey     map[string]*Row

	mu sync.RWMutex
	// indexes is keyed by path, and lists by the signature of a selection.
	indexes map[string]func() map[string][]*Row
	lists   map[string]func() []*Row
	// trends is keyed by a list's signature and a path.
	trends map[string]func() trend
	// natural says, by the signature of an order, whether the rows are in it already.
	natural map[string]func() bool
	// listWeight is about how many rows the lists hold together.
	listWeight int

	// largest holds an int64 for each sequence.
	largest sync.Map
	// references holds a *Relation, or a nil one, for each column that a write sent.
	references sync.Map
}

// Clients choose the queries, so the lists are all dropped when they outweigh listsPerTable copies of the table and
// spareListWeight rows besides. Each weighs listOverhead more than its rows.
const (
	listsPerTable   = 32
	spareListWeight = 1 << 20
	listOverhead    = 64
)

// initial returns the initial row of a key, or nil.
func (t *Table) initial(key string) *Row {
	t.cache.byKeyOnce.Do(func() {
		t.cache.byKey = make(map[string]*Row, len(t.Rows))
		for _, row := range t.Rows {
			t.cache.byKey[row.Key] = row
		}
	})
	return t.cache.byKey[key]
}

// cached returns the entry of a cache. Only its first user builds it, and does so without holding the lock.
func cached[T any](mu *sync.RWMutex, cache *map[string]func() T, key string, build func() T) T {
	mu.RLock()
	get := (*cache)[key]
	mu.RUnlock()
	if get != nil {
		return get()
	}

	mu.Lock()
	if *cache == nil {
		*cache = map[string]func() T{}
	}
	if (*cache)[key] == nil {
		(*cache)[key] = sync.OnceValue(build)
	}
	get = (*cache)[key]
	mu.Unlock()
	return get()
}

// index returns the initial rows by each text that they have at a path.
func (t *Table) index(path Path) map[string][]*Row {
	return cached(&t.cache.mu, &t.cache.indexes, path.id(), func() map[string][]*Row {
		parts := spread.Parts(t.Rows, func(_ int, rows []*Row) map[string][]*Row { return indexOf(rows, path) })
		index := parts[0]
		for _, part := range parts[1:] {
			for text, rows := range part {
				index[text] = append(index[text], rows...)
			}
		}
		return index
	})
}

func indexOf(rows []*Row, path Path) map[string][]*Row {
	index := map[string][]*Row{}
	for _, row := range rows {
		eachText(row, path, func(text string) {
			if bucket := index[text]; !endsWith(bucket, row) {
				index[text] = append(bucket, row)
			}
		})
	}
	return index
}

// eachText visits each text at a path of a row, as equality compares it.
func eachText(row *Row, path Path, visit func(string)) {
	row.anyAt(path, func(v Value) bool {
		visit(equalityText(v))
		return false
	})
}

// bucket returns the initial rows that an equality term matches. The caller must not change them.
func (t *Table) bucket(term *Term) []*Row {
	index := t.index(term.Paths[0])
	if len(term.Values) == 1 {
		return index[term.Values[0]]
	}
	var rows []*Row
	for _, value := range term.Values {
		rows = append(rows, index[value]...)
	}
	return slices.Compact(sortRows(rows, nil))
}

// list returns the initial rows that a selection matches, in its order. indexed is one of its equality terms, or nil.
func (t *Table) list(signature string, selection *Selection, indexed *Term) []*Row {
	if rows, ok := t.stretch(selection, indexed); ok {
		return rows
	}
	return cached(&t.cache.mu, &t.cache.lists, signature, func() []*Row {
		rows := t.buildList(selection, indexed)
		t.weighList(rows)
		return rows
	})
}

func (t *Table) buildList(selection *Selection, indexed *Term) []*Row {
	terms, order := selection.Terms, t.neededKeys(selection.Order)
	switch {
	case len(terms) == 0:
		return sortedCopy(t.Rows, order)
	case indexed == nil:
		// Filtering the sorted table lets all the selections of one order share one sort.
		whole := &Selection{Table: t, Order: order}
		return matching(t.list(whole.signature(), whole, nil), terms)
	}
	rows := t.bucket(indexed)
	for i := range terms {
		if &terms[i] != indexed {
			rows = t.narrowed(rows, &terms[i])
		}
	}
	return sortedCopy(rows, order)
}

// neededKeys drops the last keys of an order if the initial rows are in their order already, since Seq then breaks the
// ties as they would. Reading a key from every row is most of what a sort costs.
//
//	"year, then id" is just "year" where the ids rise
func (t *Table) neededKeys(order []SortKey) []SortKey {
	for i := range order {
		last := &Selection{Order: order[i:]}
		if cached(&t.cache.mu, &t.cache.natural, last.signature(), func() bool { return InOrder(t.Rows, last.Order) }) {
			return order[:i]
		}
	}
	return order
}

// stepsPerMatch is how many rows of a bucket can be passed over in the time that it takes to match one row.
const stepsPerMatch = 32

// narrowed returns those of some initial rows, which are in order of Seq, that meet a term.
func (t *Table) narrowed(rows []*Row, term *Term) (kept []*Row) {
	if !term.isIndexable() || len(term.Values) > 1 || len(t.bucket(term)) > stepsPerMatch*len(rows) {
		return matching(rows, []Term{*term})
	}
	bucket := t.bucket(term)
	for _, row := range rows {
		for len(bucket) > 0 && bucket[0].Seq < row.Seq {
			bucket = bucket[1:]
		}
		if len(bucket) > 0 && bucket[0] == row {
			kept = append(kept, row)
		}
	}
	return kept
}

func (t *Table) weighList(rows []*Row) {
	t.cache.mu.Lock()
	defer t.cache.mu.Unlock()
	t.cache.listWeight += len(rows) + listOverhead
	if t.cache.listWeight > listsPerTable*len(t.Rows)+spareListWeight {
		t.cache.lists, t.cache.trends, t.cache.natural, t.cache.listWeight = nil, nil, nil, 0
	}
}

func matching(rows []*Row, terms []Term) []*Row {
	return spread.Filter(rows, func(row *Row) bool { return Match(row, terms) })
}

// largest is [State.largest] for the initial rows.
func (t *Table) largest(sequence string, path Path, among *Term) int64 {
	if n, ok := t.cache.largest.Load(sequence); ok {
		return n.(int64)
	}
	rows := t.Rows
	if among != nil {
		rows = t.bucket(among)
	}
	if len(rows) == 0 {
		return 0 // Not kept, since sessions make ever more parents.
	}
	largest := max(0, slices.Max(spread.Map(rows, func(row *Row) int64 { return integer(row.At(path)) })))
	t.cache.largest.Store(sequence, largest)
	return largest
}
