package replies

import (
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

var sharedLinksRule = decide.Rule{
	Name:    "shared-links",
	Doc:     "a list that always fitted on one page links to its other pages as the application's other lists do",
	Example: `GET /books?page=1&limit=2 has a Link to the next page, so GET /tags?page=1&limit=2 would`,
}

// assumeLinks applies sharedLinksRule to the lists among some reads.
func (l *learner) assumeLinks(reads []*facts.Route) {
	link := pick.First(l.pageMembers, func(member model.Property) bool {
		_, isLinks := member.Value.(model.PageLinks)
		return isLinks
	})
	if link.Value == nil {
		return
	}
	for _, r := range reads {
		reply := r.Handler.Replies[""]
		if reply == nil || len(r.ListCalls) == 0 || !wouldLink(r, link) {
			continue
		}
		if decide.Structure(l.app, decide.Decision{
			About: decide.Route(r), Question: "reply/header Link", By: sharedLinksRule, Text: "links to its other pages as other lists do",
		}) {
			reply.Headers = append(reply.Headers, link)
		}
	}
}

// wouldLink reports whether a list takes the parameter that a header moves, and never had another page to link to.
func wouldLink(r *facts.Route, link model.Property) bool {
	h := r.Handler
	links, _ := link.Value.(model.PageLinks)
	if len(links.URLs) == 0 || h.List.Params[links.URLs[0].Param] == nil {
		return false
	}
	if pick.Some(h.Replies[""].Headers, func(own model.Property) bool { return own.Name == link.Name }) {
		return false
	}
	return pick.Every(r.ListCalls, func(c *facts.ListCall) bool {
		page := c.State.Page(h.List, c.Sent, c.Found)
		return page.Matches == len(c.Rows) && !linksToPages(c.Call)
	})
}
