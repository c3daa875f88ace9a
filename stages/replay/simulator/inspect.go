package simulator

import (
	"slices"
	"strings"

	"github.com/fidelity/fidelity/stages/internal/secret"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// An Inspection is what a simulator has learned, and what it has not. Credentials in it are masked.
type Inspection struct {
	Name string `json:"name"`
	// State is "served" or "replay-only".
	State        string           `json:"state"`
	Reproduction Reproduction     `json:"reproduction"`
	Tools        []InspectedTool  `json:"tools"`
	Tables       []InspectedTable `json:"tables"`
	Relations    []Relation       `json:"relations"`
	Rules        []Rule           `json:"rules"`
	// RecordNext says what to record to settle each withheld tool, each unexplained change, and each rule that is not
	// confirmed. What would settle most comes first.
	RecordNext []Advice `json:"record_next"`
	// UnexplainedChanges lists each field that was seen to change, in any capture, in a way that no rule gives.
	UnexplainedChanges []UnexplainedChange `json:"unexplained_changes"`
	// Structure holds the decisions about how the capture is read: its routes, tables and keys.
	Structure []Rule `json:"structure"`

	// origin is what the text calls the application, since Name is made for tools.
	origin string
}

// A Reproduction counts the captures' calls by how the simulator answers them when they are made again.
type Reproduction struct {
	Calls int `json:"calls"`
	// ByRules counts those that the learned rules answer as recorded, clocks aside, and Replayed those that only
	// their own recording answers.
	ByRules  int `json:"by_rules"`
	Replayed int `json:"replayed"`
	// Unexplained lists the others. Those of a tool that is served get their recording while the state is as recorded.
	Unexplained []Entry `json:"unexplained"`
	// Hidden counts the calls that were hidden from the learner in turn, and Predicted those that it then answered
	// rightly. Both are zero for captures that are too large to learn again.
	Hidden    int `json:"hidden"`
	Predicted int `json:"predicted"`
}

// An UnexplainedChange is a field that changed after some calls of a route, though the route's rules do not change it so.
type UnexplainedChange struct {
	Table string `json:"table"`
	// Field is "" where whole rows came or went.
	Field string `json:"field"`
	// After is the route. The change was seen after those of its calls that Entries cites, and may be an earlier call's.
	After   string  `json:"after"`
	Entries []Entry `json:"entries"`
}

// An InspectedTool is one tool, and how it is answered.
type InspectedTool struct {
	Name     string `json:"name"`
	Method   string `json:"method"`
	Template string `json:"path_template"`
	// Answer is "state", "replay" or "withheld". Reason says why it is not "state".
	Answer string   `json:"answer"`
	Reason string   `json:"reason,omitempty"`
	Table  string   `json:"table,omitempty"`
	Query  []string `json:"query_parameter_names"`
	// Handler is the file and the line of the rules' handler that answers it, if there is one.
	Handler string `json:"handler,omitempty"`
	// Operations lists those that a tool takes by name in its body, if it takes more than one.
	Operations []InspectedOperation `json:"operations,omitempty"`
}

// An InspectedOperation is one named operation of a tool. Its other fields are as in an [InspectedTool].
type InspectedOperation struct {
	Name   string `json:"name"`
	Answer string `json:"answer"`
	Reason string `json:"reason,omitempty"`
	Table  string `json:"table,omitempty"`
}

// An InspectedTable is one kind of entity, or a document.
type InspectedTable struct {
	Name     string `json:"name"`
	Type     string `json:"type"`
	Document bool   `json:"document"`
	Key      string `json:"key"`
	// Rows counts those in the initial state.
	Rows    int      `json:"rows"`
	Columns []string `json:"columns"`
}

// A Relation says that a field of one table names a row of another.
type Relation struct {
	From string `json:"from"`
	To   string `json:"to"`
	// OnDelete is what becomes of a row whose target is deleted: "keep", "clear" or "delete".
	OnDelete string `json:"on_delete"`
}

// A Rule is one thing that was learned.
type Rule struct {
	// Subject is the tool or table that it is about, and Hypothesis its kind.
	Subject    string `json:"subject"`
	Hypothesis string `json:"hypothesis"`
	Text       string `json:"text"`
	Grade      Grade  `json:"grade"`
	// Served is false for a rule that the rules file drops, or that is below the trusted grade.
	Served bool `json:"served"`
	// Entries cites the first few that support it, and MoreEntries counts the others.
	Entries     []Entry `json:"entries"`
	MoreEntries int     `json:"more_entries,omitempty"`
	// ID names the decision in a rules file.
	ID string `json:"id"`
}

// An Entry is one record of one capture, both counted from 0.
type Entry struct {
	Capture int `json:"capture"`
	Ordinal int `json:"ordinal"`
}

// Advice is something to record.
type Advice struct {
	Subject string `json:"subject"`
	// Settles is "withheld", "unexplained", or the grade of the rules that it would settle.
	Settles string `json:"settles"`
	Record  string `json:"record"`
	// Rules holds the ids of those rules.
	Rules []string `json:"rules,omitempty"`
}

// The values of InspectedTool.Answer. The last is also one of Advice.Settles.
const (
	answeredFromState = "state"
	answeredByReplay  = "replay"
	withheld          = "withheld"
)

// Inspect describes the simulator. It makes all the captures' calls again, so it takes time.
func (s *Simulator) Inspect() *Inspection {
	in := &Inspection{
		Name: s.description.Name, State: s.description.State, Reproduction: s.reproduce(),
		Tools: []InspectedTool{}, Tables: []InspectedTable{}, Relations: []Relation{},
		Rules: s.inspectRules(s.model.Rules), Structure: s.inspectRules(s.model.Structure),
		UnexplainedChanges: s.unexplainedChanges(), origin: s.masker().Text(s.description.Router.Manifest().Origin),
	}
	for i := range s.tools {
		in.addTool(&s.tools[i])
	}
	for _, table := range s.model.Tables {
		in.addTable(table)
	}
	in.RecordNext = s.advise(in.UnexplainedChanges)
	s.masker().All(in)
	return in
}

func (s *Simulator) unexplainedChanges() []UnexplainedChange {
	changes := []UnexplainedChange{}
	for _, routes := range s.model.AllRoutes() {
		for _, h := range routes.Handlers {
			for _, u := range h.Track().Unruled {
				changes = append(changes, UnexplainedChange{u.Table.Name, u.Column, secret.Text(h.Track().Name), entriesOf(u.Entries)})
			}
		}
	}
	slices.SortStableFunc(changes, func(a, b UnexplainedChange) int { return strings.Compare(a.name(), b.name()) })
	return changes
}

// name returns what changes, as "books.year" or "the rows of books".
func (c *UnexplainedChange) name() string {
	return (&model.Unruled{Table: &model.Table{Name: c.Table}, Column: c.Field}).Field()
}

func (s *Simulator) reproduce() Reproduction {
	r := Reproduction{Calls: len(s.model.Calls), Unexplained: []Entry{}, Hidden: s.model.Hidden, Predicted: s.model.Predicted}
	answered := map[*model.Event]bool{}
	s.model.Rerun(func(*model.Event) bool { return true }, func(trial *model.Trial) {
		answered[trial.Event] = trial.Reproduced
		if trial.Reproduced && trial.Replayed {
			r.Replayed++
		} else if trial.Reproduced {
			r.ByRules++
		}
	})
	for _, event := range s.model.Calls {
		if !answered[event] {
			r.Unexplained = append(r.Unexplained, Entry{Capture: event.Recording.Capture, Ordinal: event.Recording.Ordinal})
		}
	}
	return r
}

func (in *Inspection) addTool(tool *Tool) {
	out := InspectedTool{
		Name: tool.Name, Method: tool.Method, Template: tool.Template,
		Answer: answeredFromState, Query: append([]string{}, tool.Query...),
	}
	h := tool.handler
	switch {
	case !tool.Served():
		out.Answer, out.Reason = withheld, tool.Withheld
	case h.Binding != nil:
		out.Answer, out.Reason, out.Table = answerOf(h.Binding.Handler)
	case h.Carries != nil:
		for _, b := range h.Carries.Sorted() {
			operation := InspectedOperation{Name: b.Name}
			operation.Answer, operation.Reason, operation.Table = answerOf(b.Handler)
			out.Operations = append(out.Operations, operation)
		}
		if !slices.ContainsFunc(out.Operations, func(o InspectedOperation) bool { return o.Answer == answeredFromState }) {
			out.Answer, out.Reason = answeredByReplay, h.ReplayReason
		}
	default:
		out.Answer, out.Reason, out.Table = answerOf(h)
	}
	if tool.byRules != nil && tool.Served() {
		out.Answer, out.Reason, out.Handler = answeredFromState, "", tool.byRules.At
	}
	in.Tools = append(in.Tools, out)
}

// answerOf says how a handler answers, and why or from which table. It is nil for an operation that has no route.
func answerOf(h *model.Handler) (answer, reason, table string) {
	switch {
	case h == nil:
		return answeredByReplay, "no-call", ""
	case h.Withheld != "":
		return withheld, h.Withheld, ""
	case len(h.Replies) == 0 && len(h.Writes) == 0:
		return answeredByReplay, h.ReplayReason, ""
	case h.Table != nil:
		return answeredFromState, "", h.Table.Name
	}
	return answeredFromState, "", ""
}

func (in *Inspection) addTable(table *model.Table) {
	out := InspectedTable{
		Name: table.Name, Type: table.Type, Document: table.Document, Key: table.Key, Rows: len(table.Rows), Columns: []string{},
	}
	for _, column := range table.Columns {
		out.Columns = append(out.Columns, column.Name)
	}
	in.Tables = append(in.Tables, out)
	for _, r := range table.Parents {
		in.Relations = append(in.Relations, Relation{
			From:     table.Name + "." + r.From.String(),
			To:       r.Parent.Name + "." + r.To.String(),
			OnDelete: r.OnDelete.String(),
		})
	}
}

func (s *Simulator) inspectRules(rules []*model.Rule) []Rule {
	inspected := make([]Rule, len(rules))
	for i, rule := range rules {
		isTrusted := rule.Grade >= s.model.Trust || rule.Hypothesis == ""
		inspected[i] = Rule{
			ID: secret.Text(rule.ID), Subject: secret.Text(rule.Subject), Hypothesis: rule.Hypothesis, Text: secret.Sentence(rule.Text),
			Grade: Grade(rule.Grade), Served: rule.Served && isTrusted, Entries: entriesOf(rule.Entries), MoreEntries: rule.Uncited,
		}
	}
	return inspected
}

func entriesOf(recordings []*model.Recording) []Entry {
	entries := make([]Entry, len(recordings))
	for i, r := range recordings {
		entries[i] = Entry{Capture: r.Capture, Ordinal: r.Ordinal}
	}
	return entries
}
