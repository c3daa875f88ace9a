package model

import "slices"

// An overlay is a state's changes to one table.
type overlay struct {
	// cleared hides all the initial rows.
	cleared bool
	// rows holds each changed row, or nil if it is deleted.
	rows map[string]*Row
	// log holds a key for each change, in order. The indexes and merges catch up from it when they are next used.
	log []string
	// added counts the rows that were ever added.
	added int
	// indexes is keyed by path, and merges by the signature of a selection.
	indexes map[string]*changeIndex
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
	o.log = append(o.log, key)
}

// hides reports whether the initial row of a key has been changed or deleted. The overlay may be nil.
func (o *overlay) hides(key string) bool {
	if o == nil {
		return false
	}
	_, changed := o.rows[key]
	return changed
}

// isCleared reports whether all the initial rows are gone. The overlay may be nil.
func (o *overlay) isCleared() bool { return o != nil && o.cleared }

// A changeIndex finds the changed rows that have, or once had, a text at some path.
type changeIndex struct {
	// keys holds the keys of the rows by text, and has tells which pairs are in it.
	keys map[string][]string
	has  map[indexEntry]bool
	// logRead is how much of the log is indexed.
	logRead int
}

type indexEntry struct{ text, key string }

// candidates returns the keys of the changed rows that an equality term matches, or matched in an earlier version.
func (o *overlay) candidates(t *Table, term *Term) []string {
	index := o.indexAt(t, term.Paths[0])
	if len(term.Values) == 1 {
		return index.keys[term.Values[0]]
	}
	var keys []string
	for _, value := range term.Values {
		keys = append(keys, index.keys[value]...)
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

// indexAt returns the index of a path, brought up to date.
func (o *overlay) indexAt(t *Table, path Path) *changeIndex {
	index := o.indexes[path.id()]
	if index == nil {
		if o.indexes == nil {
			o.indexes = map[string]*changeIndex{}
		}
		index = &changeIndex{keys: map[string][]string{}, has: map[indexEntry]bool{}}
		o.indexes[path.id()] = index
	}
	for _, key := range o.log[index.logRead:] {
		index.add(key, t.initial(key), path) // A selection must also learn of the rows that have left it.
		index.add(key, o.rows[key], path)
	}
	index.logRead = len(o.log)
	return index
}

func (index *changeIndex) add(key string, row *Row, path Path) {
	eachText(row, path, func(text string) {
		if entry := (indexEntry{text, key}); !index.has[entry] {
			index.has[entry] = true
			index.keys[text] = append(index.keys[text], key)
		}
	})
}
