package replies

import (
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/solve"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// Caps on the work of learning a read of one row.
const (
	rowExamples = 12
	// callsSearchedForParam is how many calls are looked at for one that gave a parameter.
	callsSearchedForParam = 64
)

// fewestFlagReads is the evidence that reading sets a flag. Once, something else may have set it.
const fewestFlagReads = 2

var documentRule = readRule{
	Rule: decide.Rule{
		Name:    "read-document",
		Doc:     "a read of an object that has no key shows the document at its path",
		Example: `GET /settings answers {"theme":"dark"}, and PUT /settings changes it`,
	},
	learn: oneRow(model.DocumentRow, "shows the document at its path", func(r *facts.Route, _ []*facts.Call) bool {
		return r.Table.Document
	}),
}

var rowByKeyRule = readRule{
	Rule: decide.Rule{
		Name:    "read-by-key",
		Doc:     "a read whose path ends in a key of its table shows that row",
		Example: `GET /books/7 answers {"id":7}`,
	},
	learn: oneRow(model.PathRow, "shows the row that its path ends in", func(r *facts.Route, _ []*facts.Call) bool {
		return r.LastParam() != nil && r.LastParam().Table == r.Table
	}),
}

var fixedRowRule = readRule{
	Rule: decide.Rule{
		Name:    "read-fixed-row",
		Doc:     "a read with no key in its path, which showed one row throughout the first capture, always shows that row",
		Example: `GET /me answers {"id":3} each time`,
	},
	learn: oneRow(model.FixedRow, "always shows the same row", func(r *facts.Route, calls []*facts.Call) bool {
		first := calls[0].Shown[0].Entity
		return len(r.Params) == 0 && pick.Every(calls, func(c *facts.Call) bool { return c.Shown[0].Entity == first || c.Capture > 0 })
	}),
}

var namedRowRule = readRule{
	Rule: decide.Rule{
		Name:    "read-named-row",
		Doc:     "a read that always showed the row which its last parameter names shows that row",
		Example: `GET /books/7/details answers {"id":7}`,
	},
	learn: oneRow(model.PathRow, "shows the row that its last parameter names", func(r *facts.Route, calls []*facts.Call) bool {
		showsNamed := func(c *facts.Call) bool { return c.Shown[0].Entity == c.Named[len(c.Named)-1] }
		return len(r.Params) > 0 && pick.Every(calls, showsNamed)
	}),
}

// showsOneRow reports whether a route is a read that shows a row of a table, and no list.
func showsOneRow(r *facts.Route) bool { return r.Table != nil && !r.Lists && r.Intent == protocol.Read }

// oneRow returns the function of a rule that says which row a read shows. applies is given calls that showed one.
func oneRow(
	target model.Target, text string, applies func(*facts.Route, []*facts.Call) bool,
) func(*learner, *facts.Route, decide.Rule) bool {
	return func(l *learner, r *facts.Route, by decide.Rule) bool {
		if !showsOneRow(r) {
			return false
		}
		calls := pick.Sample(pick.Filter(r.Successes, func(c *facts.Call) bool { return len(c.Shown) == 1 }), rowExamples)
		if len(calls) == 0 || !applies(r, calls) {
			return false
		}
		if !decide.Structure(l.app, decide.Decision{About: decide.Route(r), Question: "shows", By: by, Text: text, Support: calls}) {
			return false
		}
		h := r.Handler
		h.Table = r.Table.Table
		h.Target = target
		if target == model.FixedRow {
			h.Fixed = calls[0].Shown[0].Entity.Key
		}
		learnRowReplies(l.app, r, calls)
		learnProjections(l.app, r)
		learnFlagSetByRead(l.app, r)
		return true
	}
}

func learnRowReplies(app *facts.App, r *facts.Route, calls []*facts.Call) {
	var examples []solve.Example
	for _, c := range calls {
		state := app.StateBefore(c)
		env := &model.Env{State: state, Request: c.Sent, Row: state.Row(r.Table.Table, c.Shown[0].Entity.Key)}
		examples = append(examples, withRows(solve.Example{Env: env, Call: c}, false))
	}
	learnVariants(app, r, examples, func(group []solve.Example) *solve.Scope {
		return solve.NewScope(group, func(s *solve.Scope, env *model.Env) {
			if len(group[0].Call.At) == 0 && len(group[0].Call.Headers) == 0 {
				return // The row is the whole answer, so there is no envelope or header to explain.
			}
			s.AddRow(model.FromRow, env.Row)
			s.AddRequest(env.Request)
			addIncluded(app, s, r.Table)
		})
	})
}

var rowProjectionRule = decide.Rule{
	Name:    "row-projection",
	Doc:     "a parameter that is named for cutting or expanding rows does so on a read of one row too",
	Example: `GET /books/7?fields=title answers {"title":"Tides"}`,
}

func learnProjections(app *facts.App, r *facts.Route) {
	h := r.Handler
	for _, name := range r.Tool.Query {
		if !words.RoleOf(name).IsProjection() {
			continue
		}
		if h.List == nil {
			h.List = &model.List{Table: r.Table.Table, Params: map[string]*model.Param{}}
		}
		gave := pick.Filter(pick.Sample(r.Successes, callsSearchedForParam), func(c *facts.Call) bool {
			_, given := c.Sent.Param(name)
			return given
		})
		if h.List.Params[name] != nil && len(gave) == 0 {
			continue // Its meaning is assumed from a list, and no call here says more.
		}
		if decide.Structure(app, decide.Decision{
			About: decide.Route(r), Question: "param/" + name, By: rowProjectionRule,
			Text: name + " chooses what is shown of the row", Support: gave,
		}) {
			h.List.Params[name] = r.Projection(name)
		}
	}
}

var readSetsFlagRule = decide.Rule{
	Name:    "read-sets-flag",
	Doc:     "reading a row sets a flag that the read does not show, if that flag alone changed after two reads",
	Example: `after GET /mails/1 and GET /mails/2, the list has "seen":true for both`,
}

func learnFlagSetByRead(app *facts.App, r *facts.Route) {
	var support []*facts.Call
	var set model.Set
	for _, c := range r.Successes {
		column, v, ok := unshownFlagSetBy(c)
		if !ok {
			continue
		}
		if len(support) > 0 && (set.Column != column || !jsonview.Equal(set.Value.Eval(nil), v)) {
			return // The reads disagree.
		}
		set = model.Set{Column: column, Value: model.Const{Value: v}}
		support = append(support, c)
	}
	if len(support) < fewestFlagReads {
		return
	}
	if decide.Accept(app, decide.Decision{
		About: decide.Route(r), Question: "side effect", By: readSetsFlagRule, Hypothesis: "side effect",
		Text: "reading sets " + set.Column + " to " + set.Value.String(), Support: support,
	}) {
		r.Handler.Writes = map[string]*model.Write{"": {Update: &model.Plan{Sets: []model.Set{set}}}}
	}
}

// unshownFlagSetBy returns the one change that is dated to a read, if it is to a flag that the answer does not show.
func unshownFlagSetBy(c *facts.Call) (column string, v jsonview.Value, ok bool) {
	if len(c.Changes) != 1 || c.Shown == nil {
		return "", jsonview.Value{}, false
	}
	change := c.Changes[0]
	if change.Created || len(change.Columns) != 1 {
		return "", jsonview.Value{}, false
	}
	column = change.Columns[0]
	v = change.Row.Get(column)
	return column, v, v.Kind() == jsonview.Bool && c.Shown[0].Source.Column[column] == ""
}
