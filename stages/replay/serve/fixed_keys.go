package serve

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/fidelity/fidelity/evidence"
)

// withFixedKeys answers the names that spell out a recorded key. They are not listed. The first release gave each
// address such as /Books(10) or /jobs/7:cancel a tool of its own, and tool names are promised.
//
//	get_books_10 is get_books_by_id with the id 10
func (s *Server) withFixedKeys(next mcp.MethodHandler) mcp.MethodHandler {
	offers := sync.OnceValue(s.fixedKeyOffers)
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		call, isCall := request.(*mcp.CallToolRequest)
		if !isCall || offers()[call.Params.Name] == nil {
			return next(ctx, method, request)
		}
		// It goes through the listed tool, since the SDK completes only the results of tools that it knows.
		fixed := offers()[call.Params.Name]
		call.Params.Name = s.conceal.ToolName(s.offered[fixed.index].Name, fixed.index)
		return next(context.WithValue(ctx, fixedOfferKey{}, fixed), method, call)
	}
}

// fixedOfferKey is the context's key for the offer that reads a call in the listed one's place.
type fixedOfferKey struct{}

// fixedKeyOffers returns an offer for each recorded address that has such a name, unless a listed tool has the name.
func (s *Server) fixedKeyOffers() map[string]*offer {
	if s.simulator == nil || !slices.ContainsFunc(s.description.Router.Manifest().Tools, hasSharedSegment) {
		return nil
	}
	var fixed evidence.Manifest
	indexOf := map[string]int{}
	for _, capture := range s.simulator.Captures() {
		for i := range capture.Records {
			request := &capture.Records[i].Request
			match := s.description.Router.Route(request)
			if match.Tool == nil || !hasSharedSegment(*match.Tool) || !s.offered[match.Index].Served() {
				continue
			}
			tool := withKeysOf(*match.Tool, request.Path)
			if _, known := indexOf[tool.Method+tool.Template]; !known {
				indexOf[tool.Method+tool.Template] = match.Index
				fixed.Tools = append(fixed.Tools, tool)
			}
		}
	}
	fixed.NameTools()
	offers := map[string]*offer{}
	for i := range fixed.Tools {
		tool := &fixed.Tools[i]
		offers[tool.Name] = s.newOffer(indexOf[tool.Method+tool.Template], tool)
		offers[tool.Name].hasFixedKeys = true
	}
	for _, listed := range s.tools {
		delete(offers, listed.Name)
	}
	return offers
}

func hasSharedSegment(tool evidence.Tool) bool {
	return slices.ContainsFunc(tool.Params, sharesSegment)
}

// sharesSegment reports whether a key is in brackets after a name, or has a verb after it.
func sharesSegment(p evidence.Param) bool { return p.Prefix != "" || strings.HasPrefix(p.Suffix, ":") }

// withKeysOf returns a tool that has a path's own segment wherever a key shares one.
func withKeysOf(tool evidence.Tool, path string) evidence.Tool {
	template, segments := strings.Split(tool.Template, "/"), strings.Split(path, "/")
	for _, p := range tool.Params {
		if sharesSegment(p) {
			template[p.Index+1] = segments[p.Index+1]
		}
	}
	tool.Template, tool.Params = strings.Join(template, "/"), slices.DeleteFunc(slices.Clone(tool.Params), sharesSegment)
	return tool
}
