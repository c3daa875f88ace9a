package history

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// deriveLifted makes a column that was lifted out of a member follow that member.
func deriveLifted(t *facts.Table, column *model.Column, object jsonview.Value) {
	inner := strings.TrimPrefix(column.Name, words.LiftedPrefix)
	for name, v := range object.Members() {
		if words.Metadata.Has(name) && v.Get(inner).Exists() && column.Formula == nil {
			column.Formula = model.Field{Source: model.FromRow, Path: model.Path{name, inner}}
			column.Needs = t.NoteNeeds(column.Name, column.Formula)
		}
	}
}

// A rivalry is two sites and a member that both have. No name stands for every member.
type rivalry struct {
	a, b *facts.Source
	name string
}

// findViews gives each site a view. Sites that show different values under one name get different columns for it.
func findViews(app *facts.App) {
	for _, t := range app.Tables {
		agreed, clashed := compareSites(app, t)
		t.AddColumn(t.Key)
		var placed []*facts.Source
		for _, s := range pick.Filter(t.Sources, func(s *facts.Source) bool { return !s.KeysOnly && len(s.Observations) > 0 }) {
			s.Column, s.View = map[string]string{}, &model.View{Table: t.Table, Key: s.Key}
			for _, name := range s.Names {
				s.Column[name] = chooseColumn(s, name, placed, agreed, clashed)
				if words.IsLifted(name) {
					deriveLifted(t, t.AddColumn(s.Column[name]), s.Observations[0].Object)
					continue
				}
				always := s.Shown[name] == min(len(s.Observations), facts.Surveyed)
				s.View.Members = append(s.View.Members, model.Member{Name: name, Column: t.AddColumn(s.Column[name]), Always: always})
			}
			addOptional(s, placed)
			if same := pick.First(placed, func(other *facts.Source) bool { return sameView(other.View, s.View) }); same != nil {
				s.View = same.View
			}
			placed = append(placed, s)
		}
		if t.Main = t.Sources[0].View; t.Main == nil {
			t.Main = &model.View{Table: t.Table, Key: t.Key}
		}
	}
	for _, t := range app.Tables {
		for _, column := range t.Columns {
			name := words.Label(column.Name)
			if inner := t.Embedded[name]; inner != nil && inner.View != nil && !inner.Table.Scoped && !isSentWhole(t, inner) &&
				pick.Some(t.Sources, func(s *facts.Source) bool { return s.Column[name] == column.Name && s.EmbeddedKey(name) != "" }) {
				column.Embeds = inner.View
			}
		}
		t.Main.Seal()
		for _, s := range pick.Filter(t.Sources, func(s *facts.Source) bool { return s.View != nil }) {
			s.View.Seal()
		}
	}
}

// isSentWhole reports whether writes bring the objects of an embedded site with them, rather than name rows that exist.
func isSentWhole(t *facts.Table, inner *facts.Source) bool {
	return pick.Some(pick.Sample(t.Mutations, 32), func(w *facts.Mutation) bool {
		sent := layout.ObjectsIn(w.Sent.Get(inner.Member))
		if len(sent) == 0 || sent[0].Len() < 3 {
			return false
		}
		e := inner.Table.ByKey[facts.EntityKey{Capture: w.Call.Capture, Key: sent[0].Get(inner.Key).Text()}]
		return e != nil && !e.SeenBefore(w.Call.Time)
	})
}

func sameView(a, b *model.View) bool {
	return len(a.Members) == len(b.Members) && a.Key == b.Key && pick.Every(b.Members, func(m model.Member) bool {
		return pick.Some(a.Members, func(other model.Member) bool { return other.Column == m.Column })
	})
}

// compareSites counts how often two sites agreed on a member of one entity, and how often they differed with no
// write in between.
func compareSites(app *facts.App, t *facts.Table) (agreed, clashed map[rivalry]int) {
	agreed, clashed = map[rivalry]int{}, map[rivalry]int{}
	unsteady := map[string]bool{}
	compare := func(earlier, seen *facts.Observation) {
		write := app.LastWrite[seen.Call.Time]
		quiet := write == nil || write.Time <= earlier.Call.Time
		for name, v := range seen.Object.Members() {
			switch held, r := earlier.Object.Get(name), (rivalry{earlier.Source, seen.Source, name}); {
			case !held.Exists():
			case jsonview.Equal(held, v):
				agreed[r]++
			case quiet && earlier.Source == seen.Source:
				unsteady[name] = true
			case quiet || otherShape(held, v):
				clashed[r]++
			}
		}
	}
	for _, e := range pick.Sample(pick.Filter(t.Entities, func(e *facts.Entity) bool { return len(e.Observations) > 1 }), 128) {
		var latest []*facts.Observation
		for _, seen := range pick.Filter(e.Observations[:min(len(e.Observations), 128)], func(s *facts.Observation) bool { return !s.Source.KeysOnly && !s.Source.Implied }) {
			for _, earlier := range latest {
				if earlier.Object.Raw() == seen.Object.Raw() {
					agreed[rivalry{earlier.Source, seen.Source, ""}]++
				} else {
					compare(earlier, seen)
				}
			}
			latest = append(slices.DeleteFunc(latest, func(other *facts.Observation) bool { return other.Source == seen.Source }), seen)
		}
	}
	maps.DeleteFunc(clashed, func(r rivalry, _ int) bool { return unsteady[r.name] && t.KindOf(r.name) < jsonview.Array })
	return agreed, clashed
}

func otherShape(a, b jsonview.Value) bool {
	return a.Kind() != b.Kind() && a.Kind() > jsonview.Null && b.Kind() > jsonview.Null && (!a.IsScalar() || !b.IsScalar())
}

// chooseColumn picks, of the columns that earlier sites use for a name, the one that agrees most and never clashes.
func chooseColumn(s *facts.Source, name string, placed []*facts.Source, agreed, clashed map[rivalry]int) string {
	both := func(counts map[rivalry]int, other *facts.Source, name string) int {
		return counts[rivalry{s, other, name}] + counts[rivalry{other, s, name}]
	}
	var columns []string
	score := map[string]int{}
	for _, other := range pick.Filter(placed, func(other *facts.Source) bool { return other.Column[name] != "" }) {
		column := other.Column[name]
		if columns = pick.AppendNew(columns, column); both(clashed, other, name) > 0 && name != s.Key {
			score[column] = -1
		} else if score[column] >= 0 {
			score[column] += both(agreed, other, name) + both(agreed, other, "")
		}
	}
	if len(columns) == 0 {
		return name
	}
	if best := slices.MaxFunc(columns, func(a, b string) int { return score[a] - score[b] }); score[best] >= 0 {
		return best
	}
	return name + "#" + strconv.Itoa(len(columns)+1)
}

// addOptional gives a route's view the members that only some rows have, if it never showed a row that has one.
func addOptional(s *facts.Source, placed []*facts.Source) {
	for _, other := range pick.Filter(placed, func(other *facts.Source) bool {
		return s.Route != nil && !s.Implied && other.Reads() && other.Variant == "" && other.Key == s.Key
	}) {
		for _, m := range other.View.Members {
			if !m.Always && !pick.Some(s.View.Members, func(own model.Member) bool { return own.Name == m.Name }) &&
				!pick.Some(pick.Sample(s.Observations, 64), func(seen *facts.Observation) bool { return seen.Entity.First(model.Path{m.Name}).Exists() }) {
				s.View.Members = append(s.View.Members, m)
			}
		}
	}
}
