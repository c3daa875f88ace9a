package simulator

import (
	"cmp"
	"context"
	"regexp"
	"slices"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/pipeline"
	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/learn"
	"github.com/fidelity/fidelity/stages/normalise"
	"github.com/fidelity/fidelity/stages/order"
	"github.com/fidelity/fidelity/stages/replay"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
	"github.com/fidelity/fidelity/stages/report"
	"github.com/fidelity/fidelity/stages/route"
	"github.com/fidelity/fidelity/stages/step"
	"github.com/fidelity/fidelity/stages/translate"
)

// restate rewrites a further capture in the ids of the first, from which s was learned, so that both start from one
// state. It replays the capture as if it were a probe, and takes the id map that the judge finds.
func (s *Simulator) restate(ctx context.Context, capture *evidence.Capture) (*evidence.Capture, error) {
	steps, err := s.judgeAsProbe(ctx, capture, s.NewSession())
	if err != nil {
		return nil, err
	}
	// Only now is the id map whole, so that an early answer can use what a later step taught.
	restated := &evidence.Capture{Label: capture.Label, ID: capture.ID}
	for _, judged := range steps {
		record := *judged.Record
		record.Origin, record.Request, record.Response = s.model.Origin, judged.Call.Request, s.restatedAnswer(judged)
		record.Headers = slices.Clone(record.Headers)
		for i := range record.Headers {
			record.Headers[i].Value, _ = translated(judged, nil, record.Headers[i].Value)
		}
		restated.Records = append(restated.Records, record)
	}
	return restated, nil
}

// anyBodySize is a limit that no body reaches: every answer must be read for its ids.
const anyBodySize = 1 << 30

// judgeAsProbe runs a capture's calls through the stages from order to normalise.
func (s *Simulator) judgeAsProbe(ctx context.Context, capture *evidence.Capture, session *Session) ([]*step.Normalised, error) {
	passes := slices.Concat(normalise.StrictPasses(), normalise.OptionalPasses())
	probe := &step.Probe{Capture: capture, Origin: capture.Origin(), Router: s.description.Router, Session: session}
	probe.Memory = learn.Memories(s.description, learn.Options{Passes: passes, MaxBody: anyBodySize, Details: true})(probe)
	call := pipeline.Then(pipeline.Then(route.Stage(), translate.Stage()), replay.Stage())
	stages := pipeline.Then(pipeline.Then(call, learn.Stage()), normalise.Stage(passes))

	ordered, err := order.Stage().Apply(ctx, probe)
	if err != nil {
		return nil, err
	}
	var steps []*step.Normalised
	for _, next := range ordered {
		if !next.IsMade() {
			continue
		}
		judged, err := stages.Apply(ctx, next)
		if err != nil || ctx.Err() != nil {
			return nil, cmp.Or(err, ctx.Err())
		}
		steps = append(steps, judged)
	}
	return steps, nil
}

// restatedAnswer takes the environment's value wherever the judge paired two ids, and translates by name in the
// parts that the environment did not answer alike.
func (s *Simulator) restatedAnswer(judged *step.Normalised) evidence.Body {
	body := judged.Record.Response
	if body.Kind == evidence.TextBody {
		body.Text, _ = translated(judged, nil, body.Text)
	}
	if body.Kind != evidence.JSONBody {
		return body
	}
	r := restater{judged: judged, paired: map[jsonview.Value]jsonview.Value{}, unlike: map[jsonview.Value]bool{}}
	for _, f := range judged.Findings {
		switch {
		case f.ExcusedBy == "":
			r.unlike[f.Live] = r.unlike[f.Live] || f.Category != report.Order
		case f.Live.IsScalar() && !s.isTimeOfWrite(f.Env):
			r.paired[f.Live] = f.Env
		}
	}
	source := judged.Answer.Source
	answeredAlike := judged.Places != nil && (source == step.FromState || source == step.FromSameCall)
	r.write(body.JSON, nil, !answeredAlike)
	body.JSON = r.out.Finish()
	body.Text = body.JSON.Raw()
	return body
}

// isTimeOfWrite reports whether the simulator's clock made a value. The capture keeps its own time in its place.
func (s *Simulator) isTimeOfWrite(v jsonview.Value) bool {
	instant, _, isClock := model.ParseTime(v)
	return isClock && !instant.Before(s.model.Start)
}

// A restater writes one recorded answer anew.
type restater struct {
	judged *step.Normalised
	// paired holds the environment's value for each recorded one that the judge excused.
	paired map[jsonview.Value]jsonview.Value
	// unlike has the recorded parts that the environment did not answer alike.
	unlike map[jsonview.Value]bool
	out    jsonview.Builder
}

// write restates a value. names holds the members that lead to it, and unlike says that it is in such a part.
func (r *restater) write(v jsonview.Value, names []string, unlike bool) {
	unlike = unlike || r.unlike[v]
	kind := v.Kind()
	switch {
	case r.paired[v].Exists():
		r.out.Value(r.paired[v])
	case kind == jsonview.Object:
		r.out.BeginObject()
		for key, member := range v.Members() {
			r.out.Key(key)
			r.write(member, append(names, key), unlike)
		}
		r.out.End()
	case kind == jsonview.Array:
		r.out.BeginArray()
		for _, element := range v.Elements() {
			r.write(element, names, unlike)
		}
		r.out.End()
	case unlike:
		r.out.Value(r.translatedByName(v, names))
	default:
		r.out.Value(v)
	}
}

// translatedByName returns a scalar that may be an id, such as that of "author_id", as the environment has it.
func (r *restater) translatedByName(v jsonview.Value, names []string) jsonview.Value {
	mayBeID := v.Kind() == jsonview.Number || v.Kind() == jsonview.String
	if !mayBeID || len(names) == 0 {
		return v
	}
	text, changed := translated(r.judged, names, v.Text())
	if !changed {
		return v
	}
	return model.Cast(model.Str(text), v.Kind())
}

var word = regexp.MustCompile(`[\w-]+`)

// translated returns a value of an answer in the environment's ids. An error's text may repeat the path's values.
func translated(judged *step.Normalised, names []string, live string) (string, bool) {
	if env, ok := translate.Value(judged.Probe, judged.Live, names, live); ok {
		return env, env != live
	}
	record := judged.Record
	failed := protocol.Of(&record.Request).DecodeAnswer(record.Status, record.Response).Outcome.Failed()
	if !failed || len(judged.Live.Args) != len(judged.Call.Args) {
		return live, false
	}
	env := word.ReplaceAllStringFunc(live, func(w string) string {
		if at := slices.Index(judged.Live.Args, w); at >= 0 {
			return judged.Call.Args[at]
		}
		return w
	})
	return env, env != live
}
