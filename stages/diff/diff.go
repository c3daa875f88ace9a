// Package diff is the seventh stage: it turns what the passes left into the report's differences, and applies the
// ignore rules.
package diff

import (
	"context"
	"strconv"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/pipeline"
	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/internal/show"
	"github.com/fidelity/fidelity/stages/report"
	"github.com/fidelity/fidelity/stages/step"
)

// Options configures the stage.
type Options struct {
	// Ignore holds the user's rules, and Noise those that twin recordings taught.
	Ignore, Noise []Rule
	// ShowSecrets leaves credentials unmasked.
	ShowSecrets bool
	// Strict keeps the start of a long value, and not the place of its change.
	Strict bool
}

// Stage returns the stage. Its rules, in order:
//
//  1. A call with no tool, one that is not served and one that is refused each have that one difference.
//  2. If only the environment failed, and the path held a value that it does not know, that is an unmapped-id.
//  3. The statuses must be equal. The bodies are compared either way, unless one is large or was not recorded.
//  4. No body equals JSON null. Bytes compare with bytes or text. Bodies of other kinds differ at the root.
//  5. Two JSON bodies, or two texts, differ wherever no pass excused them.
func Stage(options Options) pipeline.Stage[*step.Normalised, *step.Judged] {
	return pipeline.Stage[*step.Normalised, *step.Judged]{Name: "diff", Run: newDiffer(options).judge}
}

type differ struct {
	Options
	show  show.Style
	noise ruleIndex
}

func newDiffer(options Options) differ {
	return differ{options, show.Style{Secrets: options.ShowSecrets, Strict: options.Strict}, indexRules(options.Noise)}
}

func (d differ) judge(_ context.Context, s *step.Normalised) (*step.Judged, error) {
	out := &step.Judged{Replayed: s.Replayed, Differences: d.differences(s)}
	d.applyRules(out)
	return out, nil
}

func (d differ) differences(s *step.Normalised) []step.Difference {
	switch {
	case s.LeftOut != "":
		return nil
	case s.Call.Tool == nil:
		return []step.Difference{whole(report.NoTool, "", "")}
	case s.Answer.Outcome == step.NotServed:
		return []step.Difference{whole(report.NotServed, "", "")}
	case s.Answer.Outcome == step.Refused:
		return []step.Difference{whole(report.Refused, "", d.show.Reason(s.Answer.Reason))}
	}
	live, env := s.Sides()
	found := statusDifferences(s, live, env)
	if !s.StatusOnly && s.Places == nil && !sameWhole(live.Body, env.Body) {
		liveValue, envValue := d.show.Bodies(live.Body, env.Body)
		found = append(found, whole(report.Value, liveValue, envValue))
	}
	for i := range s.Findings {
		found = append(found, d.describe(&s.Findings[i]))
	}
	return found
}

// whole returns a difference that has no pointer, as it is about the call, the status or the whole body.
func whole(category report.Category, live, env string) step.Difference {
	return step.Difference{Difference: report.Difference{Category: category, Live: live, Env: env}}
}

func statusDifferences(s *step.Normalised, live, env step.Side) []step.Difference {
	if live.Status == env.Status {
		return nil
	}
	status := whole(report.Status, strconv.Itoa(live.Status), statusText(env.Status))
	if s.UnknownID && delivered(live) && !delivered(env) {
		return []step.Difference{whole(report.UnmappedID, "", ""), status}
	}
	return []step.Difference{status}
}

func delivered(side step.Side) bool { return protocol.Delivered(side.Request, side.Status, side.Body) }

func statusText(status int) string {
	if status == 0 {
		return "null"
	}
	return strconv.Itoa(status)
}

// sameWhole compares bodies that are not walked.
func sameWhole(live, env evidence.Body) bool {
	isNone := func(b evidence.Body) bool {
		return b.Kind == evidence.NoBody || b.Kind == evidence.UnrecordedBody || b.JSON.Kind() == jsonview.Null
	}
	if isNone(live) || isNone(env) {
		return isNone(live) && isNone(env)
	}
	return live.Kind != evidence.JSONBody && env.Kind != evidence.JSONBody && live.Text == env.Text
}

func (d differ) describe(f *step.Finding) step.Difference {
	out := step.Difference{
		Difference: report.Difference{Category: f.Category, Pointer: f.Pointer},
		Pattern:    f.Pattern, EnvPointer: f.EnvPointer, ExcusedBy: f.ExcusedBy, Trial: f.Trial,
	}
	if f.ExcusedBy == "" || f.Trial != nil {
		out.Live, out.Env = d.show.Sides(f.Category, f.Live, f.Env, f.Paired, f.Secret)
	}
	return out
}

// applyRules marks the differences that a rule covers. One that a pass excused is marked too, as its trial may fail.
func (d differ) applyRules(s *step.Judged) {
	for i := range s.Differences {
		if difference := &s.Differences[i]; difference.IgnoredBy == "" {
			difference.IgnoredBy = d.ignoredBy(s.Translated, difference)
		}
	}
}

func (d differ) ignoredBy(s *step.Translated, difference *step.Difference) string {
	for i := range d.Ignore {
		if d.Ignore[i].excuses(s, difference) {
			return "ignore " + d.Ignore[i].text
		}
	}
	if d.noise.excuses(s, difference) {
		return "noise"
	}
	return ""
}
