package infer

import (
	"context"
	"slices"

	"github.com/go-logr/logr"
	"github.com/sourcegraph/conc"
	"github.com/sourcegraph/conc/panics"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// This file tests the rules on calls that they were not learned from. Each call is hidden in one fold, the behaviour is
// learned again without that fold's calls, and those are then predicted.

// folds is how many times the behaviour is learned again.
const folds = 3

// Caps on the captures that are learned again, which bound what calibration costs.
const (
	mostCallsToRelearn = 600
	mostBytesToRelearn = 1 << 20
)

// fewestUnhidden is how many calls must share each trait of one, in captures that are too large to learn again, for it
// to count as predicted: two to fix the rule, and itself.
const fewestUnhidden = 3

// rerunsPerRoute and longestRerun bound the calls whose answers are checked, and the bytes of each.
const (
	rerunsPerRoute = 48
	longestRerun   = 1 << 20
)

// rerun makes the recorded calls by the rules, and adds each to its route's track record. It marks the recordings that
// the rules do not reproduce, among the first few of each route.
func rerun(app *facts.App) (trials []*model.Trial) {
	checked := map[*model.Handler]int{}
	wanted := func(event *model.Event) bool {
		checked[event.Handler]++
		withinCaps := checked[event.Handler] <= rerunsPerRoute && len(event.Recording.Response.Text) < longestRerun
		return withinCaps && event.Handler.Table != nil
	}
	app.Model.Rerun(wanted, func(trial *model.Trial) {
		trial.Handler.Track().Add(trial)
		noteDrift(app.Model, trial)
		if !trial.Checked {
			return
		}
		trials = append(trials, trial)
		if !trial.Reproduced && trial.Recording.Capture == 0 {
			trial.Handler.MarkUnexplained(trial.Recording)
		}
	})
	for _, trial := range readsOf(app) {
		trial.Handler.Track().Add(trial)
		trials = append(trials, trial)
	}
	return trials
}

// readsOf returns the trials of the reads that are no calls of a route. They are numbered after those calls.
func readsOf(app *facts.App) (trials []*model.Trial) {
	for i, trial := range app.Reads {
		if trial != nil {
			trial.Index = len(app.Model.Calls) + i
			trials = append(trials, trial)
		}
	}
	return trials
}

// finish scores the trials by how they are predicted, and confirms the rules that a predicted call bears out.
func (c *calibration) finish(app *facts.App, trials []*model.Trial) {
	var predictions map[int]model.Prediction
	if c.hidden != nil {
		predictions = c.predictHidden(trials)
		countHidden(app.Model, predictions)
	} else {
		predictions = predictByOthers(trials)
	}
	predicted := map[*evidence.Record]bool{}
	for _, trial := range trials {
		trial.Handler.Track().Score(trial, predictions[trial.Index])
		if trial.Right && predictions[trial.Index] == model.Predicted {
			predicted[trial.Recording.Record] = true
		}
	}
	for _, d := range app.Decisions {
		if d.Grade == model.Confirmed && !pick.Some(d.Entries, func(r *model.Recording) bool { return predicted[r.Record] }) {
			d.Grade = model.Seen
		}
	}
}

func countHidden(m *model.Model, predictions map[int]model.Prediction) {
	m.Hidden = len(predictions)
	for _, prediction := range predictions {
		if prediction == model.Predicted {
			m.Predicted++
		}
	}
}

func isSmall(app *facts.App) bool {
	bytes := 0
	for _, c := range app.Calls {
		bytes += len(c.Request.Body.Text) + len(c.Response.Text)
	}
	return len(app.Calls) <= mostCallsToRelearn && bytes <= mostBytesToRelearn
}

// predictByOthers stands in for predictHidden where that would take too long.
func predictByOthers(trials []*model.Trial) map[int]model.Prediction {
	predictions := map[int]model.Prediction{}
	for _, trial := range trials {
		if trial.Handler.Track().Rarest(trial) >= fewestUnhidden {
			predictions[trial.Index] = model.Predicted
		}
	}
	return predictions
}

// A calibration learns the folds while the model itself is learned. Each has its own facts, and only reads the captures.
type calibration struct {
	learning conc.WaitGroup
	// hidden holds the trials of each fold's hidden calls. It is nil if the captures are too large to learn again.
	hidden [][]*model.Trial
}

// start begins to learn the folds. It needs the calls as they are restated, to tell how many there are.
func (c *calibration) start(app *facts.App, captures []*evidence.Capture) {
	if app.Ungraded || !isSmall(app) {
		return
	}
	c.hidden = make([][]*model.Trial, folds)
	ctx, log := app.Ctx, app.Log
	for fold := range folds {
		options := app.Options
		options.Log, options.Timed, options.Overrules = logr.Discard(), nil, slices.Clone(options.Overrules)
		c.learning.Go(func() {
			// A fold that fails predicts nothing, and so confirms nothing.
			recovered := panics.Try(func() { c.hidden[fold] = tryFold(ctx, captures, options, fold) })
			if recovered != nil {
				log.V(1).Info("a fold of the calibration failed", "stack", string(recovered.Stack))
			}
		})
	}
}

// predictHidden returns how each call that could be hidden was predicted, by its index in the model's calls.
func (c *calibration) predictHidden(trials []*model.Trial) map[int]model.Prediction {
	c.learning.Wait()
	missed := map[int]int{}
	for _, trial := range trials {
		missed[trial.Index] = len(trial.Missed)
	}
	predictions := map[int]model.Prediction{}
	for _, trial := range slices.Concat(c.hidden...) {
		predictions[trial.Index] = model.Mispredicted
		if trial.Right && !trial.Replayed && len(trial.Missed) <= missed[trial.Index] {
			predictions[trial.Index] = model.Predicted
		}
	}
	return predictions
}

// tryFold learns without one fold's calls, and returns how each of them is then answered.
func tryFold(ctx context.Context, captures []*evidence.Capture, options Options, fold int) (trials []*model.Trial) {
	hidden := map[*model.Recording]bool{}
	// The hidden calls still tell which rows there were and when, so that each is predicted from the state that it found.
	phases := insertAfter(Phases(), "history", Phase{Run: func(again *facts.App) { hide(again, fold, hidden) }})
	again, err := Run(ctx, captures, options, phases)
	if err != nil {
		return nil // It was cancelled, which the caller sees too.
	}
	again.Model.Rerun(func(event *model.Event) bool { return hidden[event.Recording] && event.Handler.Table != nil }, func(trial *model.Trial) {
		if trial.Checked {
			trials = append(trials, trial)
		}
	})
	return append(trials, readsOf(again)...)
}

func insertAfter(phases []Phase, name string, phase Phase) []Phase {
	at := slices.IndexFunc(phases, func(p Phase) bool { return p.Name == name })
	return slices.Insert(phases, at+1, phase)
}

// hide takes a fold's calls out of the examples that behaviour is learned from. A route keeps its only success.
func hide(app *facts.App, fold int, hidden map[*model.Recording]bool) {
	app.HidesRead = func(n int) bool { return n%folds == fold }
	isHidden := func(c *facts.Call) bool { return c != nil && hidden[c.Recording] }
	for i, r := range app.Routes {
		groups := [][]*facts.Call{pick.Filter(r.Calls, func(c *facts.Call) bool { return c.Outcome.Failed() })}
		if len(r.Successes) > 1 {
			groups = append(groups, r.Successes)
		}
		for _, calls := range groups {
			for j, c := range calls {
				hidden[c.Recording] = (i+j)%folds == fold // Neighbours, which are often alike, are in different folds.
			}
		}
		r.Calls = slices.DeleteFunc(slices.Clone(r.Calls), isHidden)
		r.Successes = slices.DeleteFunc(slices.Clone(r.Successes), isHidden)
	}
	for _, t := range app.Tables {
		t.Mutations = slices.DeleteFunc(slices.Clone(t.Mutations), func(m *facts.Mutation) bool { return isHidden(m.Call) })
		t.Sampled = slices.DeleteFunc(slices.Clone(t.Sampled), func(v *facts.Version) bool { return isHidden(v.Since) })
	}
}
