package graphs

import (
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/names"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/graph"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// shareMeanings lets each list take the arguments that another of its kind was seen to.
func (a *api) shareMeanings() {
	for _, m := range a.links {
		for _, other := range a.links {
			own := m.field.List
			if other.target != m.target || !own.Many || own.Meanings == nil {
				continue
			}
			for name, meaning := range other.field.List.Meanings {
				if _, has := own.Meanings[name]; !has && meaning.Test != nil && !m.wasSent(name) {
					own.Meanings[name] = meaning
				}
			}
		}
	}
}

func (m *member) wasSent(name string) bool {
	return pick.Some(m.uses, func(u *use) bool {
		flat := graph.Flatten(u.field.Arguments)
		return flat.Get(name).Exists()
	})
}

func (f *fitter) argumentNames() (sent []string) {
	for _, s := range f.samples {
		for _, argument := range graph.Flatten(s.field.Arguments) {
			sent = pick.AppendNew(sent, argument.Column)
		}
	}
	return sent
}

func (f *fitter) sending(name string) []*sample {
	return pick.Filter(f.samples, func(s *sample) bool { return s.argument(name).Exists() })
}

// fitArguments finds a meaning for each argument whose name gives none, or one that its samples contradict.
func (f *fitter) fitArguments() {
	// An argument with no meaning makes its samples unanswerable. It starts as harmless, so that they can test the others.
	for _, name := range f.argumentNames() {
		if _, has := f.list.Meanings[name]; !has && !f.hasUsualMeaning(name) {
			f.list.Meanings[name] = f.harmless(name)
		}
	}
	for _, name := range f.argumentNames() {
		samples := f.sending(name)
		current, has := f.list.Meanings[name]
		if !has && pick.Some(samples, func(s *sample) bool { return s.fit(f.field) != wrong }) {
			continue
		}
		var candidates []*graph.Meaning
		for _, term := range f.tests(name, samples[0].argument(name)) {
			candidates = append(candidates, &graph.Meaning{Test: &term})
		}
		harmless := f.harmless(name)
		start := &current
		if !has {
			start, candidates = nil, append(candidates, &harmless)
		}
		choose(f, samples, start, candidates, func(m *graph.Meaning) {
			delete(f.list.Meanings, name)
			if m != nil {
				f.list.Meanings[name] = *m
			}
		})
	}
}

func (f *fitter) hasUsualMeaning(name string) bool {
	s := f.sending(name)[0]
	return graph.RoleOf(name, s.argument(name)) != graph.NoRole || s.run.Tests(f.field.Target, name, s.argument(name))
}

// harmless returns the meaning that an argument changes nothing, with the values that it was sent.
func (f *fitter) harmless(name string) (m graph.Meaning) {
	for _, s := range f.sending(name) {
		m.Harmless = pick.AppendNew(m.Harmless, s.argument(name).Raw())
	}
	return m
}

// tests returns the filters that an argument may stand for, the likeliest first.
//
//	search: "may" may look in the title or the blurb; minYear: 1990 may be year >= 1990
func (f *fitter) tests(name string, sent model.Value) (terms []model.Term) {
	if sent.Kind() == jsonview.Object {
		return nil
	}
	name, _ = graph.FilterMember(name)
	isNamed := func(column string) bool {
		return strings.Contains(model.Fold(name), names.StemOf(strings.TrimSuffix(column, "Id")))
	}
	columns := pick.Preferring(f.columns(), isNamed)
	var prose []model.Path
	for _, column := range columns {
		if f.holdsProse(column) {
			prose = append(prose, model.Path{column})
		}
	}
	if sent.Kind() == jsonview.String && len(prose) > 0 && !isNamed(columns[0]) && f.list.Many {
		terms = append(terms, model.Term{Op: model.Contains, Paths: prose})
		for i := range prose {
			for _, second := range prose[i+1:] {
				terms = append(terms, model.Term{Op: model.Contains, Paths: []model.Path{prose[i], second}})
			}
		}
	}
	for _, column := range columns {
		ops := []model.Op{model.Eq, model.Contains}
		if isNamed(column) || layout.IsTime(sent) {
			ops = append(ops, model.Ge, model.Le, model.Gt, model.Lt, model.StartsWith)
		}
		for _, op := range ops {
			terms = append(terms, model.Term{Op: op, Paths: []model.Path{{column}}})
		}
	}
	return terms
}

// holdsProse reports whether a column has texts of several words, which a search may look in.
func (f *fitter) holdsProse(column string) bool {
	return pick.Some(pick.Sample(f.target.class.objects, objectsSearched), func(o *object) bool {
		v := o.cells.Get(column)
		return isTelling(v) && strings.Contains(v.Text(), " ")
	})
}
