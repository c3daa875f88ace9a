package diff

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/fidelity/fidelity/stages/internal/judge"
	"github.com/fidelity/fidelity/stages/internal/pointer"
	"github.com/fidelity/fidelity/stages/report"
	"github.com/fidelity/fidelity/stages/step"
)

// A Rule excuses the differences at some places in a body. It never excuses a status.
type Rule struct {
	text         string
	kind         string
	tool, method string
	route        pointer.Pattern
	pointer      pointer.Pattern
}

// unverified limits a rule to the references and tokens that pair one-to-one, and lack only evidence.
const unverified = "unverified"

var ruleKinds = []string{
	string(report.Value), string(report.MissingField), string(report.ExtraField), string(report.Length),
	string(report.Order), string(report.ClockFormat), unverified,
}

// ParseRule reads a rule, which is a pointer pattern with an optional scope before a colon:
//
//	/meta/took
//	get_books:/items/*/rank
//	GET /api/books/*:/**/etag
//	order get_books:/items
//
// In a pattern, "*" is any text within one token and "**" any number of tokens. A rule covers all that is inside the
// place that it names. The scope is a tool, or a method and a pattern for the live path. It may start with a category,
// or with "unverified", and the rule then excuses only that, only at that place.
func ParseRule(text string) (Rule, error) {
	r := Rule{text: text}
	if err := r.parse(); err != nil {
		return Rule{}, fmt.Errorf("ignore rule %q: %w", text, err)
	}
	return r, nil
}

func (r *Rule) parse() (err error) {
	scope, place := "", r.text
	if !strings.HasPrefix(r.text, "/") {
		colon := strings.Index(r.text+"/", ":/")
		if colon <= 0 {
			return errors.New("write a pointer such as /items/*/rank, or TOOL:POINTER, or METHOD /route:POINTER")
		}
		scope, place = r.text[:colon], r.text[colon+1:]
	}
	if r.pointer, err = pointer.Parse(place); err != nil {
		return err
	}
	words := strings.Fields(scope)
	if len(words) > 0 && slices.Contains(ruleKinds, words[0]) {
		r.kind, words = words[0], words[1:]
	}
	switch {
	case len(words) == 1 && !strings.Contains(words[0], "/"):
		r.tool = words[0]
	case len(words) == 2 && strings.HasPrefix(words[1], "/"):
		r.method = words[0]
		r.route, err = pointer.Parse(wildcardParams(words[1]))
	case len(words) > 0 || scope != "" && r.kind == "":
		return errors.New("before the colon, write a tool's name, or a method and a route")
	}
	return err
}

// wildcardParams lets a route be written as its template. A tilde is no escape in a path.
func wildcardParams(route string) string {
	segments := strings.Split(strings.ReplaceAll(route, "~", "*"), "/")
	for i, segment := range segments {
		if _, suffix, isParam := strings.Cut(segment, "}"); isParam && segment[0] == '{' {
			segments[i] = "*" + suffix
		}
	}
	return strings.Join(segments, "/")
}

// String returns the rule as it was written.
func (r Rule) String() string { return r.text }

func (r *Rule) excuses(s *step.Translated, d *step.Difference) bool {
	request := &s.Record.Request
	if r.tool != "" && r.tool != s.Call.Tool.Name ||
		r.method != "" && (r.method != "*" && !strings.EqualFold(r.method, request.Method) || !r.route.Matches(request.Path)) {
		return false
	}
	if r.kind == "" {
		return r.pointer.Covers(d.Pointer)
	}
	return (r.kind == string(d.Category) || r.kind == unverified && d.Trial != nil) && r.pointer.Matches(d.Pointer)
}

// NoiseRule returns the rule that excuses what a difference between twin recordings shows to vary: that category,
// at that pattern, in that tool. It reports false for a difference that no rule may excuse.
func NoiseRule(s *step.Judged, d *step.Difference) (Rule, bool) {
	kind := string(d.Category)
	if d.Trial != nil && d.Category == report.Value && (*judge.Trial)(d.Trial).Recurs() {
		kind = unverified
	}
	if s.Call.Tool == nil || s.Record.Status != s.Answer.Status || !slices.Contains(ruleKinds, kind) {
		return Rule{}, false
	}
	rule, err := ParseRule(kind + " " + s.Call.Tool.Name + ":" + d.Pattern)
	return rule, err == nil
}
