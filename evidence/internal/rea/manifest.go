package rea

import (
	"strconv"
	"strings"

	"github.com/fidelity/fidelity/evidence/internal/scan"
)

// A Manifest is what is needed of an environment manifest.
type Manifest struct {
	Name, Origin string
	// ParentID is the capture's id, and ArtifactSHA256 the digest of the HAR that the capture was made from.
	ParentID, ArtifactSHA256 string
	Tools                    []Tool
	Excluded                 []Exclusion
}

// An Exclusion is a route that is not a tool.
type Exclusion struct{ Method, Origin, Template, Reason string }

// A Tool is one of a manifest's tools.
type Tool struct {
	Name, Method, Template string
	RPCKind, RPCName       string
	Params                 []Param
	Query                  []string
	Ordinals               []int
}

// A Param is a parameter in a tool's path.
type Param struct {
	Index      int
	Name, Rule string
}

// Manifest returns the contents of Evidence for which IsManifest holds.
func (e *Envelope) Manifest() (*Manifest, error) {
	if err := e.check(); err != nil {
		return nil, err
	}
	m := &Manifest{
		Name: e.Result["name"].Text(), Origin: e.Result["origin"].Text(),
		ParentID: e.Result["parent_evidence_id"].Text(), ArtifactSHA256: e.Result["artifact"].Get("sha256").Text(),
	}
	switch {
	case m.ParentID == "":
		return nil, resultError("missing, or not a string", "parent_evidence_id")
	case !e.Result["tools"].Is('['):
		return nil, resultError("missing, or not a list", "tools")
	}
	named := map[string]bool{}
	for i, raw := range e.Result["tools"].Elements() {
		tool := readTool(raw)
		member, cause := tool.fault()
		if named[tool.Name] {
			member, cause = "name", "an earlier tool has this name"
		}
		if cause != "" {
			return nil, resultError(cause, "tools", strconv.Itoa(i), member)
		}
		named[tool.Name] = true
		m.Tools = append(m.Tools, tool)
	}
	for _, row := range e.Result["excluded"].Elements() {
		m.Excluded = append(m.Excluded, Exclusion{
			row.Get("method").Text(), row.Get("origin").Text(), row.Get("path_template").Text(), row.Get("reason").Text(),
		})
	}
	return m, nil
}

func readTool(raw scan.Raw) (t Tool) {
	for key, value := range raw.Members() {
		switch string(key) {
		case "name":
			t.Name = value.Text()
		case "method":
			t.Method = value.Text()
		case "path_template":
			t.Template = value.Text()
		case "rpc_operation":
			t.RPCKind, t.RPCName = value.Get("kind").Text(), value.Get("name").Text()
		case "params":
			for _, p := range value.Elements() {
				t.Params = append(t.Params, Param{countOf(p.Get("index")), p.Get("name").Text(), p.Get("rule").Text()})
			}
		case "query_parameter_names":
			for _, name := range value.Elements() {
				t.Query = append(t.Query, name.Text())
			}
		case "record_ordinals":
			for _, ordinal := range value.Elements() {
				t.Ordinals = append(t.Ordinals, countOf(ordinal))
			}
		}
	}
	return t
}

// countOf returns a whole number, or -1.
func countOf(raw scan.Raw) int {
	if n, ok := raw.Int(); ok {
		return n
	}
	return -1
}

func (t *Tool) fault() (member, cause string) {
	switch {
	case t.Name == "":
		return "name", "missing, or not a string"
	case t.Method == "":
		return "method", "missing, or not a string"
	case !strings.HasPrefix(t.Template, "/"):
		return "path_template", "missing, or does not start with a slash"
	}
	last, segments := -1, strings.Count(t.Template, "/")
	for _, p := range t.Params {
		if p.Name == "" || p.Index <= last || p.Index >= segments {
			return "params", "each needs a name, and the index of a segment after the last one's"
		}
		last = p.Index
	}
	for _, ordinal := range t.Ordinals {
		if ordinal < 0 {
			return "record_ordinals", "each must be a whole number from 0"
		}
	}
	return "", ""
}
