package model

import (
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
)

// operators holds the words and signs that APIs use for each test, folded. A word may also start with "n" or "not".
var operators = map[string]Term{
	"eq": {}, "is": {}, "in": {}, "inq": {}, "exact": {}, "equals": {}, "equal": {}, "any": {}, "has": {}, "cs": {}, "ne": {Not: true},
	"=": {}, "==": {}, ":": {}, "?=": {}, "!=": {Not: true}, "<>": {Not: true}, "!": {Not: true}, "exclude": {Not: true}, "not": {Not: true},
	"gt": {Op: Gt}, ">": {Op: Gt}, "after": {Op: Gt}, "greaterthan": {Op: Gt},
	"gte": {Op: Ge}, "ge": {Op: Ge}, ">=": {Op: Ge}, "min": {Op: Ge}, "from": {Op: Ge}, "since": {Op: Ge}, "start": {Op: Ge},
	"lt": {Op: Lt}, "<": {Op: Lt}, "before": {Op: Lt}, "lessthan": {Op: Lt},
	"lte": {Op: Le}, "le": {Op: Le}, "<=": {Op: Le}, "max": {Op: Le}, "to": {Op: Le}, "until": {Op: Le}, "end": {Op: Le},
	"contains": {Op: Contains}, "icontains": {Op: Contains}, "containsi": {Op: Contains}, "cont": {Op: Contains},
	"like": {Op: Like}, "ilike": {Op: Like}, "regex": {Op: Like}, "regexp": {Op: Like}, "match": {Op: Like},
	"~": {Op: Like}, "?~": {Op: Like}, "!~": {Op: Like, Not: true},
	"startswith": {Op: StartsWith}, "istartswith": {Op: StartsWith}, "prefix": {Op: StartsWith}, "endswith": {Op: EndsWith},
	"iendswith": {Op: EndsWith}, "iexact": {Op: Alike}, "eqi": {Op: Alike}, "startswithi": {Op: StartsWith},
	"exists": {Op: Present}, "null": {Op: Present, Not: true}, "isnull": {Op: Present, Not: true}, "empty": {Op: Filled, Not: true},
}

// Operator returns the test that a word such as "$gte", "_neq" or ">=" stands for, without its path and values.
func Operator(word string) (Term, bool) {
	if term, ok := operators[word]; ok {
		return term, true
	}
	word = Fold(word)
	if term, ok := operators[word]; ok {
		return term, true
	}
	for _, negation := range [...]string{"not", "n"} {
		if rest, negated := strings.CutPrefix(word, negation); negated {
			if term, ok := operators[rest]; ok {
				term.Not = !term.Not
				return term, true
			}
		}
	}
	return Term{}, false
}

// test completes an operator with a field and the texts that were given.
func test(term Term, field Attribute, texts ...string) Term {
	term.Paths = []Path{field.Path}
	if term.Op == Present || term.Op == Filled {
		if truth, ok := parseBool(strings.Join(texts, "")); ok && !truth {
			term.Not = !term.Not
		}
		return term
	}
	for _, text := range texts {
		if field.Kind == jsonview.Bool || field.Kind == jsonview.Number {
			text = equalityText(Cast(Str(text), field.Kind))
		}
		term.Values = append(term.Values, text)
	}
	return term
}

// operand reads a value that starts with its operator, such as "gte.5", "in.(1,2)", "gt:5" or ">=5".
func operand(field Attribute, value string) Term {
	if rest, negated := strings.CutPrefix(value, "not."); negated {
		term := operand(field, strings.TrimPrefix(rest, "not."))
		term.Not = !term.Not
		return term
	}
	rest := strings.TrimLeft(value, "<>=!~")
	word := value[:len(value)-len(rest)]
	if at := strings.IndexAny(value, ".:"); word == "" && at > 0 {
		word, rest = value[:at], value[at+1:]
	}
	term, ok := Operator(word)
	if !ok {
		rest = value
	}
	return test(term, field, operandTexts(strings.Trim(rest, "(){}"), term.Op, field.Kind)...)
}

// where reads a filter, which may be JSON, an expression or words to look for.
func (q *query) where(p *Param, text string) {
	if p.Role == WhereRole {
		text = spellOut(text)
	}
	if v, err := jsonview.Parse(text); p.Role == WhereRole && err == nil && v.Kind() == jsonview.Object {
		q.add(q.whereJSON(q.list.Table, "", v)...)
		return
	} else if err == nil && v.Kind() == jsonview.Array {
		var clauses []string
		for _, clause := range v.Elements() {
			clauses = append(clauses, "("+clause.Text()+")")
		}
		text = strings.Join(clauses, " ")
	}
	parser := filterParser{query: q, search: p.Term, tokens: tokenize(text)}
	if len(parser.tokens) > 0 {
		q.add(parser.alternatives(0))
	}
}

// readNested reads the names that together spell one filter.
func (q *query) readNested(pairs []evidence.QueryPair) {
	var nested []evidence.QueryPair
	for _, pair := range pairs {
		if p := q.list.Params[pair.Name]; p != nil && p.Nested {
			nested = append(nested, pair)
		}
	}
	if nested == nil {
		return
	}
	for _, filter := range Build(func(b *jsonview.Builder) { writeForm(b, nested, 0) }).Members() {
		q.add(q.whereJSON(q.list.Table, "", filter)...)
	}
}

// whereJSON reads a filter such as {"year": {"$gt": 2000}, "_or": [...]}, whose names start with a prefix.
func (q *query) whereJSON(t *Table, prefix string, filter Value) []Term {
	var terms []Term
	field, named := t.Attribute(prefix)
	for name, v := range filter.Members() {
		operator, isOperator := Operator(name)
		inner, isField := t.Attribute(prefix + name)
		switch word := Fold(name); {
		case (word == "and" || word == "or") && !v.IsScalar():
			joined := Term{Op: map[string]Op{"and": AllOf, "or": AnyOf}[word]}
			for clause := v.First(); clause.Exists(); clause = clause.Next() {
				joined.Terms = append(joined.Terms, Term{Op: AllOf, Terms: q.whereJSON(t, prefix, clause)})
			}
			terms = append(terms, joined)
		case word == "not" && v.Kind() == jsonview.Object:
			terms = append(terms, Term{Op: AllOf, Not: true, Terms: q.whereJSON(t, prefix, v)})
		case named && word == "between":
			if ends := Names(strings.Join(scalarTexts(v), ",")); len(ends) == 2 {
				terms = append(terms, test(Term{Op: Ge}, field, ends[0]), test(Term{Op: Le}, field, ends[1]))
			}
		case named && word == "all":
			for _, text := range scalarTexts(v) {
				terms = append(terms, test(Term{}, field, text))
			}
		case named && isOperator && !isField:
			terms = append(terms, test(operator, field, scalarTexts(v)...))
		case (isField || t.Reference(prefix+name) != nil) && v.Kind() == jsonview.Object:
			terms = append(terms, q.whereJSON(t, prefix+name+".", v)...)
		case isField:
			terms = append(terms, test(Term{}, inner, scalarTexts(v)...))
		case prefix != "":
			if r := t.Reference(prefix); r != nil {
				terms = append(terms, q.through(r, q.whereJSON(r.Parent, "", Object{{name, Const{v}}}.Eval(&Env{}))))
			}
		default:
			terms = append(terms, q.clause(t, word, v)...)
		}
	}
	return terms
}

// clause reads a member of a filter that is no field: the filter proper, an order or a window.
func (q *query) clause(t *Table, word string, v Value) []Term {
	switch word {
	case "where", "filter", "selector":
		return q.whereJSON(t, "", v)
	case "order", "sort":
		q.sort(v.Text(), false)
	case "limit":
		q.window(LimitRole, v.Text())
	case "skip", "offset":
		q.window(OffsetRole, v.Text())
	case "fields":
		q.apply(&Param{Role: KeepRole}, v.Text())
	case "include":
		q.apply(&Param{Role: ExpandRole}, v.Text())
	default:
		if v.Kind() != jsonview.Null {
			return []Term{{Op: AnyOf}} // no row has the field
		}
	}
	return nil
}

// through returns the term that a child's parent meets some terms.
func (q *query) through(r *Relation, terms []Term) Term {
	parents, _ := q.state.Select(&Selection{Table: r.Parent, Terms: terms, Limit: NoLimit})
	term := Equals(r.From)
	for _, parent := range parents {
		term.Values = append(term.Values, parent.Texts(r.To)...)
	}
	return term
}

func scalarTexts(v Value) []string {
	if v.IsScalar() {
		return []string{v.Text()}
	}
	var texts []string
	for c := v.First(); c.Exists(); c = c.Next() {
		texts = append(texts, scalarTexts(c)...)
	}
	return texts
}
