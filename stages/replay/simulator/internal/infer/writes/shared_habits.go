package writes

import (
	"cmp"

	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

var sharedHabits = convention{
	Rule: decide.Rule{
		Name:    "shared-habits",
		Doc:     "updates do what others were seen to: answer otherwise than a create, or delete when a flag is sent",
		Example: `PUT /a/x answers 201 and then 204, so a second PUT /b/y gets 204 too`,
	},
	apply: shareHabits,
}

func shareHabits(app *facts.App, by decide.Rule) {
	var updates []*model.Write
	var replyToUpdate *model.Reply
	deleteFlag := ""
	for _, r := range app.Routes {
		w := r.Handler.Writes[""]
		if r.Write == nil || w == nil {
			continue
		}
		answersTwoWays := w.Created != nil && w.Reply != w.Created
		if answersTwoWays && w.Reply.Body == nil && w.Created.Body == nil { // Only a fixed answer suits another table.
			replyToUpdate = w.Reply
		}
		deleteFlag = cmp.Or(deleteFlag, w.DeleteFlag)
		if w.Update != nil && !r.Write.Action {
			updates = append(updates, w)
		}
	}
	if replyToUpdate == nil && deleteFlag == "" {
		return
	}
	if !decide.Accept(app, decide.Decision{
		About: decide.Every("write"), Question: "habits", By: by, Hypothesis: "write",
		Text: "updates behave as others of their kind do", Settle: "update one of each kind",
	}) {
		return
	}
	for _, w := range updates {
		w.DeleteFlag = deleteFlag
		if replyToUpdate != nil && w.Reply == w.Created && w.Created.Body == nil {
			w.Reply = replyToUpdate
		}
	}
}
