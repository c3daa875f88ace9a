package model

import (
	"slices"
	"strings"
	"sync"
)

// A tableCache holds what is worked out from a table's initial rows, on first use and for all sessions.
type tableCache struct {
	keysOnce sync.Once
	keys     map[string]*Row

	mu      sync.RWMutex
	indexes map[string]func() map[string][]*Row
	lists   map[string]func() []*Row
	// listed weighs lists, which are dropped when they grow to many times the table.
	listed  int
	largest sync.Map
}

func (t *Table) initial(key string) *Row {
	t.cache.keysOnce.Do(func() {
		t.cache.keys = make(map[string]*Row, len(t.Rows))
		for _, row := range t.Rows {
			t.cache.keys[row.Key] = row
		}
	})
	return t.cache.keys[key]
}

func (p Path) id() string {
	if len(p) == 1 {
		return p[0]
	}
	return strings.Join(p, "\x00")
}

// shared returns the entry of a cache, which only its first user makes.
func shared[T any](mu *sync.RWMutex, cache *map[string]func() T, key string, build func() T) T {
	mu.RLock()
	get := (*cache)[key]
	mu.RUnlock()
	if get == nil {
		mu.Lock()
		if get = (*cache)[key]; get == nil {
			if *cache == nil {
				*cache = map[string]func() T{}
			}
			get = sync.OnceValue(build)
			(*cache)[key] = get
		}
		mu.Unlock()
	}
	return get()
}

// index returns the initial rows by each text that they have at a path.
func (t *Table) index(path Path) map[string][]*Row {
	return shared(&t.cache.mu, &t.cache.indexes, path.id(), func() map[string][]*Row {
		index := map[string][]*Row{}
		for _, row := range t.Rows {
			eachText(row, path, func(text string) {
				if bucket := index[text]; len(bucket) == 0 || bucket[len(bucket)-1] != row {
					index[text] = append(bucket, row)
				}
			})
		}
		return index
	})
}

func eachText(row *Row, path Path, visit func(string)) {
	path[1:].Any(row.Get(path[0]), func(v Value) bool {
		visit(equalityText(v))
		return false
	})
}

// list returns the initial rows that a selection matches, in its order.
func (t *Table) list(signature string, selection *Selection, narrow *Term) []*Row {
	const timesTable, listOverhead = 32, 64
	return shared(&t.cache.mu, &t.cache.lists, signature, func() []*Row {
		var rows []*Row
		switch whole := (&Selection{Table: t, Order: selection.Order}); {
		case len(selection.Terms) == 0:
			if rows = t.Rows; !isSorted(rows, selection.Order) {
				rows = sortRows(slices.Clone(rows), selection.Order)
			}
		case narrow != nil:
			rows = t.narrowed(selection, narrow)
		default:
			rows = matching(t.list(whole.signature(), whole, nil), selection.Terms)
		}
		t.cache.mu.Lock()
		defer t.cache.mu.Unlock()
		if t.cache.listed += len(rows) + listOverhead; t.cache.listed > timesTable*len(t.Rows)+1<<20 {
			t.cache.lists, t.cache.listed = nil, 0
		}
		return rows
	})
}

// narrowed is list for a selection that has an equality term, which the rows of its bucket are known to meet.
func (t *Table) narrowed(selection *Selection, narrow *Term) []*Row {
	rows := t.bucket(narrow)
	switch {
	case len(selection.Terms) > 1:
		rows = matching(rows, selection.Terms)
	case isSorted(rows, selection.Order):
		return rows
	default:
		rows = slices.Clone(rows)
	}
	return sortRows(rows, selection.Order)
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

func matching(rows []*Row, terms []Term) []*Row {
	var matches []*Row
	for _, row := range rows {
		if Match(row, terms) {
			matches = append(matches, row)
		}
	}
	return matches
}

// largest returns the largest integer in a column of the initial rows that the terms match, or zero.
func (t *Table) largest(id string, path Path, terms []Term) int64 {
	if n, ok := t.cache.largest.Load(id); ok {
		return n.(int64)
	}
	rows := t.Rows
	if len(terms) > 0 {
		rows = t.bucket(&terms[0])
	}
	var most int64
	for _, row := range rows {
		most = max(most, integer(row.At(path)))
	}
	if len(rows) > 0 {
		t.cache.largest.Store(id, most)
	}
	return most
}
