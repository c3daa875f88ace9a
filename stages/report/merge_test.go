package report

import "testing"

func TestMergeNamesTheTwoCommandsThatItWillNotJoin(t *testing.T) {
	_, err := Merge(Part{"a.json", &Report{}}, Part{"b.json", &Report{Command: "replay"}})
	const want = "b.json: does not belong with a.json: it is a report of replay, not of compare"
	if err == nil || err.Error() != want {
		t.Errorf("got %v, want %s", err, want)
	}
}
