package infer

import (
	"slices"
	"strconv"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// findLinks works out, for each route below a parameter, which of a table's rows are below which value.
func (l *learner) findLinks() {
	type pair struct {
		*slot
		*table
	}
	links := map[pair][]model.Link{}
	learn := func(t *table, s *slot, step int) []model.Link {
		if links[pair{s, t}] == nil {
			links[pair{s, t}] = []model.Link{l.link(t, s, step)}
		}
		return links[pair{s, t}]
	}
	for _, r := range l.routes {
		for i, s := range r.slots {
			if s.table == nil {
				continue
			}
			st := &r.handler.Steps[i]
			st.Table, st.By = s.table.Table, path{s.by}
			for _, member := range s.also {
				st.Also = append(st.Also, path{member})
			}
			if !model.IsHidden(s.by) {
				r.tool.Params[i].Field = s.by
			}
			if i > 0 && (r.write == nil || r.write.Members == nil || i <= r.write.Members.Step) {
				st.Links = learn(s.table, r.slots[r.parentStep(i)], r.parentStep(i))
			}
		}
		if !r.handler.Reads || !r.lists || r.table == nil {
			continue
		}
		r.handler.List = &model.List{Table: r.table.Table, InBody: r.tool.Method == "POST", Params: map[string]*model.Param{}}
		if step := len(r.slots) - 1; step >= 0 && r.slots[step].table != nil && l.listsMembers(r) {
			r.handler.List.Links = r.linkMembers()
		} else if step >= 0 {
			r.handler.List.Links = learn(r.table, r.slots[step], step)
			r.handler.List.Links = slices.Concat(r.handler.List.Links, r.outerLinks())
		}
	}
}

// outerLinks ties a list's rows to the parameters before the last, where a name alone may not say enough.
func (r *route) outerLinks() (links []model.Link) {
	last := len(r.slots) - 1
	for step, s := range r.slots[:last] {
		member := s.within
		if parent := r.slots[last].table; parent != nil && parent.within != "" && step == r.parentStep(last) {
			member = parent.within
		}
		if member != "" && r.table.shows(member) && r.table.kindOf(member) == jsonview.String {
			links = append(links, model.Link{Step: step, Child: path{member}})
		}
	}
	return links
}

// parentStep returns the parameter before a step that says where its row is: the one that qualifies its key, or else
// the nearest.
func (r *route) parentStep(step int) int {
	within := r.slots[step].table.within
	if at := slices.IndexFunc(r.slots[:step], func(s *slot) bool { return within != "" && s.within == within }); at >= 0 {
		return at
	}
	return step - 1
}

// A kinship is a row that a path showed below a parameter's value.
type kinship struct {
	child, parent *entity
	arg           string
	call          *call
}

// link finds the value in a table's rows that says which value of a parameter they are below. If none does, it gives
// them a hidden one.
func (l *learner) link(t *table, s *slot, step int) model.Link {
	var kin []kinship
	for _, site := range t.sites {
		if r := site.route; r == nil || site.implied || step >= len(r.slots) || r.slots[step] != s {
			continue
		}
		for _, seen := range site.sightings {
			if c := seen.call; seen.entity != c.named[step] && (c.named[step] != nil) == (s.table != nil) {
				kin = append(kin, kinship{seen.entity, c.named[step], c.Sent.Args[step], c})
			}
		}
	}
	link := model.Link{Step: step}
	if link.Child, link.Parent = l.shownLink(t, s, sample(kin, 64)); link.Child == nil {
		link.Child, link.Parent = t.hideLink(s, step, kin)
	}
	if t.linked[link.Child[0]] = true; s.table != nil {
		relate(t, s.table, link.Child, link.Parent)
	}
	return link
}

func (l *learner) shownLink(t *table, s *slot, kin []kinship) (child, parent path) {
	if len(kin) == 0 {
		return nil, nil
	}
	var args ballot[string]
	for _, k := range kin {
		args.add(k.arg)
	}
	parentPaths := []path{nil}
	if s.table != nil {
		parentPaths = []path{{s.table.Key}, {s.by}}
		for _, name := range filter(s.table.sites[0].names, linkWords.inside) {
			parentPaths = append(parentPaths, path{name})
		}
	}
	best := 0
	for _, to := range parentPaths {
		leaves(kin[0].child.sightings[0].object, nil, 3, false, func(from path, v value) {
			fits := isKey(v) && from[0] != t.Key && (!t.sites[0].lifted || !metadataWords.has(from[0])) && every(kin, func(k kinship) bool {
				if to == nil {
					return k.child.first(from).Text() == k.arg
				}
				return k.child.first(from).Text() == k.parent.first(to).Text() || k != kin[0] && k.child.movedBy(from)
			})
			if !fits {
				return
			}
			score := 0
			if name := stem(from[max(len(from)-2, 0)]); s.table != nil && l.goesBy(s.table, name) || name == "parent" || from[0] == s.within || len(s.after) > 2 && strings.HasPrefix(name, stem(s.after)) {
				score += 2
			}
			if len(args.choices) > 2 || isDistinctive(v) && (len(args.choices) > 1 || looksRandom(v.Text()) || to == nil || s.format == "" && nameWords.has(to[0])) {
				score++
			}
			if score > best || score == best && len(from) < len(child) {
				child, parent, best = from, to, score
			}
		})
	}
	return child, parent
}

// movedBy reports whether a value of the entity was seen to change.
func (e *entity) movedBy(at path) bool {
	was := e.first(at).Text()
	return e.changed() && some(e.sightings, func(s *sighting) bool { v := at.In(s.object); return v.Exists() && v.Text() != was })
}

func (t *table) hideLink(s *slot, step int, kin []kinship) (child, parent path) {
	if s.table == nil {
		column := "@" + strconv.Itoa(step)
		for _, k := range kin {
			k.child.hide(column, model.Str(k.arg))
		}
		return path{column}, nil
	}
	column, keys := "@"+s.table.Name, map[*entity]value{}
	for _, e := range t.entities {
		if above := first(e.under, func(p *entity) bool { return p.table == s.table }); above != nil {
			if !keys[above].Exists() {
				keys[above] = model.Str(above.key)
			}
			e.hide(column, keys[above])
		}
	}
	return path{column}, path{s.table.Key}
}

// relate notes that a path in one table names rows of another.
func relate(child, parent *table, from, to path) {
	if !some(child.Parents, func(r *model.Relation) bool { return slices.Equal(r.From, from) }) {
		r := &model.Relation{Child: child.Table, Parent: parent.Table, From: from, To: to}
		child.Parents, parent.Children = append(child.Parents, r), append(parent.Children, r)
	}
}
