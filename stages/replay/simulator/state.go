package simulator

import (
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// A State is all that a session holds.
type State struct {
	Entities  []Entity
	Documents []Document
}

// An Entity is one row of a table.
type Entity struct {
	// Type is the template of the entity's collection, such as "/api/projects/{numeric}/tasks", and Collection is
	// that with its parents filled in.
	Type, Collection, ID string
	// Fields is an object. Names that start with "@" or hold "#" are the simulator's own: links to parents, and
	// values that only some routes show.
	Fields jsonview.Value
}

// A Document is the value of a route that has no entities, such as "/settings".
type Document struct {
	Path  string
	Value jsonview.Value
}

// State returns the whole of the session's state, in an order that depends only on the calls made.
func (s *Session) State() State {
	var state State
	for _, table := range s.simulator.model.Tables {
		lister := s.simulator.listerOf(table)
		for _, row := range s.state.Rows(table) {
			if table.Document {
				state.Documents = append(state.Documents, Document{Path: documentPath(row), Value: fieldsOf(row)})
				continue
			}
			collection := fill(table.Type, s.parentsOf(row, lister))
			entity := Entity{Type: table.Type, Collection: collection, ID: row.Key, Fields: fieldsOf(row)}
			state.Entities = append(state.Entities, entity)
		}
	}
	return s.simulator.withEmptiedGraphs(state)
}

func documentPath(row *model.Row) string {
	return fill(row.Table.Type, strings.Split(row.Key, "/")[1:])
}

func fieldsOf(row *model.Row) jsonview.Value {
	return model.Build(func(b *jsonview.Builder) {
		b.BeginObject()
		for name, value := range row.All {
			b.Key(name)
			b.Value(value)
		}
		b.End()
	})
}

// fill puts values in the places of a template's parameters. One that is not known stays in braces.
//
//	/projects/{numeric}/tasks and 3 give /projects/3/tasks
func fill(template string, values []string) string {
	segments := strings.Split(template, "/")
	for i, segment := range segments {
		_, suffix, isParam := strings.Cut(segment, "}")
		if !isParam || len(values) == 0 {
			continue
		}
		if values[0] != "" {
			segments[i] = url.PathEscape(values[0]) + suffix
		}
		values = values[1:]
	}
	return strings.Join(segments, "/")
}

// listerOf returns the handler that lists a table's main collection, or nil.
func (s *Simulator) listerOf(table *model.Table) *model.Handler {
	for _, routes := range s.model.AllRoutes() {
		for i, h := range routes.Handlers {
			if h.Table != table || h.Target != model.Listed || h.List == nil {
				continue
			}
			template := routes.Router.Manifest().Tools[i].Template
			if strings.HasPrefix(template, table.Type) && len(h.Lookups) == strings.Count(table.Type, "{") {
				return h
			}
		}
	}
	return nil
}

// parentsOf returns the path values under which a row is listed.
func (s *Session) parentsOf(row *model.Row, lister *model.Handler) []string {
	if lister == nil {
		return nil
	}
	values := make([]string, len(lister.Lookups))
	s.followLinks(row, lister.List.Links, lister, values)
	return values
}

// followLinks fills in the path values of a row's parents, and of theirs.
func (s *Session) followLinks(row *model.Row, links []model.Link, lister *model.Handler, values []string) {
	for _, link := range links {
		lookup, reference := &lister.Lookups[link.Param], row.At(link.Child).Text()
		if link.Parent == nil || lookup.Table == nil {
			values[link.Param] = reference // The row has the path's value itself.
			continue
		}
		if parent := s.state.Find(lookup.Table, link.Parent, reference); parent != nil {
			values[link.Param] = parent.At(lookup.By).Text()
			s.followLinks(parent, lookup.Links, lister, values)
		}
	}
}

// SetState replaces the whole of the session's state. After an error, nothing has changed.
func (s *Session) SetState(state State) error {
	state = s.simulator.withOperationsAsTables(s.simulator.withGraphRows(state))
	byType := map[string]*model.Table{}
	for _, table := range s.simulator.model.Tables {
		if !table.Document {
			byType[table.Type] = table
		}
	}
	given := givenRows{has: map[rowAddress]bool{}}
	for i, e := range state.Entities {
		if err := given.add(byType[e.Type], e.ID, e.Fields); err != nil {
			return fmt.Errorf("entity %d (%s): %v", i, e.Type, err)
		}
	}
	for _, d := range state.Documents {
		table, key := s.simulator.documentAt(d.Path)
		if err := given.add(table, key, d.Value); err != nil {
			return fmt.Errorf("document %s: %v", d.Path, err)
		}
	}
	s.state = model.Replace(s.simulator.model, given.rows)
	return nil
}

// givenRows checks and gathers the rows of a state that a caller gives.
type givenRows struct {
	rows []*model.Row
	has  map[rowAddress]bool
}

type rowAddress struct {
	table *model.Table
	key   string
}

func (g *givenRows) add(table *model.Table, key string, fields jsonview.Value) error {
	address := rowAddress{table, key}
	switch {
	case table == nil:
		return errors.New("the environment has no such type; a type is a table's path, as inspect lists it")
	case fields.Kind() != jsonview.Object:
		return errors.New("the fields must be an object")
	case key == "" && fields.Get(table.Key).Raw() != `""` || g.has[address]: // An application may have a row whose key is "".
		return errors.New("the id is empty, or given twice")
	}
	g.has[address] = true
	g.rows = append(g.rows, &model.Row{Table: table, Key: key, Data: fields, Partial: true})
	return nil
}

// documentAt returns the table and the key of the document that is read at a path, or nil.
func (s *Simulator) documentAt(path string) (table *model.Table, key string) {
	for _, spelling := range []string{path, path + "/"} {
		request := &evidence.Request{Method: "GET", Path: spelling}
		for _, routes := range s.model.AllRoutes() {
			match := routes.Router.Route(request)
			if match.Tool == nil {
				continue
			}
			if table := routes.Handlers[match.Index].Table; table != nil && table.Document {
				return table, model.DocumentKey(model.Decode(request, match.Args).Args)
			}
		}
	}
	// A type may not be quite its route: that of /keymap.json is /keymap.
	for _, table := range s.model.Tables {
		if values, ok := valuesIn(table.Type, path); ok && table.Document {
			return table, model.DocumentKey(values)
		}
	}
	return nil, ""
}

// valuesIn is the inverse of fill. It reports whether the path fits the template.
func valuesIn(template, path string) (values []string, ok bool) {
	wanted, segments := strings.Split(template, "/"), strings.Split(path, "/")
	if len(wanted) != len(segments) {
		return nil, false
	}
	for i, segment := range segments {
		if _, suffix, isParam := strings.Cut(wanted[i], "}"); isParam {
			values = append(values, evidence.DecodeSegment(strings.TrimSuffix(segment, suffix)))
		} else if segment != wanted[i] {
			return nil, false
		}
	}
	return values, true
}
