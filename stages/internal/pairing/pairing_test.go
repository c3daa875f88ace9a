package pairing

import (
	"slices"
	"testing"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/entity"
)

func elements(text string) []jsonview.Value {
	v, _ := jsonview.Parse(text)
	return entity.Children(v)
}

func TestByNaturalKeyTakesTheUniqueFieldThatPairsMost(t *testing.T) {
	pairs, _ := ByNaturalKey(
		elements(`[{"id":"x","kind":"k","name":"a"},{"id":"y","kind":"k","name":"b"}]`),
		elements(`[{"id":"x","kind":"k","name":"b"},{"id":"y","kind":"k","name":"a"}]`))
	if !slices.Equal(pairs, []Pair{{0, 1, Sure}, {1, 0, Sure}}) {
		t.Errorf("got %v", pairs)
	}
}

func TestByIDLeavesNoIDAloneThatCanPair(t *testing.T) {
	pairs, reordered := ByID(elements(`[1,2]`), elements(`[2,1]`), func(id string) (string, bool) { return "2", id == "1" })
	if !slices.Equal(pairs, []Pair{{0, 1, Mapped}, {1, 0, Mapped}}) || !reordered {
		t.Errorf("got %v, reordered %v", pairs, reordered)
	}
}

func TestByLikeness(t *testing.T) {
	prints := func(text string) (all []Fingerprint) {
		for _, element := range elements(text) {
			var leaves []Leaf
			for key, member := range element.Members() {
				leaves = append(leaves, Path(0).Member(key).Leaf(member))
			}
			all = append(all, NewFingerprint("", leaves))
		}
		return all
	}
	for _, c := range []struct {
		live, env string
		want      []Pair
	}{
		{`[{"a":1,"b":1},{"a":2,"b":2}]`, `[{"a":2,"b":9},{"a":1,"b":1}]`, []Pair{{0, 1, Sure}, {1, 0, Sure}}},
		{`[{"a":1}]`, `[{"a":2}]`, []Pair{{0, 0, Weak}}},
		{`[{"a":1},{"a":1}]`, `[{"a":1},{"a":1}]`, []Pair{{0, 0, Ambiguous}, {1, 1, Ambiguous}}},
	} {
		got := ByLikeness(prints(c.live), prints(c.env), func(string) (string, bool) { return "", false }, true)
		if !slices.Equal(got, c.want) {
			t.Errorf("%s and %s: got %v", c.live, c.env, got)
		}
	}
}
