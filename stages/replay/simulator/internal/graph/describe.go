package graph

import (
	"maps"
	"slices"
	"strings"
)

// mostDescribed keeps a description short enough to stand in an agent's list of tools.
const mostDescribed = 40

// Describe lists the root fields, and the fields of each type.
func (s *Schema) Describe() string {
	text := "Answers GraphQL."
	list := func(what string, names []string) {
		slices.Sort(names)
		if len(names) > mostDescribed {
			names = append(names[:mostDescribed], "and more")
		}
		if len(names) > 0 {
			text += " " + what + ": " + strings.Join(names, ", ") + "."
		}
	}
	list("Queries", slices.Collect(maps.Keys(s.Queries)))
	list("Mutations", slices.Collect(maps.Keys(s.Mutations)))
	for _, t := range s.Types[:min(len(s.Types), mostDescribed)] {
		var names []string
		for _, f := range t.Fields {
			names = append(names, f.Name)
		}
		slices.Sort(names)
		list("Fields of "+t.String(), slices.Compact(names))
	}
	return text
}
