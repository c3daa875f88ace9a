package tables

import (
	"slices"

	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
)

// embeddingDepth is how many levels of objects inside rows may be rows themselves. It is a cap on work.
const embeddingDepth = 2

// A mergeRule finds sources that show one kind of thing.
type mergeRule struct {
	decide.Rule
	// run calls join on each such pair.
	run func(*merger)
}

// Each rule of a list runs over all the sources in turn, and sees the merges of those before it.
var (
	// routeMergeRules run once, on the sources that are answers of routes.
	routeMergeRules = []mergeRule{mergeByOperations, mergeByCollection, mergeBySameRows, mergeByNoun}
	// embeddedMergeRules run for each level of embedded sources, when those above have tables.
	embeddedMergeRules = []mergeRule{mergeBySameRows, mergeStub}
)

// A merger joins sources into groups, each of which becomes a table. A source points at another of its group with
// Merged, and the one that points at none stands for the group.
type merger struct {
	app *facts.App
	// sources holds all that have been found, and newest those of the level that is being merged.
	sources, newest []*facts.Source
	// rule is the one that is running.
	rule decide.Rule
}

// mergeSources makes the tables.
func mergeSources(app *facts.App) {
	var sources []*facts.Source
	for _, r := range app.Routes {
		for _, s := range r.Sources {
			s.Survey()
			unite(r.Sources[0], s) // A route has one table, whatever the variant.
			sources = append(sources, s)
		}
	}
	m := &merger{app: app}
	m.merge(sources, routeMergeRules)
	addToTables(app, sources)
	for range embeddingDepth {
		sources = findEmbedded(sources)
		if len(sources) == 0 {
			return
		}
		m.merge(sources, embeddedMergeRules)
		addEmbeddedToTables(app, sources)
	}
}

// merge adds a level of sources, and runs rules.
func (m *merger) merge(sources []*facts.Source, rules []mergeRule) {
	m.newest = sources
	m.sources = append(m.sources, sources...)
	for _, rule := range rules {
		m.rule = rule.Rule
		rule.run(m)
	}
}

// join decides that a source is of the same table as an earlier one, and reports whether they end up in one group.
func (m *merger) join(earlier, s *facts.Source) bool {
	if groupOf(earlier) == groupOf(s) {
		return true
	}
	if areOfTwoTypes(earlier, s) || m.areKeptApart(groupOf(earlier), groupOf(s)) {
		return false
	}
	stands := decide.Structure(m.app, decide.Decision{
		About: decide.RouteNamed(sourceName(s)), Question: "table of " + sourceName(earlier), By: m.rule,
		Text: "shows the same table", Support: callsShowing(earlier, s),
	})
	if stands {
		unite(earlier, s)
	}
	return stands
}

// areKeptApart reports whether the user has parted a route of one group from a route of another.
func (m *merger) areKeptApart(a, b *facts.Source) bool {
	has := func(group *facts.Source, route string) bool {
		return slices.ContainsFunc(m.sources, func(s *facts.Source) bool { return groupOf(s) == group && facts.Fits(route, sourceName(s)) })
	}
	return m.app.Overruled(facts.KeepApart, func(o *facts.Overrule) bool {
		return has(a, o.Subject) && has(b, o.Other) || has(b, o.Subject) && has(a, o.Other)
	})
}

// groupOf returns the source that stands for a source's group.
func groupOf(s *facts.Source) *facts.Source {
	for s.Merged != nil {
		s = s.Merged
	}
	return s
}

// unite makes one group of those of two sources. It keeps the table that either has.
func unite(a, b *facts.Source) {
	kept, added := groupOf(a), groupOf(b)
	if added.Table != nil {
		kept, added = added, kept
	}
	if kept != added {
		added.Merged = kept
	}
}
