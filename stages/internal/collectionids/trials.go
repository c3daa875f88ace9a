package collectionids

import (
	"slices"
	"strconv"

	"github.com/fidelity/fidelity/stages/internal/fields"
	"github.com/fidelity/fidelity/stages/internal/idmap"
	"github.com/fidelity/fidelity/stages/internal/judge"
)

// settleNumber decides, at the end of the probe, whether a field with no id's name was a reference.
func (m *mode) settleNumber(f *fields.Field, ids *idmap.Collection, pair *idmap.Pair) judge.Verdict {
	if f.Literal || slices.Contains(f.Equals, pair.Live) || slices.Contains(f.Equals, pair.Env) {
		return judge.Rejected // One of the two also stands for itself.
	}
	if f.Named && ids.Explains(pair) || m.isAskedKey(f, pair) {
		return judge.Verified
	}
	if !f.Weighed {
		f.Weighed, f.Explained, f.Counts = true, m.oneCollectionExplains(f), m.countsFromElsewhere(f)
	}
	switch {
	case f.Explained:
		return judge.Verified
	case ids.IsOutOfStep(pair) || m.isMisdirected(ids, pair):
		return judge.Rejected
	case m.Memory.WasSent(pair.Live, pair.Env) && (f.Named || f.WasSent || !isOffByOne(pair)):
		return judge.Unverified // Each client went on to use its own.
	case f.Name != "" && m.movesAsAskedKey(f, pair):
		return judge.Unverified
	case f.Named:
		return judge.Unverified.If(m.mayReferToUnseen(f))
	}
	return judge.Unverified.If(f.Counts)
}

// mayReferToUnseen reports whether a field that is named like a reference may be one, though its target never showed.
//
//	"owner": 7 and 9, in a probe whose books' ids differ too
func (m *mode) mayReferToUnseen(f *fields.Field) bool {
	if m.ids.SawNumbered && !m.ids.SawShifted {
		return false // The two sides count alike.
	}
	if m.ids.SawTextIDs && !m.ids.SawNumbered && len(f.Pairs) < severalValues {
		return false // Where every id is text, one changed number is more likely data.
	}
	return len(f.Equals) == 0 || f.Accepted >= severalValues && m.ids.SawShifted
}

// isAskedKey reports whether a pair is the key by which both sides asked for the field's own entity, and no id is.
//
//	"no": 5 and 9, and then GET /books/5 and GET /books/9
func (m *mode) isAskedKey(f *fields.Field, pair *idmap.Pair) bool {
	noun, asked := m.Memory.Asked[[2]string{pair.Live, pair.Env}]
	if !asked || noun != f.Owner.Noun {
		return false
	}
	return f.Name == "" || !m.ids.Existing(noun).Confirms(pair.Live, pair.Env)
}

// movesAsAskedKey reports whether a pair has moved as another of its field has, which is a key that both sides asked by.
func (m *mode) movesAsAskedKey(f *fields.Field, pair *idmap.Pair) bool {
	return len(f.Equals) == 0 &&
		slices.ContainsFunc(f.Pairs, func(key *idmap.Pair) bool { return key.Shift() == pair.Shift() && m.isAskedKey(f, key) })
}

// oneCollectionExplains reports whether one collection has every pair that a field showed, equal ones too.
//
//	"hero": 1→2 and 3→4, just as the writers' ids go
func (m *mode) oneCollectionExplains(f *fields.Field) bool {
	first := f.Pairs[0]
	if !f.Named && len(f.Pairs) == 1 && idmap.Weight(first.Live, first.Env) < idmap.DistinctiveWeight {
		return false // A single pair of small numbers is too easily there by chance.
	}
	if !f.Named && isOffByOne(first) && !f.WasSent {
		return false
	}
	return slices.ContainsFunc(m.ids.Oldest(), func(ids *idmap.Collection) bool {
		lacksPair := func(pair *idmap.Pair) bool { return !ids.Confirms(pair.Live, pair.Env) }
		lacksEqual := func(id string) bool { return !ids.Confirms(id, id) }
		return !slices.ContainsFunc(f.Pairs, lacksPair) && !slices.ContainsFunc(f.Equals, lacksEqual)
	})
}

// A table's ids lie close together. A field may show as few as one in four of them, and a few may have been deleted.
const (
	spreadPerID = 4
	spareSpread = 8
)

// countsFromElsewhere reports whether a field behaves like the ids of a table that was never shown: several close
// numbers, some repeated, none equal, all apart by the amount that some entities' ids are.
//
//	"bin": 3→13, 4→14, 3→13
func (m *mode) countsFromElsewhere(f *fields.Field) bool {
	someRepeat := int(f.Accepted) > len(f.Pairs)
	if !m.ids.SawShifted || len(f.Equals) > 0 || len(f.Pairs) < severalValues || !someRepeat {
		return false
	}
	first, spread := f.Pairs[0], spreadPerID*len(f.Pairs)+spareSpread
	movesAlike := func(ids *idmap.Collection) bool {
		return ids.HasEntities() && len(ids.Pairs) > 0 && ids.Pairs[0].Shift() == first.Shift()
	}
	if isOffByOne(first) || !slices.ContainsFunc(m.ids.Oldest(), movesAlike) {
		return false
	}
	start, _ := strconv.Atoi(first.Live)
	return !slices.ContainsFunc(f.Pairs, func(pair *idmap.Pair) bool {
		number, _ := strconv.Atoi(pair.Live)
		return pair.Shift() != first.Shift() || max(number-start, start-number) > spread
	})
}
