package failures

import (
	"cmp"
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/solve"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// suspects returns the usual causes of an error, the likeliest first. text is the error's, in lower case.
func suspects(app *facts.App, r *facts.Route, env *model.Env, text string) []candidateCause {
	paging := candidateCause{Condition: model.PastEnd, kind: pastEnd}
	for _, pair := range env.Request.Pairs {
		paging.shows = append(paging.shows, model.Query(pair.Name))
	}
	paging.shows = append(paging.shows, model.Matches)
	all := []candidateCause{{Condition: model.BrokenBody, kind: broken}, paging}
	if w := r.Write; w != nil {
		all = append(all, versionSuspects(w.Table)...)
		if r.Handler.Writes[""].Create != nil {
			all = append(all, candidateCause{Condition: model.RowExists, kind: exists})
		}
		all = slices.Concat(all, valueSuspects(r, env, text), rowSuspects(w, env))
	}
	for _, pair := range env.Request.Pairs {
		all = append(all, querySuspects(r, pair.Name, pair.Value, text)...)
	}
	for _, c := range r.Successes[:min(len(r.Successes), 1)] {
		for _, pair := range c.Sent.Pairs {
			all = append(all, about(absent, pair.Name, model.Blank(model.Query(pair.Name))))
		}
	}
	return all
}

// about returns the suspect of a fault in the value that a test reads.
func about(f errorKind, member string, test model.Test) candidateCause {
	return candidateCause{Condition: test, kind: f, member: member, shows: []model.Expr{test.Of}}
}

// versionSuspects suggests that a write did not send back the row's version, in the body or the query.
func versionSuspects(t *facts.Table) (all []candidateCause) {
	for _, column := range pick.Filter(t.Columns, func(c *model.Column) bool { return c.Name != t.Key && t.Main.Shows(c.Name) }) {
		name, held := column.Name, model.Field{Source: model.FromOld, Path: model.Path{column.Name}}
		returned := pick.Some(pick.Sample(t.Mutations, 32), func(w *facts.Mutation) bool {
			return w.Before != nil && w.Sent.Get(name).Exists() && jsonview.Equal(w.Sent.Get(name), w.Before.Row.Get(name)) && !jsonview.Equal(w.Before.Row.Get(name), w.After.Row.Get(name))
		})
		if returned {
			sent := model.Or{sentAt(model.Path{name}), model.Query(name), model.Query(strings.Trim(name, "_"))}
			differs := model.Both{model.RowExists, model.Differ{A: sent, B: held}}
			all = append(all, candidateCause{Condition: differs, kind: stale, member: name, shows: []model.Expr{sent, held}},
				candidateCause{Condition: append(differs, model.Given(sent)), kind: stale, member: name, shows: []model.Expr{sent, held}})
		}
	}
	return all
}

// rowSuspects suggests that the row was in no state for the write.
func rowSuspects(w *facts.WriteTarget, env *model.Env) (all []candidateCause) {
	if w.Target == model.Holders {
		return []candidateCause{{Condition: model.Unknown(w.Table.Table, w.By, model.LastArg{}), kind: wrongState, shows: []model.Expr{model.LastArg{}}}}
	}
	for _, relation := range pick.Filter(w.Table.Children, func(*model.Relation) bool { return w.Delete }) {
		all = append(all, candidateCause{Condition: model.InUse(relation), kind: inUse, member: relation.Child.Name})
	}
	for _, term := range pick.Filter(w.Table.Categories, func(term model.Term) bool {
		return env.Old != nil && env.Old.At(term.Paths[0]).Text() == term.Values[0] && (w.Action || !env.Sent.First().Exists())
	}) {
		held := model.Is(model.Field{Source: model.FromOld, Path: term.Paths[0]}, env.Old.At(term.Paths[0]))
		if s := about(wrongState, term.Paths[0][0], held); words.States.Inside(s.member) || env.Old.At(term.Paths[0]).Kind() == jsonview.Bool {
			all = append(all, s)
		}
	}
	return pick.Preferring(all, func(s candidateCause) bool { return s.kind == inUse || words.States.Inside(s.member) })
}

func querySuspects(r *facts.Route, name, given, text string) (all []candidateCause) {
	query, role, known := model.Query(name), words.RoleOf(name), queryValues(r, name)
	isNumber := func(v jsonview.Value) bool { return model.Cast(v, jsonview.Number).Kind() == jsonview.Number }
	if role != model.PageRole || strings.HasPrefix(given, "-") || given == "0" {
		all = rangeSuspects(query, name, model.Str(given), text)
	}
	if len(known) > 0 && pick.Every(known, isNumber) {
		return append(all, about(mistyped, name, model.NotANumber(query)))
	}
	if listed := listedChoices(known, text, given); listed != nil {
		all = append(all, listedSuspect(query, name, listed))
	}
	switch {
	case r.Table != nil && (role == model.SortRole || role == model.DirectionRole && sortsBy(r, name)):
		all = append(all, about(unknown, name, model.NoSortField(query, r.Table.Table)))
	case role == model.DirectionRole:
		all = append(all, about(unlisted, name, model.NoneOf(query, words.Of("asc desc ascending descending"))))
	case role == model.InertRole:
		all = append(all, about(unwanted, name, model.Given(query)))
	}
	return all
}

// queryValues returns some values that a query name succeeded with.
func queryValues(r *facts.Route, name string) (values []jsonview.Value) {
	for _, c := range pick.Sample(r.Successes, 64) {
		if given, _ := c.Sent.Param(name); given != "" {
			values = append(values, model.Str(given))
		}
	}
	return values
}

func sentAt(at model.Path) model.Field { return model.Field{Source: model.FromSent, Path: at} }

func memberAt(at model.Path) string { return (&solve.Problem{At: at}).Name() }

// valueSuspects suggests what may be wrong with the members that were sent, or were not.
func valueSuspects(r *facts.Route, env *model.Env, text string) (all []candidateCause) {
	if at := r.Write.At; len(at) > 0 {
		all = append(all, candidateCause{Condition: model.Absent(model.Field{Source: model.FromBody, Path: at}), kind: unwrapped, member: at[0]})
	}
	layout.Leaves(env.Sent, nil, 3, true, func(at model.Path, v jsonview.Value) {
		all = append(all, memberSuspects(r.Write.Table, at, v, text)...)
	})
	creates := r.Handler.Writes[""].Create != nil && env.Old == nil
	for _, w := range pick.Filter(r.Successes[0].Mutations[:min(len(r.Successes[0].Mutations), 1)], func(w *facts.Mutation) bool { return w.Sent.Exists() }) {
		layout.Leaves(w.Sent, nil, 2, false, func(at model.Path, _ jsonview.Value) {
			if at[:len(at)-1].In(env.Sent).Exists() || len(at) == 1 && len(r.Write.At) == 0 {
				all = append(all, absentSuspect(at, creates))
			}
		})
	}
	return pick.Preferring(all, func(s candidateCause) bool { return s.kind < altered })
}

func memberSuspects(t *facts.Table, at model.Path, v jsonview.Value, text string) []candidateCause {
	sent, name, known := sentAt(at), memberAt(at), knownValues(t, at)
	all := []candidateCause{emptySuspect(at)}
	if len(known) == 0 {
		return slices.Concat(all, rangeSuspects(sent, name, v, text), []candidateCause{about(unwanted, name, model.Given(sent))})
	}
	all = append(all, kindSuspect(at, known[0].Kind()))
	if relation := referenceFor(t, name); relation != nil && len(at) == 1 {
		all = append(all, unknownSuspect(relation, at))
	}
	if len(at) == 1 && t.Column(name) != nil && v.IsScalar() {
		if (v.Kind() == jsonview.String || name == t.Key) && (allDiffer(t, name) || taken.cuedBy(text) && mentions(text, name)) {
			all = append(all, takenSuspect(t, at))
		}
		held := model.Field{Source: model.FromOld, Path: at}
		if differs := (model.Both{model.RowExists, model.Given(sent), model.Differ{A: sent, B: held}}); mentions(text, name) && altered.cuedBy(text) {
			all = append(all, candidateCause{Condition: differs, kind: altered, member: name, shows: []model.Expr{sent, held}})
		}
	}
	all = append(all, rangeSuspects(sent, name, v, text)...)
	if n, ok := v.Int(); ok && hintsAt(text, name) && !strings.HasSuffix(model.Fold(name), "id") {
		all = append(all, about(outOfRange, name, model.Beyond(sent, model.Ge, float64(n))))
	}
	if v.Kind() != jsonview.String {
		return all
	}
	all = append(all, about(misspelled, name, model.Misspelled(sent, sharedShape(known, name))))
	all = append(all, lengthSuspects(sent, name, v, text)...)
	if listed := listedChoices(known, text, v.Text()); listed != nil {
		all = append(all, listedSuspect(sent, name, listed))
	} else if few := fewChoices(known, name); few != nil {
		all = append(all, about(unlisted, name, model.NoneOf(sent, few)))
	}
	return all
}

// knownValues returns some values, none blank, that were stored or sent at a path. Those sent come first.
func knownValues(t *facts.Table, at model.Path) (known []jsonview.Value) {
	for _, w := range pick.Sample(t.Mutations, 32) {
		known = append(known, at.In(w.Sent))
	}
	return pick.Filter(append(known, t.Values(at)...), func(v jsonview.Value) bool { return !model.IsBlank(v) })
}

func absentSuspect(at model.Path, onCreate bool) candidateCause {
	s := candidateCause{Condition: model.Absent(sentAt(at)), kind: absent, member: memberAt(at)}
	if onCreate {
		s.Condition = model.Both{model.RowIsNew, s.Condition}
	}
	return s
}

func listedSuspect(of model.Expr, name string, choices []string) candidateCause {
	s := about(unlisted, name, model.NoneOf(of, choices))
	s.listed = true
	return s
}

// referenceFor returns the relation that a sent member such as "author" or "author_id" gives the key of, or nil.
func referenceFor(t *facts.Table, member string) *model.Relation {
	return cmp.Or(t.Reference(member), t.Reference(words.Stem(member)))
}

func emptySuspect(at model.Path) candidateCause {
	return about(empty, memberAt(at), model.Empty(sentAt(at)))
}

func kindSuspect(at model.Path, wanted jsonview.Kind) candidateCause {
	s := about(mistyped, memberAt(at), model.NotOfKind(sentAt(at), wanted))
	s.wanted = wanted
	return s
}

func unknownSuspect(r *model.Relation, at model.Path) candidateCause {
	return candidateCause{Condition: model.Unknown(r.Parent, r.To, sentAt(at)), kind: unknown, member: memberAt(at), shows: []model.Expr{sentAt(at)}}
}

func takenSuspect(t *facts.Table, at model.Path) candidateCause {
	holder := model.Holder{Table: t.Table, Path: at, Value: sentAt(at), Within: owner(t)}
	return candidateCause{Condition: model.Taken(holder), kind: taken, member: memberAt(at), shows: []model.Expr{holder.Value, holder}}
}
