package model

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/fidelity/fidelity/evidence/jsonview"
)

// An Op is a test of a row's value.
type Op uint8

// The operators. Contains, StartsWith, EndsWith, Alike and Like ignore case.
const (
	Eq Op = iota
	Gt
	Ge
	Lt
	Le
	Contains
	StartsWith
	EndsWith
	Alike
	// LinksTo holds for a URL that is the value, or has it for its last segment.
	LinksTo
	// Like takes a pattern with % or * for any text, or with ^ and $ for the ends; any other text is looked for.
	Like
	// Filled holds for a value that is not blank, and Present for one that is not null.
	Filled
	Present
	// AllOf and AnyOf join other terms.
	AllOf
	AnyOf
)

func (o Op) String() string {
	return [...]string{"=", ">", ">=", "<", "<=", "contains", "starts with", "ends with", "is, in any case,", "links to", "is like", "is filled", "is present", "and", "or"}[o]
}

// A Term is a test of a row. It holds if a scalar at any of its paths meets any of its values. With no paths, it looks
// at every column.
type Term struct {
	Op     Op
	Not    bool
	Paths  []Path
	Values []string
	Terms  []Term
}

// Equals returns the term that a path has one of these texts.
func Equals(path Path, texts ...string) Term { return Term{Paths: []Path{path}, Values: texts} }

func (t Term) String() string {
	var parts []string
	for _, path := range t.Paths {
		parts = append(parts, path.String())
	}
	text := strings.TrimSpace(strings.Join(parts, " or ") + " " + t.Op.String() + " " + strings.Join(t.Values, " or "))
	if t.Not {
		return "not " + text
	}
	return text
}

// Match reports whether a row meets every term.
func Match(row *Row, terms []Term) bool {
	for i := range terms {
		if terms[i].holds(row) == terms[i].Not {
			return false
		}
	}
	return true
}

func (t *Term) holds(row *Row) bool {
	switch {
	case t.Op == AllOf:
		return Match(row, t.Terms)
	case t.Op == AnyOf:
		return slices.ContainsFunc(t.Terms, func(inner Term) bool { return inner.holds(row) != inner.Not })
	case len(t.Paths) == 0:
		for column, v := range row.All {
			if !IsHidden(column) && Path(nil).Any(v, t.admits) {
				return true
			}
		}
	}
	for _, path := range t.Paths {
		if path[1:].Any(row.Get(path[0]), t.admits) {
			return true
		}
	}
	return false
}

// equalityText is what equality compares: the text, with one spelling for each number.
func equalityText(v Value) string {
	if v.Kind() == jsonview.Number && strings.ContainsAny(v.Raw(), ".eE") {
		return string(v.AppendCompact(nil, 0))
	}
	return v.Text()
}

func (t *Term) admits(v Value) bool {
	switch {
	case t.Op == Eq:
		return slices.Contains(t.Values, equalityText(v))
	case t.Op == Filled:
		return !IsBlank(v)
	case v.Kind() == jsonview.Null:
		return false
	case t.Op == Present:
		return true
	}
	for _, value := range t.Values {
		if t.Op <= Le && t.Op.accepts(compareScalar(v, value)) || t.Op > Le && resembles(t.Op, strings.ToLower(v.Text()), strings.ToLower(value)) {
			return true
		}
	}
	return false
}

// compareScalar orders a value and a text: as numbers or as instants if both are such, and otherwise as text.
func compareScalar(v Value, text string) int {
	held := v.Text()
	bound, numeric := decimal(text)
	if number, ok := decimal(held); ok && numeric {
		return cmp.Compare(number, bound)
	}
	if len(held) != len(text) && len(held) >= len(time.DateOnly) && held[4] == '-' {
		const earliestSeconds, earliestMillis = 1e8, 1e11
		instant, _, isClock := ParseClock(v)
		switch {
		case !isClock:
		case numeric && bound > earliestMillis:
			return cmp.Compare(float64(instant.UnixMilli()), bound)
		case numeric && bound > earliestSeconds:
			return cmp.Compare(float64(instant.Unix()), bound)
		default:
			if other, _, ok := ParseClock(Str(text)); ok {
				return instant.Compare(other)
			}
		}
	}
	return strings.Compare(held, text)
}

// decimal reads a number that is written in digits, as prices often are inside strings.
func decimal(text string) (float64, bool) {
	for i := range len(text) {
		if c := text[i]; (c < '0' || c > '9') && c != '.' && (c != '-' || i > 0) {
			return 0, false
		}
	}
	number, err := strconv.ParseFloat(text, 64)
	return number, err == nil
}

// IsRange reports whether the operator is one of >, >=, < and <=.
func (o Op) IsRange() bool { return o == Gt || o == Ge || o == Lt || o == Le }

// IsComparison reports whether the operator is = or a range. The others look inside text, test presence or join terms.
func (o Op) IsComparison() bool { return o == Eq || o.IsRange() }

// accepts reports whether a range operator holds, given how the value compares with the bound: -1, 0 or 1.
func (o Op) accepts(order int) bool {
	switch o {
	case Gt:
		return order > 0
	case Ge:
		return order >= 0
	case Lt:
		return order < 0
	case Le:
		return order <= 0
	}
	return false
}

var wildcards = regexp.MustCompile(`\.\*|[%*]`)

func resembles(op Op, text, part string) bool {
	switch {
	case op == StartsWith:
		return strings.HasPrefix(text, part)
	case op == LinksTo:
		return text == part || strings.HasSuffix(strings.TrimSuffix(text, "/"), "/"+part)
	case op == Alike:
		return text == part
	case op == EndsWith:
		return strings.HasSuffix(text, part)
	case op == Contains || !strings.ContainsAny(part, "%*^$"):
		return strings.Contains(text, part)
	}
	whole := strings.ContainsAny(part, "%*") && !strings.Contains(part, ".*")
	part, atStart := strings.CutPrefix(part, "^")
	part, atEnd := strings.CutSuffix(part, "$")
	pieces := wildcards.Split(part, -1)
	if (whole || atStart) && !strings.HasPrefix(text, pieces[0]) || (whole || atEnd) && !strings.HasSuffix(text, pieces[len(pieces)-1]) {
		return false
	}
	for _, piece := range pieces {
		var found bool
		if _, text, found = strings.Cut(text, piece); !found {
			return false
		}
	}
	return true
}

func appendTerms(text []byte, terms []Term) []byte {
	for i := range terms {
		t := &terms[i]
		text = append(text, '(', byte(t.Op), flag(t.Not))
		for _, path := range t.Paths {
			text = append(append(text, path.id()...), 1)
		}
		for _, value := range t.Values {
			text = append(append(strconv.AppendInt(append(text, 2), int64(len(value)), 10), ':'), value...)
		}
		text = append(appendTerms(text, t.Terms), ')')
	}
	return text
}
