package learn

import (
	"slices"

	"github.com/fidelity/fidelity/stages/internal/collectionids"
	"github.com/fidelity/fidelity/stages/internal/judge"
	"github.com/fidelity/fidelity/stages/internal/protocol/resource"
	"github.com/fidelity/fidelity/stages/internal/strictids"
	"github.com/fidelity/fidelity/stages/step"
)

// Options says what a probe's id map is for.
type Options struct {
	// Passes are all those in force. Their ByCollection, Prepare, Rewrite and Settle take effect through the id map.
	Passes []*step.Pass
	// Strict takes a body that the other recording lacks for an empty one. Otherwise only the statuses compare.
	Strict bool
	// MaxBody is the largest body, in bytes, that is compared whole.
	MaxBody int
	// Details keeps the places that were excused.
	Details bool
	// ListUnverified keeps those that were excused unverified.
	ListUnverified bool
}

// Memories returns a function that makes an empty id map for a probe of an environment, once the probe has its router
// and its session. The function is safe for concurrent use.
func Memories(env step.Description, options Options) func(*step.Probe) *step.Memory {
	shared := judge.Setting{
		NewMode: strictids.New, Proof: env.Proof, MissingIsEmpty: options.Strict, MaxBody: options.MaxBody, Details: options.Details,
		ListsDoubts: options.ListUnverified,
	}
	if slices.ContainsFunc(options.Passes, func(pass *step.Pass) bool { return pass.ByCollection }) {
		shared.ByCollection, shared.NewMode = true, collectionids.New
	}
	if env.Router != nil {
		shared.Routes, shared.EnvOrigin = resource.NewRoutes(env.Router.Manifest()), env.Router.Manifest().Origin
	}
	return func(probe *step.Probe) *step.Memory {
		setting := shared
		setting.LiveOrigin = probe.Origin
		if probe.Router != env.Router {
			setting.Routes = resource.NewRoutes(probe.Router.Manifest())
		}
		if holder, ok := probe.Session.(step.Holder); ok {
			setting.Holds = holder.Holds
		}
		return withPasses(judge.NewMemory(setting), probe, options.Passes)
	}
}

// withPasses gives a memory the passes' functions that other stages than normalise call.
func withPasses(memory *judge.Memory, probe *step.Probe, passes []*step.Pass) *step.Memory {
	memory.Probe = probe
	public := (*step.Memory)(memory.Handle())
	for _, pass := range passes {
		if pass.Prepare != nil {
			memory.Preparers = append(memory.Preparers, func(replayed any) {
				if pass.Prepare(replayed.(*step.Replayed)) {
					memory.Counts.Add(&judge.Excuse{By: pass.Name})
				}
			})
		}
		if pass.Rewrite != nil {
			rewrite := func(text string, start int) (int, string) { return pass.Rewrite(public, text, start) }
			memory.Rewriters = append(memory.Rewriters, rewrite)
		}
		if pass.Settle != nil {
			memory.Settlers = append(memory.Settlers, func() { pass.Settle(probe) })
		}
	}
	return public
}
