package echoes

import (
	"strings"

	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/internal/scalar"
	"github.com/fidelity/fidelity/stages/step"
)

// madeUp holds the values that two recorded clients wrote in one place, and that nothing had shown them.
type madeUp struct {
	// values gives the other side's for a live one.
	values map[string]string
	// words holds the pairs of their words that differ: as sent, in lower case and in capitals.
	words map[[2]string]bool
}

// shortestMadeUp leaves out quantities and page numbers, which clients choose and do not make up.
const shortestMadeUp = 4

// looksMadeUp leaves out what is more likely a choice: a small number, an amount, or one plain word.
//
//	"user4821@example.test" and "Ann Lee" do; "12", "10.50" and "in_review" do not
func looksMadeUp(value string) bool {
	all, _ := scalar.Classes(value)
	isWord := scalar.IsWord(value) && all&scalar.Digit == 0 && !scalar.LooksRandomAlone(value)
	isAmount := strings.Contains(value, ".") && scalar.IsDigits(strings.Replace(value, ".", "", 1))
	return len(value) >= shortestMadeUp && !isWord && !isAmount
}

func (m *madeUp) add(ids *step.Memory, live, env string) {
	if !looksMadeUp(live) || !looksMadeUp(env) || ids.KnowsLive(live) || ids.KnowsEnv(env) {
		return
	}
	if m.values == nil {
		m.values, m.words = map[string]string{}, map[[2]string]bool{}
	}
	m.values[live] = env
	a, b := scalar.Words(live), scalar.Words(env)
	if len(a) != len(b) {
		return
	}
	for i := range a {
		if strings.EqualFold(a[i], b[i]) || len(a[i]) < shortestMadeUp && scalar.IsDigits(a[i]) {
			continue
		}
		for _, spell := range []func(string) string{strings.Clone, strings.ToLower, strings.ToUpper} {
			m.words[[2]string{spell(a[i]), spell(b[i])}] = true
		}
	}
}

func excuse(p *step.Place) bool {
	live, env := p.Values()
	if !p.Is(step.Changed) || live.Kind() != env.Kind() {
		return false
	}
	l := step.State[ledger](p.Step().Probe)
	if partner, known := l.values[live.Text()]; known {
		// An id that the map gives another partner is another entity's, whoever sent it.
		isMappedID := p.Is(step.IDName) && p.Memory().KnowsLive(live.Text())
		return partner == env.Text() && !isMappedID
	}
	if isCallsID(p) {
		liveEchoes, envEchoes := l.echoes(p)
		return liveEchoes && envEchoes
	}
	return p.Explained()
}

// claims keeps two made-up values, or two words that hold them, from being put on trial as a reference.
func claims(p *step.Place, q step.Question) bool {
	if q == step.UnknownID {
		s := p.Mismatch()
		return madeUpWord(&s) != step.Extent{}
	}
	if q != step.AnyReference || p.Is(step.IDName) {
		return false
	}
	live, env := p.Values()
	partner, known := step.State[ledger](p.Step().Probe).values[live.Text()]
	_, mayRefer := p.Reference()
	return known && partner == env.Text() && !mayRefer
}

// isCallsID reports whether a place is the id by which a protocol pairs an answer with its call.
func isCallsID(p *step.Place) bool {
	for parent := range p.Parents() {
		return p.Field() == "id" && !p.Is(step.IDName) && protocol.IsProcedureAnswer(parent)
	}
	return false
}

// madeUpWord finds a word of a made-up value at the mismatch, as a slug or a greeting holds it.
//
//	"/people/user4821" and "/people/user9377"
func madeUpWord(s *step.Span) step.Extent {
	words := step.State[ledger](s.Place.Step().Probe).words
	start := scalar.RunStart(s.Live, s.At, s.At, scalar.IsAlnum)
	liveEnd, envEnd := scalar.RunEnd(s.Live, start, scalar.IsAlnum), scalar.RunEnd(s.Env, start, scalar.IsAlnum)
	if !words[[2]string{s.Live[start:liveEnd], s.Env[start:envEnd]}] {
		return step.Extent{}
	}
	return step.Extent{LiveEnd: liveEnd, EnvEnd: envEnd}
}
