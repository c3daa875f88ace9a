package main

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// A stepName is one step of one comparison, such as record 12 of "compare 01-reads".
type stepName struct {
	comparison, probe string
	ordinal           int
}

func (n stepName) String() string { return fmt.Sprintf("%s %s %d", n.comparison, n.probe, n.ordinal) }

func (n stepName) next() stepName { return stepName{n.comparison, n.probe, n.ordinal + 1} }

// verdicts gives each step "equal", its categories joined by commas, or the reason why it was left out.
type verdicts map[stepName]string

const equal = "equal"

func (v verdicts) names() []stepName {
	return slices.SortedFunc(maps.Keys(v), func(a, b stepName) int {
		return cmp.Or(cmp.Compare(a.comparison, b.comparison), cmp.Compare(a.probe, b.probe), cmp.Compare(a.ordinal, b.ordinal))
	})
}

// String gives a line to each run of steps with one verdict: "compare 01-reads 0-11 equal".
func (v verdicts) String() string {
	var text strings.Builder
	for names := v.names(); len(names) > 0; {
		first, last := names[0], names[0]
		for v[last.next()] == v[first] {
			last = last.next()
		}
		text.WriteString(first.String())
		if last != first {
			text.WriteString("-" + strconv.Itoa(last.ordinal))
		}
		text.WriteString(" " + v[first] + "\n")
		names = names[last.ordinal-first.ordinal+1:]
	}
	return text.String()
}

func parseVerdicts(t *testing.T, text string) verdicts {
	t.Helper()
	parsed := verdicts{}
	for line := range strings.Lines(text) {
		var name stepName
		var run, verdict string
		if _, err := fmt.Sscan(line, &name.comparison, &name.probe, &run, &verdict); err != nil {
			t.Fatalf("%q: %v", line, err)
		}
		from, to, _ := strings.Cut(run, "-")
		first, firstErr := strconv.Atoi(from)
		last, lastErr := strconv.Atoi(cmp.Or(to, from))
		if err := cmp.Or(firstErr, lastErr); err != nil {
			t.Fatalf("%q: %v", line, err)
		}
		for name.ordinal = first; name.ordinal <= last; name.ordinal++ {
			parsed[name] = verdict
		}
	}
	return parsed
}

// changes names each step whose verdict is not the wanted one.
func changes(want, got verdicts) []string {
	both := maps.Clone(want)
	maps.Copy(both, got)
	var lines []string
	for _, name := range both.names() {
		kind := "changed"
		switch {
		case want[name] == got[name]:
			continue
		case want[name] == equal:
			kind = "lost"
		case got[name] == equal:
			kind = "gained"
		}
		lines = append(lines, fmt.Sprintf("%s %s: was %s, is %s", kind, name, cmp.Or(want[name], "absent"), cmp.Or(got[name], "absent")))
	}
	return lines
}

func TestEachChangedVerdictIsNamed(t *testing.T) {
	const golden = "compare a 0-2 equal\ncompare a 3 value\ncompare a 4 order\ntwins a 0 equal\n"
	want := parseVerdicts(t, golden)
	if want.String() != golden {
		t.Errorf("read and written again:\n%s", want)
	}
	got := parseVerdicts(t, "compare a 0 equal\ncompare a 1 status\ncompare a 2-3 equal\ncompare a 4 length,value\n")
	named := []string{
		"lost compare a 1: was equal, is status",
		"gained compare a 3: was value, is equal",
		"changed compare a 4: was order, is length,value",
		"lost twins a 0: was equal, is absent",
	}
	if lines := changes(want, got); !slices.Equal(lines, named) {
		t.Errorf("got %q, want %q", lines, named)
	}
}
