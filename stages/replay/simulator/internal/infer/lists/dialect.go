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
type spelling struct {
	before, between, operator, after string
	// leading says that the operator comes before the field, as in min_price.
	leading bool
	role    model.Role
	// ending follows the name of an embedded row, as in project_id.
	ending string
	// loose says that text is looked for inside a field, although no operator says so.
	loose bool
}

// parseFilter reads a name such as year_gte or filter[author][name][_eq] into p, and returns its spelling, or nil.
func parseFilter(t *facts.Table, name string, p *model.Param) *spelling {
	spans := words.NameWord.FindAllStringIndex(name, 8)
	word := func(i int) string { return name[spans[i][0]:spans[i][1]] }
	for from := 0; from < min(len(spans), 2); from++ {
		leading, isLeading := model.Operator(word(0))
		if from == 1 && !isLeading && words.RoleOf(word(0)) != model.WhereRole && word(0) != "q" {
			break
		}
		for to := len(spans); to > from; to-- {
			field, holder, ok := queried(t, name[spans[from][0]:spans[to-1][1]])
			s := &spelling{before: name[:spans[from][0]], after: name[spans[to-1][1]:], role: model.FilterRole}
			var term model.Term
			if ok && to < len(spans) {
				s.between, s.operator, s.after = name[spans[to-1][1]:spans[to][0]], name[spans[to][0]:spans[len(spans)-1][1]], name[spans[len(spans)-1][1]:]
				term, ok = model.Operator(s.operator)
			} else if ok && from == 1 && isLeading {
				term, s.leading, s.operator, s.before, s.between = leading, true, word(0), name[:spans[0][0]], name[spans[0][1]:spans[1][0]]
			}
			if ok {
				if term.Paths = []model.Path{field.Path}; term.Op == model.Eq && holdsLinks(t, field.Path) {
					term.Op = model.LinksTo
				}
				*p = model.Param{Role: model.FilterRole, Term: term, Kind: field.Kind, Holder: holder}
				if len(field.Path) == 2 && words.IDs.Has(field.Path[1]) && strings.HasSuffix(name, "_id") {
					s.ending = "_id"
				}
				return s
			}
		}
	}
	return nil
}

// holdsLinks reports whether a field refers to other rows by their URLs.
func holdsLinks(t *facts.Table, at model.Path) bool {
	return !words.Links.Inside(at.String()) && pick.Some(t.Values(at), func(v jsonview.Value) bool { return strings.HasPrefix(v.Text(), "http") })
}

// queried finds the field that a name means: the table's own, or that of a row which it refers to.
func queried(t *facts.Table, name string) (field model.Attribute, holder *model.Relation, ok bool) {
	if field, ok = t.Attribute(name); ok {
		return field, nil, true
	}
	for _, span := range words.NameWord.FindAllStringIndex(name, 4) {
		if holder = t.Reference(name[:span[1]]); holder != nil {
			if field, ok = holder.Parent.Attribute(name[span[1]:]); ok {
				return field, holder, true
			}
		}
	}
	return field, nil, false
}

func (s spelling) name(field model.Path, operator string) string {
	joint := "."
	if strings.HasSuffix(s.before, "[") {
		joint = "]["
	} else if s.between == "__" {
		joint = "__"
	}
	if s.ending != "" && len(field) == 2 && words.IDs.Has(field[1]) {
		field = model.Path{field[0] + s.ending}
	}
	if s.leading {
		return s.before + operator + s.between + strings.Join(field, joint) + s.after
	}
	return s.before + strings.Join(field, joint) + s.between + operator + s.after
}

// A vocabulary is the operators that usually come with one kind of punctuation: for every field, for text, and seldom.
type vocabulary struct{ always, text, rare string }

func (s spelling) vocabulary() vocabulary {
	switch {
	case strings.HasSuffix(s.between, "$"):
		return vocabulary{"eq ne", "contains containsi startsWith", "null in][0 in][1 in][2 notNull"}
	case s.before != "" && strings.HasSuffix(s.between, "_"):
		return vocabulary{"eq neq in", "contains icontains starts_with", "null nnull nin"}
	case s.before != "":
		return vocabulary{"eq ne in", "contains like", "null"}
	case s.between == "__":
		return vocabulary{"in", "icontains contains iexact startswith", "isnull"}
	}
	return vocabulary{"ne in", "like contains", "neq"}
}

// operators returns the words that go with the spelling's own, for a field of some kind.
func (s spelling) operators(kind jsonview.Kind, ranged bool) []string {
	switch {
	case s.operator == "":
		return []string{""}
	case s.leading && ranged:
		return []string{s.operator, "min", "max", "gt", "lt"}
	case s.leading:
		return []string{s.operator}
	}
	if other, paired := opposite(s.operator); paired && !ranged {
		return nil
	} else if paired {
		return []string{s.operator, other}
	}
	usual := s.vocabulary()
	all := strings.Fields(usual.always)
	if ranged {
		all = append(all, "gt", "gte", "lt", "lte")
	} else if kind == jsonview.String {
		all = append(all, strings.Fields(usual.text)...)
	}
	all = append(all, strings.Fields(usual.rare)...)
	if term, _ := model.Operator(s.operator); ranged || term.Op == model.Eq || term.Op > model.Le && kind == jsonview.String {
		all = append([]string{s.operator}, pick.Filter(all, func(word string) bool { return word != s.operator })...)
	}
	return all
}

// opposite returns the name of the other end of a range, as "created_before" is for "created_after".
func opposite(name string) (string, bool) {
	for _, ends := range [][2]string{{"after", "before"}, {"since", "until"}, {"from", "to"}, {"start", "end"}, {"min", "max"}, {"After", "Before"}, {"From", "To"}} {
		for i, end := range ends {
			if rest, ok := strings.CutSuffix(name, end); ok {
				return rest + ends[1-i], true
			}
			if rest, ok := strings.CutPrefix(name, end); ok {
				return ends[1-i] + rest, true
			}
		}
	}
	return "", false
}
