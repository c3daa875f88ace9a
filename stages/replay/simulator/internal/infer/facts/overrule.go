package facts

import (
	"regexp"
	"strings"
)

// An Overrule is a user's word on a decision, which the learner takes over its own.
type Overrule struct {
	// At is the file and the line that state it.
	At   string
	Kind OverruleKind
	// Subject and Other mean what the kind says.
	Subject, Other string
	// Used says that it bore on some decision.
	Used bool
}

// An OverruleKind is a way to overrule.
type OverruleKind uint8

// The kinds.
const (
	// Drop rejects the decisions whose ids fit Subject.
	Drop OverruleKind = iota
	// NameKey makes the member Other the key of the table that has Subject as its name or its type.
	NameKey
	// KeepApart keeps the routes Subject and Other in different tables.
	KeepApart
)

// Overruled reports whether applies holds for some overrule of a kind, and marks each such one as used.
func (app *App) Overruled(kind OverruleKind, applies func(*Overrule) bool) bool {
	found := false
	for i := range app.Overrules {
		if o := &app.Overrules[i]; o.Kind == kind && applies(o) {
			o.Used, found = true, true
		}
	}
	return found
}

var parameter = regexp.MustCompile(`\{[^{}/]*\}`)

// Fits reports whether a user's pattern stands for a text. A star is any run of characters, and the names of a path's
// parameters do not matter.
//
//	"route GET /books/{id}: guard/*" fits "route GET /books/{numeric}: guard/taken/title"
func Fits(pattern, text string) bool {
	pattern, text = parameter.ReplaceAllString(pattern, "{}"), parameter.ReplaceAllString(text, "{}")
	parts := strings.Split(pattern, "*")
	if len(parts) == 1 {
		return pattern == text
	}
	text, ok := strings.CutPrefix(text, parts[0])
	for _, part := range parts[1 : len(parts)-1] {
		if ok {
			_, text, ok = strings.Cut(text, part)
		}
	}
	return ok && strings.HasSuffix(text, parts[len(parts)-1])
}
