package replies

import (
	"slices"

	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/solve"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

var sharedHeadersRule = decide.Rule{
	Name:    "shared-headers",
	Doc:     "a list that was never paged has the paging headers of another, unless some list was seen to do without them",
	Example: `GET /books?page=1&limit=2 has a Link to the next page, so GET /tags?page=1&limit=2 would`,
}

// assumeHeaders applies sharedHeadersRule to the lists among some reads.
func assumeHeaders(app *facts.App, reads []*facts.Route) {
	lists := pick.Filter(reads, func(r *facts.Route) bool { return len(r.ListCalls) > 0 && r.Handler.Replies[""] != nil })
	var shared model.Object
	for _, r := range lists {
		for _, header := range r.Handler.Replies[""].Headers {
			if solve.Uses(header.Value, tellsOfPage) && !hasPagingHeader(shared, header.Name) {
				shared = append(shared, header)
			}
		}
	}
	for _, header := range shared {
		others := pick.Filter(lists, func(r *facts.Route) bool { return !hasPagingHeader(r.Handler.Replies[""].Headers, header.Name) })
		if !pick.Every(others, func(r *facts.Route) bool { return wouldHaveSent(r, header) }) {
			continue
		}
		for _, r := range others {
			adoptHeader(app, r, header)
		}
	}
}

func hasPagingHeader(headers []model.Property, name string) bool {
	return pick.Some(headers, func(h model.Property) bool { return h.Name == name && solve.Uses(h.Value, tellsOfPage) })
}

// wouldHaveSent reports whether a header's rule gives what a list was recorded with: as a rule, nothing.
func wouldHaveSent(r *facts.Route, header model.Property) bool {
	return pick.Every(examplesOfList(r), func(e solve.Example) bool {
		v := header.Value.Eval(e.Env)
		return model.IsNullOrAbsent(v) || v.Text() == headerKind{name: header.Name}.in(e.Call).Text()
	})
}

func adoptHeader(app *facts.App, r *facts.Route, header model.Property) {
	if !decide.Structure(app, decide.Decision{
		About: decide.Route(r), Question: "reply/header " + header.Name, By: sharedHeadersRule, Text: "has it when it is paged, as other lists do",
	}) {
		return
	}
	_, hasStandIn := header.Value.(model.Or)
	for _, reply := range r.Handler.Replies {
		if hasPagingHeader(reply.Headers, header.Name) {
			continue // Variants may share one reply.
		}
		kept := slices.DeleteFunc(slices.Clone(reply.Headers), func(own model.Property) bool { return hasStandIn && own.Name == header.Name })
		reply.Headers = append(kept, header)
	}
}
