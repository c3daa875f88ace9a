// Package infer learns a model from captures. It runs the phases in order, and does little else.
//
// Each phase is a package whose comment says what it needs and what it gives. They add to one shared graph, package
// facts, and put every decision to package decide. No phase imports a later one.
//
// Large captures are sampled wherever a rule is searched for, so time is close to linear in the capture's size.
package infer

import (
	"context"
	"slices"
	"time"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/effects"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/failures"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/graphs"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/history"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/lists"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/operations"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/replies"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/routes"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/tables"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/traffic"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/writes"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// Options adjusts what is learned.
type Options = facts.Options

// A Phase is one step of learning.
type Phase struct {
	// Name is "" for a phase that is not timed.
	Name string
	Run  func(*facts.App)
	// ForState says that a model which only replays has no use for the phase.
	ForState bool
}

// Phases returns the phases in order. Each needs what those before it give.
func Phases() []Phase {
	return []Phase{
		{Name: "operations", Run: operations.Restate, ForState: true},
		{Name: "graphs", Run: graphs.Restate, ForState: true},
		{Name: "routes", Run: routes.Find},
		{Name: "tables", Run: tables.Find, ForState: true},
		{Name: "graph tables", Run: graphs.NameTables, ForState: true},
		{Name: "effects", Run: effects.Find, ForState: true},
		{Name: "history", Run: history.Build, ForState: true},
		{Name: "lists", Run: lists.Learn, ForState: true},
		{Name: "writes", Run: writes.Learn, ForState: true},
		{Name: "replies", Run: replies.Learn, ForState: true},
		{Name: "failures", Run: failures.Learn, ForState: true},
		{Name: "unrecorded routes", Run: writes.AssumeRoutes, ForState: true},
		{Name: "publish", Run: publish},
		{Name: "digests", Run: operations.CheckDigests, ForState: true},
		{Name: "graph fields", Run: graphs.Complete, ForState: true},
		{Name: "traffic", Run: traffic.Attach},
	}
}

// Learn returns the model of the captures' application.
func Learn(ctx context.Context, captures []*evidence.Capture, options Options) (*model.Model, error) {
	var trials []*model.Trial
	var grades calibration
	defer grades.learning.Wait()
	startFolds := Phase{Run: func(app *facts.App) { grades.start(app, captures) }, ForState: true}
	var callCount, toolCount, tableCount int
	app, err := Run(ctx, captures, options, append(insertAfter(Phases(), "graphs", startFolds),
		Phase{Run: func(app *facts.App) {
			callCount, toolCount, tableCount = len(app.Calls), len(app.Routes), len(app.Tables)
			app.KeepOnlyResults() // The rerun makes every written row again, so the graph is freed first.
		}},
		Phase{Name: "rerun", Run: func(app *facts.App) { trials = rerun(app) }},
		Phase{Name: "grades", Run: func(app *facts.App) { grades.finish(app, trials) }, ForState: true},
	))
	if err != nil {
		return nil, err
	}
	app.Model.Trust = options.Trust
	app.Log.V(1).Info("learned", "calls", callCount, "tools", toolCount, "tables", tableCount, "rules", len(app.Model.Rules))
	return app.Model, nil
}

// Run reads the captures' calls, and returns what some phases make of them.
func Run(ctx context.Context, captures []*evidence.Capture, options Options, phases []Phase) (*facts.App, error) {
	app := facts.NewApp(ctx, options)
	read := Phase{Name: "calls", Run: func(app *facts.App) { readCalls(app, captures) }}
	for _, phase := range slices.Concat([]Phase{read}, phases) {
		if phase.ForState && options.ReplayOnly {
			continue
		}
		started := time.Now()
		phase.Run(app)
		app.ForgetStates()
		if err := ctx.Err(); err != nil {
			return nil, err // The phase may have stopped half way.
		}
		if options.Timed != nil && phase.Name != "" {
			options.Timed(phase.Name, time.Since(started))
		}
	}
	return app, nil
}
