package check

import (
	"strings"
	"sync"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/entity"
	"github.com/fidelity/fidelity/stages/internal/names"
	"github.com/fidelity/fidelity/stages/internal/scalar"
	"github.com/fidelity/fidelity/stages/internal/sent"
	"github.com/fidelity/fidelity/stages/step"
)

// requests finds where two recorded clients did not ask the same, so that the server is not blamed for it. In order:
//
//  1. Values that differ only in known ids, tokens, origins and times are the same (translation.go).
//  2. Two that name other entities are a difference, unless the answers show one entity all the same.
//  3. Two that each client got back as it made them up are a note.
//  4. Any others are a difference if the answers differ, and a note if not.
var requests = &step.Check{
	Name: "requests",
	Doc:  "paired calls whose requests differ",
	Look: compareRequests,
}

// mostRequestRemarks bounds the work on two large requests. The first few say enough.
const mostRequestRemarks = 64

// A mismatch is a place in which two requests may differ.
type mismatch struct {
	sent.Value
	step *step.Normalised
	// envSent returns every name and value of the other client's request.
	envSent func() map[[2]string]bool
}

func compareRequests(s *step.Normalised) (found []step.Remark) {
	live, env := s.Sides()
	if s.Answer.Recorded == nil || sent.Alike(&s.Call.Request, env.Request) && sent.Alike(live.Request, env.Request) {
		return nil
	}
	envSent := sync.OnceValue(func() map[[2]string]bool {
		all := map[[2]string]bool{}
		sent.Each(env.Request, env.Request, func(v *sent.Value) { all[[2]string{v.Name, v.Env}] = true })
		return all
	})
	anyOther := false
	sent.Each(live.Request, env.Request, func(v *sent.Value) {
		if len(found) >= mostRequestRemarks {
			return
		}
		m := mismatch{*v, s, envSent}
		message := "the two requests differ"
		if m.namesOtherEntity() {
			message, anyOther = otherEntities, true
		} else if m.isTranslation() {
			return
		}
		found = append(found, step.Remark{Pointer: v.Pointer(), Live: v.Live, Env: v.Env, Message: message, Decide: m.weigh})
	})
	if !anyOther {
		found = append(found, otherArgument(s)...)
	}
	return found
}

const otherEntities = "the two requests name other entities"

// weigh is asked at the end of the probe, when the id map knows all that it will.
func (m mismatch) weigh(answersDiffer bool) step.Weight {
	isOther := m.namesOtherEntity()
	switch {
	case !isOther && m.isTranslation():
		return step.AsNothing
	case isOther && !answersDiffer && showsEntity(m.step.Record.Response.JSON):
		return step.AsNothing // The value is another key than the id, such as an issue's number.
	case isOther && (m.Live != m.Env || answersDiffer):
		return step.AsDifference
	case answersDiffer && !m.isEchoed():
		return step.AsDifference
	}
	return step.AsNote
}

// shortestEcho is the shortest value that an answer is unlikely to hold by chance.
const shortestEcho = 6

func (m mismatch) isEchoed() bool {
	holds := func(answer, value string) bool { return len(value) >= shortestEcho && strings.Contains(answer, value) }
	return holds(m.step.Record.Response.Text, m.Live) && holds(m.step.Answer.Body.Text, m.Env)
}

func showsEntity(answer jsonview.Value) bool {
	return entityIn(answer).Exists() || entity.OwnID(answer.Index(0)).Exists()
}

// namesOtherEntity reports whether the id map gives the live value a partner that the other client did not send.
//
//	DELETE /users/1 and DELETE /users/12, where user 1 is user 11
func (m mismatch) namesOtherEntity() bool {
	if m.Unlike || scalar.IsBlankID(m.Live) || scalar.IsBlankID(m.Env) {
		return false
	}
	partner, known := m.partner()
	return known && partner != m.Env && !m.isSentElsewhere(partner)
}

// partner looks the live value up as an entity's id.
func (m mismatch) partner() (env string, known bool) {
	ids := m.step.Probe.Memory
	if !scalar.IsCounter(m.Live) {
		_, pair := ids.Find(m.Live, "") // With no partner to give, the pair that has the live value is the clash.
		if pair == nil || !pair.IsEntity() {
			return "", false
		}
		return pair.Env, true
	}
	words := names.SplitKey(m.Name)
	if names.IDs[names.Last(words)] {
		words = words[:len(words)-1]
		if len(words) == 0 && m.Part != sent.Path && !m.isCallsID() {
			return m.partnerByPath()
		}
	} else if m.Part != sent.Path && !names.References[names.Stem(words)] {
		// It may be a quantity, unless both are long ids.
		env, known = ids.Lookup("", m.Live)
		return env, known && m.Live != m.Env && ids.KnowsEnv(m.Env)
	}
	env, known = ids.Lookup(strings.Join(words, "_"), m.Live)
	if !known && names.NamesPerson(words) {
		return ids.Lookup("user", m.Live)
	}
	return env, known
}

// partnerByPath looks a bare id up under the last collection that the path names.
//
//	POST /users/bulk-delete {"ids": [1, 2]}
func (m mismatch) partnerByPath() (env string, known bool) {
	ids := m.step.Probe.Memory
	segments := strings.Split(strings.Trim(m.step.Record.Request.Path, "/"), "/")
	// Under one entity, as in /posts/7/tags, the ids are of another kind.
	for i := len(segments) - 1; i >= 0 && !scalar.LooksLikeID(segments[i]); i-- {
		if env, known = ids.Lookup(segments[i], m.Live); known {
			return env, true
		}
	}
	return ids.Lookup("", m.Live)
}

// isSentElsewhere reports whether the other client sent a value in another place of one list.
func (m mismatch) isSentElsewhere(value string) bool {
	return m.Part != sent.Path && m.envSent()[[2]string{m.Name, value}]
}
