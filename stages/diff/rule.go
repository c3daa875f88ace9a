package diff

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/internal/judge"
	"github.com/fidelity/fidelity/stages/internal/pointer"
	"github.com/fidelity/fidelity/stages/report"
	"github.com/fidelity/fidelity/stages/step"
)

// A Rule excuses the differences at some places in a body, or some findings of a check. It never excuses a status.
type Rule struct {
	text string
	// kind is one of ruleKinds, and check the name of a check. At most one of them is set.
	kind, check  string
	tool, method string
	route        pointer.Pattern
	pointer      pointer.Pattern
}

const (
	// unverified limits a rule to the references and tokens that pair one-to-one, and lack only evidence.
	unverified = "unverified"
	// checkWord and a name start a rule for a check's findings.
	checkWord = "check"
)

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
//	check headers get_books:/link
//	check slow-calls POST /api/exports
//
// In a pattern, "*" is any text within one token and "**" any number of tokens. A rule covers all that is inside the
// place that it names. The scope is a tool, or a method and a pattern for the live path. It may start with a category,
// with "unverified", or with "check" and a check's name, and the rule then excuses only that, only at that place.
// A rule for a check may end before the colon, and then holds at every place.
func ParseRule(text string) (Rule, error) {
	r := Rule{text: text}
	if err := r.parse(); err != nil {
		return Rule{}, fmt.Errorf("ignore rule %q: %w", text, err)
	}
	return r, nil
}

func (r *Rule) parse() error {
	scope, place, err := cutScope(r.text)
	if err != nil {
		return err
	}
	r.pointer, err = pointer.Parse(place)
	if err != nil || scope == "" {
		return err
	}
	words := strings.Fields(scope)
	switch {
	case namesCheck(words):
		r.check, words = words[1], words[2:]
	case len(words) > 0 && slices.Contains(ruleKinds, words[0]):
		r.kind, words = words[0], words[1:]
	}
	switch {
	case len(words) == 0 && (r.kind != "" || r.check != ""):
		return nil
	case len(words) == 1 && !strings.Contains(words[0], "/"):
		r.tool = words[0]
		return nil
	case len(words) == 2 && strings.HasPrefix(words[1], "/"):
		r.method = words[0]
		r.route, err = pointer.Parse(wildcardParams(words[1]))
		return err
	}
	return errors.New("before the colon, write a tool's name, or a method and a route")
}

// cutScope cuts a rule at the colon before its pointer. That of "get_books:" is the root.
func cutScope(text string) (scope, place string, err error) {
	if strings.HasPrefix(text, "/") {
		return "", text, nil
	}
	if colon := strings.Index(text+"/", ":/"); colon > 0 {
		return text[:colon], text[colon+1:], nil
	}
	if namesCheck(strings.Fields(text)) {
		return text, "/**", nil
	}
	return "", "", errors.New("write a pointer such as /items/*/rank, or TOOL:POINTER, or METHOD /route:POINTER")
}

func namesCheck(words []string) bool {
	return len(words) >= 2 && words[0] == checkWord && !strings.Contains(words[1], "/")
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
	switch {
	case !r.holdsFor(s):
		return false
	case r.check != "":
		return d.Remark != nil && d.Remark.Check == r.check && r.pointer.Matches(d.Pointer)
	case !d.IsInBody():
		return false
	case r.kind == "":
		return r.pointer.Covers(d.Pointer)
	case r.kind == unverified:
		return d.Trial != nil && r.pointer.Matches(d.Pointer)
	case r.kind == string(report.Value) && s.Record.Response.Kind == evidence.TextBody && r.pointer.Matches(""):
		return true // A text is one value at the root, though its lines or elements are reported apart.
	}
	return r.kind == string(d.Category) && r.pointer.Matches(d.Pointer)
}

// holdsFor reports whether a step is in the rule's scope.
func (r *Rule) holdsFor(s *step.Translated) bool {
	if r.tool != "" {
		return s.Call.Tool != nil && s.Call.Tool.Name == r.tool
	}
	if r.method == "" {
		return true
	}
	request := &s.Record.Request
	return (r.method == "*" || strings.EqualFold(r.method, request.Method)) && r.route.Matches(request.Path)
}

// NoiseRule returns the rule that excuses what a difference between twin recordings shows to vary: that category,
// at that pattern, in that tool. It reports false for a difference that no rule may excuse.
func NoiseRule(s *step.Judged, d *step.Difference) (Rule, bool) {
	if s.Call.Tool == nil || s.Record.Status != s.Answer.Status {
		return Rule{}, false
	}
	kind := string(d.Category)
	switch {
	case d.Remark != nil:
		kind = checkWord + " " + d.Remark.Check
	case !slices.Contains(ruleKinds, kind):
		return Rule{}, false
	case d.Trial != nil && d.Category == report.Value && (*judge.Trial)(d.Trial).Recurs():
		kind = unverified
	}
	rule, err := ParseRule(kind + " " + s.Call.Tool.Name + ":" + d.Pattern)
	return rule, err == nil
}
