package guard

import (
	"cmp"
	"fmt"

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

// idsAreSame reports whether every number that the probe has paired is the same on both sides. For a key outside the body
// there must be at least one such pair. A key in the body needs none, since the client may well have chosen it.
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
	if tool := cmp.Or(s.Live.Tool, s.Call.Tool); tool != nil {
		return tool.Method + " " + tool.Template
	}
	return "an earlier call"
}
