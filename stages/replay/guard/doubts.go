package guard

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/fidelity/fidelity/stages/internal/judge"
	"github.com/fidelity/fidelity/stages/internal/names"
	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/internal/protocol/resource"
	"github.com/fidelity/fidelity/stages/internal/scalar"
	"github.com/fidelity/fidelity/stages/step"
	"github.com/fidelity/fidelity/stages/translate"
)

// versionWords stand before a number that is the version of an API: /rest/api/2/issue.
var versionWords = names.SetOf("api rest v version")

// doubtAbout says why a key that a write would send unchanged may name another row on the server, or returns "".
func (o Options) doubtAbout(k key, s *step.Translated, past *history) string {
	k, noun, env, mapped := lookUp(k, s)
	isCounter, memory := scalar.IsCounter(k.value), judge.MemoryOf(s.Probe.Memory)
	namesKind := k.in != inPath && memory.Collections.IsCollection(noun) && len(k.kindWords()) > 0 // "author": 7
	if scalar.IsBlankID(k.value) || k.in != inPath && !k.isNamedID() && !namesKind {
		return ""
	}
	// A read of the same number may have paired it with a row that was there before, so this holds even if it is mapped.
	if create := past.failedCreate(k.value, noun); create != nil {
		return fmt.Sprintf("The recording's %s made that row, and the server's did not", callOf(create))
	}
	switch {
	case mapped && env == k.value:
		return ""
	case !mapped && isCounter && past.sharesNumber(k.value, noun):
		return ""
	case mapped:
		return "The server's id for that row is another"
	case isCounter && noun != "" && memory.Collections.Existing(noun).Contradicts(k.value, k.value):
		return "On the server it is another row's"
	}
	if shown := past.shownOnlyLive(k.value); shown != nil && (isCounter || k.in == inPath || k.isNamedID()) {
		return fmt.Sprintf("The recording's answer to %s has it, and the server's has nothing in its place", callOf(shown))
	}
	if isCounter && !o.SameIDs && picksRow(k, s) && !idsAreSame(memory, k.in) {
		return "No earlier answer showed it: list or read the row first, or give --same-ids"
	}
	return ""
}

// lookUp returns a key without a format's extension, the kind of row that it names, and what the id map has for it.
func lookUp(k key, s *step.Translated) (bare key, noun, env string, mapped bool) {
	memory := judge.MemoryOf(s.Probe.Memory)
	if k.in != inPath {
		noun = memory.Routes.Noun(s.Live)
		if words := k.kindWords(); len(words) > 0 {
			noun, _ = memory.Collections.NounOf(words)
		}
		env, mapped = translate.Value(s.Probe, s.Live, k.names, k.value)
		return k, noun, env, mapped
	}
	scope := ""
	for i, param := range s.Live.Tool.Params {
		if param.Index == k.segment {
			k.value, _ = param.ValueIn(k.value)
			noun, scope = memory.Routes.ParamNoun(s.Live, i), resource.CollectionBefore(s.Live, i)
		}
	}
	if memory.ByCollection && scalar.IsCounter(k.value) {
		env, mapped = memory.Collections.LookupAnywhere(noun, scope, k.value)
	} else {
		env, mapped = s.Probe.Memory.Lookup(scope, k.value)
	}
	return k, noun, env, mapped
}

// picksRow reports whether a number that no answer has shown chose a row which the application had. It did not if the
// application found none, or made one under that number.
//
//	DELETE /books/3 did; PATCH /books/9999 that answered 404, PUT /books/50 that answered 201, and "isbn_id": 5 did not
func picksRow(k key, s *step.Translated) bool {
	request := &s.Record.Request
	outcome := protocol.Of(request).DecodeAnswer(s.Record.Status, s.Record.Response).Outcome
	if outcome == protocol.NotFound || outcome == protocol.Gone {
		return false
	}
	if k.in != inPath {
		return k.isNamedID() && len(k.kindWords()) == 0 && outcome != protocol.Created && !outcome.Failed()
	}
	isVersion := k.names[0] == "" || versionWords[k.names[0]]
	return !isVersion && (outcome != protocol.Created || !resource.AsksFor(request, k.value))
}

// idsAreSame reports whether no number that the probe has paired differs between the sides. For an address it also takes one
// such pair, as proof; an id in a body is as often one that the client chose.
func idsAreSame(memory *judge.Memory, in part) bool {
	maps, proved := memory.Strict.Maps(), in == inBody
	for _, collection := range memory.Collections.All() {
		maps = append(maps, &collection.Map)
	}
	for _, ids := range maps {
		for _, pair := range ids.Pairs {
			if !scalar.IsCounter(pair.Live) {
				continue
			}
			if pair.Live != pair.Env {
				return false
			}
			proved = true
		}
	}
	return proved
}

func callOf(s *step.Replayed) string {
	template := "an earlier call"
	if tool := cmp.Or(s.Live.Tool, s.Call.Tool); tool != nil {
		template = tool.Method + " " + tool.Template
	}
	return template
}

// A history is a probe's steps so far.
type history struct{ steps []*step.Replayed }

// failedCreate returns the step that made a row of this id in the recording and none on the server, or nil.
func (h *history) failedCreate(id, noun string) *step.Replayed {
	for _, s := range slices.Backward(h.steps) {
		request := &s.Record.Request
		if endedAlike(s) || !IsWrite(request) || !protocol.Delivered(request, s.Record.Status, s.Record.Response) {
			continue
		}
		if scalar.IsCounter(id) && judge.MemoryOf(s.Probe.Memory).Routes.Noun(s.Live) != noun {
			continue
		}
		named := slices.ContainsFunc(keysOf(request), func(k key) bool { return k.value == id && (k.in == inPath || isOwnID(k.names)) })
		if !named && liveAnswer(s).shows(id, isOwnID) {
			return s
		}
	}
	return nil
}

// sharesNumber reports whether both sides have given a row of this kind the number, beside its id.
//
//	GET /issues answered "id": 40, "number": 7 and "id": 93, "number": 7, so /issues/7 is one row
func (h *history) sharesNumber(number, noun string) bool {
	return slices.ContainsFunc(h.steps, func(s *step.Replayed) bool {
		isOfKind := judge.MemoryOf(s.Probe.Memory).Routes.Noun(s.Live) == noun
		return isOfKind && liveAnswer(s).shows(number, isNumber) && envAnswer(s).shows(number, isNumber)
	})
}

// shownOnlyLive returns a step whose recorded answer has a key for which the server's has no counterpart, or nil.
//
//	POST /posts answered "slug": "tides" in the recording, and "tides-2" on the server
func (h *history) shownOnlyLive(id string) (found *step.Replayed) {
	isCounter := scalar.IsCounter(id)
	for _, s := range h.steps {
		if s.LeftOut != "" || !liveAnswer(s).shows(id, isKey) {
			continue
		}
		onBothSides := endedAlike(s) && envAnswer(s).shows(id, isKey)
		if onBothSides && !isCounter {
			return nil // Unlike a number, a word is the key of one row.
		}
		if onBothSides || endedAlike(s) && isCounter && s.Probe.Memory.KnowsLive(id) {
			continue // It is the id of another kind of row.
		}
		if !endedAlike(s) && slices.ContainsFunc(keysOf(&s.Record.Request), func(k key) bool { return k.value == id }) {
			continue // The answer only repeats what was sent, and the server's failure says nothing of it.
		}
		found = s
	}
	return found
}

// endedAlike reports whether the server answered as the application did, as far as a success or a failure goes.
func endedAlike(s *step.Replayed) bool {
	request := &s.Record.Request
	return s.Answer.Outcome == step.Answered &&
		protocol.Delivered(request, s.Record.Status, s.Record.Response) == protocol.Delivered(request, s.Answer.Status, s.Answer.Body)
}
