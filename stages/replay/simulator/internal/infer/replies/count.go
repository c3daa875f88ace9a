package replies

import (
	"path"
	"strings"

	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/solve"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// aggregateExamples caps the calls that a count, or a list of values, is learned from.
const aggregateExamples = 24

var countRule = readRule{
	Rule: decide.Rule{
		Name:    "read-count",
		Doc:     `a read of "count" below a list answers how many rows that list would select`,
		Example: `GET /users lists two, and GET /users/count answers {"count":2}`,
	},
	learn: learnCount,
}

// listerBeside returns the list that takes its filters as a count does, or nil: GET /users for GET /users/count, and the
// most used of POST /users/search and the like for POST /users/count.
func listerBeside(app *facts.App, count *facts.Route, above string) (lister *facts.Route) {
	if count.Intent == protocol.Read {
		return app.Sibling(above, protocol.Read)
	}
	for _, r := range app.Routes {
		isBeside := r.Intent == count.Intent && r.Handler.Reads && r.Handler.List != nil && path.Dir(r.Path) == above
		if isBeside && (lister == nil || len(r.ListCalls) > len(lister.ListCalls)) {
			lister = r
		}
	}
	return lister
}

func learnCount(l *learner, r *facts.Route, by decide.Rule) bool {
	above, isCount := strings.CutSuffix(r.Path, "/count")
	if !isCount || len(r.Successes) == 0 {
		return false
	}
	lister := listerBeside(l.app, r, above)
	if lister == nil || len(lister.ListCalls) == 0 {
		return false
	}
	list := lister.Handler.List
	s := &solve.Scope{}
	for _, c := range pick.Sample(r.Successes, aggregateExamples) {
		state := l.app.StateBefore(c)
		found, _ := state.Resolve(r.Handler, c.Sent)
		env := &model.Env{State: state, Request: c.Sent, Page: state.Page(list, c.Sent, found)}
		s.Examples = append(s.Examples, solve.Example{Env: env, Call: c})
	}
	s.Add(solve.Operand{Expr: model.Matches, Hints: words.Counts, FromRequest: true})
	d := solveReply(l.app, s)
	if !solve.Uses(d.body.Expr, tellsOfPage) {
		return false // The answer does not have the number.
	}
	if !decide.Accept(l.app, decide.Decision{
		About: decide.Route(r), Question: "shows", By: by, Hypothesis: "count",
		Text: "counts what " + lister.String() + " would list", Support: r.Successes, Settle: "read it again after a write",
	}) {
		return false
	}
	h := r.Handler
	h.Table = list.Table
	h.Target = model.Listed
	h.List = list
	h.Replies = map[string]*model.Reply{"": d.settle("reply")}
	h.ReplayReason = ""
	r.Tool.Query = append(r.Tool.Query, lister.Tool.Query...)
	return true
}
