package infer

import (
	"cmp"
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// suspects returns the usual causes of an error, the likeliest first. text is the error's, in lower case.
func (l *learner) suspects(r *route, env *model.Env, text string) []suspect {
	paging := suspect{Condition: model.PastEnd, fault: pastEnd}
	for _, pair := range env.Request.Pairs {
		paging.shows = append(paging.shows, model.Query(pair.Name))
	}
	paging.shows = append(paging.shows, model.Matches)
	all := []suspect{{Condition: model.BrokenBody, fault: broken}, paging}
	if w := r.write; w != nil {
		all = append(all, versionSuspects(w.table)...)
		if r.handler.Writes[""].Create != nil {
			all = append(all, suspect{Condition: model.RowExists, fault: exists})
		}
		all = slices.Concat(all, valueSuspects(r, env, text), rowSuspects(w, env))
	}
	for _, pair := range env.Request.Pairs {
		all = append(all, querySuspects(r, pair.Name, pair.Value, text)...)
	}
	for _, c := range r.ok[:min(len(r.ok), 1)] {
		for _, pair := range c.Sent.Pairs {
			all = append(all, about(absent, pair.Name, model.Blank(model.Query(pair.Name))))
		}
	}
	return all
}

// about returns the suspect of a fault in the value that a test reads.
func about(f fault, member string, test model.Test) suspect {
	return suspect{Condition: test, fault: f, member: member, shows: []model.Expr{test.Of}}
}

// versionSuspects suggests that a write did not send back the row's version, in the body or the query.
func versionSuspects(t *table) (all []suspect) {
	for _, column := range filter(t.Columns, func(c *model.Column) bool { return c.Name != t.Key && t.Main.Shows(c.Name) }) {
		name, held := column.Name, model.Field{Source: model.FromOld, Path: path{column.Name}}
		returned := some(sample(t.touches, 32), func(w *touch) bool {
			return w.before != nil && w.sent.Get(name).Exists() && jsonview.Equal(w.sent.Get(name), w.before.row.Get(name)) && !jsonview.Equal(w.before.row.Get(name), w.after.row.Get(name))
		})
		if returned {
			sent := model.Or{sentAt(path{name}), model.Query(name), model.Query(strings.Trim(name, "_"))}
			differs := model.Both{model.RowExists, model.Differ{A: sent, B: held}}
			all = append(all, suspect{Condition: differs, fault: stale, member: name, shows: []model.Expr{sent, held}},
				suspect{Condition: append(differs, model.Given(sent)), fault: stale, member: name, shows: []model.Expr{sent, held}})
		}
	}
	return all
}

// rowSuspects suggests that the row was in no state for the write.
func rowSuspects(w *writing, env *model.Env) (all []suspect) {
	if w.target == model.Holders {
		return []suspect{{Condition: model.Unknown(w.table.Table, w.By, model.LastArg{}), fault: wrongState, shows: []model.Expr{model.LastArg{}}}}
	}
	for _, relation := range filter(w.table.Children, func(*model.Relation) bool { return w.Delete }) {
		all = append(all, suspect{Condition: model.InUse(relation), fault: inUse, member: relation.Child.Name})
	}
	for _, term := range filter(w.table.categories, func(term model.Term) bool {
		return env.Old != nil && env.Old.At(term.Paths[0]).Text() == term.Values[0] && (w.action || !env.Sent.First().Exists())
	}) {
		held := model.Is(model.Field{Source: model.FromOld, Path: term.Paths[0]}, env.Old.At(term.Paths[0]))
		if s := about(wrongState, term.Paths[0][0], held); stateWords.inside(s.member) || env.Old.At(term.Paths[0]).Kind() == jsonview.Bool {
			all = append(all, s)
		}
	}
	return preferring(all, func(s suspect) bool { return s.fault == inUse || stateWords.inside(s.member) })
}

func querySuspects(r *route, name, given, text string) (all []suspect) {
	query, role, known := model.Query(name), roleOf(name), r.queryValues(name)
	isNumber := func(v value) bool { return model.Cast(v, jsonview.Number).Kind() == jsonview.Number }
	if role != model.PageRole || strings.HasPrefix(given, "-") || given == "0" {
		all = rangeSuspects(query, name, model.Str(given), text)
	}
	if len(known) > 0 && every(known, isNumber) {
		return append(all, about(mistyped, name, model.Test{Of: query, Name: "is no number", Check: func(v value) bool { return !model.IsBlank(v) && !isNumber(v) }}))
	}
	if listed := listedChoices(known, text, given); listed != nil {
		all = append(all, listedSuspect(query, name, listed))
	}
	switch {
	case r.table != nil && (role == model.SortRole || role == model.DirectionRole && r.sortsBy(name)):
		all = append(all, about(unknown, name, model.Test{Of: query, Name: "names no field", Check: func(v value) bool {
			return !model.IsBlank(v) && model.ParseOrder(r.table.Table, v.Text(), false) == nil
		}}))
	case role == model.DirectionRole:
		all = append(all, about(unlisted, name, outside(query, words("asc desc ascending descending"))))
	case role == model.InertRole:
		all = append(all, about(unwanted, name, model.Given(query)))
	}
	return all
}

// queryValues returns some values that a query name succeeded with.
func (r *route) queryValues(name string) (values []value) {
	for _, c := range sample(r.ok, 64) {
		if given, _ := c.Sent.Param(name); given != "" {
			values = append(values, model.Str(given))
		}
	}
	return values
}

func sentAt(at path) model.Field { return model.Field{Source: model.FromSent, Path: at} }

func memberAt(at path) string { return (&hole{at: at}).name() }

// valueSuspects suggests what may be wrong with the members that were sent, or were not.
func valueSuspects(r *route, env *model.Env, text string) (all []suspect) {
	if at := r.write.At; len(at) > 0 {
		all = append(all, suspect{Condition: model.Absent(model.Field{Source: model.FromBody, Path: at}), fault: unwrapped, member: at[0]})
	}
	leaves(env.Sent, nil, 3, true, func(at path, v value) { all = append(all, r.write.table.memberSuspects(at, v, text)...) })
	creates := r.handler.Writes[""].Create != nil && env.Old == nil
	for _, w := range filter(r.ok[0].touches[:min(len(r.ok[0].touches), 1)], func(w *touch) bool { return w.sent.Exists() }) {
		leaves(w.sent, nil, 2, false, func(at path, _ value) {
			if at[:len(at)-1].In(env.Sent).Exists() || len(at) == 1 && len(r.write.At) == 0 {
				all = append(all, absentSuspect(at, creates))
			}
		})
	}
	return preferring(all, func(s suspect) bool { return s.fault < altered })
}

func (t *table) memberSuspects(at path, v value, text string) []suspect {
	sent, name, known := sentAt(at), memberAt(at), t.knownValues(at)
	all := []suspect{emptySuspect(at)}
	if len(known) == 0 {
		return slices.Concat(all, rangeSuspects(sent, name, v, text), []suspect{about(unwanted, name, model.Given(sent))})
	}
	all = append(all, kindSuspect(at, known[0].Kind()))
	if relation := t.referenceFor(name); relation != nil && len(at) == 1 {
		all = append(all, unknownSuspect(relation, at))
	}
	if len(at) == 1 && t.Column(name) != nil && v.IsScalar() {
		if (v.Kind() == jsonview.String || name == t.Key) && (t.allDiffer(name) || taken.cuedBy(text) && mentions(text, name)) {
			all = append(all, t.takenSuspect(at))
		}
		held := model.Field{Source: model.FromOld, Path: at}
		if differs := (model.Both{model.RowExists, model.Given(sent), model.Differ{A: sent, B: held}}); mentions(text, name) && altered.cuedBy(text) {
			all = append(all, suspect{Condition: differs, fault: altered, member: name, shows: []model.Expr{sent, held}})
		}
	}
	all = append(all, rangeSuspects(sent, name, v, text)...)
	if n, ok := v.Int(); ok && hintsAt(text, name) && !strings.HasSuffix(model.Fold(name), "id") {
		all = append(all, about(outOfRange, name, model.Beyond(sent, model.Ge, float64(n))))
	}
	if v.Kind() != jsonview.String {
		return all
	}
	all = append(all, about(misspelled, name, model.Test{Of: sent, Name: "is not spelled like the others", Check: unlike(known, name)}))
	all = append(all, lengthSuspects(sent, name, v, text)...)
	if listed := listedChoices(known, text, v.Text()); listed != nil {
		all = append(all, listedSuspect(sent, name, listed))
	} else if few := fewChoices(known, name); few != nil {
		all = append(all, about(unlisted, name, outside(sent, few)))
	}
	return all
}

// knownValues returns some values, none blank, that were stored or sent at a path. Those sent come first.
func (t *table) knownValues(at path) (known []value) {
	for _, w := range sample(t.touches, 32) {
		known = append(known, at.In(w.sent))
	}
	return filter(append(known, t.values(at)...), func(v value) bool { return !model.IsBlank(v) })
}

func absentSuspect(at path, onCreate bool) suspect {
	s := suspect{Condition: model.Absent(sentAt(at)), fault: absent, member: memberAt(at)}
	if onCreate {
		s.Condition = model.Both{model.RowIsNew, s.Condition}
	}
	return s
}

func listedSuspect(of model.Expr, name string, choices []string) suspect {
	s := about(unlisted, name, outside(of, choices))
	s.listed = true
	return s
}

// referenceFor returns the relation that a sent member such as "author" or "author_id" gives the key of, or nil.
func (t *table) referenceFor(member string) *model.Relation {
	return cmp.Or(t.Reference(member), t.Reference(stem(member)))
}

func emptySuspect(at path) suspect { return about(empty, memberAt(at), model.Empty(sentAt(at))) }

func kindSuspect(at path, wanted jsonview.Kind) suspect {
	s := about(mistyped, memberAt(at), model.NotOfKind(sentAt(at), wanted))
	s.wanted = wanted
	return s
}

func unknownSuspect(r *model.Relation, at path) suspect {
	return suspect{Condition: model.Unknown(r.Parent, r.To, sentAt(at)), fault: unknown, member: memberAt(at), shows: []model.Expr{sentAt(at)}}
}

func (t *table) takenSuspect(at path) suspect {
	holder := model.Holder{Table: t.Table, Path: at, Value: sentAt(at), Within: t.owner()}
	return suspect{Condition: model.Taken(holder), fault: taken, member: memberAt(at), shows: []model.Expr{holder.Value, holder}}
}
