package check

import (
	"strings"
	"time"

	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/internal/scalar"
	"github.com/fidelity/fidelity/stages/internal/sent"
)

// isTranslation reports whether two values differ only in known ids and tokens, each side's origin, and times that are
// as far apart as the runs.
func (m mismatch) isTranslation() bool {
	if m.Unlike {
		return false
	}
	if m.Live == m.Env || m.step.Probe.Memory.KnowsPair(m.Live, m.Env) || m.isKeyOfAnswer() || m.isCallsID() {
		return true
	}
	live, env := m.Live, m.Env
	for live != env {
		word := scalar.RunStart(live, scalar.CommonPrefix(live, env), len(live), scalar.IsAlnum)
		liveEnd, envEnd, ok := m.translatedPart(live, env, word)
		if !ok {
			return false
		}
		live, env = live[liveEnd:], env[envEnd:]
	}
	return true
}

// isKeyOfAnswer reports whether each side asked by a key that its answer shows. The answers are judged themselves.
//
//	GET /issues/3 and GET /issues/5 answer "number": 3 and "number": 5
func (m mismatch) isKeyOfAnswer() bool {
	if m.Part != sent.Path || !scalar.IsCounter(m.Live) {
		return false
	}
	for name, v := range m.step.Record.Response.JSON.Members() {
		if v.Text() == m.Live && m.step.Answer.Body.JSON.Get(name).Text() == m.Env {
			return true
		}
	}
	return false
}

// isCallsID reports whether a value only numbers a call of JSON-RPC.
func (m mismatch) isCallsID() bool {
	if m.Part != sent.Body || m.Name != "id" {
		return false
	}
	body := protocol.JSONOf(m.step.Record.Request.Body)
	return protocol.IsProcedureCall(body) || protocol.IsProcedureCall(body.Index(0))
}

// translatedPart returns where a part ends that covers the word at an offset, and that stands for the other side's.
// An id, a time or an origin may have started some words before.
func (m mismatch) translatedPart(live, env string, word int) (liveEnd, envEnd int, ok bool) {
	ids := m.step.Probe.Memory
	for start := word; start >= max(0, word-scalar.UUIDLength); start-- {
		if !scalar.StartsWord(live, start) {
			continue
		}
		n, translated := ids.Rewrite(live, start)
		if start+n > word && live[start:start+n] != translated && strings.HasPrefix(env[start:], translated) {
			return start + n, start + len(translated), true
		}
		a, isTime := scalar.InstantAt(live[start:])
		b, isTimeToo := scalar.InstantAt(env[start:])
		if isTime && isTimeToo && a.Text != b.Text && m.followsRuns(a, b) {
			return start + len(a.Text), start + len(b.Text), true
		}
	}
	liveEnd, envEnd = scalar.RunEnd(live, word, scalar.IsAlnum), scalar.RunEnd(env, word, scalar.IsAlnum)
	return liveEnd, envEnd, liveEnd > word && ids.KnowsPair(live[word:liveEnd], env[word:envEnd])
}

// mostLag is how long before its call a client may have read its clock.
const mostLag = 10 * time.Minute

// followsRuns reports whether two times are as far apart as the two calls, as each client's "now" or "a week ago" is.
func (m mismatch) followsRuns(live, env scalar.Instant) bool {
	gap := m.step.Answer.Start.Sub(m.step.Record.Start)
	return (env.Sub(live.Time) - gap).Abs() < max(mostLag, min(live.Precision(), env.Precision()))
}
