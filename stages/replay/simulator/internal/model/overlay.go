package model

import (
	"slices"
	"sort"
)

// An overlay is a state's changes to one table.
type overlay struct {
	// cleared hides all the initial rows.
	cleared bool
	// rows holds each changed row, or nil if it is deleted.
	rows map[string]*Row
	// timeline stands in for rows and indexes in a state that [Moment] made. The log is the start of its own.
	timeline *Timeline
	// keys holds the key of each changed row once.
	keys []string
	// log holds a key for each change, in order. The indexes and merges catch up from it when they are next used.
	log []string
	// added counts the rows that were ever added.
	added int
	// indexes is keyed by path, and merges by the signature of a selection.
	indexes changeIndexes
	merges  map[string]*mergedList
}

// overlayOf returns an overlay with some changes, or nil if there are none.
func overlayOf(changes []Change, cleared bool) *overlay {
	if len(changes) == 0 && !cleared {
		return nil
	}
	o := &overlay{cleared: cleared, rows: map[string]*Row{}, log: make([]string, 0, len(changes))}
	for _, change := range changes {
		o.set(change.Key, change.Row)
	}
	return o
}

func (o *overlay) set(key string, row *Row) {
	o.rows[key] = row
	if len(o.rows) > len(o.keys) {
		o.keys = append(o.keys, key)
	}
	o.log = append(o.log, key)
}

// row returns a changed row, or nil if it is deleted, and whether it has changed. The overlay may be nil.
func (o *overlay) row(key string) (row *Row, changed bool) {
	if o == nil {
		return nil, false
	}
	if o.timeline != nil {
		return o.timeline.row(key, len(o.log))
	}
	row, changed = o.rows[key]
	return row, changed
}

// changedRow returns the row of a key if it has changed and is still there, and otherwise nil. The overlay may be nil.
func (o *overlay) changedRow(key string) *Row {
	row, _ := o.row(key)
	return row
}

// hides reports whether the initial row of a key has been changed or deleted. The overlay may be nil.
func (o *overlay) hides(key string) bool {
	_, changed := o.row(key)
	return changed
}

// isCleared reports whether all the initial rows are gone. The overlay may be nil.
func (o *overlay) isCleared() bool { return o != nil && o.cleared }

// changeIndexes holds an index for each path that was asked for.
type changeIndexes map[string]*changeIndex

func (all *changeIndexes) of(path Path) *changeIndex {
	index := (*all)[path.id()]
	if index == nil {
		if *all == nil {
			*all = changeIndexes{}
		}
		index = &changeIndex{keys: map[string][]string{}, since: map[indexEntry]int{}}
		(*all)[path.id()] = index
	}
	return index
}

// A changeIndex finds the changed rows that have, or once had, a text at some path.
type changeIndex struct {
	// keys holds the keys of the rows by text, and since the position in the log at which each pair came.
	keys  map[string][]string
	since map[indexEntry]int
	// logRead is how much of the log is indexed.
	logRead int
}

type indexEntry struct{ text, key string }

// candidates returns the keys of the changed rows that an equality term matches, or matched in an earlier version.
func (o *overlay) candidates(t *Table, term *Term) []string {
	index := o.indexAt(t, term.Paths[0])
	if len(term.Values) == 1 {
		return index.having(term.Values[0], len(o.log))
	}
	var keys []string
	for _, value := range term.Values {
		keys = append(keys, index.having(value, len(o.log))...)
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

// indexAt returns the index of a path, brought up to date. That of a timeline may hold later changes too.
func (o *overlay) indexAt(t *Table, path Path) *changeIndex {
	indexes, rowAt := &o.indexes, func(position int) *Row { return o.rows[o.log[position]] }
	if l := o.timeline; l != nil {
		indexes, rowAt = &l.indexes, func(position int) *Row { return l.rows[position] }
	}
	index := indexes.of(path)
	for ; index.logRead < len(o.log); index.logRead++ {
		key := o.log[index.logRead]
		index.add(key, t.initial(key), path) // A selection must also learn of the rows that have left it.
		index.add(key, rowAt(index.logRead), path)
	}
	return index
}

func (index *changeIndex) add(key string, row *Row, path Path) {
	eachText(row, path, func(text string) {
		entry := indexEntry{text, key}
		if _, known := index.since[entry]; !known {
			index.since[entry] = index.logRead
			index.keys[text] = append(index.keys[text], key)
		}
	})
}

// having returns the keys of the rows that had a text within so many changes.
func (index *changeIndex) having(text string, changes int) []string {
	keys := index.keys[text]
	if changes == index.logRead {
		return keys
	}
	return keys[:sort.Search(len(keys), func(i int) bool { return index.since[indexEntry{text, keys[i]}] >= changes })]
}
