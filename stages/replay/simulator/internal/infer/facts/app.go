package facts

import (
	"context"
	"slices"
	"time"

	"github.com/go-logr/logr"
	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// Options adjusts what is learned.
type Options struct {
	// Manifest, if given, names the origin. Routes are learned from the calls either way.
	Manifest   *evidence.Manifest
	Trust      model.Grade
	ReplayOnly bool
	// MaxRules limits the candidates tried for one hole.
	MaxRules int
	Log      logr.Logger
	// Timed, if set, is told how long each phase took.
	Timed func(phase string, took time.Duration)
}

type App struct {
	Options
	Ctx   context.Context
	Model *model.Model
	// calls holds every capture's calls, one capture after another. A call's index is its time.
	Calls  []*Call
	Routes []*Route
	// byPath holds the routes that share a template, and slotAt the parameter that follows one.
	ByPath     map[string][]*Route
	ParamAfter map[string]*PathParam
	Params     []*PathParam
	Tables     []*Table
	TableOf    map[*model.Table]*Table
	// named holds the tables by the stem of each name that they go by.
	TablesNamed map[string][]*Table
	// lastWrite gives, for each time, the latest successful write at or before it, or nil.
	LastWrite []*Call
	States    map[[2]int]*model.State
	// Decisions lists what was decided, in order, and TimesAsked counts them by id.
	Decisions  []Decided
	TimesAsked map[string]int
}

// Decided is a decision that was taken.
type Decided struct {
	// ID is stable from run to run, and By names the rule that gave the answer.
	ID, By string
	*model.Rule
}

// NewApp returns an application of which nothing is known.
func NewApp(ctx context.Context, options Options) *App {
	return &App{
		Options: options, Ctx: ctx, Model: &model.Model{Issued: map[string]bool{}, ReplayOnly: options.ReplayOnly},
		ByPath: map[string][]*Route{}, ParamAfter: map[string]*PathParam{},
		TableOf: map[*model.Table]*Table{}, TablesNamed: map[string][]*Table{},
		States: map[[2]int]*model.State{}, TimesAsked: map[string]int{},
	}
}

// AddCall adds a recording as the latest call.
func (app *App) AddCall(r *model.Recording) {
	spoken := protocol.Of(&r.Request)
	app.Calls = append(app.Calls, &Call{
		Recording: r, Time: len(app.Calls),
		Call: spoken.Decode(&r.Request), Outcome: spoken.DecodeAnswer(r.Status, r.Response).Outcome,
	})
}

// Sibling returns the route of an intent at a path, or nil.
func (app *App) Sibling(path string, intent protocol.Intent) *Route {
	return pick.First(app.ByPath[path], func(r *Route) bool { return r.Intent == intent })
}

// GoesBy reports whether a table goes by a name.
func (app *App) GoesBy(t *Table, name string) bool {
	return slices.Contains(app.TablesNamed[words.Stem(name)], t)
}
