// Package infertest runs the learner on tiny captures, for the tests of its phases.
package infertest

import (
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
)

// Capture returns the capture that a text describes.
//
// Each line is "METHOD PATH [BODY] => STATUS [BODY]". A body that starts with "&" is a form. A line "Name: value" adds a
// header to the answer above it. The nth call starts n seconds after noon on 2026-03-01.
func Capture(t testing.TB, text string) *evidence.Capture {
	t.Helper()
	capture := &evidence.Capture{Label: "capture"}
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		request, response, isCall := strings.Cut(line, " => ")
		switch {
		case isCall:
			capture.Records = append(capture.Records, record(t, len(capture.Records), request, response))
		case line != "":
			name, value, _ := strings.Cut(line, ": ")
			last := &capture.Records[len(capture.Records)-1]
			last.Headers = append(last.Headers, evidence.Header{Name: name, Value: value})
		}
	}
	return capture
}

func record(t testing.TB, n int, request, response string) evidence.Record {
	t.Helper()
	code, answer, _ := strings.Cut(response, " ")
	status, err := strconv.Atoi(code)
	if err != nil {
		t.Fatalf("call %d: %v", n, err)
	}
	return evidence.Record{
		Ordinal: n, Start: time.Date(2026, 3, 1, 12, 0, n, 0, time.UTC), Duration: 5 * time.Millisecond, Origin: "http://app.test",
		Request: Request(request), Status: status, Response: body(answer),
	}
}

// Request returns the request that "METHOD PATH [BODY]" describes.
func Request(text string) evidence.Request {
	method, rest, _ := strings.Cut(text, " ")
	target, sent, _ := strings.Cut(rest, " ")
	path, query, _ := strings.Cut(target, "?")
	return evidence.Request{Method: method, Path: path, Query: query, Body: body(sent)}
}

func body(text string) evidence.Body {
	if text == "" {
		return evidence.Body{}
	}
	if form, ok := strings.CutPrefix(text, "&"); ok {
		return evidence.NewBody("application/x-www-form-urlencoded", form)
	}
	return evidence.NewBody("application/json", text)
}

// Through runs the phases up to and including the named one, on captures written as for [Capture].
func Through(t testing.TB, phase string, texts ...string) *facts.App {
	t.Helper()
	const maxRules = 4096
	phases := infer.Phases()
	last := slices.IndexFunc(phases, func(p infer.Phase) bool { return p.Name == phase })
	if last < 0 {
		t.Fatalf("no phase is named %q", phase)
	}
	var captures []*evidence.Capture
	for _, text := range texts {
		captures = append(captures, Capture(t, text))
	}
	app, err := infer.Run(t.Context(), captures, infer.Options{MaxRules: maxRules}, phases[:last+1])
	if err != nil {
		t.Fatal(err)
	}
	return app
}

// A Case shows one rule at work.
type Case struct {
	// Rule is the rule's name.
	Rule string
	// Capture is written as for [Capture]. Further, if set, is a second capture in the same ids.
	Capture, Further string
	// Want is the decision that the rule must take, as "ID => TEXT".
	Want string
}

// CheckRules runs each case through a phase, and fails unless its rule takes the wanted decision. It also fails for a
// rule that has no case, or lacks a line of doc or an example.
func CheckRules(t *testing.T, phase string, rules []decide.Rule, cases []Case) {
	t.Helper()
	for _, rule := range rules {
		if rule.Doc == "" || rule.Example == "" {
			t.Errorf("the rule %q needs a line of doc and an example", rule.Name)
		}
		if !slices.ContainsFunc(cases, func(c Case) bool { return c.Rule == rule.Name }) {
			t.Errorf("the rule %q has no case", rule.Name)
		}
	}
	for _, c := range cases {
		t.Run(c.Rule, func(t *testing.T) { c.check(t, phase) })
	}
}

func (c Case) check(t *testing.T, phase string) {
	captures := []string{c.Capture}
	if c.Further != "" {
		captures = append(captures, c.Further)
	}
	var taken []string
	for _, d := range Through(t, phase, captures...).Decisions {
		said := d.ID + " => " + d.Text
		if d.By == c.Rule && said == c.Want {
			return
		}
		taken = append(taken, d.By+": "+said)
	}
	t.Errorf("want %s: %s\nthe decisions were:\n%s", c.Rule, c.Want, strings.Join(taken, "\n"))
}
