package infer

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// suspects returns the usual causes of an error, the likeliest first. text is the error's, in lower case.
func (l *learner) suspects(r *route, env *model.Env, text string) []suspect {
	all := []suspect{{Condition: model.BrokenBody}, {Condition: model.PastEnd}}
	if w := r.write; w != nil {
		all = append(all, l.versionSuspects(w.table)...)
		if r.handler.Writes[""].Create != nil {
			all = append(all, suspect{Condition: model.RowExists})
		}
		all = append(all, l.valueSuspects(r, env, text)...)
		for _, relation := range filter(w.table.Children, func(*model.Relation) bool { return w.Delete }) {
			all = append(all, suspect{model.InUse(relation), relation.Child.Name, false})
		}
		for _, term := range filter(w.table.categories, func(term model.Term) bool {
			return env.Old != nil && stateWords.inside(term.Paths[0].String()) && !env.Sent.First().Exists()
		}) {
			all = append(all, suspect{model.Is(model.Field{Source: model.FromOld, Path: term.Paths[0]}, env.Old.At(term.Paths[0])), term.Values[0], false})
		}
	}
	for _, pair := range env.Request.Pairs {
		query := model.Query(pair.Name)
		all = append(all, rangeSuspects(query, pair.Name, model.Str(pair.Value), text)...)
		if role := roleOf(pair.Name); role == model.SortRole && r.table != nil {
			all = append(all, suspect{model.Test{Of: query, Name: "names no field", Check: func(v value) bool { return v.Exists() && model.ParseOrder(r.table.Table, v.Text(), false) == nil }}, pair.Name, false})
		} else if role == model.InertRole {
			all = append(all, suspect{model.Given(query), pair.Name, false})
		}
	}
	for _, c := range r.ok[:min(len(r.ok), 1)] {
		for _, pair := range c.Sent.Pairs {
			all = append(all, suspect{model.Blank(model.Query(pair.Name)), pair.Name, false})
		}
	}
	return all
}

// versionSuspects suggests that a write did not send back the row's version, in the body or the query.
func (l *learner) versionSuspects(t *table) (all []suspect) {
	for _, column := range filter(t.Columns, func(c *model.Column) bool { return c.Name != t.Key && t.Main.Shows(c.Name) }) {
		sent, name := model.Or{model.Field{Source: model.FromSent, Path: path{column.Name}}}, column.Name
		returned := some(sample(t.touches, 32), func(w *touch) bool {
			return w.before != nil && w.sent.Get(name).Exists() && jsonview.Equal(w.sent.Get(name), w.before.row.Get(name)) && !jsonview.Equal(w.before.row.Get(name), w.after.row.Get(name))
		})
		if returned {
			sent = append(sent, model.Query(name), model.Query(strings.Trim(name, "_")))
			all = append(all, suspect{model.Both{model.RowExists, model.Differ{A: sent, B: model.Field{Source: model.FromOld, Path: path{name}}}}, name, true})
		}
	}
	return all
}

// valueSuspects suggests what may be wrong with the members that were sent, or were not.
func (l *learner) valueSuspects(r *route, env *model.Env, text string) (all []suspect) {
	t := r.write.table
	var late []suspect
	leaves(env.Sent, nil, 3, true, func(at path, v value) {
		sent, name := model.Field{Source: model.FromSent, Path: at}, (&hole{at: at}).name()
		add := func(c model.Condition) { all = append(all, suspect{c, name, true}) }
		add(model.Empty(sent))
		known := t.values(at)
		for _, w := range sample(t.touches, 32) {
			if at.In(w.sent).Exists() {
				known = append(known, at.In(w.sent))
			}
		}
		known = filter(known, func(v value) bool { return !model.IsBlank(v) })
		if len(known) == 0 {
			late = append(late, suspect{model.Given(sent), name, false})
			return
		}
		add(model.NotOfKind(sent, known[0].Kind()))
		if relation := t.Reference(name); relation != nil && len(at) == 1 {
			add(model.Unknown(relation.Parent, relation.To, sent))
		}
		if v.Kind() == jsonview.String && len(at) == 1 && t.Column(name) != nil && !some(t.categories, func(c model.Term) bool { return c.Paths[0][0] == name }) {
			add(model.Taken(t.Table, at, sent, first(t.Parents, func(p *model.Relation) bool { return t.linked[p.From[0]] })))
		}
		all = append(all, rangeSuspects(sent, name, v, text)...)
		if v.Kind() == jsonview.String {
			add(model.Test{Of: sent, Name: "is not spelled like the others", Check: unlike(known)})
			if choices := choicesIn(known, text, v.Text()); len(choices) > 0 {
				add(model.Outside(sent, choices))
			}
		}
	})
	if w := first(r.ok[0].touches, func(w *touch) bool { return w.sent.Exists() }); w != nil {
		for member := range w.sent.Members() {
			all = append(all, suspect{model.Absent(model.Field{Source: model.FromSent, Path: path{member}}), member, false})
		}
	}
	if len(r.write.At) > 0 {
		all = slices.Insert(all, 0, suspect{Condition: model.Absent(model.Field{Source: model.FromBody, Path: r.write.At})})
	}
	return append(all, late...)
}

var numberPattern = regexp.MustCompile(`-?[0-9]+`)

// rangeSuspects suggests that a number is past a bound: one that the error names, or else zero.
func rangeSuspects(of model.Expr, name string, v value, text string) (all []suspect) {
	n, err := strconv.ParseFloat(v.Text(), 64)
	if err != nil {
		return nil
	}
	low, high := math.Inf(1), math.Inf(-1)
	for _, digits := range append(numberPattern.FindAllString(text, 16), "0") {
		if bound, _ := strconv.ParseFloat(digits, 64); bound != n && (bound < 400 || bound > 599) && (digits != "0" || n < 0 || high < 0) {
			low, high = min(low, bound), max(high, bound)
		}
	}
	outside := model.Test{Of: of, Name: fmt.Sprintf("is not between %v and %v", low, high), Check: func(v value) bool {
		n, err := strconv.ParseFloat(v.Text(), 64)
		return err == nil && (n < low || n > high)
	}}
	if low < high {
		all = append(all, suspect{outside, name, true})
	}
	return append(all, suspect{model.Beyond(of, model.Lt, low), name, true}, suspect{model.Beyond(of, model.Gt, high), name, true})
}

// choicesIn returns the values that a field may take, if it takes few: those seen, and the words of the error.
func choicesIn(known []value, text, refused string) (choices []string) {
	for _, v := range known {
		choices = appendNew(choices, v.Text())
	}
	if len(choices) > 6 || 2*len(choices) > len(known) {
		return nil
	}
	for _, listed := range wordSeries.FindAllString(text, 8) {
		series := nameWord.FindAllString(listed, 64)
		for _, word := range series {
			if word != strings.ToLower(refused) && word != "and" && word != "or" && some(choices, func(choice string) bool { return slices.Contains(series, choice) }) {
				choices = appendNew(choices, word)
			}
		}
	}
	return choices
}

var textShapes = []*regexp.Regexp{
	regexp.MustCompile(`^#?[0-9a-fA-F]{6}$`), regexp.MustCompile(`^[^@ ]+@[^@ ]+$`), regexp.MustCompile(`^[a-z]+://\S+$`), regexp.MustCompile(`^\d{4}-\d\d-\d\d`),
}

// unlike returns the test that a string lacks the shape of all the known ones: a colour, an address, a URL or a date.
func unlike(known []value) func(value) bool {
	shape := first(textShapes, func(shape *regexp.Regexp) bool {
		return every(known, func(v value) bool { return shape.MatchString(v.Text()) })
	})
	return func(v value) bool { return shape != nil && !model.IsBlank(v) && !shape.MatchString(v.Text()) }
}

// wordSeries finds words that are joined by commas, as the choices in an error's text are.
var wordSeries = regexp.MustCompile(`[\w-]+([\\"']*, (and |or )?[\\"']*[\w-]+)+([\\"']* (and|or) [\\"']*[\w-]+)?`)
