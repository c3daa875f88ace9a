package compare_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/pipeline"
	"github.com/fidelity/fidelity/pipeline/compare"
	"github.com/fidelity/fidelity/stages/step"
)

// sabotaged returns a stage that calls trouble first.
func sabotaged[In pipeline.Placed, Out any](s pipeline.Stage[In, Out], trouble func() error) pipeline.Stage[In, Out] {
	run := s.Run
	s.Run = func(ctx context.Context, item In) (none Out, _ error) {
		if place := item.Place(); strings.HasPrefix(place, "second") && (!strings.Contains(place, "record") || strings.Contains(place, "record 150 ")) {
			if err := trouble(); err != nil {
				return none, err
			}
		}
		return run(ctx, item)
	}
	return s
}

func TestTroubleInAnyStageStopsTheRunAndNamesTheStep(t *testing.T) {
	live, other := sides(strings.Repeat("GET /a => {}\n", 400))
	load := compare.Loaded(live).Load
	probes := []compare.Probe{{Label: "first", Load: load}, {Label: "second", Load: load}, {Label: "third", Load: load}}
	for name, spoil := range map[string]func(*compare.Stages, func() error){
		"order":     func(s *compare.Stages, f func() error) { s.Order = sabotaged(s.Order, f) },
		"route":     func(s *compare.Stages, f func() error) { s.Route = sabotaged(s.Route, f) },
		"translate": func(s *compare.Stages, f func() error) { s.Translate = sabotaged(s.Translate, f) },
		"replay":    func(s *compare.Stages, f func() error) { s.Replay = sabotaged(s.Replay, f) },
		"learn":     func(s *compare.Stages, f func() error) { s.Learn = sabotaged(s.Learn, f) },
		"normalise": func(s *compare.Stages, f func() error) { s.Normalise = sabotaged(s.Normalise, f) },
		"diff":      func(s *compare.Stages, f func() error) { s.Diff = sabotaged(s.Diff, f) },
		"aggregate": func(s *compare.Stages, f func() error) { s.Aggregate = sabotaged(s.Aggregate, f) },
	} {
		place := "second: record 150 (GET /a): stage " + name
		if name == "order" || name == "aggregate" {
			place = "second: stage " + name
		}
		for want, trouble := range map[string]func(cancel func()) error{
			place + ": broken":      func(func()) error { return errors.New("broken") },
			place + ": panic: boom": func(func()) error { panic("boom") },
			"context canceled":      func(cancel func()) error { cancel(); return nil },
		} {
			ctx, cancel := context.WithCancel(t.Context())
			stages := func(s *compare.Stages) { spoil(s, func() error { return trouble(cancel) }) }
			if _, err := compare.Run(ctx, recorded(other), probes, compare.Options{Jobs: 2, Stages: stages}); err == nil || !strings.HasPrefix(err.Error(), want) {
				t.Errorf("got %v, want %s", err, want)
			}
			cancel()
		}
	}
}

func TestEveryUnreadableProbeIsNamed(t *testing.T) {
	live, other := sides("GET /a => {}")
	bad := func(name string) compare.Probe {
		return compare.Probe{Label: name, Load: func(context.Context) (*evidence.Capture, error) { return nil, errors.New(name + ": cut off") }}
	}
	probes := []compare.Probe{bad("a"), compare.Loaded(live), bad("c")}
	if _, err := compare.Run(t.Context(), recorded(other), probes, compare.Options{}); err == nil || err.Error() != "a: cut off\nc: cut off" {
		t.Errorf("got %v", err)
	}
	r, err := compare.Run(t.Context(), recorded(other), probes, compare.Options{KeepGoing: true})
	if err != nil || r.Status != "incomplete" || r.Summary.Equal != 1 || r.Probes[2].Failure != "c: cut off" {
		t.Errorf("got %+v, %v", r, err)
	}
}

// A spy is an environment that notes the calls it gets.
type spy struct {
	step.Environment
	calls *[]string
}

type spySession struct {
	step.Session
	calls *[]string
}

func (s spy) Open(ctx context.Context, script step.Script) (step.Session, error) {
	session, err := s.Environment.Open(ctx, script)
	return spySession{session, s.calls}, err
}

func (s spySession) Answer(ctx context.Context, call *step.Call) (step.Answer, error) {
	r := call.Request
	*s.calls = append(*s.calls, strings.TrimSpace(strings.TrimSuffix(r.Path+"?"+r.Query, "?")+" "+r.Body.Text))
	return s.Session.Answer(ctx, call)
}

func TestRequestsAreTranslated(t *testing.T) {
	const taught = writers + books + `GET /docs/a => {"id":"` + uuids1 + `","rev":"1-` + hashes1 + `"}` + "\n"
	for _, c := range []struct {
		call   string
		strict bool
	}{
		{call: `/writers/«1|2»/books/«1|3»`},
		{call: `/shelves/1?page=2&limit=1&year=2`},
		{call: `/books?writer=«2|3»&id=«1,2|3,4»&writerId_ne=«3|4»&filter[writer][_eq]=«1|2»&writer__id=«1|2»&writer_id=eq.«1|2»`},
		{call: `/books?filter=«{"writer":{"_in":[1]},"pages":2}|%7B%22writer%22%3A%7B%22_in%22%3A%5B2%5D%7D,%22pages%22%3A2%7D»`},
		{call: `/books {"writer":«1|2»,"writers":["«2|3»"],"parent":«1|3»,"pages":1,"ids":[«2|4»],"by":{"writer":{"id":«3|4»}}}`},
		{call: `/books [«1,2|3,4»]`},
		{call: `/docs/` + uuids1 + `?rev=1-` + hashes1 + ` {"` + uuids1 + `":"«https://live.test|http://other.test:8080»/books/«2|4»"}`},
		{call: `/x/«1|2»?a=«1|2»&page=1 {"1":[«1|2»,"«1|2»","#1"]}`, strict: true},
		{call: `/books {"ids":[«1|3»],"writer":«1|2»}`, strict: true},
	} {
		live, other := sides(taught + "PUT " + c.call + " => {}")
		var calls []string
		run(t, spy{recorded(other), &calls}, compare.Options{Strict: c.strict}, live)
		last := other.Records[3].Request
		if want := strings.TrimSpace(strings.TrimSuffix(last.Path+"?"+last.Query, "?") + " " + last.Body.Text); calls[3] != want {
			t.Errorf("got  %s\nwant %s", calls[3], want)
		}
	}
}

func TestAPassOfYourOwnCanMapIDs(t *testing.T) {
	tickets := &step.Pass{Name: "tickets", Excuse: func(p *step.Place) bool { return p.Field() == "serial" && p.Identify("tickets") }}
	for _, strict := range []bool{false, true} {
		live, other := sides(`GET /a => {"serial":«5|9»}` + "\n" + `GET /tickets/«5|9» => {"serial":«5|8»}`)
		var calls []string
		r := run(t, spy{recorded(other), &calls}, compare.Options{Strict: strict, With: []*step.Pass{tickets}}, live)
		if got := differences(r); got != "1 value /serial" || calls[1] != "/tickets/9" {
			t.Errorf("strict %v: got %q after %v", strict, got, calls)
		}
	}
}
