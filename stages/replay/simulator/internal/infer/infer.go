// Package infer learns a model from captures, in four stages.
//
//  1. Sight: find the routes, every object that has a key, and the tables that those objects are rows of.
//  2. Date: give each row a history, with the call that caused each change.
//  3. Fill holes: ask the hypotheses for each open question, and keep the first candidate that fits every example.
//  4. Rerun: put the capture through the interpreter, and note the answers that the rules do not give.
//
// Large captures are sampled wherever a rule is searched for, so time is close to linear in the capture's size.
package infer

import (
	"context"
	"slices"
	"time"

	"github.com/go-logr/logr"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

type (
	value = jsonview.Value
	path  = model.Path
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
}

type learner struct {
	Options
	ctx   context.Context
	model *model.Model
	// calls holds every capture's calls, one capture after another. A call's index is its time.
	calls  []*call
	routes []*route
	// byPath holds the routes that share a template, and slotAt the parameter that follows one.
	byPath map[string][]*route
	slotAt map[string]*slot
	slots  []*slot
	tables []*table
	of     map[*model.Table]*table
	// named holds the tables by the stem of each name that they go by.
	named map[string][]*table
	// lastWrite gives, for each time, the latest successful write at or before it, or nil.
	lastWrite []*call
	states    map[[2]int]*model.State
}

// A call is one recorded request.
type call struct {
	*model.Recording
	time int
	// segments holds the path's segments, decoded and less the suffix, which is a trailing slash or a format.
	segments, written []string
	suffix            string
	route             *route
	// body is the answer, with any lifted keys.
	body value
	// at is the place of the rows in the answer, payload what is there, and shown the sightings of them.
	at      path
	payload value
	shown   []*sighting
	// named holds the entity that each path parameter names, or nil.
	named   []*entity
	touches []*touch
	changes []model.Change
}

func (c *call) succeeded() bool { return c.Status >= 200 && c.Status < 400 && c.Status != 304 }

func (c *call) wrote() bool { return c.succeeded() && !c.route.handler.Reads }

// Learn returns the model of the captures' application.
func Learn(ctx context.Context, captures []*evidence.Capture, options Options) (*model.Model, error) {
	l := &learner{
		Options: options, ctx: ctx, model: &model.Model{Issued: map[string]bool{}, ReplayOnly: options.ReplayOnly},
		byPath: map[string][]*route{}, slotAt: map[string]*slot{}, of: map[*model.Table]*table{}, named: map[string][]*table{},
		states: map[[2]int]*model.State{},
	}
	l.readCalls(captures)
	stages := []func(){l.liftKeys, l.findRoutes}
	if !options.ReplayOnly {
		stages = append(stages, l.findSites, l.findTables, l.findEntities, l.findTargets, l.findLinks, l.findViews, l.date,
			l.findRelations, l.learnLists, l.learnTallies, l.learnColumns, l.learnWrites, l.learnReads, l.lendItemReads, l.learnErrors, l.offerRoutes)
	}
	for _, stage := range append(stages, l.publish, l.rerun) {
		if stage(); ctx.Err() != nil {
			return nil, ctx.Err()
		}
	}
	l.Log.V(1).Info("learned", "calls", len(l.calls), "tools", len(l.routes), "tables", len(l.tables), "rules", len(l.model.Rules))
	return l.model, nil
}

func (l *learner) readCalls(captures []*evidence.Capture) {
	var end time.Time
	for i, capture := range captures {
		origin := capture.Origin()
		if l.Manifest != nil && slices.ContainsFunc(capture.Records, func(r evidence.Record) bool { return r.Origin == l.Manifest.Origin }) {
			origin = l.Manifest.Origin
		}
		if i == 0 {
			l.model.Origin = origin
		}
		for _, record := range capture.InOrder() {
			if record.Unusable != "" || record.Origin != origin || isPage(record) {
				continue
			}
			c := &call{Recording: &model.Recording{Record: record, EvidenceID: capture.ID, Capture: i}, time: len(l.calls)}
			c.splitPath()
			l.calls = append(l.calls, c)
			if finish := record.Start.Add(record.Duration); i == 0 && finish.After(end) {
				end = finish
			}
		}
	}
	if end.Year() < 1971 {
		end = time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
	}
	l.model.Start = end.Add(time.Second - 1).Truncate(time.Second)
}
