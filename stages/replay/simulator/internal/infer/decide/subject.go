package decide

import "github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"

// A Subject is what a decision is about. It has a name for people, and an id that does not depend on the order in
// which things were found.
type Subject struct{ name, id string }

// Route returns a route as a subject, with an id such as "route GET /books/{id}".
func Route(r *facts.Route) Subject { return RouteNamed(r.String()) }

// RouteNamed returns as a subject a route that has not been made yet.
func RouteNamed(name string) Subject { return Subject{name: name, id: "route " + name} }

// Path returns a path's template as a subject, with an id such as "path /books".
func Path(template string) Subject { return Subject{name: template, id: "path " + template} }

// Table returns a table that has been named as a subject. Its id is that of its main collection, "table /books",
// since names that clash are numbered in order.
func Table(t *facts.Table) Subject { return Subject{name: t.Name, id: "table " + t.Type} }

// Every returns all the things of one kind as a subject, such as "every list".
func Every(kind string) Subject { return Subject{name: "every " + kind, id: "every " + kind} }
