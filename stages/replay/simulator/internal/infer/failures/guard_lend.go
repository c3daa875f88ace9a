package failures

import (
	"slices"
	"strconv"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

var (
	// neededWords name what few applications make an entity without, and uniqueWords what few let two share.
	neededWords = words.Of("name title subject username login sku code identifier key")
	uniqueWords = words.Of("name slug username login email mail sku code identifier key handle alias isbn")
)

// lend gives a route the checks that other routes were seen to make. The capture never tests these, so they are assumed.
func (g *guardFinder) lend(r *facts.Route) {
	nearest := pick.Preferring(g.complaints, func(c *observedError) bool { return c.Call.Route.Handler.Table == r.Handler.Table })
	for _, c := range nearest[:min(len(nearest), 64)] {
		if g.carries(c, r) {
			g.offer(r, c, c.candidateCause, false)
		}
	}
	for _, name := range r.Tool.Query {
		g.lendToParameter(r, name, nearest)
	}
	if setsFields(r) && len(nearest) > 0 {
		for _, member := range sentMembers(r.Write.Table) {
			g.lendToMember(r, member, pick.Preferring(nearest, func(c *observedError) bool { return c.member == member }))
		}
	}
}

func setsFields(r *facts.Route) bool {
	w := r.Write
	return w != nil && w.Members == nil && !w.Delete && !w.Action && w.Target != model.Holders
}

// refusals declines to store a row with no name where every row has one, if no recorded error gives the answer to that.
func (g *guardFinder) refusals(r *facts.Route) (guards []*model.Guard) {
	if !setsFields(r) || r.Write.Table.Open {
		return nil
	}
	t := r.Write.Table
	member := pick.First(sentMembers(t), func(name string) bool {
		return words.Titles.Has(name) && t.KindOf(name) == jsonview.String && len(t.Values(model.Path{name})) > 1 && alwaysSent(t, name)
	})
	at := model.Path{member}
	tests := []candidateCause{emptySuspect(at), kindSuspect(at, jsonview.String)}
	if r.Handler.Writes[""].Create != nil {
		tests = append(tests, absentSuspect(at, true))
	}
	if member == "" || pick.Some(tests, func(test candidateCause) bool { return g.contradicted(r, test) }) ||
		!decide.Accept(g.App, decide.Decision{About: decide.Route(r), Hypothesis: "guard", Text: member + " must be a text that is not empty", Support: nil, Settle: "send " + member + " empty, and leave it out"}) {
		return nil
	}
	for _, test := range tests {
		guards = append(guards, &model.Guard{Test: test.Condition})
	}
	return guards
}

// carries reports whether a complaint's own test makes sense on another route.
func (g *guardFinder) carries(c *observedError, r *facts.Route) bool {
	from, w := c.Call.Route, r.Write
	switch {
	case from == r:
		return false
	case c.kind == broken:
		return w != nil && r.Handler.Bodies.Object
	case c.kind == pastEnd:
		return r.Handler.Target == model.Listed && w == nil && pick.Some(r.Tool.Query, func(name string) bool { return words.RoleOf(name) == model.PageRole })
	case from.Write == nil:
		return w == nil && c.kind.isAboutValue() && c.kind != absent && slices.Contains(r.Tool.Query, c.member) && (from.Table == r.Table || c.kind != unlisted && c.kind != unknown || words.RoleOf(c.member) == model.DirectionRole && !sortsBy(r, c.member))
	case w == nil || w.Members != nil:
		return false
	case c.kind == stale:
		return w.Table.Column(c.member) != nil && (w.Target == model.PathRow || w.Table == from.Write.Table && !r.Handler.Bodies.Array && len(w.At) == 0)
	case w.Delete || w.Action:
		return false
	case c.kind == mistyped || c.kind == misspelled:
		return w.Table == from.Write.Table || w.Table.KindOf(c.member) == from.Write.Table.KindOf(c.member) && w.Table.Shows(c.member)
	}
	return w.Table == from.Write.Table && c.kind.isAboutValue() && c.kind != absent
}

// sortsBy reports whether a query name was ever given a field, rather than a direction.
func sortsBy(r *facts.Route, name string) bool {
	return pick.Some(queryValues(r, name), func(v jsonview.Value) bool {
		return r.Table != nil && model.ParseOrder(r.Table.Table, v.Text(), false) != nil
	})
}

// lendToParameter moves complaints about a sort's field, or about a number that is none, to a query name like theirs.
func (g *guardFinder) lendToParameter(r *facts.Route, name string, complaints []*observedError) {
	complaints = pick.Filter(complaints, func(c *observedError) bool {
		return c.Call.Route.Write == nil && (c.kind == unknown || c.kind == mistyped)
	})
	if len(complaints) == 0 || r.Write != nil {
		return
	}
	for _, s := range querySuspects(r, name, "", "") {
		if c := pick.First(complaints, func(c *observedError) bool { return c.kind == s.kind }); c != nil {
			g.offer(r, c, s, false)
		}
	}
}

// lendToMember moves complaints about other fields to one that is likely to have the same rule.
func (g *guardFinder) lendToMember(r *facts.Route, member string, complaints []*observedError) {
	t, at := r.Write.Table, model.Path{member}
	like := func(faults ...errorKind) (found *observedError) {
		for _, f := range faults {
			if found = pick.First(complaints, func(c *observedError) bool { return c.kind == f && c.Call.Route.Write != nil }); found != nil {
				break
			}
		}
		return found
	}
	shown := func(f errorKind) bool {
		return pick.Some(complaints, func(c *observedError) bool {
			return c.kind == f && c.member == member && c.Call.Route.Handler.Table == t.Table
		})
	}
	needed := alwaysSent(t, member) && (neededWords.Has(member) || shown(absent) || shown(empty))
	if c := like(absent, empty); c != nil && r.Handler.Writes[""].Create != nil && (needed || c.several && alwaysSent(t, member)) {
		g.offer(r, c, absentSuspect(at, true), !needed)
	}
	if c := like(empty, absent); c != nil && needed {
		g.offer(r, c, emptySuspect(at), false)
	}
	if c := like(taken); c != nil && (uniqueWords.Has(member) || c.member == member || member == t.Key) && allDiffer(t, member) {
		g.offer(r, c, takenSuspect(t, at), false)
	}
	if c := like(unknown); c != nil && referenceFor(t, member) != nil {
		g.offer(r, c, unknownSuspect(referenceFor(t, member), at), false)
	}
	if c, known := like(mistyped), knownValues(t, at); c != nil && len(known) > 0 && c.wanted == known[0].Kind() && c.wanted != jsonview.Object {
		g.offer(r, c, kindSuspect(at, c.wanted), false)
	}
}

// offer adds a check to a route, unless it has one of the kind or a success contradicts it.
func (g *guardFinder) offer(r *facts.Route, c *observedError, s candidateCause, rides bool) {
	has := pick.Some(g.checks[r], func(k check) bool {
		return k.kind == s.kind && k.member == s.member && (s.kind != outOfRange || k.String() == s.String())
	})
	text := strconv.Itoa(c.Call.Status) + " if " + s.String() + ", like " + c.Call.Route.String()
	if has || g.contradicted(r, s) || !decide.Accept(g.App, decide.Decision{About: decide.Route(r), Hypothesis: "guard", Text: text, Support: nil, Settle: "make a call in which " + s.String()}) {
		return
	}
	g.checks[r] = append(g.checks[r], check{s, g.replyFor(c, r, s), rides})
	r.Handler.Bodies.Text = r.Handler.Bodies.Text || s.kind == broken
}

// sentMembers returns the members that writes to the table sent, in order of first use.
func sentMembers(t *facts.Table) []string {
	var members pick.Ballot[string]
	for _, w := range pick.Sample(t.Mutations, 32) {
		for name := range w.Sent.Members() {
			members.Add(name)
		}
	}
	return members.Choices[:min(len(members.Choices), 64)]
}

// alwaysSent reports whether every create sent a member with a value, and no row was seen without one.
func alwaysSent(t *facts.Table, member string) bool {
	creates := pick.Filter(pick.Sample(t.Mutations, 64), func(w *facts.Mutation) bool { return w.Effect == facts.Created && w.Sent.Exists() })
	return len(creates) > 0 && !pick.Some(t.Values(model.Path{member}), model.IsBlank) && pick.Every(creates, func(w *facts.Mutation) bool { return !model.IsBlank(w.Sent.Get(member)) })
}

// allDiffer reports whether no two rows of one parent were seen with one value in a column.
func allDiffer(t *facts.Table, column string) bool {
	owners, within := map[[2]string]*facts.Entity{}, owner(t)
	for _, v := range t.Sampled {
		held := [2]string{v.Row.Get(column).Text()}
		if within != nil {
			held[1] = v.Row.At(within.From).Text()
		}
		if other := owners[held]; other != nil && other != v.Entity && other.Capture == v.Entity.Capture && held[0] != "" {
			return false
		}
		owners[held] = v.Entity
	}
	return t.Column(column) != nil
}

// owner returns the relation that ties the table's rows to a parent in the path, or nil.
func owner(t *facts.Table) *model.Relation {
	return pick.First(t.Parents, func(p *model.Relation) bool { return t.Linked[p.From[0]] })
}
