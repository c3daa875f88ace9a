package simulator_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/pipeline"
	"github.com/fidelity/fidelity/pipeline/compare"
	"github.com/fidelity/fidelity/stages/replay/simulator"
	"github.com/fidelity/fidelity/stages/report"
	"github.com/fidelity/fidelity/stages/step"
)

const gitea = "../../../testdata/gitea"

func Example() {
	capture, err := evidence.Load("../../../testdata/samples/capture.har")
	if err != nil {
		log.Fatal(err)
	}
	env, err := simulator.New(context.Background(), []*evidence.Capture{capture}, simulator.Options{})
	if err != nil {
		log.Fatal(err)
	}
	session := env.NewSession()
	for _, method := range []string{"GET", "DELETE", "GET"} {
		call := step.Call{Request: evidence.Request{Method: method, Path: "/api/notes/1"}}
		call.Match = env.Describe().Router.Route(&call.Request)
		answer, _ := session.Call(&call)
		fmt.Println(method, answer.Status)
	}
	// Output:
	// GET 200
	// DELETE 204
	// GET 404
}

func loadAll(t *testing.T, path string) (captures []*evidence.Capture) {
	t.Helper()
	paths, err := evidence.List(path)
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range paths {
		capture, err := evidence.Load(path)
		if err != nil {
			t.Fatal(err)
		}
		captures = append(captures, capture)
	}
	return captures
}

func learnFrom(t *testing.T, captures []*evidence.Capture, options simulator.Options) *simulator.Simulator {
	t.Helper()
	env, err := simulator.New(t.Context(), captures, options)
	if err != nil {
		t.Fatal(err)
	}
	return env
}

func judgeAll(t *testing.T, env step.Environment, captures []*evidence.Capture, options compare.Options) *report.Report {
	t.Helper()
	var probes []compare.Probe
	for _, capture := range captures {
		probes = append(probes, compare.Loaded(capture))
	}
	result, err := compare.Run(t.Context(), env, probes, options)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestAnswersDoNotDependOnAProbesResponses(t *testing.T) {
	env := learnFrom(t, loadAll(t, gitea+"/capture.har.gz"), simulator.Options{})
	for _, probe := range loadAll(t, gitea+"/probes") {
		var calls []step.Call
		var answers [2][]string
		note := func(run int) pipeline.Stage[*step.Replayed, *step.Replayed] {
			return pipeline.Stage[*step.Replayed, *step.Replayed]{Name: "note", Run: func(_ context.Context, s *step.Replayed) (*step.Replayed, error) {
				calls = append(calls, s.Call)
				answers[run] = append(answers[run], fmt.Sprint(s.Answer.Outcome, s.Answer.Status, s.Answer.Body.Text))
				return s, nil
			}}
		}
		judgeAll(t, env, []*evidence.Capture{probe}, compare.Options{Stages: func(s *compare.Stages) { s.Replay = pipeline.Then(s.Replay, note(0)) }})

		blank := *probe
		blank.Records = slices.Clone(probe.Records)
		for i := range blank.Records {
			blank.Records[i].Status, blank.Records[i].Response, blank.Records[i].Headers = 599, evidence.Body{}, nil
		}
		judgeAll(t, env, []*evidence.Capture{&blank}, compare.Options{Stages: func(s *compare.Stages) {
			s.Translate.Run = func(_ context.Context, s *step.Routed) (*step.Translated, error) {
				return &step.Translated{Routed: s, Call: calls[s.Position]}, nil
			}
			s.Replay = pipeline.Then(s.Replay, note(1))
		}})
		if len(answers[0]) != len(probe.Records) || !slices.Equal(answers[0], answers[1]) {
			t.Errorf("%s: the answers changed when its responses were blanked", probe.Label)
		}
	}
}

func TestTheCorpusIsJudgedWholeAndAlikeOnEveryRun(t *testing.T) {
	folders, _ := filepath.Glob("../../../../shared/corpus/*")
	if len(folders) == 0 {
		t.Skip("../shared/corpus is not here")
	}
	for _, folder := range folders {
		captures, probes := loadAll(t, folder+"/capture.har.gz"), loadAll(t, folder+"/probes")
		env := learnFrom(t, captures, simulator.Options{})
		result := judgeAll(t, env, probes, compare.Options{Jobs: 1})
		records := 0
		for _, probe := range probes {
			records += len(probe.Records)
		}
		if s := result.Summary; s.Steps+s.Unobserved+s.BrowserTraffic != records {
			t.Errorf("%s: %d steps and %d others, of %d records", folder, s.Steps, s.Unobserved, records)
		}

		first, _ := json.Marshal(result)
		again, _ := json.Marshal(judgeAll(t, learnFrom(t, captures, simulator.Options{}), probes, compare.Options{Jobs: 7}))
		if !bytes.Equal(first, again) {
			t.Errorf("%s: a second run, with seven jobs, gives another report", folder)
		}
	}
}

func TestEveryFormOfTheSampleGivesOneResult(t *testing.T) {
	const samples = "../../../testdata/samples/"
	manifest, err := evidence.LoadManifest(samples + "manifest.evidence.json")
	if err != nil {
		t.Fatal(err)
	}
	first := ""
	for _, capture := range []string{"capture.har", "capture.evidence.json"} {
		for _, given := range []*evidence.Manifest{nil, manifest} {
			env := learnFrom(t, loadAll(t, samples+capture), simulator.Options{Manifest: given})
			for _, probe := range []string{"probe.har", "probe.evidence.json", "probe-browser.evidence.json"} {
				result := judgeAll(t, env, loadAll(t, samples+probe), compare.Options{Strict: true})
				text, _ := json.Marshal([]any{result.Environment.Name, result.Summary, result.Tools, result.Probes[0].Results, result.Probes[0].Unobserved})
				if first == "" {
					first = string(text)
				}
				if s := result.Summary; s.Steps != 12 || s.Equal < 8 || string(text) != first {
					t.Errorf("%s, %s, manifest %v:\n got %s\nfirst %s", capture, probe, given != nil, text, first)
				}
			}
		}
	}
}

func TestAFurtherCaptureAddsWhatTheFirstLacked(t *testing.T) {
	captures, probes := loadAll(t, gitea+"/capture.har.gz"), loadAll(t, gitea+"/probes")
	before := judgeAll(t, learnFrom(t, captures, simulator.Options{}), probes, compare.Options{})
	after := judgeAll(t, learnFrom(t, append(captures, loadAll(t, gitea+"/twins")...), simulator.Options{}), probes, compare.Options{})
	if after.Summary.Equal <= before.Summary.Equal || after.Summary.Categories.NoTool >= before.Summary.Categories.NoTool {
		t.Errorf("before: %+v\nafter: %+v", before.Summary, after.Summary)
	}
}

func TestStateSurvivesExportAndImport(t *testing.T) {
	env := learnFrom(t, loadAll(t, gitea+"/capture.har.gz"), simulator.Options{})
	state := env.NewSession().State()
	at := slices.IndexFunc(state.Entities, func(e simulator.Entity) bool { return e.Fields.Get("name").Text() == "bug" })
	if at < 0 || state.Entities[at].Collection != "/api/v1/repos/alice/shop/labels" {
		t.Fatalf("the label is at %d of %d entities", at, len(state.Entities))
	}
	list := func(session *simulator.Session) string {
		call := step.Call{Request: evidence.Request{Method: "GET", Path: "/api/v1/repos/alice/shop/labels"}}
		call.Match = env.Describe().Router.Route(&call.Request)
		answer, _ := session.Call(&call)
		return answer.Body.Text
	}
	session, want := env.NewSession(), list(env.NewSession())
	if err := session.SetState(state); err != nil || strings.TrimSpace(list(session)) != strings.TrimSpace(want) {
		t.Errorf("%v: got %s, want %s", err, list(session), want)
	}
	state.Entities = slices.Delete(state.Entities, at, at+1)
	if err := session.SetState(state); err != nil || strings.Contains(list(session), `"bug"`) {
		t.Errorf("%v: the label is still in %s", err, list(session))
	}
	state.Entities[0].Type = "/unknown"
	if err := session.SetState(state); err == nil || !strings.Contains(list(session), "enhancement") {
		t.Errorf("an unknown type gave %v, and left %s", err, list(session))
	}
}

func TestAStateWithOddKeysSurvivesExportAndImport(t *testing.T) {
	for capture, want := range map[string][]string{
		`GET /folders/a => 200 {"uid":"a","title":"Work"}
		 GET /folders => 200 [{"uid":"a","title":"Work"},{"uid":"b","title":"Play"}]
		 GET /folders?page=2 => 200 [{"uid":"","title":"General"}]`: {"a", "b", ""},
		`GET /books => 200 [{"id":1,"title":"Tides"}]
		 GET /books/1 => 200 {"id":1,"title":"Tides"}
		 GET /books/2 => 200 {"title":"Dunes"}
		 GET /books/3 => 200 {"title":"Ebb"}`: {"1", "2", "3"},
	} {
		session := lesson{capture: capture}.learn(t).NewSession()
		state := session.State()
		var ids []string
		for _, e := range state.Entities {
			ids = append(ids, e.ID)
		}
		if err := session.SetState(state); err != nil || !slices.Equal(ids, want) {
			t.Errorf("the ids are %q, want %q; import: %v", ids, want, err)
		}
	}
}

// FuzzLearn gives inference any capture, a call to a line: "METHOD URL|STATUS|REQUEST|RESPONSE". It must learn
// something, and answer the same calls in another order, without failing.
func FuzzLearn(f *testing.F) {
	f.Add(`GET /api/a?page=1&sort=-n|200||{"total":2,"items":[{"id":1,"n":"x","b_id":7,"url":"/a/1"},{"id":2,"n":"y","b_id":7,"url":"/a/2"}]}
GET /api/b|200||[{"id":7,"slug":"s","count":2,"tags":["t"]}]
GET /api/b/7/a|200||[{"id":1,"n":"x","b_id":7,"url":"/a/1"}]
POST /api/a|201|{"n":"z","b_id":7}|{"id":3,"n":"z","b_id":7,"url":"/a/3","at":"2026-01-01T00:00:00Z"}
PATCH /api/a/3|200|{"n":"w"}|{"id":3,"n":"w","b_id":7,"url":"/a/3"}
PUT /api/a|200|{"ids":[1,2],"n":"v"}|ok
POST /api/a|422|{}|{"error":"n is required"}
DELETE /api/a/3|204||
GET /api/a/3|404||{"error":"no 3"}`)
	f.Add(`PUT /db/k.json|201|{"v":1}|{"ok":true,"id":"k","rev":"1-9f86d081884c7d659a2feaa0c55ad015"}
GET /db/k.json|200||{"_id":"k","_rev":"1-9f86d081884c7d659a2feaa0c55ad015","v":1}
POST /graphql|200|{"operationName":"A","query":"query A{a}","variables":{"id":1}}|{"data":{"a":[{"id":"k"}]}}
GET /settings|200||{"a":{"b":1}}
PATCH /settings|200|{"a":{"b":2}}|null`)
	f.Fuzz(func(t *testing.T, text string) {
		capture := &evidence.Capture{}
		for line := range strings.Lines(text) {
			parts := append(strings.SplitN(strings.TrimSuffix(line, "\n"), "|", 4), "", "", "")
			method, url, _ := strings.Cut(parts[0], " /")
			path, query, _ := strings.Cut("/"+url, "?")
			record := evidence.Record{Ordinal: len(capture.Records), Origin: "http://app.test", Response: evidence.NewBody("application/json", parts[3])}
			_, _ = fmt.Sscan(parts[1], &record.Status) // anything else is no answer
			record.Request = evidence.Request{Method: "GET", Path: path, Query: query, Body: evidence.NewBody("application/json", parts[2])}
			if method != "" {
				record.Request.Method = method
			}
			capture.Records = append(capture.Records, record)
		}
		env := learnFrom(t, []*evidence.Capture{capture}, simulator.Options{})
		if err := env.Inspect().WriteText(io.Discard); err != nil {
			t.Fatal(err)
		}
		session := env.NewSession()
		for _, i := range []int{-1, 1} {
			for j := range capture.Records {
				call := step.Call{Request: capture.Records[(len(capture.Records)+i*j)%len(capture.Records)].Request}
				call.Match = env.Describe().Router.Route(&call.Request)
				if answer, _ := session.Call(&call); answer.Body.Kind == evidence.JSONBody && !json.Valid([]byte(answer.Body.Text)) {
					t.Errorf("%s %s answers %s", call.Request.Method, call.Request.Path, answer.Body.Text)
				}
			}
		}
		session.State()
	})
}
