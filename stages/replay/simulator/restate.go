package simulator

import (
	"cmp"
	"context"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/pipeline"
	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/internal/scalar"
	"github.com/fidelity/fidelity/stages/learn"
	"github.com/fidelity/fidelity/stages/normalise"
	"github.com/fidelity/fidelity/stages/order"
	"github.com/fidelity/fidelity/stages/replay"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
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
	times := s.seedTimesOf(steps)
	for _, judged := range steps {
		r := &restater{judged: judged, call: s.nearestTool(judged), times: times}
		record := *judged.Record
		record.Origin, record.Request, record.Response = s.model.Origin, r.request(), r.answer()
		record.Headers = slices.Clone(record.Headers)
		for i := range record.Headers {
			record.Headers[i].Value, _ = r.translated(nil, record.Headers[i].Value)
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

// nearestTool returns a call's tool or, if the first capture has none for it, that of a read at its path, which is about
// the same collection.
func (s *Simulator) nearestTool(judged *step.Normalised) evidence.Match {
	if judged.Live.Tool != nil {
		return judged.Live
	}
	return s.description.Router.Route(&evidence.Request{Method: http.MethodGet, Path: judged.Record.Request.Path})
}

// A restater writes one recorded call anew.
type restater struct {
	judged *step.Normalised
	call   evidence.Match
	times  seedTimes
	// paired holds the environment's value for each recorded one that the judge excused.
	paired map[jsonview.Value]jsonview.Value
	// unlike has the recorded parts that the environment did not answer alike.
	unlike map[jsonview.Value]bool
	out    jsonview.Builder
}

// request returns the translated request. It also translates what the judge does not: a key that is only a part of a
// path's value, the body of a call with no tool, and the times that are sent back.
func (r *restater) request() evidence.Request {
	request, live := r.judged.Call.Request, &r.judged.Record.Request
	segments := strings.Split(request.Path, "/")
	for i, segment := range segments {
		if scalar.LooksRandomAlone(segment) && strings.Contains(live.Path, segment) {
			segments[i], _ = r.translated([]string{"id"}, segment)
		}
	}
	request.Path = strings.Join(segments, "/")
	if live.Body.Kind != evidence.JSONBody || request.Body.Kind != evidence.JSONBody {
		return request
	}
	at := place{}
	if args := r.call.Args; len(args) > 0 {
		at.owner = args[len(args)-1]
	}
	// The recorded body is written, with the judge's values in the places where it has any.
	r.paired, r.unlike = map[jsonview.Value]jsonview.Value{}, nil
	r.pairTranslated(live.Body.JSON, request.Body.JSON)
	at.unlike = r.judged.Live.Tool == nil
	request.Body = r.rewritten(live.Body, at)
	return request
}

// pairTranslated notes the scalars of a body that the judge rewrote. An object keyed by ids is taken as a whole.
func (r *restater) pairTranslated(live, translated jsonview.Value) {
	if live.Raw() == translated.Raw() {
		return
	}
	if live.IsScalar() || !layout.SameNames(live, translated) {
		r.paired[live] = translated
		return
	}
	for a, b := live.First(), translated.First(); a.Exists(); a, b = a.Next(), b.Next() {
		r.pairTranslated(a, b)
	}
}

// answer takes the environment's value wherever the judge paired two ids, and translates by name in the parts that the
// environment did not answer alike.
func (r *restater) answer() evidence.Body {
	judged := r.judged
	body := judged.Record.Response
	if body.Kind == evidence.TextBody {
		body.Text, _ = r.translated(nil, body.Text)
	}
	if body.Kind != evidence.JSONBody {
		return body
	}
	r.paired, r.unlike = pairedValues(judged), map[jsonview.Value]bool{}
	for _, f := range judged.Findings {
		if f.ExcusedBy == "" && f.Category != report.Order {
			r.unlike[f.Live] = true
		}
	}
	source := judged.Answer.Source
	answeredAlike := judged.Places != nil && (source == step.FromState || source == step.FromSameCall)
	return r.rewritten(body, place{unlike: !answeredAlike})
}

// pairedValues returns the environment's value for each recorded scalar that the judge excused.
func pairedValues(judged *step.Normalised) map[jsonview.Value]jsonview.Value {
	paired := map[jsonview.Value]jsonview.Value{}
	for _, f := range judged.Findings {
		if f.ExcusedBy != "" && f.Live.IsScalar() {
			paired[f.Live] = f.Env
		}
	}
	return paired
}

// A place is where in a body a value is.
type place struct {
	// names holds the members that lead to it, and owner is the recorded id of the row that it is in.
	names []string
	owner string
	// unlike says that the judge has not paired the values here.
	unlike bool
}

func (r *restater) rewritten(body evidence.Body, at place) evidence.Body {
	r.write(body.JSON, at)
	body.JSON = r.out.Finish()
	body.Text = body.JSON.Raw()
	return body
}

func (r *restater) write(v jsonview.Value, at place) {
	at.unlike, at.owner = at.unlike || r.unlike[v], ownerOf(v, at.owner)
	kind := v.Kind()
	switch {
	case layout.IsTime(v):
		r.out.Value(r.times.restated(at.owner, v))
	case r.paired[v].Exists():
		r.out.Value(r.paired[v])
	case kind == jsonview.Object:
		r.out.BeginObject()
		for key, member := range v.Members() {
			inner := at
			inner.names = append(at.names, key)
			r.out.Key(key)
			r.write(member, inner)
		}
		r.out.End()
	case kind == jsonview.Array:
		r.out.BeginArray()
		for _, element := range v.Elements() {
			r.write(element, at)
		}
		r.out.End()
	case at.unlike:
		r.out.Value(r.translatedByName(v, at.names))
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
	if len(names) == 1 && names[0] == "keys" {
		names = []string{"id"} // They name rows of the call's own collection.
	}
	text, changed := r.translated(names, v.Text())
	if !changed {
		return v
	}
	return model.Cast(model.Str(text), v.Kind())
}

var word = regexp.MustCompile(`[\w-]+`)

// translated returns a value in the environment's ids. An error's text may repeat the path's values.
func (r *restater) translated(names []string, live string) (string, bool) {
	judged := r.judged
	if env, ok := translate.Value(judged.Probe, r.call, names, live); ok {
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
