package failures

import (
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/proof"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

var freshErrorID = decide.Rule{
	Name:    "fresh-error-id",
	Doc:     "a place in which every error has a random text of its own, that no call sent, gets a fresh one",
	Example: `two 404s have "trace":"9f3a1c7e5b2d40a6" and "trace":"b82d40a61c7e9f3a"`,
}

// errorsSearched and deepestErrorID cap the work of looking for ids in errors.
const errorsSearched, deepestErrorID = 64, 4

// learnErrorIDs makes every error's reply draw the ids that the application gives its errors.
func learnErrorIDs(app *facts.App) {
	failed := pick.Sample(pick.Filter(app.Calls, func(c *facts.Call) bool { return c.Outcome.Failed() }), errorsSearched)
	var tried []string
	for _, c := range failed {
		layout.Leaves(c.Response.JSON, nil, deepestErrorID, true, func(at model.Path, v jsonview.Value) {
			if !isMadeUp(app, c, v) || slices.Contains(tried, at.Pointer()) {
				return
			}
			tried = append(tried, at.Pointer())
			support := errorsWithOwnID(app, failed, at)
			if len(support) <= 1 {
				return // One error cannot show that the text varies.
			}
			accepted := decide.Accept(app, decide.Decision{
				About: decide.Every("error"), Question: "id/" + at.String(), By: freshErrorID, Hypothesis: "token",
				Text: at.String() + " is " + model.Token{Like: v.Text()}.String(), Support: support,
			})
			if accepted {
				drawInErrors(app, at)
			}
		})
	}
}

// isMadeUp reports whether a value of an error is random, and is neither from the request nor the key of a row.
func isMadeUp(app *facts.App, c *facts.Call, v jsonview.Value) bool {
	if v.Kind() != jsonview.String || layout.IsTime(v) || !words.LooksRandom(v.Text()) {
		return false
	}
	text := v.Text()
	if strings.Contains(c.Request.Path+c.Request.Query, text) || strings.Contains(c.Request.Body.Text, text) {
		return false
	}
	return !pick.Some(app.Tables, func(t *facts.Table) bool { return len(t.Having(t.Key, text)) > 0 })
}

// errorsWithOwnID returns the errors that have a value in a place, or none unless each was made up for that error alone.
func errorsWithOwnID(app *facts.App, failed []*facts.Call, at model.Path) (calls []*facts.Call) {
	seen := map[string]bool{}
	for _, c := range failed {
		v := at.In(c.Response.JSON)
		if model.IsBlank(v) {
			continue
		}
		if seen[v.Text()] || !isMadeUp(app, c, v) {
			return nil
		}
		seen[v.Text()] = true
		calls = append(calls, c)
	}
	return calls
}

func drawInErrors(app *facts.App, at model.Path) {
	for _, r := range app.Routes {
		for i := range r.Handler.Lookups {
			drawIn(r.Handler.Lookups[i].Missing, at)
		}
		for _, guard := range r.Handler.Guards {
			drawIn(guard.Reply, at)
		}
	}
}

// drawIn gives a reply, which may be nil, a fresh value in a place, and tells the judge that it is one.
func drawIn(reply *model.Reply, at model.Path) {
	if reply == nil || model.IsBlank(at.In(reply.From.Response.JSON)) {
		return
	}
	if reply.Body == nil {
		reply.Body = model.Const{Value: reply.From.Response.JSON}
	}
	token := model.Token{Like: at.In(reply.From.Response.JSON).Text()}
	reply.Body = model.Replaced{Of: reply.Body, At: at, With: token}
	if reply.Proof == nil {
		reply.Entities = at[:len(at)-1].Pointer()
		reply.Proof = &proof.Write{Generated: map[string]proof.Generator{}}
	}
	reply.Proof.Generated[at[len(at)-1]] = proof.Token
	if token.IsUUID() {
		reply.Proof.Generated[at[len(at)-1]] = proof.UUID
	}
}
