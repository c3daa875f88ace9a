package junit_test

import (
	"slices"
	"testing"

	"github.com/fidelity/fidelity/stages/internal/junit"
)

func TestNamesAreUnique(t *testing.T) {
	var run junit.Run
	for _, suite := range []string{"a.har", "a.har (2)", "a.har", "a.har"} {
		run.Add(suite, []junit.Case{{Name: "x"}, {Name: "x"}})
	}
	var got []string
	for _, suite := range run.Suites {
		got = append(got, suite.Name+"/"+suite.Cases[0].Name, suite.Cases[1].Class+"/"+suite.Cases[1].Name)
	}
	want := []string{
		"a.har/x", "a.har/x (2)", "a.har (2)/x", "a.har (2)/x (2)", "a.har (3)/x", "a.har (3)/x (2)", "a.har (4)/x", "a.har (4)/x (2)",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
