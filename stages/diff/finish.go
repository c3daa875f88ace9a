package diff

import (
	"context"
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/pipeline"
	"github.com/fidelity/fidelity/stages/internal/secret"
	"github.com/fidelity/fidelity/stages/internal/structure"
	"github.com/fidelity/fidelity/stages/report"
	"github.com/fidelity/fidelity/stages/step"
)

// Finish returns a stage that runs the given one, adds the checks' remarks to its differences, and applies the rules
// to them all. So a stage that takes the place of [Stage], or adds differences after it, loses neither.
func Finish(stage pipeline.Stage[*step.Normalised, *step.Judged], options Options) pipeline.Stage[*step.Normalised, *step.Judged] {
	d, run := newDiffer(options), stage.Run
	stage.Run = func(ctx context.Context, s *step.Normalised) (*step.Judged, error) {
		out, err := run(ctx, s)
		if err != nil {
			return nil, err
		}
		remarks := make([]step.Difference, len(s.Remarks))
		for i := range s.Remarks {
			remarks[i] = d.describeRemark(s, &s.Remarks[i])
		}
		// They go before the places in the bodies, which may be many, and of which they may be the reason.
		at := slices.IndexFunc(out.Differences, func(d step.Difference) bool { return d.IsInBody() })
		if at < 0 {
			at = len(out.Differences)
		}
		out.Differences = slices.Insert(out.Differences, at, remarks...)
		d.applyRules(out)
		return out, nil
	}
	return stage
}

func (d differ) describeRemark(s *step.Normalised, r *step.Remark) step.Difference {
	live, env, message := r.Live, r.Env, r.Message
	if !d.ShowSecrets && (isCredential(r) || isPairedCredential(s, r)) {
		// The place is at or below a credential, so the values are one, also where the message quotes them.
		message = maskIn(message, live, env)
		live, env = maskIn(live, live), maskIn(env, env)
	}
	live, env = d.show.Texts(live, env)
	out := step.Difference{Remark: r, Pattern: d.show.Text(r.Pattern), Difference: report.Difference{
		Category: report.Category(r.Check), Pointer: d.show.Text(r.Pointer),
		Live: live, Env: env, Message: d.show.Message(message),
	}}
	if out.Pattern == "" {
		out.Pattern = patternOf(out.Pointer)
	}
	if r.InBody {
		out.EnvPointer = out.Pointer
	}
	return out
}

func isCredential(r *step.Remark) bool {
	tokens := strings.Split(r.Pointer, "/")
	isGrant := func(value string) bool {
		parameter := tokens[len(tokens)-1] + "=" + value
		return secret.Grants(parameter) != parameter
	}
	return slices.ContainsFunc(tokens, secret.IsName) || isGrant(r.Live) || isGrant(r.Env)
}

// isPairedCredential reports whether a remark on a request's body is at the value of {"name": "password", "value": …}.
func isPairedCredential(s *step.Normalised, r *step.Remark) bool {
	pointer, inRequest := strings.CutPrefix(r.Pointer, "/body")
	last := strings.LastIndexByte(pointer, '/')
	if !inRequest || last < 0 || !strings.EqualFold(pointer[last:], "/value") {
		return false
	}
	isSecretIn := func(side step.Side) bool {
		pair := structure.Of(side.Request.Body).At(pointer[:last])
		return secret.IsMember(pair, pair.At(pointer[last:]))
	}
	live, env := s.Sides()
	return isSecretIn(live) || isSecretIn(env)
}

// patternOf puts "*" for each index and id in a pointer: /items/3/due becomes /items/*/due.
func patternOf(pointer string) string {
	tokens := strings.Split(pointer, "/")
	for i, token := range tokens {
		if evidence.FormatRule(token) != "" {
			tokens[i] = "*"
		}
	}
	return strings.Join(tokens, "/")
}

// maskIn masks each of the values in a text. The longer goes first, since it may hold the shorter.
func maskIn(text string, values ...string) string {
	slices.SortFunc(values, func(a, b string) int { return len(b) - len(a) })
	for _, value := range values {
		if value != "" {
			text = strings.ReplaceAll(text, value, secret.Mask)
		}
	}
	return text
}
