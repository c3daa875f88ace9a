package check

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/entity"
	"github.com/fidelity/fidelity/stages/internal/names"
	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/internal/scalar"
	"github.com/fidelity/fidelity/stages/step"
)

// Headers returns the check that compares the media type, Location, Link, and the totals and paging headers, and any
// more that are named. The passes apply to their values, so ids, tokens and origins may differ as they may in a body.
func Headers(more ...string) *step.Check {
	more = slices.Clone(more)
	for i, name := range more {
		more[i] = strings.ToLower(name)
	}
	return &step.Check{
		Name:    "headers",
		Doc:     "a wrong media type, Location, Link, total or paging header",
		Headers: more,
		Look:    func(s *step.Normalised) []step.Remark { return compareHeaders(s, more) },
	}
}

func compareHeaders(s *step.Normalised, more []string) (found []step.Remark) {
	if s.Record.Status != s.Answer.Status || s.Record.Status == http.StatusNotModified {
		return nil // They are other answers, or not whole ones.
	}
	if live, env := mediaTypeOf(s.Record.Response), mediaTypeOf(s.Answer.Body); live != env && live != "" && env != "" {
		found = append(found, step.Remark{Pointer: "/content-type", Live: live, Env: env})
	}
	if len(s.Record.Headers)+len(s.Answer.Headers) == 0 || !s.Probe.HasHeaders {
		return found
	}
	liveOrigin, envOrigin := s.Probe.Memory.Origins()
	lives := comparedValues(s.Record.Headers, more, liveOrigin)
	envs := comparedValues(s.Answer.Headers, more, cmp.Or(s.Answer.Origin, envOrigin))
	learnNewID(s, lives["/location"], envs["/location"])
	if location := lives["/location"]; location == envs["/location"] && missesOwnID(s, location) {
		found = append(found, step.Remark{Pointer: "/location", Live: location, Env: location, Message: "it names the new entity on one side only"})
	}
	all := maps.Clone(lives)
	maps.Copy(all, envs)
	for _, pointer := range slices.Sorted(maps.Keys(all)) {
		if live, env := lives[pointer], envs[pointer]; live != env {
			found = append(found, headerRemark(s, pointer, live, env))
		}
	}
	return found
}

func headerRemark(s *step.Normalised, pointer, live, env string) step.Remark {
	remark := step.Remark{Pointer: pointer, Live: live, Env: env}
	if live == "" || env == "" || isCount(pointer) && scalar.IsDigits(live) {
		return remark // A total is never an id.
	}
	isExcused := s.Explain("header"+pointer, live, env)
	remark.Decide = func(bool) step.Weight {
		if isExcused() {
			return step.AsNothing
		}
		return step.AsDifference
	}
	return remark
}

// mediaTypeOf returns a body's type without its parameters, or "" if there is no body for it to describe.
func mediaTypeOf(body evidence.Body) string {
	if body.Kind == evidence.NoBody || body.Kind == evidence.UnrecordedBody {
		return ""
	}
	essence, _, _ := strings.Cut(body.MediaType, ";")
	essence = strings.ToLower(strings.TrimSpace(essence))
	switch essence {
	case "x-unknown":
		return "" // It is what some recorders write for none.
	case "application/javascript", "application/x-javascript":
		return "text/javascript"
	case "text/xml":
		return "application/xml"
	}
	return essence
}

var (
	countWords = names.SetOf(`total count page pages pagination totalpages totalcount perpage pagecount pagesize hasmore more offset
		records results range`)
	// costWords mark the headers that count the server's own work, which varies: X-Query-Count, X-Total-Time.
	costWords = names.SetOf(`rate ratelimit quota time timing duration elapsed runtime latency speed ms query queries request
		requests retry attempt cache hit hits db sql memory generation render`)
)

func isCount(name string) bool {
	words := names.Split(name)
	return countWords.HasAny(words) && !costWords.HasAny(words)
}

// comparedValues returns the values that are compared, by their pointer. Each link of a Link header has its own.
func comparedValues(headers []evidence.Header, more []string, origin string) map[string]string {
	values := map[string]string{}
	add := func(pointer, value string) { values[pointer] = strings.TrimPrefix(values[pointer]+", "+value, ", ") }
	for _, header := range headers {
		switch name := strings.ToLower(header.Name); {
		case name == "location":
			add("/location", plainURL(header.Value, origin))
		case name == "link":
			for _, l := range linksOf(header.Value) {
				add(l.pointer(), plainURL(l.target, origin))
			}
		case isCount(name) || slices.Contains(more, name):
			add("/"+name, strings.TrimSpace(header.Value))
		}
	}
	return values
}

// missesOwnID reports whether a Location that both sides gave ends in the id of the live answer, and the other answer
// has that key in no member.
//
//	Location: /orders/7, with {"id": 7} and {"id": 8}
func missesOwnID(s *step.Normalised, location string) bool {
	_, key := lastKey(location)
	live, env := entityIn(s.Record.Response.JSON), entityIn(s.Answer.Body.JSON)
	if !live.Exists() || !env.Exists() || entity.OwnID(live).Text() != key {
		return false
	}
	return !slices.ContainsFunc(entity.Children(env), func(member jsonview.Value) bool { return member.Text() == key })
}

// learnNewID maps the id of what a create made, where only Location shows it.
//
//	POST /orders answers 201 with no body, and Location: /orders/7
func learnNewID(s *step.Normalised, live, env string) {
	request := &s.Record.Request
	outcome := protocol.Of(request).DecodeAnswer(s.Record.Status, s.Record.Response).Outcome
	if !protocol.MayWrite(request) || !outcome.Succeeded() || entityIn(s.Record.Response.JSON).Exists() {
		return
	}
	liveKind, liveID := lastKey(live)
	envKind, envID := lastKey(env)
	memory := s.Probe.Memory
	if _, known := memory.Lookup(liveKind, liveID); !known && liveKind == envKind && areNewIDs(liveID, envID) {
		memory.Add(liveKind, liveID, envID)
	}
}
