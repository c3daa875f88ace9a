package simulator

import (
	"cmp"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/rules"
	"github.com/fidelity/fidelity/stages/step"
)

// Rules is a file of corrections in Starlark, as docs/rules.md describes. Simulators may share one.
type Rules struct{ file *rules.File }

// ParseRules reads the text of a rules file. An error starts with the name and the line.
func ParseRules(name string, source []byte) (*Rules, error) {
	file, err := rules.Parse(name, source)
	if err != nil {
		return nil, err
	}
	return &Rules{file}, nil
}

// LoadRules reads a rules file. Reports and errors call it by its base name.
func LoadRules(path string) (*Rules, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }() // It was only read.
	source, err := io.ReadAll(io.LimitReader(file, rules.MaxFileBytes+1))
	if err != nil {
		return nil, err
	}
	if len(source) <= rules.MaxFileBytes {
		source = evidence.DecodeText(source) // A longer one is cut short here, and must stay long enough to be refused.
	}
	return ParseRules(filepath.Base(path), source)
}

// overrules returns a copy for one learning to mark. r may be nil.
func (r *Rules) overrules() []facts.Overrule {
	if r == nil {
		return nil
	}
	return slices.Clone(r.file.Overrules)
}

// corrections is what a simulator keeps of its rules file, and of how it was made.
type corrections struct {
	unmatched []string
	captures  []*evidence.Capture
	options   Options
}

// UnmatchedRules says which declarations of the rules file matched nothing, each with its line.
func (s *Simulator) UnmatchedRules() []string {
	if s.corrections == nil {
		return nil
	}
	return s.corrections.unmatched
}

// correct applies the part of a rules file that comes after the learning.
func (s *Simulator) correct(captures []*evidence.Capture, options Options, overrules []facts.Overrule) error {
	if options.Rules == nil {
		return nil
	}
	file := options.Rules.file
	s.corrections = &corrections{captures: captures, options: options}
	s.description.Rules, s.description.RulesSHA256 = file.Name, file.Digest
	for _, o := range overrules {
		if !o.Used {
			s.corrections.unmatched = append(s.corrections.unmatched, o.At+": "+whyUnused(o))
		}
	}
	for _, t := range file.Tables {
		if slices.ContainsFunc(s.model.Tables, func(other *model.Table) bool { return other.Name == t.Name }) {
			return fmt.Errorf("%s: add_table: there is a table %s already", t.At, t.Name)
		}
		s.model.Tables = append(s.model.Tables, &model.Table{Name: t.Name, Type: "/#" + t.Name, Key: t.Key, IDs: []model.Path{{t.Key}}})
	}
	// Routes are added first, so that the order of the file's lines does not matter.
	for _, declared := range file.Tools {
		if declared.Adds && s.toolsCalled(declared.Which) == nil {
			s.addRoute(declared.Which)
		}
	}
	return s.correctTools(file.Tools)
}

func whyUnused(o facts.Overrule) string {
	switch o.Kind {
	case facts.NameKey:
		return fmt.Sprintf("key matches nothing: no table %q shows a member %q", o.Subject, o.Other)
	case facts.KeepApart:
		return fmt.Sprintf("part matches nothing: the learner does not join %q and %q", o.Subject, o.Other)
	}
	return fmt.Sprintf("drop matches nothing: no decision has the id %q", o.Subject)
}

// toolsCalled returns the tools whose name, or whose method and template, fit a pattern.
func (s *Simulator) toolsCalled(pattern string) (found []*Tool) {
	for i := range s.tools {
		if tool := &s.tools[i]; facts.Fits(pattern, tool.Name) || facts.Fits(pattern, tool.Method+" "+tool.Template) {
			found = append(found, tool)
		}
	}
	return found
}

// addRoute makes a tool for a route such as "PUT /books/{id}". It comes last, so that the others keep their places.
func (s *Simulator) addRoute(route string) {
	var tool evidence.Tool
	tool.Method, tool.Template, _ = strings.Cut(route, " ")
	for i, segment := range strings.Split(tool.Template, "/")[1:] {
		if strings.HasPrefix(segment, "{") {
			tool.Params = append(tool.Params, evidence.Param{Index: i, Name: strings.Trim(segment, "{}"), Rule: "rules"})
		}
	}
	alone := evidence.Manifest{Tools: []evidence.Tool{tool}}
	alone.NameTools()
	tool.Name = alone.Tools[0].Name
	for n := 2; s.toolsCalled(tool.Name) != nil; n++ {
		tool.Name = fmt.Sprint(alone.Tools[0].Name, "_", n)
	}

	manifest, handler := *s.description.Router.Manifest(), model.NewReplay(tool.Method)
	handler.Bodies = model.Bodies{Object: !handler.Reads, Array: !handler.Reads, Text: !handler.Reads}
	manifest.Tools = append(slices.Clone(manifest.Tools), tool)
	s.description.Router = evidence.NewRouter(&manifest)
	s.tools = append(s.tools, describeTool(&tool, handler))
	for i := range s.tools {
		s.tools[i].Tool = &manifest.Tools[i]
	}
	if s.recordings != nil {
		s.recordings = append(s.recordings, handler)
		return
	}
	s.model.Router, s.model.Handlers = s.description.Router, append(s.model.Handlers, handler)
}

// correctTools applies the declarations about tools. A tool is found by its learned name or by its new one.
func (s *Simulator) correctTools(declarations []rules.Tool) error {
	byLearnedName := make([][]*Tool, len(declarations))
	for i, declared := range declarations {
		byLearnedName[i] = s.toolsCalled(declared.Which)
	}
	for i, declared := range declarations {
		tools := byLearnedName[i]
		if tools == nil {
			tools = s.toolsCalled(declared.Which)
		}
		if tools == nil {
			text := fmt.Sprintf("%s: the rule matches nothing: there is no tool %q", declared.At, declared.Which)
			s.corrections.unmatched = append(s.corrections.unmatched, text)
		}
		for _, tool := range tools {
			if err := s.correctTool(tool, &declared); err != nil {
				return fmt.Errorf("%s: %w", declared.At, err)
			}
		}
	}
	return nil
}

func (s *Simulator) correctTool(tool *Tool, declared *rules.Tool) error {
	if name := declared.Name; name != "" && name != tool.Name && s.toolsCalled(name) != nil {
		return fmt.Errorf("tool: another tool is named %s", name)
	}
	if declared.Handler != nil && tool.byRules != nil {
		return fmt.Errorf("%s has a handler already, at %s", tool.Name, tool.byRules.At)
	}
	if declared.Handler != nil {
		tool.byRules = declared.Handler
		if tool.Withheld == tool.handler.Withheld {
			tool.Withheld = "" // The learner's reason no longer holds. The file's own does.
		}
	}
	if declared.Example.Exists() {
		tool.example = declared.Example
	}
	tool.Name, tool.Withheld = cmp.Or(declared.Name, tool.Name), cmp.Or(declared.Withheld, tool.Withheld)
	tool.Title, tool.Description = cmp.Or(declared.Title, tool.Title), cmp.Or(declared.Description, tool.Description)
	tool.Query = slices.Compact(slices.Sorted(slices.Values(slices.Concat(tool.Query, declared.Query))))
	return nil
}

// runRules answers a call with a handler of the rules file. That may call a tool which is withheld from others.
func (s *Session) runRules(handler *rules.Handler, call *step.Call) model.Result {
	learned := func(request *evidence.Request, editor *model.Editor) (model.Result, bool) {
		own := &step.Call{Request: *request, Match: s.simulator.description.Router.Route(request)}
		if own.Tool == nil {
			return model.Result{}, false
		}
		return s.runLearned(own, editor.Ask), true
	}
	return handler.Run(rules.Call{Call: call, Model: s.simulator.model, State: s.state, Learned: learned, Log: s.simulator.corrections.options.Log})
}
