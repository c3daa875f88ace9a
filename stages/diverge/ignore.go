package diverge

import (
	"errors"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/pointer"
)

// An ignoreRule leaves out a tool's calls or, if it has a pointer, some of their arguments.
type ignoreRule struct {
	id      passID
	text    string
	tool    pointer.Pattern // of one token
	pointer *pointer.Pattern
}

func parseIgnoreRule(text string, id passID) (rule ignoreRule, err error) {
	tool, place, hasPointer := strings.Cut(text, ":/")
	if rest, ok := strings.CutPrefix(text, "/"); ok {
		tool, place, hasPointer = "*", rest, true
	}
	if tool == "" || strings.ContainsAny(tool, " /") || strings.HasSuffix(tool, ":") {
		return rule, errors.New("want TOOL, /POINTER or TOOL:/POINTER")
	}
	rule.id, rule.text = id, text
	if rule.tool, err = pointer.Parse("/" + jsonview.EscapeToken(tool)); err != nil || !hasPointer {
		return rule, err
	}
	pattern, err := pointer.Parse("/" + place)
	rule.pointer = &pattern
	return rule, err
}

// isFor reports whether the rule names a call's tool, with its namespace or without.
func (r ignoreRule) isFor(c call) bool {
	return r.tool.Matches("/"+jsonview.EscapeToken(c.name())) || r.tool.Matches("/"+jsonview.EscapeToken(c.bareName()))
}

// ignoresTool returns the rule that leaves out a tool's calls.
func (c *Comparer) ignoresTool(of call) (passID, bool) {
	for _, rule := range c.rules {
		if rule.pointer == nil && rule.isFor(of) {
			return rule.id, true
		}
	}
	return 0, false
}

func (c *Comparer) argumentRules(of call) []ignoreRule {
	var rules []ignoreRule
	for _, rule := range c.rules {
		if rule.pointer != nil && rule.isFor(of) {
			rules = append(rules, rule)
		}
	}
	return rules
}
