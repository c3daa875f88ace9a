package report

import (
	"fmt"
	"slices"
	"strconv"
)

// manyFields is how many causes must show one change of type before they are taken for one.
const manyFields = 3

// joinRetyped makes one cause of a change of type that many fields share, as when a release turns ids into strings.
func joinRetyped(causes []Cause, probes []Probe) []Cause {
	for _, change := range typeChanges {
		shows := func(c Cause) bool { return change.isIn(c.Example.Difference) }
		first, others := slices.IndexFunc(causes, shows), slices.DeleteFunc(slices.Clone(causes), shows)
		fields := len(causes) - len(others)
		if fields < manyFields {
			continue
		}
		joined := Cause{Tool: "*", Category: Value, Pointer: "/**", Steps: change.countSteps(probes), Example: causes[first].Example}
		joined.Example.Difference.Message = fmt.Sprintf("%s in %s, as at %s", change.words, plural(fields, "field"), joined.Example.Difference.Pointer)
		causes = append(others, joined)
		slices.SortStableFunc(causes, func(a, b Cause) int { return b.Steps - a.Steps })
	}
	return causes
}

// A typeChange is one way in which a value keeps its meaning and loses its type. The tests are of short JSON values.
type typeChange struct {
	words     string
	live, env func(string) bool
}

var typeChanges = []typeChange{
	{"numbers became strings", isNumber, quotes(isNumber)},
	{"strings became numbers", quotes(isNumber), isNumber},
	{"booleans became strings", isBoolean, quotes(isBoolean)},
	{"strings became booleans", quotes(isBoolean), isBoolean},
	{"booleans became numbers", isBoolean, isNumber},
	{"numbers became booleans", isNumber, isBoolean},
}

func isBoolean(value string) bool { return value == "true" || value == "false" }

func isNumber(value string) bool {
	_, err := strconv.ParseFloat(value, 64)
	return err == nil
}

func quotes(is func(string) bool) func(string) bool {
	return func(value string) bool {
		text, err := strconv.Unquote(value)
		return err == nil && is(text)
	}
}

func (c typeChange) isIn(d Difference) bool {
	return d.Category == Value && c.live(d.Live) && c.env(d.Env)
}

func (c typeChange) countSteps(probes []Probe) (steps int) {
	for i := range probes {
		for j := range probes[i].Results {
			if slices.ContainsFunc(probes[i].Results[j].Differences, c.isIn) {
				steps++
			}
		}
	}
	return steps
}
