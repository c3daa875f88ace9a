package history

import (
	"strconv"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

var shownLinkRule = decide.Rule{
	Name:    "shown-link",
	Doc:     "a value that repeats the parent's key in every row below it says where a row is",
	Example: `GET /authors/3/books lists {"id":7,"author_id":3}`,
}

var hiddenLinkRule = decide.Rule{
	Name:    "hidden-link",
	Doc:     "rows that show nothing of their parent remember the path that showed them",
	Example: `GET /authors/3/books lists {"id":7,"title":"Tides"}`,
}

// Caps on the work of finding a link.
const (
	placementsTried = 64
	deepestLink     = 3
)

// What speaks for a value as the link. A name counts for more than values, which may be equal by chance.
const (
	nameScore  = 2
	valueScore = 1
)

// fewestParents is how many different parents make any value that follows them a link, however common it is.
const fewestParents = 3

// A placement is a row that a call showed below a parameter's value.
type placement struct {
	child *facts.Entity
	// parent is nil if the parameter names no row.
	parent *facts.Entity
	arg    string
	call   *facts.Call
}

// linkToParent finds the value in a table's rows that says which value of a parameter they are below. If none does, it
// gives them a hidden one.
func linkToParent(app *facts.App, t *facts.Table, param *facts.PathParam, step int) model.Link {
	all := placementsOf(t, param, step)
	search := linkSearch{app: app, table: t, param: param, placements: pick.Sample(all, placementsTried)}
	search.run()

	d := decide.Decision{About: decide.Table(t), Question: "link " + param.Collection + param.Segment()}
	for _, p := range search.placements {
		d.Support = append(d.Support, p.call)
	}
	link := model.Link{Param: step, Child: search.child, Parent: search.parent}
	d.By, d.Text = shownLinkRule, link.Child.String()+" says which parent a row is below"
	if link.Child == nil || !decide.Structure(app, d) {
		link.Child, link.Parent = hideLink(t, param, step, all)
		d.By, d.Text = hiddenLinkRule, "a row stays below the parent that it was seen under"
		decide.Structure(app, d) // There is no other answer.
	}
	t.Linked[link.Child[0]] = true
	if param.Table != nil {
		relate(t, param.Table, link.Child, link.Parent)
	}
	return link
}

func placementsOf(t *facts.Table, param *facts.PathParam, step int) (placements []placement) {
	for _, source := range t.Sources {
		r := source.Route
		if r == nil || source.Implied {
			continue
		}
		if step >= len(r.Params) || r.Params[step] != param {
			continue
		}
		for _, seen := range source.Observations {
			parent := seen.Call.Named[step]
			isAsExpected := (parent != nil) == (param.Table != nil)
			if isAsExpected && parent != seen.Entity {
				placements = append(placements, placement{seen.Entity, parent, seen.Call.Sent.Args[step], seen.Call})
			}
		}
	}
	return placements
}

// A linkSearch tries each value of a child against each value that may stand for its parent.
type linkSearch struct {
	app        *facts.App
	table      *facts.Table
	param      *facts.PathParam
	placements []placement
	// parents counts the different values of the parameter.
	parents int

	// child and parent are the best pair of paths so far. A nil parent stands for the parameter's own text.
	child, parent model.Path
	score         int
}

func (s *linkSearch) run() {
	if len(s.placements) == 0 {
		return
	}
	var args pick.Ballot[string]
	for _, p := range s.placements {
		args.Add(p.arg)
	}
	s.parents = len(args.Choices)
	example := s.placements[0].child.Observations[0].Object
	for _, to := range s.parentPaths() {
		layout.Leaves(example, nil, deepestLink, false, func(from model.Path, v jsonview.Value) { s.try(from, to, v) })
	}
}

// parentPaths returns the values by which a child may name the parent: its key, what the path has, or its URL.
func (s *linkSearch) parentPaths() []model.Path {
	parent := s.param.Table
	if parent == nil {
		return []model.Path{nil}
	}
	paths := []model.Path{{parent.Key}, {s.param.By}}
	for _, name := range pick.Filter(parent.Sources[0].Names, words.Links.Inside) {
		paths = append(paths, model.Path{name})
	}
	return paths
}

// try keeps a pair of paths if it fits, and scores better than the best, or as well with a shorter path.
func (s *linkSearch) try(from, to model.Path, example jsonview.Value) {
	if !layout.IsKey(example) || from[0] == s.table.Key {
		return
	}
	if s.table.Sources[0].Lifted && words.Metadata.Has(from[0]) {
		return // The lifted copy of it is tried instead.
	}
	if !pick.Every(s.placements, func(p placement) bool { return s.fits(p, from, to) }) {
		return
	}
	score := 0
	if s.isNamedForParent(from) {
		score += nameScore
	}
	if s.isNoChance(example, to) {
		score += valueScore
	}
	if score > s.score || score == s.score && len(from) < len(s.child) {
		s.child, s.parent, s.score = from, to, score
	}
}

func (s *linkSearch) fits(p placement, from, to model.Path) bool {
	held := p.child.First(from).Text()
	if to == nil {
		return held == p.arg
	}
	// A row that was moved shows below another parent than its first value names.
	return held == p.parent.First(to).Text() || p != s.placements[0] && wasMoved(p.child, from)
}

// wasMoved reports whether a value of a written entity was seen to change.
func wasMoved(e *facts.Entity, at model.Path) bool {
	was := e.First(at).Text()
	return e.Changed() && pick.Some(e.Observations, func(seen *facts.Observation) bool {
		v := at.In(seen.Object)
		return v.Exists() && v.Text() != was
	})
}

// isNamedForParent reports whether a path such as author_id or author.id speaks of the parent.
func (s *linkSearch) isNamedForParent(from model.Path) bool {
	const shortestNoun = 3 // "v1" and "me" start too many names
	name := words.Stem(from[max(len(from)-2, 0)])
	if name == "parent" || from[0] == s.param.Within {
		return true
	}
	if s.param.Table != nil && s.app.GoesBy(s.param.Table, name) {
		return true
	}
	return len(s.param.After) >= shortestNoun && strings.HasPrefix(name, words.Stem(s.param.After))
}

// isNoChance reports whether values that follow their parents are unlikely to do so by accident.
func (s *linkSearch) isNoChance(example jsonview.Value, to model.Path) bool {
	switch {
	case s.parents >= fewestParents:
		return true
	case !layout.IsDistinctive(example):
		return false
	case s.parents > 1 || to == nil || words.LooksRandom(example.Text()):
		return true
	}
	return s.param.Format == "" && words.Names.Has(to[0]) // One parent, but it is known by a name.
}

// hideLink stores in each row the parent that it was seen below, and returns the paths that the link compares.
func hideLink(t *facts.Table, param *facts.PathParam, step int, placements []placement) (child, parent model.Path) {
	if param.Table == nil {
		column := "@" + strconv.Itoa(step)
		for _, p := range placements {
			p.child.Hide(column, model.Str(p.arg))
		}
		return model.Path{column}, nil
	}
	column := "@" + param.Table.Name
	keys := map[*facts.Entity]jsonview.Value{} // The children of one parent share one value.
	for _, e := range t.Entities {
		above := pick.First(e.Under, func(p *facts.Entity) bool { return p.Table == param.Table })
		if above == nil {
			continue
		}
		if !keys[above].Exists() {
			keys[above] = model.Str(above.Key)
		}
		e.Hide(column, keys[above])
	}
	return model.Path{column}, model.Path{param.Table.Key}
}
