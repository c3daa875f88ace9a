package failures

import (
	"regexp"
	"strings"

	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// This file keeps one route's verb out of the errors that another is given.

// A deed is what a route does, as errors put it.
type deed uint8

const (
	otherDeed deed = iota
	reading
	creating
	updating
	deleting
)

// verbs holds the words for each deed, the commonest first.
var verbs = map[deed]words.List{
	reading:  words.Of("read"),
	creating: words.Of("create add save"),
	updating: words.Of("update edit"),
	deleting: words.Of("delete remove destroy"),
}

// verbPhrase finds a word where an error would say what could not be done: "failed to create", "cannot edit".
var verbPhrase = regexp.MustCompile(`\b((?:to|[cC]annot|not|[cC]an't|[cC]ouldn't) )([a-z]+)\b`)

func deedOf(r *facts.Route) deed {
	switch w := r.Write; {
	case r.Intent == protocol.Read:
		return reading
	case w != nil && w.Delete:
		return deleting
	case !storesInput(w):
		return otherDeed
	case creates(r):
		return creating
	}
	return updating
}

// verbSwaps puts the verb of another route in the place of the one that an error has for its own.
//
//	"Failed to create record" becomes "Failed to update record"
func verbSwaps(app *facts.App, failed *facts.Call, r *facts.Route) (swaps []model.Swap) {
	from, to := deedOf(failed.Route), deedOf(r)
	if from == to || to == otherDeed || len(failed.Response.Text) > longestError {
		return nil
	}
	for _, match := range verbPhrase.FindAllStringSubmatch(failed.Response.Text, -1) {
		phrase, lead, verb := match[0], match[1], match[2]
		if !verbs[from].Has(verb) {
			continue
		}
		if other := verbFor(app, to, phrase); other != "" {
			swaps = append(swaps, model.Swap{Old: phrase, New: model.Const{Value: model.Str(lead + other)}})
		}
	}
	return swaps
}

// verbFor returns the application's own word for a deed, or else the commonest. It returns "" if an error of that deed
// has the phrase too: the application then uses it for both, and it stays.
func verbFor(app *facts.App, to deed, phrase string) string {
	var own pick.Ballot[string]
	for _, r := range pick.Filter(app.Routes, func(r *facts.Route) bool { return deedOf(r) == to }) {
		for _, c := range pick.Sample(pick.Filter(r.Calls, isAboutRequest), maxFailures) {
			text := c.Response.Text[:min(len(c.Response.Text), longestError)]
			if strings.Contains(text, phrase) {
				return ""
			}
			for _, match := range verbPhrase.FindAllStringSubmatch(text, -1) {
				if verbs[to].Has(match[2]) {
					own.Add(match[2])
				}
			}
		}
	}
	if verb, votes := own.Winner(); votes > 0 {
		return verb
	}
	return verbs[to][0]
}
