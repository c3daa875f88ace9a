package lists

import (
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// A spelling is how an application names a filter: the text around a field and an operator's word.
//
//	filter[year][_gte] has "filter[" before, "][_" between, the operator "gte" and "]" after
type spelling struct {
	before, between, operator, after string
	// leading says that the operator comes before the field, as in min_price.
	leading bool
	// role is FilterRole, or OperandRole if the operator is in the value.
	role model.Role
	// ending follows the name of an embedded row, as in project_id.
	ending string
	// loose says that text is looked for inside a field, although no operator says so.
	loose bool
}

// A splitName is a query name, and where each of its words starts and ends.
type splitName struct {
	text  string
	spans [][]int
}

// words returns the text from word i up to word j, which is left out.
func (n splitName) words(i, j int) string { return n.text[n.spans[i][0]:n.spans[j-1][1]] }

func (n splitName) before(i int) string { return n.text[:n.spans[i][0]] }

func (n splitName) after(i int) string { return n.text[n.spans[i][1]:] }

// gapBefore returns the punctuation between word i and the one before it.
func (n splitName) gapBefore(i int) string { return n.text[n.spans[i-1][1]:n.spans[i][0]] }

// parseFilter reads a name such as year_gte or filter[author][name][_eq]. The filter is nil if the name spells none.
func parseFilter(t *facts.Table, name string) (*model.Param, spelling) {
	const maxWords = 8 // A cap on work.
	name, _ = model.SplitPacked(name)
	n := splitName{name, words.NameWord.FindAllStringIndex(name, maxWords)}
	starts := []int{0}
	if len(n.spans) > 1 && isFilterPrefix(n.words(0, 1)) {
		starts = append(starts, 1)
	}
	for _, from := range starts {
		for to := len(n.spans); to > from; to-- { // The longest field wins.
			if p, s := n.filterOn(t, from, to); p != nil {
				return p, s
			}
		}
	}
	return nil, spelling{}
}

// isFilterPrefix reports whether a word may come before a filter's field, as in min_price, filter[price] and q[price].
func isFilterPrefix(word string) bool {
	_, isOperator := model.Operator(word)
	return isOperator || words.RoleOf(word) == model.WhereRole || word == "q"
}

// filterOn reads the name with some of its words as the field. The filter is nil if they are none, or if the words after
// them are no operator.
func (n splitName) filterOn(t *facts.Table, from, to int) (*model.Param, spelling) {
	field, holder, ok := queriedField(t, n.words(from, to))
	if !ok {
		return nil, spelling{}
	}
	s := n.spellingAround(from, to)
	term := model.Term{Op: model.Eq}
	if s.operator != "" {
		term, ok = model.Operator(s.operator)
		if !ok {
			return nil, spelling{}
		}
	}
	term.Paths = []model.Path{field.Path}
	if term.Op == model.Eq && holdsLinks(t, field.Path) {
		term.Op = model.LinksTo
	}
	if isEmbeddedID(field.Path) && strings.HasSuffix(n.text, "_id") {
		s.ending = "_id"
	}
	return &model.Param{Role: model.FilterRole, Term: term, Kind: field.Kind, Via: holder}, s
}

// spellingAround returns the name's spelling, if some of its words are the field.
func (n splitName) spellingAround(from, to int) spelling {
	count := len(n.spans)
	s := spelling{before: n.before(from), after: n.after(count - 1), role: model.FilterRole}
	if to < count {
		s.between = n.gapBefore(to)
		s.operator = n.words(to, count)
		return s
	}
	if _, isOperator := model.Operator(n.words(0, 1)); isOperator && from == 1 {
		s.leading = true
		s.before = n.before(0)
		s.operator = n.words(0, 1)
		s.between = n.gapBefore(1)
	}
	return s
}

// isEmbeddedID reports whether a path is the id of a row inside the row, as project.id is.
func isEmbeddedID(at model.Path) bool { return len(at) == 2 && words.IDs.Has(at[1]) }

// holdsLinks reports whether a field refers to other rows by their URLs, though its name does not say so.
func holdsLinks(t *facts.Table, at model.Path) bool {
	if words.Links.Inside(at.String()) {
		return false
	}
	return pick.Some(t.Values(at), func(v jsonview.Value) bool { return strings.HasPrefix(v.Text(), "http") })
}

// queriedField finds the field that a name means: the table's own, or that of a row which it refers to through holder.
func queriedField(t *facts.Table, name string) (field model.Attribute, holder *model.Relation, ok bool) {
	const maxWords = 4 // A cap on work: the longest name of a reference.
	if own, ok := t.Attribute(name); ok {
		return own, nil, true
	}
	for _, span := range words.NameWord.FindAllStringIndex(name, maxWords) {
		reference := t.Reference(name[:span[1]])
		if reference == nil {
			continue
		}
		if theirs, ok := reference.Parent.Attribute(name[span[1]:]); ok {
			return theirs, reference, true
		}
	}
	return model.Attribute{}, nil, false
}

// name writes the query name of a field and an operator.
func (s spelling) name(field model.Path, operator string) string {
	joint := "."
	if strings.HasSuffix(s.before, "[") {
		joint = "]["
	} else if s.between == "__" {
		joint = "__"
	}
	written := strings.Join(field, joint)
	if s.ending != "" && isEmbeddedID(field) {
		written = field[0] + s.ending
	}
	if s.leading {
		return s.before + operator + s.between + written + s.after
	}
	return s.before + written + s.between + operator + s.after
}
