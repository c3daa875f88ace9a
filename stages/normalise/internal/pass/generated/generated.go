// Package generated is the one pass that takes the simulator's word.
package generated

import (
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/proof"
	"github.com/fidelity/fidelity/stages/internal/scalar"
	"github.com/fidelity/fidelity/stages/step"
)

// Pass accepts two fresh values of one shape, in a field that the simulator proved its write generates.
//
//	POST /keys answers {"secret": "k3x9a1b7"} and {"secret": "p7m2z8q1"}
var Pass = step.Pass{
	Name:   "generated",
	Doc:    "new UUIDs and tokens, where the simulator has learned that the write makes them",
	Excuse: excuse,
}

// minToken is the strict rules' shortest token.
const minToken = 8

func excuse(p *step.Place) bool {
	proved := p.Step().Answer.Proof
	if proved == nil || !p.Is(step.Changed) || !p.Is(step.OwnField) {
		return false
	}
	liveValue, envValue := p.Values()
	if liveValue.Kind() != jsonview.String || envValue.Kind() != jsonview.String {
		return false
	}
	live, env := liveValue.Text(), envValue.Text()
	if !couldMake(proved.Generated[p.Field()], live, env) || scalar.IsTime(live) || scalar.IsTime(env) {
		return false
	}
	if p.Memory().IsTaken(live, env) || p.Claimed(step.ProvedFresh) {
		return false
	}
	return step.State[answer](p.Step().Probe).pair(p.Step(), live, env) && p.Accept(step.GeneratedValue)
}

func couldMake(generator proof.Generator, live, env string) bool {
	switch generator {
	case proof.UUID:
		return scalar.IsUUID(live) && scalar.IsUUID(env)
	case proof.Token:
		alphabet := alphabetOf(live)
		return len(live) >= minToken && len(live) == len(env) && alphabet == alphabetOf(env) && alphabet['0']
	}
	return false
}

// alphabetOf marks '0', 'a' and 'A' for their classes, and each other byte by itself.
func alphabetOf(s string) (alphabet [256]bool) {
	for _, c := range []byte(s) {
		switch scalar.ClassOf(c) {
		case scalar.Digit:
			c = '0'
		case scalar.Lower:
			c = 'a'
		case scalar.Upper:
			c = 'A'
		}
		alphabet[c] = true
	}
	return alphabet
}

// An answer holds the values that were paired in the latest step.
type answer struct {
	step    *step.Learned
	envOf   map[string]string
	usedEnv map[string]bool
}

// pair reports whether two values are one-to-one within their answer.
func (a *answer) pair(s *step.Learned, live, env string) bool {
	if a.step != s {
		*a = answer{s, map[string]string{}, map[string]bool{}}
	}
	if known, ok := a.envOf[live]; ok {
		return known == env
	}
	if a.usedEnv[env] {
		return false
	}
	a.envOf[live], a.usedEnv[env] = env, true
	return true
}
