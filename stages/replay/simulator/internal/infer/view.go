package infer

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// A rivalry is two sites and a member that both have. No name stands for every member.
type rivalry struct {
	a, b *site
	name string
}

// findViews gives each site a view. Sites that show different values under one name get different columns for it.
func (l *learner) findViews() {
	for _, t := range l.tables {
		agreed, clashed := l.compareSites(t)
		t.AddColumn(t.Key)
		var placed []*site
		for _, s := range filter(t.sites, func(s *site) bool { return !s.keysOnly && len(s.sightings) > 0 }) {
			s.column, s.view = map[string]string{}, &model.View{Table: t.Table, Key: s.key}
			for _, name := range s.names {
				s.column[name] = s.chooseColumn(name, placed, agreed, clashed)
				if isLifted(name) {
					t.deriveLifted(t.AddColumn(s.column[name]), s.sightings[0].object)
					continue
				}
				always := s.shown[name] == min(len(s.sightings), surveyed)
				s.view.Members = append(s.view.Members, model.Member{Name: name, Column: t.AddColumn(s.column[name]), Always: always})
			}
			s.addOptional(placed)
			if same := first(placed, func(other *site) bool { return sameView(other.view, s.view) }); same != nil {
				s.view = same.view
			}
			placed = append(placed, s)
		}
		if t.Main = t.sites[0].view; t.Main == nil {
			t.Main = &model.View{Table: t.Table, Key: t.Key}
		}
	}
	for _, t := range l.tables {
		for _, column := range t.Columns {
			name := label(column.Name)
			if inner := t.embedded[name]; inner != nil && inner.view != nil && !inner.table.scoped && !t.isSentWhole(inner) &&
				some(t.sites, func(s *site) bool { return s.column[name] == column.Name && s.embeddedKey(name) != "" }) {
				column.Embeds = inner.view
			}
		}
		t.Main.Seal()
		for _, s := range filter(t.sites, func(s *site) bool { return s.view != nil }) {
			s.view.Seal()
		}
	}
}

// isSentWhole reports whether writes bring the objects of an embedded site with them, rather than name rows that exist.
func (t *table) isSentWhole(inner *site) bool {
	return some(sample(t.touches, 32), func(w *touch) bool {
		sent := objectsIn(w.sent.Get(inner.member))
		if len(sent) == 0 || sent[0].Len() < 3 {
			return false
		}
		e := inner.table.byKey[entityKey{w.call.Capture, sent[0].Get(inner.key).Text()}]
		return e != nil && !e.seenBefore(w.call.time)
	})
}

// label returns the name that a column is shown under.
func label(column string) string {
	if at := strings.LastIndexByte(column, '#'); at > 0 {
		return column[:at]
	}
	return column
}

func sameView(a, b *model.View) bool {
	return len(a.Members) == len(b.Members) && a.Key == b.Key && every(b.Members, func(m model.Member) bool {
		return some(a.Members, func(other model.Member) bool { return other.Column == m.Column })
	})
}

// compareSites counts how often two sites agreed on a member of one entity, and how often they differed with no
// write in between.
func (l *learner) compareSites(t *table) (agreed, clashed map[rivalry]int) {
	agreed, clashed = map[rivalry]int{}, map[rivalry]int{}
	unsteady := map[string]bool{}
	compare := func(earlier, seen *sighting) {
		write := l.lastWrite[seen.call.time]
		quiet := write == nil || write.time <= earlier.call.time
		for name, v := range seen.object.Members() {
			switch held, r := earlier.object.Get(name), (rivalry{earlier.site, seen.site, name}); {
			case !held.Exists():
			case jsonview.Equal(held, v):
				agreed[r]++
			case quiet && earlier.site == seen.site:
				unsteady[name] = true
			case quiet || otherShape(held, v):
				clashed[r]++
			}
		}
	}
	for _, e := range sample(filter(t.entities, func(e *entity) bool { return len(e.sightings) > 1 }), 128) {
		var latest []*sighting
		for _, seen := range filter(e.sightings[:min(len(e.sightings), 128)], func(s *sighting) bool { return !s.site.keysOnly && !s.site.implied }) {
			for _, earlier := range latest {
				if earlier.object.Raw() == seen.object.Raw() {
					agreed[rivalry{earlier.site, seen.site, ""}]++
				} else {
					compare(earlier, seen)
				}
			}
			latest = append(slices.DeleteFunc(latest, func(other *sighting) bool { return other.site == seen.site }), seen)
		}
	}
	maps.DeleteFunc(clashed, func(r rivalry, _ int) bool { return unsteady[r.name] && t.kindOf(r.name) < jsonview.Array })
	return agreed, clashed
}

func otherShape(a, b value) bool {
	return a.Kind() != b.Kind() && a.Kind() > jsonview.Null && b.Kind() > jsonview.Null && (!a.IsScalar() || !b.IsScalar())
}

// chooseColumn picks, of the columns that earlier sites use for a name, the one that agrees most and never clashes.
func (s *site) chooseColumn(name string, placed []*site, agreed, clashed map[rivalry]int) string {
	both := func(counts map[rivalry]int, other *site, name string) int {
		return counts[rivalry{s, other, name}] + counts[rivalry{other, s, name}]
	}
	var columns []string
	score := map[string]int{}
	for _, other := range filter(placed, func(other *site) bool { return other.column[name] != "" }) {
		column := other.column[name]
		if columns = appendNew(columns, column); both(clashed, other, name) > 0 && name != s.key {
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
func (s *site) addOptional(placed []*site) {
	for _, other := range filter(placed, func(other *site) bool {
		return s.route != nil && !s.implied && other.reads() && other.variant == "" && other.key == s.key
	}) {
		for _, m := range other.view.Members {
			if !m.Always && !some(s.view.Members, func(own model.Member) bool { return own.Name == m.Name }) &&
				!some(sample(s.sightings, 64), func(seen *sighting) bool { return seen.entity.first(path{m.Name}).Exists() }) {
				s.view.Members = append(s.view.Members, m)
			}
		}
	}
}
