package graphs

import (
	"cmp"
	"maps"
	"slices"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/names"
	"github.com/fidelity/fidelity/stages/internal/protocol/graphql"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/graph"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// noRow is the row of a figure that is about the whole page.
const noRow = -1

// eachFigure visits the uses of the figures in an envelope, each with the index of the row that it is about.
func eachFigure(shape *graph.Shape, u *use, row int, visit func(*graph.Shape, *use, int)) {
	if shape == nil || shape.IsRow {
		return
	}
	if shape.Figure != nil {
		visit(shape, u, row)
		return
	}
	for i, o := range u.objects {
		if shape.Each {
			row = i
		}
		for _, inner := range o.uses {
			eachFigure(shape.Members[inner.field.Name], inner, row, visit)
		}
	}
}

// A reading is a recorded figure, with the page that it is of. The page is nil if the rules do not give it.
type reading struct {
	*use
	run  *graph.Run
	page *graph.Page
	row  int
}

// findFigures finds what each figure in an envelope is.
func (a *api) findFigures() {
	a.Envelope = &graph.Shape{Members: map[string]*graph.Shape{}}
	for _, m := range a.links {
		var shapes []*graph.Shape
		readings := map[*graph.Shape][]reading{}
		for _, s := range a.samplesOf(m) {
			page := s.pageOf(m)
			eachFigure(m.field.Shape, s.use, noRow, func(shape *graph.Shape, u *use, row int) {
				shapes = pick.AppendNew(shapes, shape)
				readings[shape] = append(readings[shape], reading{u, s.run, page, max(row, 0)})
			})
		}
		for _, shape := range shapes {
			shape.Figure = bestFigure(m, readings[shape])
		}
		if m.field.List.Many && !m.isMutation() && !m.field.Shape.Each {
			share(a.Envelope, m.field.Shape)
		}
	}
	writes := pick.Filter(a.roots, func(r *root) bool { return r.mutates && r.target != nil })
	for _, r := range writes {
		for _, other := range writes {
			r.adoptRows(other)
		}
	}
}

// adoptRows lets a mutation's payload show its rows as that of another does, if the two have some member in common.
//
//	delete_books { affected_rows }, and insert_books { affected_rows returning { id } }
func (r *root) adoptRows(other *root) {
	own, theirs := r.Shape.Members, other.Shape.Members
	members := slices.Sorted(maps.Keys(theirs))
	if !pick.Some(members, func(name string) bool { return name != graphql.TypeName && own[name] != nil }) {
		return
	}
	for _, name := range members {
		if own[name] == nil && theirs[name].IsRow && (graphql.IsHolder(name) || other.target == r.target && other.verb == r.verb) {
			own[name] = theirs[name]
		}
	}
}

// pageOf returns the page that a use showed, or nil if the rules give another.
func (s *sample) pageOf(m *member) *graph.Page {
	if m.isMutation() {
		return &graph.Page{Type: m.field.Target, Rows: s.call.written, Total: len(s.call.written), Arguments: s.field.Arguments}
	}
	page, err := s.run.Page(m.field, s.parent, s.field.Arguments)
	if err != nil || s.selected && len(page.Rows) != len(s.keys) {
		return nil
	}
	return page
}

// bestFigure returns the first figure that gives every reading. Failing that, one that the name suggests must give most.
func bestFigure(m *member, readings []reading) *graph.Figure {
	named, others := figuresFor(m, readings[0])
	gives := func(figure *graph.Figure) (n int) {
		for _, r := range readings {
			if r.page == nil && !figure.Constant.Exists() {
				n++ // It says nothing against the figure.
				continue
			}
			if v, err := r.run.Figure(figure, r.page, r.row, r.field); err == nil && model.EqualButTimes(v, r.value) {
				n++
			}
		}
		return n
	}
	constant := &graph.Figure{Constant: graphql.Plain(readings[0].field, readings[0].value)}
	isChecked := pick.Some(readings, func(r reading) bool { return r.page != nil })
	candidates := append(slices.Clone(named), constant)
	if isChecked {
		candidates = append(candidates, others...)
	}
	if figure := pick.First(candidates, func(figure *graph.Figure) bool { return gives(figure) == len(readings) }); figure != nil {
		return figure
	}
	return cmp.Or(pick.First(named, func(figure *graph.Figure) bool { return 2*gives(figure) > len(readings) }), &graph.Figure{})
}

// figuresFor returns the figures that a reading may be: those that its name or its value suggests, and the others.
func figuresFor(m *member, r reading) (named, others []*graph.Figure) {
	name, t := r.field.Name, m.field.Target
	if f := t.Find(name); r.owner != nil && graph.IsSummary(r.owner.in.field.Name) && f != nil {
		return []*graph.Figure{{Field: f, Summary: r.owner.in.field.Name}}, nil
	}
	if r.owner != nil && r.owner.in.field.Name == "count" && name == t.Key {
		name = "count" // count { id }
	}
	for _, measure := range graph.Measures {
		isCount := measure == graph.Total && countWords.HasAny(names.Split(name)) && !graph.Pages.GoesBy(name)
		if measure.GoesBy(name) || isCount {
			named = append(named, &graph.Figure{Measure: measure})
		} else {
			others = append(others, &graph.Figure{Measure: measure})
		}
	}
	if r.page == nil || !m.isMutation() {
		return named, others
	}
	if layout.IsKey(r.value) {
		for _, column := range slices.Sorted(maps.Keys(t.Columns)) {
			if f := t.Columns[column]; f.Column == t.Key || f.Template != nil || f.Name == name {
				named = append(named, &graph.Figure{Field: f})
			}
		}
		for _, column := range slices.Sorted(maps.Keys(t.Columns)) {
			if within := r.textAround(t.Columns[column]); within != nil {
				named = append(named, &graph.Figure{Field: t.Columns[column], Within: within})
			}
		}
	}
	layout.Leaves(r.page.Arguments, nil, deepestArgument, false, func(at model.Path, _ model.Value) {
		if at[len(at)-1] == name {
			named = append(named, &graph.Figure{Argument: at})
		}
	})
	if name == "clientMutationId" {
		named = append(named, &graph.Figure{Argument: model.Path{"input", name}})
	}
	return named, others
}

// textAround returns the words round a written row's key or name in a reading, or nil if it does not quote that field.
//
//	"Book 7 was deleted"
func (r reading) textAround(f *graph.Field) *graph.Template {
	if r.row >= len(r.page.Rows) || r.value.Kind() != jsonview.String {
		return nil
	}
	v := r.page.Rows[r.row].Get(f.Column)
	namesRow := f.Column == r.page.Type.Key || isTelling(v)
	if !namesRow || !model.HasWord(r.value.Text(), v.Text()) {
		return nil
	}
	return graph.TemplateOf([]string{v.Text()}, []string{r.value.Text()})
}

// share adds one list's envelope to the one that all lists share. Of its figures, only the measures suit another list.
func share(shared, own *graph.Shape) {
	for name, member := range own.Members {
		if member.Figure != nil && member.Figure.Measure == nil {
			continue
		}
		if shared.Members[name] == nil {
			shared.Members[name] = &graph.Shape{IsRow: member.IsRow, Each: member.Each, Figure: member.Figure, Members: map[string]*graph.Shape{}}
		}
		share(shared.Members[name], member)
	}
}
