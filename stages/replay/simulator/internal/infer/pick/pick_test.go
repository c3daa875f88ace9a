package pick

import (
	"slices"
	"testing"
)

func TestASampleIsSpreadAndKeepsBothEnds(t *testing.T) {
	if got := Sample([]int{0, 1, 2, 3, 4, 5, 6, 7, 8}, 3); !slices.Equal(got, []int{0, 4, 8}) {
		t.Errorf("got %v", got)
	}
}

func TestPreferringKeepsTheOrderOnEachSide(t *testing.T) {
	if got := Preferring([]int{1, 2, 3, 4}, func(n int) bool { return n%2 == 0 }); !slices.Equal(got, []int{2, 4, 1, 3}) {
		t.Errorf("got %v", got)
	}
}

func TestTheEarliestChoiceWinsATie(t *testing.T) {
	var ballot Ballot[string]
	for _, choice := range []string{"a", "b", "c", "c", "b"} {
		ballot.Add(choice)
	}
	if best, votes := ballot.Winner(); best != "b" || votes != 2 {
		t.Errorf("%q won with %d votes", best, votes)
	}
}
