package jsonview

import (
	"hash/maphash"
	"math/bits"
	"sync"
)

// A search tries searchedInTurn members one by one. It goes on in that way if at most fewNodes are left, and otherwise
// the object is wide, and worth an index.
const (
	searchedInTurn = 32
	fewNodes       = 128
)

// A keyIndex is a hash table of an object's members, each given by its node. Node 0 is never a member, and so marks a
// free slot. It takes a fraction of a map's memory, which matters in a capture of many wide rows.
type keyIndex []uint32

// keySeed only places keys in slots, so no result depends on it.
var keySeed = maphash.MakeSeed()

// keys returns the index of an object, which it builds on first use. Two goroutines may both build it, to no harm.
func (v Value) keys() keyIndex {
	if v.doc.wide.Load() == nil {
		v.doc.wide.CompareAndSwap(nil, new(sync.Map))
	}
	indexes := v.doc.wide.Load()
	if index, ok := indexes.Load(v.at); ok {
		return index.(keyIndex)
	}
	index := make(keyIndex, 1<<bits.Len(uint(v.Len()*3/2)))
	for member := v.First(); member.Exists(); member = member.Next() {
		slot := index.slotOf(v, member.Key())
		if *slot == 0 { // A Builder may have written a key twice, and a search in turn finds the first.
			*slot = member.at
		}
	}
	indexes.Store(v.at, index)
	return index
}

// slotOf returns the slot that holds a key of the object, or the free one where it belongs.
func (x keyIndex) slotOf(object Value, key string) *uint32 {
	mask := uint64(len(x) - 1)
	for i := maphash.String(keySeed, key); ; i++ {
		slot := &x[i&mask]
		if *slot == 0 || (Value{doc: object.doc, at: *slot}).Key() == key {
			return slot
		}
	}
}

func (x keyIndex) find(object Value, key string) Value {
	at := *x.slotOf(object, key)
	if at == 0 {
		return Value{}
	}
	return Value{object.doc, at, object.at + object.doc.nodes[object.at].size}
}
