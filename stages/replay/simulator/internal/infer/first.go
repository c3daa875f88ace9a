// Package infer learns a model from captures.
package infer

import (
	"context"
	"slices"
	"strings"

	"github.com/go-logr/logr"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// Options adjusts what is learned.
type Options struct {
	Manifest   *evidence.Manifest
	Trust      model.Grade
	ReplayOnly bool
	MaxRules   int
	Log        logr.Logger
}

// Learn returns the model of the captures' application.
func Learn(ctx context.Context, captures []*evidence.Capture, options Options) (*model.Model, error) {
	manifest := derive(captures[0])
	m := &model.Model{Router: evidence.NewRouter(manifest), Origin: manifest.Origin, ReplayOnly: true}
	for _, tool := range manifest.Tools {
		m.Handlers = append(m.Handlers, model.NewReplay(tool.Method))
	}
	for _, record := range captures[0].InOrder() {
		if match := m.Router.Route(&record.Request); match.Tool != nil && record.Origin == m.Origin {
			m.Handlers[match.Index].Record(&model.Recording{Record: record, EvidenceID: captures[0].ID, Args: match.Args})
		}
	}
	return m, ctx.Err()
}

func derive(capture *evidence.Capture) *evidence.Manifest {
	m := &evidence.Manifest{Origin: capture.Origin()}
	seen := map[string]int{}
	for _, r := range capture.InOrder() {
		if r.Origin != m.Origin || !strings.HasPrefix(r.Request.Path, "/") {
			continue
		}
		tool := evidence.Tool{Method: r.Request.Method}
		for i, segment := range strings.Split(r.Request.Path[1:], "/") {
			if rule := evidence.FormatRule(segment); rule != "" {
				segment, tool.Params = "{"+rule+"}", append(tool.Params, evidence.Param{Index: i, Name: "id", Rule: rule})
			}
			tool.Template += "/" + segment
		}
		tool.Name = strings.ToLower(tool.Method) + strings.NewReplacer("/", "_", "{", "", "}", "").Replace(tool.Template)
		if _, ok := seen[tool.Name]; !ok {
			seen[tool.Name], m.Tools = len(m.Tools), append(m.Tools, tool)
		}
		query := &m.Tools[seen[tool.Name]].Query
		for _, pair := range evidence.ParseQuery(r.Request.Query) {
			*query = append(*query, pair.Name)
		}
		slices.Sort(*query)
		*query = slices.Compact(*query)
	}
	return m
}
