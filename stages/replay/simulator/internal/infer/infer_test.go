package infer_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/go-logr/logr/funcr"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/effects"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/failures"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/history"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/infertest"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/lists"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/replies"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/routes"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/solve"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/tables"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/writes"
)

func allRules() []decide.Rule {
	return slices.Concat(
		routes.Rules(), tables.Rules(), effects.Rules(), history.Rules(), solve.Rules(),
		lists.Rules(), writes.Rules(), replies.Rules(), failures.Rules(),
	)
}

func TestEachRuleHasANameOfItsOwn(t *testing.T) {
	seen := map[string]bool{}
	for _, rule := range allRules() {
		if seen[rule.Name] {
			t.Errorf("two rules are named %q", rule.Name)
		}
		seen[rule.Name] = true
	}
}

func TestEveryDecisionNamesItsQuestionAndAListedRule(t *testing.T) {
	capture, err := evidence.Load("../../../../../testdata/gitea/capture.har.gz")
	if err != nil {
		t.Fatal(err)
	}
	app, err := infer.Run(t.Context(), []*evidence.Capture{capture}, infer.Options{MaxRules: 4096}, infer.Phases())
	if err != nil {
		t.Fatal(err)
	}
	rules := allRules()
	for _, d := range app.Decisions {
		if strings.HasSuffix(d.ID, ": ") || !slices.ContainsFunc(rules, func(r decide.Rule) bool { return r.Name == d.By }) {
			t.Errorf("%q was decided by %q", d.ID, d.By)
		}
	}
}

const accounts = `
	GET /accounts => 200 [{"id":1,"name":"Ann","password":"hunter2-ann"}]
	POST /accounts {"name":"Bob"} => 201 {"id":2,"name":"Bob","password":"hunter2-Bob"}
	GET /accounts/2 => 200 {"id":2,"name":"Bob","password":"hunter2-Bob"}`

func TestADecisionKeepsItsIDWhenOtherCallsAreAdded(t *testing.T) {
	more := map[string]bool{}
	for _, d := range infertest.Through(t, "traffic", `GET /shops/1/accounts => 200 [{"id":70,"iban":"X"}]`+accounts).Decisions {
		more[d.ID] = true
	}
	for _, d := range infertest.Through(t, "traffic", accounts).Decisions {
		if !more[d.ID] {
			t.Errorf("%q is gone", d.ID)
		}
	}
}

func TestTheLogSaysWhyAndHoldsNoCredential(t *testing.T) {
	var log strings.Builder
	options := infer.Options{MaxRules: 4096, Log: funcr.New(func(_, line string) { log.WriteString(line + "\n") }, funcr.Options{Verbosity: 1})}
	if _, err := infer.Learn(t.Context(), []*evidence.Capture{infertest.Capture(t, accounts)}, options); err != nil {
		t.Fatal(err)
	}
	if want := `"id"="route POST /accounts: new /accounts id" "that"="id is the next number" "rule"="next-number"`; !strings.Contains(log.String(), want) {
		t.Errorf("the log lacks %s:\n%s", want, &log)
	}
	if strings.Contains(log.String(), "hunter2") {
		t.Errorf("the log has a password:\n%s", &log)
	}
}
