package serve

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/replay/simulator"
	"github.com/fidelity/fidelity/stages/step"
)

// wholeSegments is the rules file that reads addresses as the first release did.
const wholeSegments = `version(1)
drop("every path: key-in-brackets")
drop("every path: verb-after-colon")
`

// formerOfferKey is the context's key for the offer that reads a call in a listed one's place.
type formerOfferKey struct{}

// withFormerNames answers, without listing them, the names that tools have if no key is found inside a segment. The
// first release found none there, and tool names are promised.
//
//	get_books_10 calls /Books(10), which is now get_books_by_id with the id 10
func (s *Server) withFormerNames(next mcp.MethodHandler) mcp.MethodHandler {
	offers := sync.OnceValues(s.formerOffers)
	isListed := map[string]bool{}
	for _, tool := range s.tools {
		isListed[tool.Name] = true
	}
	return func(ctx context.Context, method string, request mcp.Request) (mcp.Result, error) {
		call, isCall := request.(*mcp.CallToolRequest)
		if !isCall || len(s.tools) == 0 || isListed[call.Params.Name] {
			return next(ctx, method, request)
		}
		byName, err := offers()
		if err != nil {
			return nil, s.conceal.Masker().Error(err)
		}
		if former := byName[call.Params.Name]; former != nil {
			// It goes through any listed tool, since the SDK completes only the results of those that it knows.
			ctx, call.Params.Name = context.WithValue(ctx, formerOfferKey{}, former), s.tools[0].Name
		}
		return next(ctx, method, call)
	}
}

// formerOffers learns the captures again, if that could give other names.
func (s *Server) formerOffers() (map[string]*offer, error) {
	if s.simulator == nil || !slices.ContainsFunc(s.description.Router.Manifest().Tools, hasJoinedSegment) {
		return nil, nil
	}
	rules, err := simulator.ParseRules("former names", []byte(wholeSegments))
	if err != nil {
		return nil, err
	}
	options := s.options.Simulator
	options.Rules, options.ReplayOnly, options.Timer = rules, false, nil                 // Only the tools are wanted.
	learned, err := simulator.New(context.Background(), s.simulator.Captures(), options) // Later calls share the result.
	if err != nil {
		return nil, err
	}
	offers := map[string]*offer{}
	for _, tool := range learned.Tools() {
		offers[tool.Name] = s.newOffer(&tool)
		offers[tool.Name].formerName = tool.Name
	}
	return offers, nil
}

func hasJoinedSegment(tool evidence.Tool) bool { return strings.ContainsAny(tool.Template, "(:") }

// routeFormer gives a call that was made by a former name to the tool that has its address now.
func (s *Server) routeFormer(call *step.Call) error {
	call.Match = s.description.Router.Route(&call.Request)
	if call.Tool == nil || !s.offered[call.Index].Served() {
		return errors.New("no tool serves that address")
	}
	return nil
}
