package serve

import (
	"cmp"
	"encoding/json"
	"net/http"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/secret"
	"github.com/fidelity/fidelity/stages/replay/internal/wire"
	"github.com/fidelity/fidelity/stages/replay/simulator"
)

// mostExamples is how many operations of one tool are shown.
const mostExamples = 30

// listing returns a tool as an agent is told of it.
func (s *Server) listing(index int, names *wire.Names) (*mcp.Tool, error) {
	tool, usage := &s.offered[index], s.usage(index)
	seen := s.masked(tool, &usage)
	schema := names.Listing(seen)
	text, err := json.Marshal(schema)
	if err != nil {
		return nil, err
	}
	name, route := s.conceal.ToolName(tool.Name, index), tool.Method+" "+tool.Template
	title, description := s.conceal.Text(cmp.Or(tool.Title, route)), s.conceal.Text(tool.Description)
	if concealed := s.conceal.Text(route); concealed != route {
		title, description = concealed, "Route: "+concealed+"." // The usual words are made from the path's.
	}
	examples := 1
	if usage.ManyOperations {
		examples = mostExamples
	}
	for _, example := range names.Examples(seen, schema, examples) {
		description += " Example: " + example
	}
	idempotent := usage.ReadOnly || tool.Method == http.MethodPut || tool.Method == http.MethodDelete
	return &mcp.Tool{
		Name: name, Title: title, Description: description,
		InputSchema: json.RawMessage(text),
		Annotations: &mcp.ToolAnnotations{
			ReadOnlyHint: usage.ReadOnly, DestructiveHint: &usage.Destructive, IdempotentHint: idempotent, OpenWorldHint: new(false),
		},
	}, nil
}

// tellApart adds its route to each title that several tools have. tools and routes are parallel.
func tellApart(tools []*mcp.Tool, routes []string) {
	uses := map[string]int{}
	for _, tool := range tools {
		uses[tool.Title]++
	}
	for i, tool := range tools {
		if uses[tool.Title] > 1 {
			tool.Title += " (" + routes[i] + ")"
		}
	}
}

var (
	safeMethods   = []string{http.MethodGet, http.MethodHead, http.MethodOptions, http.MethodTrace}
	querySegments = []string{
		"search", "query", "list", "find", "fuzzy", "lookup", "count", "aggregate", "stats", "_search", "_count", "_msearch",
	}
)

// usage says how a tool is called. Where no effect was learned, only its method and its path tell what it does.
func (s *Server) usage(index int) (usage simulator.Usage) {
	if s.simulator != nil {
		usage = s.simulator.Usage(index)
	}
	if s.simulator != nil && !s.replaysOnly() {
		return usage
	}
	tool := &s.offered[index]
	queries := tool.Method == http.MethodPost && s.replaysOnly() &&
		slices.ContainsFunc(strings.Split(strings.ToLower(tool.Template), "/"), func(segment string) bool {
			return slices.Contains(querySegments, segment)
		})
	usage.ReadOnly = queries || slices.Contains(safeMethods, tool.Method)
	usage.Destructive = !usage.ReadOnly
	return usage
}

// masked returns a tool's recorded calls without their credentials.
func (s *Server) masked(tool *simulator.Tool, usage *simulator.Usage) *wire.Seen {
	seen := &wire.Seen{BodyTypes: bodyTypes(tool.Body), Required: usage.Required}
	for _, body := range usage.Bodies {
		seen.Bodies = append(seen.Bodies, s.maskedJSON(body))
	}
	for _, call := range usage.Calls {
		call.Args = slices.Clone(call.Args)
		for i, arg := range call.Args {
			call.Args[i] = s.conceal.Text(arg)
		}
		call.Request.Query = s.maskedText(call.Request.Query)
		body := &call.Request.Body
		if asJSON := evidence.NewBody("application/json", body.Text); tool.Body.Object && asJSON.JSON.Kind() == jsonview.Object {
			*body = asJSON // It may have been sent under a media type of its own.
		}
		if body.Kind == evidence.JSONBody {
			body.JSON = s.maskedJSON(body.JSON)
		} else {
			body.Text = s.maskedText(body.Text)
		}
		seen.Calls = append(seen.Calls, call)
	}
	return seen
}

func (s *Server) maskedText(text string) string { return secret.Text(s.conceal.Text(text)) }

func (s *Server) maskedJSON(v jsonview.Value) jsonview.Value {
	masked, _ := jsonview.Parse(string(secret.AppendJSON(nil, s.conceal.JSON(v), 0))) // What cannot be read back is left out.
	return masked
}

func bodyTypes(bodies simulator.Bodies) []string {
	var types []string
	if bodies.Object {
		types = append(types, "object")
	}
	if bodies.Array {
		types = append(types, "array")
	}
	if bodies.Text {
		types = append(types, "string")
	}
	return types
}
