package history

import (
	"slices"
	"strconv"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// findLinks works out, for each route below a parameter, which of a table's rows are below which value.
func findLinks(app *facts.App) {
	type pair struct {
		*facts.PathParam
		*facts.Table
	}
	links := map[pair][]model.Link{}
	learn := func(t *facts.Table, s *facts.PathParam, step int) []model.Link {
		if links[pair{s, t}] == nil {
			links[pair{s, t}] = []model.Link{link(app, t, s, step)}
		}
		return links[pair{s, t}]
	}
	for _, r := range app.Routes {
		for i, s := range r.Params {
			if s.Table == nil {
				continue
			}
			st := &r.Handler.Steps[i]
			st.Table, st.By = s.Table.Table, model.Path{s.By}
			for _, member := range s.Also {
				st.Also = append(st.Also, model.Path{member})
			}
			if !model.IsHidden(s.By) {
				r.Tool.Params[i].Field = s.By
			}
			if i > 0 && (r.Write == nil || r.Write.Members == nil || i <= r.Write.Members.Step) {
				st.Links = learn(s.Table, r.Params[r.ParentStep(i)], r.ParentStep(i))
			}
		}
		if !r.Handler.Reads || !r.Lists || r.Table == nil {
			continue
		}
		r.Handler.List = &model.List{Table: r.Table.Table, InBody: r.Intent == protocol.Submit, Params: map[string]*model.Param{}}
		if step := len(r.Params) - 1; step >= 0 && r.Params[step].Table != nil && listsMembers(app, r) {
			r.Handler.List.Links = linkMembers(r)
		} else if step >= 0 {
			r.Handler.List.Links = learn(r.Table, r.Params[step], step)
			r.Handler.List.Links = slices.Concat(r.Handler.List.Links, outerLinks(r))
		}
	}
}

// outerLinks ties a list's rows to the parameters before the last, where a name alone may not say enough.
func outerLinks(r *facts.Route) (links []model.Link) {
	last := len(r.Params) - 1
	for step, s := range r.Params[:last] {
		member := s.Within
		if parent := r.Params[last].Table; parent != nil && parent.Within != "" && step == r.ParentStep(last) {
			member = parent.Within
		}
		if member != "" && r.Table.Shows(member) && r.Table.KindOf(member) == jsonview.String {
			links = append(links, model.Link{Step: step, Child: model.Path{member}})
		}
	}
	return links
}

// A kinship is a row that a path showed below a parameter's value.
type kinship struct {
	child, parent *facts.Entity
	arg           string
	call          *facts.Call
}

// link finds the value in a table's rows that says which value of a parameter they are below. If none does, it gives
// them a hidden one.
func link(app *facts.App, t *facts.Table, s *facts.PathParam, step int) model.Link {
	var kin []kinship
	for _, site := range t.Sources {
		if r := site.Route; r == nil || site.Implied || step >= len(r.Params) || r.Params[step] != s {
			continue
		}
		for _, seen := range site.Observations {
			if c := seen.Call; seen.Entity != c.Named[step] && (c.Named[step] != nil) == (s.Table != nil) {
				kin = append(kin, kinship{seen.Entity, c.Named[step], c.Sent.Args[step], c})
			}
		}
	}
	link := model.Link{Step: step}
	if link.Child, link.Parent = shownLink(app, t, s, pick.Sample(kin, 64)); link.Child == nil {
		link.Child, link.Parent = hideLink(t, s, step, kin)
	}
	if t.Linked[link.Child[0]] = true; s.Table != nil {
		relate(t, s.Table, link.Child, link.Parent)
	}
	return link
}

func shownLink(app *facts.App, t *facts.Table, s *facts.PathParam, kin []kinship) (child, parent model.Path) {
	if len(kin) == 0 {
		return nil, nil
	}
	var args pick.Ballot[string]
	for _, k := range kin {
		args.Add(k.arg)
	}
	parentPaths := []model.Path{nil}
	if s.Table != nil {
		parentPaths = []model.Path{{s.Table.Key}, {s.By}}
		for _, name := range pick.Filter(s.Table.Sources[0].Names, words.Links.Inside) {
			parentPaths = append(parentPaths, model.Path{name})
		}
	}
	best := 0
	for _, to := range parentPaths {
		layout.Leaves(kin[0].child.Observations[0].Object, nil, 3, false, func(from model.Path, v jsonview.Value) {
			fits := layout.IsKey(v) && from[0] != t.Key && (!t.Sources[0].Lifted || !words.Metadata.Has(from[0])) && pick.Every(kin, func(k kinship) bool {
				if to == nil {
					return k.child.First(from).Text() == k.arg
				}
				return k.child.First(from).Text() == k.parent.First(to).Text() || k != kin[0] && movedBy(k.child, from)
			})
			if !fits {
				return
			}
			score := 0
			if name := words.Stem(from[max(len(from)-2, 0)]); s.Table != nil && app.GoesBy(s.Table, name) || name == "parent" || from[0] == s.Within || len(s.After) > 2 && strings.HasPrefix(name, words.Stem(s.After)) {
				score += 2
			}
			if len(args.Choices) > 2 || layout.IsDistinctive(v) && (len(args.Choices) > 1 || words.LooksRandom(v.Text()) || to == nil || s.Format == "" && words.Names.Has(to[0])) {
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
func movedBy(e *facts.Entity, at model.Path) bool {
	was := e.First(at).Text()
	return e.Changed() && pick.Some(e.Observations, func(s *facts.Observation) bool { v := at.In(s.Object); return v.Exists() && v.Text() != was })
}

func hideLink(t *facts.Table, s *facts.PathParam, step int, kin []kinship) (child, parent model.Path) {
	if s.Table == nil {
		column := "@" + strconv.Itoa(step)
		for _, k := range kin {
			k.child.Hide(column, model.Str(k.arg))
		}
		return model.Path{column}, nil
	}
	column, keys := "@"+s.Table.Name, map[*facts.Entity]jsonview.Value{}
	for _, e := range t.Entities {
		if above := pick.First(e.Under, func(p *facts.Entity) bool { return p.Table == s.Table }); above != nil {
			if !keys[above].Exists() {
				keys[above] = model.Str(above.Key)
			}
			e.Hide(column, keys[above])
		}
	}
	return model.Path{column}, model.Path{s.Table.Key}
}

// relate notes that a path in one table names rows of another.
func relate(child, parent *facts.Table, from, to model.Path) {
	if !pick.Some(child.Parents, func(r *model.Relation) bool { return slices.Equal(r.From, from) }) {
		r := &model.Relation{Child: child.Table, Parent: parent.Table, From: from, To: to}
		child.Parents, parent.Children = append(child.Parents, r), append(parent.Children, r)
	}
}
