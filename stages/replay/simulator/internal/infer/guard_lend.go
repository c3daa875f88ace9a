package infer

import (
	"slices"
	"strconv"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

var (
	// neededWords name what few applications make an entity without, and uniqueWords what few let two share.
	neededWords = words("name title subject username login sku code identifier key")
	uniqueWords = words("name slug username login email mail sku code identifier key handle alias isbn")
)

// lend gives a route the checks that other routes were seen to make. The capture never tests these, so they are assumed.
func (g *guardFinder) lend(r *route) {
	nearest := preferring(g.complaints, func(c *complaint) bool { return c.call.route.handler.Table == r.handler.Table })
	for _, c := range nearest[:min(len(nearest), 64)] {
		if g.carries(c, r) {
			g.offer(r, c, c.suspect, false)
		}
	}
	for _, name := range r.tool.Query {
		g.lendToParameter(r, name, nearest)
	}
	if r.setsFields() && len(nearest) > 0 {
		for _, member := range r.write.table.sentMembers() {
			g.lendToMember(r, member, preferring(nearest, func(c *complaint) bool { return c.member == member }))
		}
	}
}

func (r *route) setsFields() bool {
	w := r.write
	return w != nil && w.Members == nil && !w.Delete && !w.action && w.target != model.Holders
}

// refusals declines to store a row with no name where every row has one, if no recorded error gives the answer to that.
func (g *guardFinder) refusals(r *route) (guards []*model.Guard) {
	if !r.setsFields() || r.write.table.Open {
		return nil
	}
	t := r.write.table
	member := first(t.sentMembers(), func(name string) bool {
		return textWords.has(name) && t.kindOf(name) == jsonview.String && len(t.values(path{name})) > 1 && t.alwaysSent(name)
	})
	at := path{member}
	tests := []suspect{emptySuspect(at), kindSuspect(at, jsonview.String)}
	if r.handler.Writes[""].Create != nil {
		tests = append(tests, absentSuspect(at, true))
	}
	if member == "" || some(tests, func(test suspect) bool { return g.contradicted(r, test) }) ||
		!g.admit(claim{r.String(), "guard", member + " must be a text that is not empty", nil, "send " + member + " empty, and leave it out"}) {
		return nil
	}
	for _, test := range tests {
		guards = append(guards, &model.Guard{Test: test.Condition})
	}
	return guards
}

// carries reports whether a complaint's own test makes sense on another route.
func (g *guardFinder) carries(c *complaint, r *route) bool {
	from, w := c.call.route, r.write
	switch {
	case from == r:
		return false
	case c.fault == broken:
		return w != nil && r.handler.Bodies.Object
	case c.fault == pastEnd:
		return r.handler.Target == model.Listed && w == nil && some(r.tool.Query, func(name string) bool { return roleOf(name) == model.PageRole })
	case from.write == nil:
		return w == nil && c.fault.isAboutValue() && c.fault != absent && slices.Contains(r.tool.Query, c.member) && (from.table == r.table || c.fault != unlisted && c.fault != unknown || roleOf(c.member) == model.DirectionRole && !r.sortsBy(c.member))
	case w == nil || w.Members != nil:
		return false
	case c.fault == stale:
		return w.table.Column(c.member) != nil && (w.target == model.PathRow || w.table == from.write.table && !r.handler.Bodies.Array && len(w.At) == 0)
	case w.Delete || w.action:
		return false
	case c.fault == mistyped || c.fault == misspelled:
		return w.table == from.write.table || w.table.kindOf(c.member) == from.write.table.kindOf(c.member) && w.table.shows(c.member)
	}
	return w.table == from.write.table && c.fault.isAboutValue() && c.fault != absent
}

// sortsBy reports whether a query name was ever given a field, rather than a direction.
func (r *route) sortsBy(name string) bool {
	return some(r.queryValues(name), func(v value) bool { return r.table != nil && model.ParseOrder(r.table.Table, v.Text(), false) != nil })
}

// lendToParameter moves complaints about a sort's field, or about a number that is none, to a query name like theirs.
func (g *guardFinder) lendToParameter(r *route, name string, complaints []*complaint) {
	complaints = filter(complaints, func(c *complaint) bool {
		return c.call.route.write == nil && (c.fault == unknown || c.fault == mistyped)
	})
	if len(complaints) == 0 || r.write != nil {
		return
	}
	for _, s := range querySuspects(r, name, "", "") {
		if c := first(complaints, func(c *complaint) bool { return c.fault == s.fault }); c != nil {
			g.offer(r, c, s, false)
		}
	}
}

// lendToMember moves complaints about other fields to one that is likely to have the same rule.
func (g *guardFinder) lendToMember(r *route, member string, complaints []*complaint) {
	t, at := r.write.table, path{member}
	like := func(faults ...fault) (found *complaint) {
		for _, f := range faults {
			if found = first(complaints, func(c *complaint) bool { return c.fault == f && c.call.route.write != nil }); found != nil {
				break
			}
		}
		return found
	}
	shown := func(f fault) bool {
		return some(complaints, func(c *complaint) bool {
			return c.fault == f && c.member == member && c.call.route.handler.Table == t.Table
		})
	}
	needed := t.alwaysSent(member) && (neededWords.has(member) || shown(absent) || shown(empty))
	if c := like(absent, empty); c != nil && r.handler.Writes[""].Create != nil && (needed || c.several && t.alwaysSent(member)) {
		g.offer(r, c, absentSuspect(at, true), !needed)
	}
	if c := like(empty, absent); c != nil && needed {
		g.offer(r, c, emptySuspect(at), false)
	}
	if c := like(taken); c != nil && (uniqueWords.has(member) || c.member == member || member == t.Key) && t.allDiffer(member) {
		g.offer(r, c, t.takenSuspect(at), false)
	}
	if c := like(unknown); c != nil && t.referenceFor(member) != nil {
		g.offer(r, c, unknownSuspect(t.referenceFor(member), at), false)
	}
	if c, known := like(mistyped), t.knownValues(at); c != nil && len(known) > 0 && c.wanted == known[0].Kind() && c.wanted != jsonview.Object {
		g.offer(r, c, kindSuspect(at, c.wanted), false)
	}
}

// offer adds a check to a route, unless it has one of the kind or a success contradicts it.
func (g *guardFinder) offer(r *route, c *complaint, s suspect, rides bool) {
	has := some(g.checks[r], func(k check) bool {
		return k.fault == s.fault && k.member == s.member && (s.fault != outOfRange || k.String() == s.String())
	})
	text := strconv.Itoa(c.call.Status) + " if " + s.String() + ", like " + c.call.route.String()
	if has || g.contradicted(r, s) || !g.admit(claim{r.String(), "guard", text, nil, "make a call in which " + s.String()}) {
		return
	}
	g.checks[r] = append(g.checks[r], check{s, g.replyFor(c, r, s), rides})
	r.handler.Bodies.Text = r.handler.Bodies.Text || s.fault == broken
}

// sentMembers returns the members that writes to the table sent, in order of first use.
func (t *table) sentMembers() []string {
	var members ballot[string]
	for _, w := range sample(t.touches, 32) {
		for name := range w.sent.Members() {
			members.add(name)
		}
	}
	return members.choices[:min(len(members.choices), 64)]
}

// alwaysSent reports whether every create sent a member with a value, and no row was seen without one.
func (t *table) alwaysSent(member string) bool {
	creates := filter(sample(t.touches, 64), func(w *touch) bool { return w.effect == created && w.sent.Exists() })
	return len(creates) > 0 && !some(t.values(path{member}), model.IsBlank) && every(creates, func(w *touch) bool { return !model.IsBlank(w.sent.Get(member)) })
}

// allDiffer reports whether no two rows of one parent were seen with one value in a column.
func (t *table) allDiffer(column string) bool {
	owners, within := map[[2]string]*entity{}, t.owner()
	for _, v := range t.sampled {
		held := [2]string{v.row.Get(column).Text()}
		if within != nil {
			held[1] = v.row.At(within.From).Text()
		}
		if other := owners[held]; other != nil && other != v.entity && other.capture == v.entity.capture && held[0] != "" {
			return false
		}
		owners[held] = v.entity
	}
	return t.Column(column) != nil
}

// owner returns the relation that ties the table's rows to a parent in the path, or nil.
func (t *table) owner() *model.Relation {
	return first(t.Parents, func(p *model.Relation) bool { return t.linked[p.From[0]] })
}
