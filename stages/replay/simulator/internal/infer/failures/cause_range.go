package failures

import (
	"regexp"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

var memberOutOfRange = memberRule{
	Rule: decide.Rule{
		Name:    "member-out-of-range",
		Doc:     "a write fails when a number is past zero, or past a bound that the error names",
		Example: `POST /reviews {"stars": 9} => 422 "stars must be between 1 and 5"`,
	},
	apply: func(m sentMember) []candidateCause { return rangeCauses(sentAt(m.at), m.name, m.value.Text(), m.text) },
}

var refusedNumber = memberRule{
	Rule: decide.Rule{
		Name:    "refused-number",
		Doc:     "when an error is about a number and names no bound, that number and all above it fail",
		Example: `POST /tasks {"done_ratio": 150} => 422 "% done is too high"`,
	},
	apply: func(m sentMember) []candidateCause {
		n, ok := m.value.Int()
		if !ok || len(m.known) == 0 || !hintsAt(m.text, m.name) {
			return nil
		}
		if words.IDs.Inside(m.name) {
			return nil // An id has no size.
		}
		return one(valueCause(outOfRange, m.name, model.Beyond(sentAt(m.at), model.Ge, float64(n))))
	},
}

var lengthWords = words.Of("char character long longer short shorter length")

var wrongLength = memberRule{
	Rule: decide.Rule{
		Name:    "wrong-length",
		Doc:     "a write fails when a text is longer or shorter than a number that the error names",
		Example: `POST /books {"title": "E"} => 422 "title is too short (minimum is 3 characters)"`,
	},
	apply: func(m sentMember) (all []candidateCause) {
		if !m.isKnownText() || !lengthWords.Inside(m.text) {
			return nil
		}
		length := float64(utf8.RuneCountInString(m.value.Text()))
		for _, bound := range boundsIn(m.text, length) {
			side := model.Lt
			if length > bound {
				side = model.Gt
			}
			all = append(all, valueCause(outOfRange, m.name, model.LengthBeyond(sentAt(m.at), side, bound)))
		}
		return all
	},
}

// rangeCauses proposes that a refused number is outside the bounds that an error's text names, or is below zero.
func rangeCauses(of model.Expr, name, refused, text string) (all []candidateCause) {
	n, err := strconv.ParseFloat(refused, 64)
	if err != nil {
		return nil
	}
	add := func(test model.Test) { all = append(all, valueCause(outOfRange, name, test)) }
	bounds := boundsIn(text, n)
	if len(bounds) > 1 {
		add(model.NotBetween(of, bounds[0], bounds[len(bounds)-1]))
	}
	for _, bound := range bounds {
		add(model.Beyond(of, model.Lt, bound))
		add(model.Beyond(of, model.Gt, bound))
	}
	add(model.Beyond(of, model.Lt, 0))
	// Zero is a usual value, so the error must speak against it.
	if outOfRange.cuedBy(text) || (n == 0 && mentions(text, name)) {
		add(model.Beyond(of, model.Le, 0))
	}
	return all
}

var numberPattern = regexp.MustCompile(`-?\b[0-9]+(\.[0-9]+)?\b`)

// boundsIn returns the numbers that an error names, but for the refused one, in order.
func boundsIn(text string, refused float64) (bounds []float64) {
	const maxNumbers = 16 // A cap on work.
	for _, digits := range numberPattern.FindAllString(text, maxNumbers) {
		if n, _ := strconv.ParseFloat(digits, 64); n != refused {
			bounds = pick.AppendNew(bounds, n)
		}
	}
	slices.Sort(bounds)
	return bounds
}
