package failures

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

var numberPattern = regexp.MustCompile(`-?\b[0-9]+(\.[0-9]+)?\b`)

// boundsIn returns the numbers that an error names, but for the refused one, in order.
func boundsIn(text string, refused float64) (bounds []float64) {
	for _, digits := range numberPattern.FindAllString(text, 16) {
		if n, _ := strconv.ParseFloat(digits, 64); n != refused {
			bounds = pick.AppendNew(bounds, n)
		}
	}
	slices.Sort(bounds)
	return bounds
}

// rangeSuspects suggests that a number is past a bound: one that the error names, or zero, or the refused number.
func rangeSuspects(of model.Expr, name string, v jsonview.Value, text string) (all []candidateCause) {
	n, err := strconv.ParseFloat(v.Text(), 64)
	if err != nil {
		return nil
	}
	add := func(test model.Test) { all = append(all, about(outOfRange, name, test)) }
	bounds := boundsIn(text, n)
	if len(bounds) > 1 {
		low, high := bounds[0], bounds[len(bounds)-1]
		add(model.NotBetween(of, low, high))
	}
	for _, bound := range bounds {
		add(model.Beyond(of, model.Lt, bound))
		add(model.Beyond(of, model.Gt, bound))
	}
	add(model.Beyond(of, model.Lt, 0))
	if outOfRange.cuedBy(text) || mentions(text, name) && n == 0 {
		add(model.Beyond(of, model.Le, 0))
	}
	return all
}

// lengthSuspects suggests that a text is longer or shorter than a number that the error names.
func lengthSuspects(of model.Expr, name string, v jsonview.Value, text string) (all []candidateCause) {
	length := func(v jsonview.Value) float64 { return float64(utf8.RuneCountInString(v.Text())) }
	if !words.Of("char long short length").Inside(text) {
		return nil
	}
	for _, bound := range boundsIn(text, length(v)) {
		side := model.Lt
		if length(v) > bound {
			side = model.Gt
		}
		all = append(all, about(outOfRange, name, model.LengthBeyond(of, side, bound)))
	}
	return all
}

const choice = `[\p{L}\p{N}_]+(?:[-.][\p{L}\p{N}_]+)*`

// seriesPattern finds words, quoted or not, that commas, bars, "and" or "or" join.
var (
	choicePattern = regexp.MustCompile(choice)
	seriesPattern = regexp.MustCompile(choice + `(?:[\\"']*(?:,? (?:and|or) |, ?| ?\| ?)[\\"']*` + choice + `)+`)
)

// listedChoices returns the words of an error that lists the values which a field may take, or nil.
func listedChoices(known []jsonview.Value, text, refused string) []string {
	series := strings.Join(seriesPattern.FindAllString(text, 8), " ")
	listed := pick.Filter(choicePattern.FindAllString(series, 256), func(word string) bool { return word != strings.ToLower(refused) })
	if !unlisted.cuedBy(text) || !pick.Some(known, func(v jsonview.Value) bool { return slices.Contains(listed, strings.ToLower(v.Text())) }) {
		return nil
	}
	for _, v := range known {
		listed = pick.AppendNew(listed, strings.ToLower(v.Text()))
	}
	return listed
}

// usualStates are values that a state may well take, though the capture never shows them.
var usualStates = words.Of("open closed new pending active inactive draft published archived done completed cancelled canceled resolved approved rejected")

// fewChoices returns the values that a field was seen to take, if they are few.
func fewChoices(known []jsonview.Value, name string) (choices []string) {
	const few = 8
	for _, v := range known {
		choices = pick.AppendNew(choices, strings.ToLower(v.Text()))
	}
	if len(choices) > few || 2*len(choices) > len(known) && !words.States.Inside(name) {
		return nil
	}
	if words.Of("state status").Has(name) {
		choices = append(choices, usualStates...)
	}
	return choices
}

var (
	textShapes = []*regexp.Regexp{
		regexp.MustCompile(`^#?([0-9a-fA-F]{3}){1,2}$`), regexp.MustCompile(`^[^@ ]+@[^@ ]+$`), regexp.MustCompile(`^[a-z]+://\S+$`),
		regexp.MustCompile(`^\d{4}-\d\d-\d\d`), regexp.MustCompile(`^-?[0-9.]+$`),
	}
	keyShape = regexp.MustCompile(`^[\w.-]+$`)
)

// sharedShape returns the shape of all the known ones: a colour, an address, a URL, a date, a
// number, or one word for a name that may be a key.
func sharedShape(known []jsonview.Value, name string) *regexp.Regexp {
	shapes := textShapes
	if uniqueWords.Has(name) {
		shapes = append(slices.Clip(shapes), keyShape)
	}
	return pick.First(shapes, func(shape *regexp.Regexp) bool {
		return pick.Every(known, func(v jsonview.Value) bool { return shape.MatchString(v.Text()) })
	})
}
