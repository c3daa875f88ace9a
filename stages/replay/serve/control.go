package serve

import (
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/fidelity/fidelity/evidence/jsonview"
)

const (
	mcpPath     = "/mcp"
	controlPath = "/agentenv"
	cardPath    = "/.well-known/agent-env.json"
)

// codeNoRoom is the JSON-RPC error for a limit on states.
const codeNoRoom = -32000

// controlMethods leaves out saving and loading for a user's environment, whose state the server cannot see.
func (s *Server) controlMethods() []string {
	if s.simulator == nil {
		return []string{"data/reset", "data/drop", "data/calls"}
	}
	return []string{"data/reset", "data/get", "data/add", "data/drop", "data/seed", "data/changes", "data/calls"}
}

// serveControl answers JSON-RPC on the request's state. These are no tools, so that an agent cannot call them.
func (s *Server) serveControl(w http.ResponseWriter, r *http.Request) {
	if !allowOnly(w, r, http.MethodPost) {
		return
	}
	body, ok := s.readBody(w, r)
	if !ok {
		return
	}
	request, err := jsonview.Parse(body)
	if err != nil {
		writeJSON(w, http.StatusOK, rpcFailure(request, jsonrpc.CodeParseError, "the request is not JSON: "+err.Error()))
		return
	}
	id := request.Get("id")
	result, err := s.control(r.Header, request.Get("method"), request.Get("params"))
	switch fault, isRPC := errors.AsType[*jsonrpc.Error](err); {
	case err == nil:
		writeJSON(w, http.StatusOK, rpcReply(id, `"result":`+result))
	case isRPC:
		writeJSON(w, http.StatusOK, rpcFailure(id, fault.Code, fault.Message))
	case errors.Is(err, errNoRoom):
		writeJSON(w, http.StatusOK, rpcFailure(id, codeNoRoom, err.Error()))
	default:
		writeJSON(w, http.StatusOK, rpcFailure(id, jsonrpc.CodeInvalidParams, err.Error()))
	}
}

func (s *Server) control(header http.Header, method, params jsonview.Value) (result string, err error) {
	if method.Kind() != jsonview.String {
		return "", &jsonrpc.Error{Code: jsonrpc.CodeInvalidRequest, Message: "the request is not an object with a method"}
	}
	if known := s.controlMethods(); !slices.Contains(known, method.Text()) {
		message := fmt.Sprintf("unknown method %s: use one of %v", method.Raw(), known)
		return "", &jsonrpc.Error{Code: jsonrpc.CodeMethodNotFound, Message: message}
	}
	switch method.Text() {
	case "data/reset":
		s.Reset(header.Get(StateHeader))
	case "data/drop":
		s.Drop(header.Get(StateHeader))
	case "data/get":
		return s.getState(header)
	case "data/add":
		err = s.setState(header, params, false)
	case "data/seed":
		err = s.setState(header, params, true)
	case "data/changes":
		return s.getChanges(header)
	case "data/calls":
		return s.getCalls(header)
	}
	return "{}", err
}

func rpcReply(id jsonview.Value, outcome string) []byte {
	spelled := "null"
	if id.Kind() == jsonview.Number || id.Kind() == jsonview.String {
		spelled = id.Raw()
	}
	return []byte(`{"jsonrpc":"2.0","id":` + spelled + "," + outcome + "}")
}

func rpcFailure(id jsonview.Value, code int64, message string) []byte {
	return rpcReply(id, fmt.Sprintf(`"error":{"code":%d,"message":%s}`, code, jsonview.AppendQuoted(nil, message)))
}

// A card tells a harness what the environment offers, and where.
type card struct {
	Name        string      `json:"name"`
	EvidenceID  string      `json:"evidence_id"`
	State       string      `json:"state"`
	URL         string      `json:"url"`
	Methods     []string    `json:"methods"`
	MCP         string      `json:"mcp"`
	StateHeader string      `json:"state_header"`
	Tools       []*mcp.Tool `json:"tools"`
}

func (s *Server) serveCard(w http.ResponseWriter, r *http.Request) {
	if !allowOnly(w, r, http.MethodGet) {
		return
	}
	text, err := json.MarshalIndent(card{
		Name: s.description.Name, EvidenceID: s.description.EvidenceID, State: s.description.State,
		URL: s.options.Prefix + controlPath, Methods: s.controlMethods(), MCP: s.options.Prefix + mcpPath,
		StateHeader: StateHeader, Tools: s.tools,
	}, "", "  ")
	if err != nil {
		fail(w, http.StatusInternalServerError, "internal", err.Error())
		return
	}
	writeJSON(w, http.StatusOK, text)
}
