package model

import (
	"slices"
	"sync"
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
	// listWeight is about how many rows the lists hold together.
	listWeight int

	// largest holds an int64 for each sequence.
	largest sync.Map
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
		index := map[string][]*Row{}
		for _, row := range t.Rows {
			eachText(row, path, func(text string) {
				if bucket := index[text]; !endsWith(bucket, row) {
					index[text] = append(bucket, row)
				}
			})
		}
		return index
	})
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
	terms, order := selection.Terms, selection.Order
	switch {
	case len(terms) == 0:
		return sortedCopy(t.Rows, order)
	case indexed == nil:
		// Filtering the sorted table lets all the selections of one order share one sort.
		whole := &Selection{Table: t, Order: order}
		return matching(t.list(whole.signature(), whole, nil), terms)
	case len(terms) == 1:
		return sortedCopy(t.bucket(indexed), order)
	}
	return sortRows(matching(t.bucket(indexed), terms), order)
}

func (t *Table) weighList(rows []*Row) {
	t.cache.mu.Lock()
	defer t.cache.mu.Unlock()
	t.cache.listWeight += len(rows) + listOverhead
	if t.cache.listWeight > listsPerTable*len(t.Rows)+spareListWeight {
		t.cache.lists, t.cache.trends, t.cache.listWeight = nil, nil, 0
	}
}

func matching(rows []*Row, terms []Term) []*Row {
	var matches []*Row
	for _, row := range rows {
		if Match(row, terms) {
			matches = append(matches, row)
		}
	}
	return matches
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
	var largest int64
	for _, row := range rows {
		largest = max(largest, integer(row.At(path)))
	}
	t.cache.largest.Store(sequence, largest)
	return largest
}
