package simulator

import (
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
				state.Documents = append(state.Documents, Document{fill(table.Type, strings.Split(row.Key, "/")[1:]), fieldsOf(row)})
			} else {
				state.Entities = append(state.Entities, Entity{table.Type, fill(table.Type, s.parentsOf(row, lister)), row.Key, fieldsOf(row)})
			}
		}
	}
	return state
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
func fill(template string, values []string) string {
	segments := strings.Split(template, "/")
	for i, segment := range segments {
		if _, suffix, isParam := strings.Cut(segment, "}"); isParam && len(values) > 0 {
			if values[0] != "" {
				segments[i] = url.PathEscape(values[0]) + suffix
			}
			values = values[1:]
		}
	}
	return strings.Join(segments, "/")
}

// listerOf returns the handler that lists a table's main collection, or nil.
func (s *Simulator) listerOf(table *model.Table) *model.Handler {
	for i, h := range s.model.Handlers {
		if h.Table == table && h.List != nil && h.Target == model.Listed && strings.HasPrefix(s.model.Router.Manifest().Tools[i].Template, table.Type) &&
			len(h.Steps) == strings.Count(table.Type, "{") {
			return h
		}
	}
	return nil
}

// parentsOf returns the path values under which a row is listed.
func (s *Session) parentsOf(row *model.Row, lister *model.Handler) []string {
	if lister == nil {
		return nil
	}
	values := make([]string, len(lister.Steps))
	var follow func(*model.Row, []model.Link)
	follow = func(child *model.Row, links []model.Link) {
		for _, link := range links {
			step, text := &lister.Steps[link.Step], child.At(link.Child).Text()
			if link.Parent == nil || step.Table == nil {
				values[link.Step] = text
			} else if parent := s.state.Find(step.Table, link.Parent, text); parent != nil {
				values[link.Step] = parent.At(step.By).Text()
				follow(parent, step.Links)
			}
		}
	}
	follow(row, lister.List.Links)
	return values
}

// SetState replaces the whole of the session's state. After an error, nothing has changed.
func (s *Session) SetState(state State) error {
	var rows []*model.Row
	type address struct {
		table *model.Table
		key   string
	}
	held := map[address]bool{}
	add := func(what string, table *model.Table, key string, fields jsonview.Value) error {
		switch {
		case table == nil:
			return fmt.Errorf("%s: the environment has no such type", what)
		case fields.Kind() != jsonview.Object:
			return fmt.Errorf("%s: the fields must be an object", what)
		case key == "" || held[address{table, key}]:
			return fmt.Errorf("%s: the id is empty, or given twice", what)
		}
		held[address{table, key}] = true
		rows = append(rows, &model.Row{Table: table, Key: key, Data: fields, Partial: true})
		return nil
	}
	byType := map[string]*model.Table{}
	for _, table := range s.simulator.model.Tables {
		if !table.Document {
			byType[table.Type] = table
		}
	}
	for i, e := range state.Entities {
		if err := add(fmt.Sprintf("entity %d (%s)", i, e.Type), byType[e.Type], e.ID, e.Fields); err != nil {
			return err
		}
	}
	for _, d := range state.Documents {
		table, key := s.simulator.documentAt(d.Path)
		if err := add("document "+d.Path, table, key, d.Value); err != nil {
			return err
		}
	}
	s.state = model.Replace(s.simulator.model, rows)
	return nil
}

func (s *Simulator) documentAt(path string) (table *model.Table, key string) {
	for _, path := range []string{path, path + "/"} {
		request := &evidence.Request{Method: "GET", Path: path}
		if match := s.model.Router.Route(request); match.Tool != nil {
			if table := s.model.Handlers[match.Index].Table; table != nil && table.Document {
				return table, model.DocumentKey(model.Decode(request, match.Args).Args)
			}
		}
	}
	return nil, ""
}
