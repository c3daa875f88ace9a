package transcript

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/fidelity/fidelity/evidence/session"
	"github.com/fidelity/fidelity/evidence/session/internal/formats"
)

// A ChoiceError says that a name does not pick exactly one of a file's runs.
type ChoiceError struct {
	Path string
	// Cause says what is wrong with the name.
	Cause string
	// Runs are the runs to choose from, newest first.
	Runs []Run
}

func (e *ChoiceError) Error() string { return e.Path + ": " + e.Cause }

// A Run is one of the runs in a file.
type Run struct {
	// Age is the N of FILE#-N: 1 for the newest run.
	Age       int
	ID, Title string
	// Started is zero if the file does not say.
	Started time.Time
}

// readOne reads the run that selector names. Of runs with no time, the later in the file is the newer.
func readOne(path, selector string, runs []formats.Run) (*session.Session, error) {
	if len(runs) == 0 {
		return nil, fmt.Errorf("%s: the store holds no sessions", path)
	}
	slices.Reverse(runs)
	slices.SortStableFunc(runs, func(a, b formats.Run) int { return b.Started.Compare(a.Started) })
	all := make([]Run, len(runs))
	for i, run := range runs {
		all[i] = Run{i + 1, run.ID, run.Title, run.Started}
	}
	chosen := choose(all, selector)
	switch {
	case len(chosen) == 1:
		return runs[chosen[0].Age-1].Read()
	case selector == "":
		return nil, &ChoiceError{path, fmt.Sprintf("holds %d runs; pick one as FILE#ID, FILE#PREFIX or FILE#-N", len(all)), all}
	case len(chosen) == 0:
		return nil, &ChoiceError{path, fmt.Sprintf("no run is named %q; the file holds %d", selector, len(all)), all}
	}
	return nil, &ChoiceError{path, fmt.Sprintf("%q fits %d runs; give more of the id, or -N", selector, len(chosen)), chosen}
}

func choose(runs []Run, selector string) []Run {
	age := 0
	if n, err := strconv.Atoi(selector); err == nil {
		age = -n
	}
	for _, fits := range []func(Run) bool{
		func(r Run) bool { return r.ID == selector && selector != "" },
		func(r Run) bool { return r.Age == age },
		func(r Run) bool { return strings.HasPrefix(r.ID, selector) },
	} {
		if chosen := slices.DeleteFunc(slices.Clone(runs), func(r Run) bool { return !fits(r) }); len(chosen) > 0 {
			return chosen
		}
	}
	return nil
}
