package failures

import (
	"regexp"
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

var misspelledMember = memberRule{
	Rule: decide.Rule{
		Name:    "misspelled-member",
		Doc:     "a write fails when a text lacks the shape that all its known values have",
		Example: `POST /users {"email": "nobody"} => 422`,
	},
	apply: func(m sentMember) []candidateCause {
		if !m.isKnownText() {
			return nil
		}
		shape := sharedShape(m.known, m.name)
		if shape == nil {
			return nil
		}
		return one(valueCause(misspelled, m.name, model.Misspelled(sentAt(m.at), shape)))
	},
}

var (
	textShapes = []*regexp.Regexp{
		regexp.MustCompile(`^#?([0-9a-fA-F]{3}){1,2}$`), // #c0ffee
		regexp.MustCompile(`^[^@ ]+@[^@ ]+$`),           // a@example.com
		regexp.MustCompile(`^[a-z]+://\S+$`),            // https://example.com
		regexp.MustCompile(`^\d{4}-\d\d-\d\d`),          // 2026-03-01
		regexp.MustCompile(`^-?[0-9.]+$`),               // 12.50
	}
	// keyShape is one word. Free text often is one by chance, so it counts only for a name that may be a key.
	keyShape = regexp.MustCompile(`^[\w.-]+$`)
)

// sharedShape returns the first shape that all a member's known values have, or nil.
func sharedShape(known []jsonview.Value, name string) *regexp.Regexp {
	shapes := textShapes
	if uniqueWords.Has(name) {
		shapes = append(slices.Clip(shapes), keyShape)
	}
	return pick.First(shapes, func(shape *regexp.Regexp) bool {
		return pick.Every(known, func(v jsonview.Value) bool { return shape.MatchString(v.Text()) })
	})
}

var unlistedMember = memberRule{
	Rule: decide.Rule{
		Name:    "unlisted-member",
		Doc:     "a write fails when a text is none of the choices that the error lists",
		Example: `POST /books {"format": "scroll"} => 422 "must be one of paper, audio or ebook"`,
	},
	apply: func(m sentMember) []candidateCause {
		if !m.isKnownText() {
			return nil
		}
		return listedCauses(sentAt(m.at), m.name, listedChoices(m.known, m.text, m.value.Text()))
	},
}

// listedCauses proposes that a value is none of the choices that an error lists, if it lists any.
func listedCauses(of model.Expr, name string, choices []string) []candidateCause {
	if choices == nil {
		return nil
	}
	cause := valueCause(unlisted, name, model.NoneOf(of, choices))
	cause.listed = true
	return one(cause)
}

const choice = `[\p{L}\p{N}_]+(?:[-.][\p{L}\p{N}_]+)*`

var (
	choicePattern = regexp.MustCompile(choice)
	// seriesPattern finds words, quoted or not, that commas, bars, "and" or "or" join.
	seriesPattern = regexp.MustCompile(choice + `(?:[\\"']*(?:,? (?:and|or) |, ?| ?\| ?)[\\"']*` + choice + `)+`)
)

// listedChoices returns the values that an error allows, with the known ones, in lower case. It returns nil if the
// error lists none.
func listedChoices(known []jsonview.Value, text, refused string) []string {
	const maxSeries, maxChoices = 8, 256 // Caps on work.
	if !unlisted.cuedBy(text) {
		return nil
	}
	series := strings.Join(seriesPattern.FindAllString(text, maxSeries), " ")
	listed := choicePattern.FindAllString(series, maxChoices)
	listed = pick.Filter(listed, func(word string) bool { return word != strings.ToLower(refused) })
	if !pick.Some(known, func(v jsonview.Value) bool { return slices.Contains(listed, strings.ToLower(v.Text())) }) {
		return nil // It is a list of something else.
	}
	for _, v := range known {
		listed = pick.AppendNew(listed, strings.ToLower(v.Text()))
	}
	return listed
}

var unusualChoice = memberRule{
	Rule: decide.Rule{
		Name:    "unusual-choice",
		Doc:     "a write fails when a field that takes few values is given another, though the error lists none",
		Example: `PATCH /issues/1 {"state": "purple"} => 422 "bad state"`,
	},
	apply: func(m sentMember) []candidateCause {
		if !m.isKnownText() || listedChoices(m.known, m.text, m.value.Text()) != nil {
			return nil
		}
		if referenceFor(m.table, m.name) != nil {
			return nil // It takes the key of any row, however few it was seen with.
		}
		choices := fewChoices(m.known, m.name)
		if choices == nil {
			return nil
		}
		return one(valueCause(unlisted, m.name, model.NoneOf(sentAt(m.at), choices)))
	},
}

var (
	stateNames = words.Of("state status")
	// usualStates are values that a state may well take, though the capture never shows them.
	usualStates = words.Of(`open closed new pending active inactive draft published archived done completed cancelled canceled
		resolved approved rejected`)
)

// fewChoices returns the values that a field was seen to take, if they look like a closed set.
func fewChoices(known []jsonview.Value, name string) (choices []string) {
	// Thresholds of evidence: a closed set is small, and its values come again.
	const mostChoices, leastUsesEach = 8, 2
	for _, v := range known {
		if words.LooksRandom(v.Text()) {
			return nil // They are the keys of something, of which there may be any number.
		}
		choices = pick.AppendNew(choices, strings.ToLower(v.Text()))
	}
	if len(choices) > mostChoices {
		return nil
	}
	if len(known) < leastUsesEach*len(choices) && !words.States.Inside(name) {
		return nil
	}
	if stateNames.Has(name) {
		choices = append(choices, usualStates...)
	}
	return choices
}
