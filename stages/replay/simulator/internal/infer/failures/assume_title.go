package failures

import (
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

var assumeTitleNeeded = decide.Rule{
	Name:    "assume-title-needed",
	Doc:     "where every row has a title, a write with none is declined, unless an error shows how to answer it",
	Example: `every book has a title, so POST /books {"title": ""} is not answered`,
}

// titleRefusals returns guards with no reply, which decline a call. They go last, so any with a reply comes first.
func (g *guardFinder) titleRefusals(r *facts.Route) (guards []*model.Guard) {
	if !setsFields(r) || r.Write.Table.Open {
		return nil // An open table stores whatever it is sent.
	}
	t := r.Write.Table
	title := pick.First(sentNames(t), func(name string) bool { return isTitle(t, name) })
	if title == "" {
		return nil
	}
	at := model.Path{title}
	causes := []candidateCause{emptyCause(at), mistypedCause(at, jsonview.String)}
	if creates(r) {
		causes = append(causes, absentCause(at, true))
	}
	if pick.Some(causes, func(cause candidateCause) bool { return g.contradicted(r, cause) }) {
		return nil
	}
	accepted := decide.Accept(g.app, decide.Decision{
		About: decide.Route(r), Question: "guard/title", By: assumeTitleNeeded, Hypothesis: "guard",
		Text:   title + " must be a text that is not empty",
		Settle: "send " + title + " empty, and leave it out",
	})
	if !accepted {
		return nil
	}
	for _, cause := range causes {
		guards = append(guards, &model.Guard{Test: cause.Condition})
	}
	return guards
}

// isTitle reports whether a member is a text that is named like a title, and that every row has.
func isTitle(t *facts.Table, name string) bool {
	const leastValues = 2 // A threshold of evidence: one row shows no habit.
	if !words.Titles.Has(name) || t.KindOf(name) != jsonview.String {
		return false
	}
	return len(t.Values(model.Path{name})) >= leastValues && alwaysSent(t, name)
}
