package traffic

import (
	"slices"
	"strings"
	"unicode"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// linkRepeats finds the reads that were made again with no write between, and got another answer.
func linkRepeats(h *model.Handler) {
	if !h.Reads || h.Writes != nil {
		return
	}
	type read struct {
		capture, epoch    int
		path, query, body string
	}
	inEpoch := map[int]int{}
	for _, r := range h.Recordings {
		inEpoch[r.Epoch]++
	}
	series := map[read][]*model.Recording{}
	for _, r := range h.Recordings {
		if inEpoch[r.Epoch] == 1 {
			continue // It is the only read between two writes, as most are in a capture of many.
		}
		key := read{r.Capture, r.Epoch, r.Request.Path, r.Request.Query, r.Request.Body.Text}
		if question := h.Question(r.Sent); question != "" {
			key.query, key.body = "", question
		}
		series[key] = append(series[key], r)
	}
	for _, all := range series {
		end := len(all) - 1
		for end > 0 && all[end].Status == all[end-1].Status && all[end].Response.Text == all[end-1].Response.Text {
			end--
		}
		all[0].Repeats = all[1 : end+1]
	}
}

var polledStages = decide.Rule{
	Name:    "polled-stages",
	Doc:     "a new row that changed while it was polled takes any new row through the same stages, one for each read",
	Example: `POST /jobs => {"state": "queued"}, and GET /jobs/1 gives "queued", "running" and then "done"`,
}

// learnProgress takes the stages of a route's rows from the first poll of a row that its capture made.
func learnProgress(app *facts.App, r *facts.Route) {
	if r.Handler.Target != model.PathRow || !r.Handler.Reads {
		return
	}
	first := pick.First(r.Successes, func(c *facts.Call) bool {
		return len(c.Repeats) > 0 && len(c.Shown) == 1 && c.Shown[0].Entity.CreatedBy != nil
	})
	if first == nil {
		return
	}
	// The stages start with the row as it was made, and end at the first write.
	entity, end := first.Shown[0].Entity, first.Repeats[len(first.Repeats)-1]
	var seen []jsonview.Value
	var support []*facts.Call
	for _, o := range entity.Observations {
		if o.Call.Epoch <= end.Epoch && (o.Call.Route == r && o.Call.Epoch == end.Epoch || o.Call.Wrote() && len(seen) == 0) {
			seen, support = append(seen, o.Object), append(support, o.Call)
		}
	}
	progress := progressOf(seen)
	if progress == nil && len(support) > 0 && support[0].Wrote() {
		progress = progressOf(seen[1:]) // The write answered only with a receipt.
	}
	if progress == nil {
		return
	}
	if decide.Accept(app, decide.Decision{
		About: decide.Route(r), Question: "progress", By: polledStages, Hypothesis: "effect", Support: support[:1],
		Text:   "each read moves a new row's " + strings.Join(progress.Columns, ", ") + " to the next recorded stage",
		Settle: "make another and poll it to its end",
	}) {
		r.Handler.Progress = progress
	}
}

// progressOf returns the stages that the versions of a row show, or nil if there are none.
func progressOf(versions []jsonview.Value) *model.Progress {
	if len(versions) == 0 {
		return nil
	}
	var p model.Progress
	for name, first := range versions[0].Members() {
		changes := pick.Some(versions, func(v jsonview.Value) bool { return !jsonview.Equal(v.Get(name), first) })
		if changes && pick.Every(versions, func(v jsonview.Value) bool { return tellsStage(v.Get(name)) }) {
			p.Columns = append(p.Columns, name)
		}
	}
	if p.Columns == nil {
		return nil
	}
	for _, version := range versions {
		var stage []jsonview.Value
		for _, name := range p.Columns {
			stage = append(stage, version.Get(name))
		}
		isKnown := func(other []jsonview.Value) bool { return slices.EqualFunc(stage, other, jsonview.Equal) }
		if !pick.Some(p.Stages, isKnown) {
			p.Stages = append(p.Stages, stage)
		}
	}
	return &p
}

// tellsStage reports whether a value could be any row's: a word, a flag or a percentage, but no time, link or result.
func tellsStage(v jsonview.Value) bool {
	const percentDigits = 3
	switch v.Kind() {
	case jsonview.Bool:
		return true
	case jsonview.Number:
		whole, _, _ := strings.Cut(v.Raw(), ".")
		return len(whole) <= percentDigits
	case jsonview.String:
		return !strings.ContainsFunc(v.Text(), func(r rune) bool { return !unicode.IsLetter(r) && r != '_' && r != '-' })
	}
	return false
}
