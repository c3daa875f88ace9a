package learn

import (
	"slices"

	"github.com/fidelity/fidelity/stages/internal/judge"
	"github.com/fidelity/fidelity/stages/step"
)

// Options says what a probe's id map is for.
type Options struct {
	// Passes are all those in force. Some of the built-in ones change what is learned and translated.
	Passes []*step.Pass
	// Strict takes a body that the other recording lacks for an empty one. Otherwise only the statuses compare.
	Strict bool
	// MaxBody is the largest body, in bytes, that is compared whole.
	MaxBody int
	// Details keeps the places that were excused.
	Details bool
}

// Memories returns a function that makes an empty id map for a probe of an environment, once the probe has its router
// and its session. The function is safe for concurrent use.
func Memories(env step.Description, options Options) func(*step.Probe) *step.Memory {
	on := func(name string) bool {
		return slices.ContainsFunc(options.Passes, func(p *step.Pass) bool { return p.Name == name })
	}
	shared := judge.Setting{Proof: env.Proof, Rules: judge.Rules{
		References: on(judge.ReferencesPass), Embedded: on(judge.EmbeddedPass), Tokens: on(judge.TokensPass),
		Dates: on(judge.DatesPass), Origin: on(judge.OriginPass), Strict: options.Strict, MaxBody: options.MaxBody, Details: options.Details,
	}}
	if env.Router != nil {
		shared.Routes, shared.EnvOrigin = judge.NewRoutes(env.Router.Manifest()), env.Router.Manifest().Origin
	}
	return func(probe *step.Probe) *step.Memory {
		setting := shared
		if setting.LiveOrigin = probe.Origin; probe.Router != env.Router {
			setting.Routes = judge.NewRoutes(probe.Router.Manifest())
		}
		if holder, ok := probe.Session.(step.Holder); ok {
			setting.Holds = holder.Holds
		}
		return (*step.Memory)(judge.NewMemory(setting))
	}
}
