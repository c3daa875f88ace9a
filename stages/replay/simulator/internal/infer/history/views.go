package history

import (
	"slices"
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

var separateColumnRule = decide.Rule{
	Name:    "separate-column",
	Doc:     "two sources that show different values under one name, with no write between, show different columns",
	Example: `GET /mails lists {"id":1,"body":"Dear…"}, and GET /mails/1 has "body":"Dear Ann, hello"`,
}

var optionalMemberRule = decide.Rule{
	Name:    "optional-member",
	Doc:     "a member that only some rows have is shown by every route, even one that never showed such a row",
	Example: `GET /notes lists {"id":2,"due":"May"}, and only note 1, which has none, was read by itself`,
}

var embeddedRowRule = decide.Rule{
	Name:    "embedded-row",
	Doc:     "a member that holds copies of another table's rows follows those rows",
	Example: `GET /books/7 has "author":{"id":3,"name":"Ann"}, as GET /authors/3 does`,
}

// Caps on the work of finding views.
const (
	observationsTriedForMember = 64
	writesTriedForEmbedding    = 32
)

// fewestMembersOfRow is the evidence that an object which was sent is a whole row. One with fewer only names a row.
const fewestMembersOfRow = 3

// findViews gives each table its columns, and each source a view.
func findViews(app *facts.App) {
	for _, t := range app.Tables {
		maker := viewMaker{app: app, table: t, agreement: compareSources(app, t)}
		maker.makeViews()
	}
	// A column can embed a view only once every table has its own.
	for _, t := range app.Tables {
		for _, column := range t.Columns {
			embed(app, t, column)
		}
	}
	for _, t := range app.Tables {
		for _, column := range t.Columns {
			if column.Embeds != nil {
				column.Embeds.Seal()
			}
		}
		t.Main.Seal()
		for _, s := range t.Sources {
			if s.View != nil {
				s.View.Seal()
			}
		}
	}
}

// A viewMaker makes the views of one table, the main source's first.
type viewMaker struct {
	app       *facts.App
	table     *facts.Table
	agreement agreement
	// placed holds the sources that have a view so far.
	placed []*facts.Source
}

func (m *viewMaker) makeViews() {
	t := m.table
	t.AddColumn(t.Key)
	for _, s := range t.Sources {
		if !s.KeysOnly && len(s.Observations) > 0 {
			m.place(s)
		}
	}
	t.Main = t.Sources[0].View
	if t.Main == nil {
		t.Main = &model.View{Table: t.Table, Key: t.Key}
	}
}

func (m *viewMaker) place(s *facts.Source) {
	t := m.table
	s.Column = map[string]string{}
	s.View = &model.View{Table: t.Table, Key: s.Key}
	for _, name := range s.Names {
		s.Column[name] = m.chooseColumn(s, name)
		column := t.AddColumn(s.Column[name])
		if words.IsLifted(name) {
			deriveLifted(t, column, s.Observations[0].Object)
			continue // No answer shows it.
		}
		always := s.Shown[name] == min(len(s.Observations), facts.Surveyed)
		s.View.Members = append(s.View.Members, model.Member{Name: name, Column: column, Always: always})
	}
	m.addOptional(s)
	if same := pick.First(m.placed, func(other *facts.Source) bool { return sameView(other.View, s.View) }); same != nil {
		s.View = same.View
	}
	m.placed = append(m.placed, s)
}

// chooseColumn picks, of the columns that earlier sources use for a name, the one that agrees most and never clashes.
// If they all clash, it names a new one.
func (m *viewMaker) chooseColumn(s *facts.Source, name string) string {
	const clashes = -1
	var columns []string
	score := map[string]int{}
	for _, other := range m.placed {
		column := other.Column[name]
		if column == "" {
			continue
		}
		columns = pick.AppendNew(columns, column)
		switch {
		case name != s.Key && m.agreement.clashed.between(s, other, name) > 0:
			score[column] = clashes
		case score[column] != clashes:
			score[column] += m.agreement.agreed.between(s, other, name) + m.agreement.agreed.between(s, other, everyMember)
		}
	}
	if len(columns) == 0 {
		return name
	}
	best := slices.MaxFunc(columns, func(a, b string) int { return score[a] - score[b] })
	if score[best] == clashes && m.decide(s, separateColumnRule, "column/"+name, "has a value of its own for "+name) {
		return name + "#" + strconv.Itoa(len(columns)+1)
	}
	return best
}

// addOptional gives a route's view the members that only some rows have, if it never showed a row that has one.
func (m *viewMaker) addOptional(s *facts.Source) {
	if s.Route == nil || s.Implied {
		return
	}
	for _, other := range m.placed {
		if !other.Reads() || other.Variant != "" || other.Key != s.Key {
			continue // It is no plain view of the same rows.
		}
		for _, member := range other.View.Members {
			if member.Always || !mayShowUnseen(s, member.Name) {
				continue
			}
			if m.decide(s, optionalMemberRule, "optional/"+member.Name, "shows "+member.Name+" where a row has it") {
				s.View.Members = append(s.View.Members, member)
			}
		}
	}
}

// mayShowUnseen reports whether a source lacks a member only because none of its rows had one.
func mayShowUnseen(s *facts.Source, name string) bool {
	if pick.Some(s.View.Members, func(own model.Member) bool { return own.Name == name }) {
		return false
	}
	return !pick.Some(pick.Sample(s.Observations, observationsTriedForMember), func(seen *facts.Observation) bool {
		return seen.Entity.First(model.Path{name}).Exists()
	})
}

// decide takes a decision about one source's view.
func (m *viewMaker) decide(s *facts.Source, by decide.Rule, question, text string) bool {
	d := decide.Decision{Question: question, By: by, Text: text, Support: []*facts.Call{s.Observations[0].Call}}
	if s.Route == nil {
		d.About, d.Question = decide.Table(s.Owner), s.Member+"/"+question
	} else {
		d.About = decide.Route(s.Route)
	}
	return decide.Structure(m.app, d)
}

func sameView(a, b *model.View) bool {
	if len(a.Members) != len(b.Members) || a.Key != b.Key {
		return false
	}
	return pick.Every(b.Members, func(m model.Member) bool {
		return pick.Some(a.Members, func(other model.Member) bool { return other.Column == m.Column })
	})
}

// deriveLifted makes a column that was lifted out of the row's metadata follow that.
func deriveLifted(t *facts.Table, column *model.Column, object jsonview.Value) {
	inner := strings.TrimPrefix(column.Name, words.LiftedPrefix)
	for name, v := range object.Members() {
		if column.Formula == nil && words.Metadata.Has(name) && v.Get(inner).Exists() {
			column.Formula = model.Field{Source: model.FromRow, Path: model.Path{name, inner}}
			column.Needs = t.NoteNeeds(column.Name, column.Formula)
		}
	}
}

// embed makes a column follow the rows that it holds copies of, if it holds any.
func embed(app *facts.App, t *facts.Table, column *model.Column) {
	name := words.Label(column.Name)
	inner := t.Embedded[name]
	if inner == nil || inner.View == nil {
		return
	}
	if inner.Table.Scoped {
		return // The copy's key does not say which row it is.
	}
	if isSentWhole(t, inner) {
		return
	}
	holdsObjects := func(s *facts.Source) bool { return s.Column[name] == column.Name && s.EmbeddedKey(name) != "" }
	if pick.Some(t.Sources, holdsObjects) && decide.Structure(app, decide.Decision{
		About: decide.Table(t), Question: "embeds/" + column.Name, By: embeddedRowRule,
		Text: name + " holds copies of " + inner.Table.Name, Support: []*facts.Call{inner.Observations[0].Call},
	}) {
		column.Embeds = viewInColumn(t, column, inner)
	}
}

// viewInColumn returns an embedded source's view, less the members that one column's copies never had.
//
//	a list of books has "author": {"id": 3}, and a read of one has "author": {"id": 3, "name": "Ann"}
func viewInColumn(t *facts.Table, column *model.Column, inner *facts.Source) *model.View {
	copies := &facts.Source{}
	for _, s := range t.Sources {
		if s.Column[inner.Member] != column.Name {
			continue
		}
		for _, seen := range pick.Sample(s.Observations, facts.Surveyed) {
			for _, object := range pick.Filter(layout.ObjectsIn(seen.Object.Get(inner.Member)), model.IsContainer) {
				copies.Add(seen.Call, object)
			}
		}
	}
	copies.Survey()
	view := &model.View{Table: inner.View.Table, Key: inner.View.Key}
	for _, member := range inner.View.Members {
		if shown, has := copies.Shown[member.Name]; has {
			member.Always = shown == min(len(copies.Observations), facts.Surveyed)
			view.Members = append(view.Members, member)
		}
	}
	if len(view.Members) == 0 || slices.Equal(view.Members, inner.View.Members) {
		return inner.View
	}
	return view
}

// isSentWhole reports whether writes bring the objects of an embedded source with them, rather than name rows that exist.
func isSentWhole(t *facts.Table, inner *facts.Source) bool {
	return pick.Some(pick.Sample(t.Mutations, writesTriedForEmbedding), func(w *facts.Mutation) bool {
		sent := layout.ObjectsIn(w.Sent.Get(inner.Member))
		if len(sent) == 0 || sent[0].Len() < fewestMembersOfRow {
			return false
		}
		e := inner.Table.ByKey[facts.EntityKey{Capture: w.Call.Capture, Key: sent[0].Get(inner.Key).Text()}]
		return e != nil && !e.SeenBefore(w.Call.Time)
	})
}
