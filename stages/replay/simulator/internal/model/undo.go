package model

import "slices"

// An undoPoint can put a state back as it was when it was first saved. It is good until the call in flight ends.
// Its cost follows what the call changes, and not what the session has changed before.
type undoPoint struct {
	state *State
	// saved is a shallow copy. The journals put back what it shares with the state.
	saved *State
}

func (u *undoPoint) save() {
	if u.saved == nil {
		u.state.journal.open, u.state.taints.journal.open = true, true
		u.saved = new(*u.state)
	}
}

func (u *undoPoint) restore() {
	if u.saved != nil {
		u.state.journal.rewind(u.saved.journal)
		u.state.taints.journal.rewind(u.saved.taints.journal)
		*u.state = *u.saved
	}
}

// endCall lets go of what the call's undo points needed.
func (s *State) endCall() {
	if s.journal.open {
		s.journal, s.taints.journal = journal{}, journal{}
	}
}

// A journal holds the way back from each change to a map or an overlay. It notes nothing until it is open.
type journal struct {
	open  bool
	undos []func()
	// written holds the row of each put.
	written []rowID
}

// rewind undoes the changes that were noted since an earlier copy of the journal was made.
func (j *journal) rewind(earlier journal) {
	for _, undo := range slices.Backward(j.undos[len(earlier.undos):]) {
		undo()
	}
}

// noteOverlay must come before a change to an overlay's fields.
func (j *journal) noteOverlay(o *overlay) {
	was := *o
	was.indexes, was.merges = nil, nil // They are made again from the log when they are needed.
	j.undos = append(j.undos, func() { *o = was })
}

// noteEntry must come before a change to a map's entry.
func noteEntry[K comparable, V any](j *journal, entries map[K]V, key K) {
	if was, had := entries[key]; had {
		j.undos = append(j.undos, func() { entries[key] = was })
	} else {
		j.undos = append(j.undos, func() { delete(entries, key) })
	}
}

// setEntry changes one of a state's maps, which it makes if need be.
func setEntry[K comparable, V any](j *journal, entries *map[K]V, key K, value V) {
	if *entries == nil {
		*entries = map[K]V{}
	}
	if j.open {
		noteEntry(j, *entries, key)
	}
	(*entries)[key] = value
}
