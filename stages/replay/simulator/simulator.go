// Package simulator is the built-in environment: a stand-in for one web application, learned from a capture of it.
//
// [New] finds the application's routes, the tables behind them and what each write does, and keeps only the rules
// that the capture bears out. What no rule explains is replayed from the capture or withheld. The result is
// immutable; each [Session] holds its own changes on top of it.
package simulator

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/go-logr/logr"
	"github.com/sourcegraph/conc/panics"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/internal/proof"
	"github.com/fidelity/fidelity/stages/internal/secret"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
	"github.com/fidelity/fidelity/stages/step"
)

// DefaultMaxRules is how many rules are tried for one open question, unless [Options] says otherwise.
const DefaultMaxRules = 4096

// Options adjusts what is learned. The zero value serves all that the capture does not contradict.
type Options struct {
	// Manifest lists the tools. If it is nil, they are derived from the captures.
	Manifest *evidence.Manifest
	// Trust is the weakest grade of answer that is given. A call whose answer would be weaker is refused.
	Trust Grade
	// ReplayOnly answers every call with the nearest recording, and keeps no state.
	ReplayOnly bool
	// MaxRules limits the rules tried for one open question, such as one field or one query parameter.
	// Zero means DefaultMaxRules.
	MaxRules int
	// Rules, if set, corrects what is learned.
	Rules *Rules
	// Log receives what was learned.
	Log logr.Logger
	// Timer, if set, receives the time of each phase of learning.
	Timer Timer

	// ungraded saves the work of calibration, where nobody reads the grades.
	ungraded bool
}

// A Simulator is a learned application. It is safe for concurrent use.
type Simulator struct {
	model       *model.Model
	description step.Description
	tools       []Tool
	// recordings holds what each of a given manifest's tools replays when none of the model's routes fits a call.
	recordings []*model.Handler
	// corrections is nil if there is no rules file.
	corrections *corrections
	// captures are as they were given, and masker knows their credentials.
	captures []*evidence.Capture
	masker   func() *secret.Masker
}

var _ step.Environment = (*Simulator)(nil)

// New learns an application. The first capture gives the initial state. Further ones, each recorded after a reset,
// add routes, rules and error answers. The captures must not change afterwards.
func New(ctx context.Context, captures []*evidence.Capture, options Options) (*Simulator, error) {
	if len(captures) == 0 || slices.Contains(captures, nil) {
		return nil, errors.New("no capture to learn from")
	}
	if options.MaxRules <= 0 {
		options.MaxRules = DefaultMaxRules
	}
	masker := sync.OnceValue(func() *secret.Masker { return secret.In(captures...).Masker() })
	options.Log = secret.Logger(options.Log, masker)
	s, err := learnFromAll(ctx, captures, options)
	if err != nil {
		return nil, masker().Error(err)
	}
	s.captures, s.masker = captures, masker
	return s, nil
}

// Captures returns those that the simulator learned from.
func (s *Simulator) Captures() []*evidence.Capture { return s.captures }

// learnFromAll rewrites each further capture in the first one's ids, and learns from them together.
func learnFromAll(ctx context.Context, captures []*evidence.Capture, options Options) (*Simulator, error) {
	if len(captures) == 1 {
		return learnFrom(ctx, captures, options)
	}
	trusting := options
	trusting.Trust, trusting.ungraded = Assumed, true // Every answer is needed, to pair a further capture's ids with the first's.
	s, err := learnFrom(ctx, captures[:1], trusting)
	if err != nil {
		return nil, err
	}
	restated := slices.Clone(captures)
	for i := 1; i < len(captures); i++ {
		if restated[i], err = s.restate(ctx, captures[i]); err != nil {
			return nil, err
		}
	}
	return learnFrom(ctx, restated, options)
}

// learnFrom learns from captures that share their ids.
func learnFrom(ctx context.Context, captures []*evidence.Capture, options Options) (*Simulator, error) {
	var learned *model.Model
	var err error
	overrules := options.Rules.overrules()
	if recovered := panics.Try(func() {
		learned, err = infer.Learn(ctx, captures, infer.Options{
			Manifest: options.Manifest, Trust: model.Grade(options.Trust), ReplayOnly: options.ReplayOnly,
			MaxRules: options.MaxRules, Log: options.Log, Timed: options.timed(), Overrules: overrules, Ungraded: options.ungraded,
		})
	}); recovered != nil {
		recovered = firstPanic(recovered)
		options.Log.V(1).Info("learning failed", "stack", string(recovered.Stack))
		err = fmt.Errorf("%s: a fault in fidelity stopped the learning (%v); replay-only mode may still work", captures[0].Label, recovered.Value)
		if slices.ContainsFunc(overrules, func(o facts.Overrule) bool { return o.Used }) {
			err = fmt.Errorf("%s: the learner cannot go on after what the file overrules (%v); overrule less", options.Rules.file.Name, recovered.Value)
		}
	}
	if err != nil {
		return nil, err
	}
	s := &Simulator{model: learned}
	router := learned.Router
	if options.Manifest != nil {
		router = s.adopt(options.Manifest, captures[0])
	} else {
		for i, handler := range learned.Handlers {
			s.tools = append(s.tools, describeTool(&router.Manifest().Tools[i], handler))
		}
	}
	s.description = step.Description{
		Name: router.Manifest().Name, ManifestID: router.Manifest().ID, EvidenceID: captures[0].ID,
		State: "served", Router: router, Proof: &proof.Capture{Issued: learned.Issued},
	}
	if learned.ReplayOnly {
		s.description.State = "replay-only"
	}
	if err := s.correct(captures, options, overrules); err != nil {
		return nil, err
	}
	return s, nil
}

// firstPanic returns a panic as it began. Each goroutine that passed it on has wrapped it.
func firstPanic(recovered *panics.Recovered) *panics.Recovered {
	if inner, wrapped := recovered.Value.(*panics.Recovered); wrapped {
		return firstPanic(inner)
	}
	return recovered
}

// Describe returns the simulator's name and router.
func (s *Simulator) Describe() step.Description { return s.description }

// Open returns a new session. It reads the script only to see whether the probe starts before its login.
func (s *Simulator) Open(_ context.Context, script step.Script) (step.Session, error) {
	session := s.NewSession()
	if login := s.model.Login; login != nil && len(script.Requests) > 0 {
		session.state.ExpectLogin(slices.ContainsFunc(script.Requests, func(call step.Scripted) bool {
			match := s.model.Router.Route(call.Request)
			return match.Tool != nil && s.model.Handlers[match.Index] == login
		}))
	}
	return session, nil
}

// Tools returns every tool, served or not, in the manifest's order. The caller must not change the result.
func (s *Simulator) Tools() []Tool { return s.tools }
