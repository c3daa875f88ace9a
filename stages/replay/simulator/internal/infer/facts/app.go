// Package facts is the graph that the phases of learning share. Each field says which phase sets it.
//
// An [App] has [Call]s, grouped into [Route]s. A route's answers are a [Source] of objects, and each object is an
// [Observation]. The sources that show one kind of thing make a [Table], and the observations of one thing an [Entity].
// A write to an entity is a [Mutation], and between two changes an entity has one [Version].
//
// The package answers questions about the graph, and decides nothing.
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
	Manifest *evidence.Manifest
	// Trust is the weakest grade of answer that is given. Every rule is kept, whatever it is.
	Trust model.Grade
	// Overrules holds the user's word on some decisions. The learner marks those that it uses.
	Overrules []Overrule
	// ReplayOnly asks for routes and recordings, and no state.
	ReplayOnly bool
	// Ungraded says that nobody reads the grades, so no call is hidden and predicted.
	Ungraded bool
	// MaxRules caps the candidates that are tried for one problem.
	MaxRules int
	Log      logr.Logger
	// Timed, if set, is told how long each phase took.
	Timed func(phase string, took time.Duration)
}

// An App is all that is known so far of one application.
type App struct {
	Options
	// Ctx lets a long phase stop early.
	Ctx context.Context
	// Model is the result, which every phase adds to.
	Model *model.Model
	// Calls holds every capture's calls, one capture after another. A call's index is its time.
	Calls []*Call

	// Aside holds the records that no rule is learned from.
	Aside Aside

	// Carriers holds the calls that carry operations. Phase operations moves them here, and restates them in Calls.
	Carriers []*CarrierCall
	Digests  []*DigestCall
	// Graphs holds what phase graphs has learned of each GraphQL endpoint, for its later steps.
	Graphs []model.Resolver

	// Routes and Params are set by phase routes.
	Routes []*Route
	Params []*PathParam
	// ByPath holds the routes that share a template, and ParamAfter the parameter that follows a template.
	ByPath     map[string][]*Route
	ParamAfter map[string]*PathParam

	// Tables is set by phase tables. TableOf finds one from its part of the model.
	Tables  []*Table
	TableOf map[*model.Table]*Table
	// TablesNamed holds the tables by the stem of each name that they go by.
	TablesNamed map[string][]*Table

	// LastWrite gives, for each time, the capture's latest successful write at or before it, or nil. Phase effects sets it.
	LastWrite []*Call

	// Reads holds the trials of the recorded reads that are no calls of a route, as GraphQL queries are not.
	Reads []*model.Trial
	// HidesRead says, while the rules are calibrated, whether the nth such read is hidden from them. Otherwise it is nil.
	HidesRead func(n int) bool

	// Decisions lists what was decided, in order, and TimesAsked counts them by id. Package decide keeps both.
	Decisions  []Decided
	TimesAsked map[string]int

	// states holds the results of StateAt.
	states map[*Call]*model.State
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
		TimesAsked: map[string]int{}, states: map[*Call]*model.State{},
	}
}

// KeepOnlyResults frees the graph. What stays is the model, its decisions and the trials of Reads.
func (app *App) KeepOnlyResults() {
	*app = App{Options: app.Options, Ctx: app.Ctx, Model: app.Model, Reads: app.Reads, Decisions: app.Decisions}
}

// Sibling returns the route of an intent at a template, or nil.
func (app *App) Sibling(path string, intent protocol.Intent) *Route {
	return pick.First(app.ByPath[path], func(r *Route) bool { return r.Intent == intent })
}

// GoesBy reports whether a name stands for a table, as "author_id" does for authors.
func (app *App) GoesBy(t *Table, name string) bool {
	return slices.Contains(app.TablesNamed[words.Stem(name)], t)
}
