package simulator

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/safetext"
	"github.com/fidelity/fidelity/stages/internal/secret"
	"github.com/fidelity/fidelity/stages/step"
)

// A RulesCheck says how a rules file fares on the captures that it corrects. Credentials in it are masked.
type RulesCheck struct {
	File string `json:"file"`
	// Unmatched says which declarations matched nothing.
	Unmatched []string `json:"unmatched"`
	// Calls counts those of all the captures, and Mended those that are answered as recorded only with the file.
	Calls  int `json:"calls"`
	Mended int `json:"mended"`
	// Contradictions lists the calls that are not answered as recorded, though they are without the file, or though
	// one of its handlers answers them.
	Contradictions []Contradiction `json:"contradictions"`
}

// A Contradiction is a recorded call to which the rules give another answer.
type Contradiction struct {
	Entry
	// Call is the method and the path.
	Call string `json:"call"`
	// Handler is the file and the line of the tool's handler, or "" if it has none.
	Handler    string `json:"handler,omitempty"`
	Difference string `json:"difference"`
}

// CheckRules makes the captures' calls again, with the rules file and without, and judges the answers. It learns the
// application a second time. It returns nil if there is no rules file.
func (s *Simulator) CheckRules(ctx context.Context) (*RulesCheck, error) {
	if s.corrections == nil {
		return nil, nil
	}
	options := s.corrections.options
	options.Rules, options.Log, options.Timer = nil, options.Log.V(1), nil
	plain, err := learnFrom(ctx, s.corrections.captures, options)
	if err != nil {
		return nil, err
	}
	check := &RulesCheck{File: s.description.Rules, Unmatched: append([]string{}, s.UnmatchedRules()...), Contradictions: []Contradiction{}}
	for i := range s.corrections.captures {
		if err := s.checkCapture(ctx, check, plain, i); err != nil {
			return nil, s.masker().Error(err)
		}
	}
	s.masker().All(check)
	return check, nil
}

func (s *Simulator) checkCapture(ctx context.Context, check *RulesCheck, plain *Simulator, index int) error {
	var runs [2][]*step.Normalised
	for i, simulator := range []*Simulator{s, plain} {
		session := simulator.NewSession()
		session.state.LeaveScript() // Otherwise each call would get its own recording.
		steps, err := simulator.judgeAsProbe(ctx, s.corrections.captures[index], session)
		if err != nil {
			return err
		}
		runs[i] = steps
	}
	wrongWithout := map[int]bool{}
	for _, judged := range runs[1] {
		wrongWithout[judged.Record.Ordinal] = firstDifference(judged) != ""
	}
	for _, judged := range runs[0] {
		check.Calls++
		record, handler := judged.Record, ""
		if call := judged.Call; call.Tool != nil && !s.tools[call.Index].Served() {
			continue // To withhold an answer is not to give a wrong one.
		} else if call.Tool != nil && s.tools[call.Index].byRules != nil {
			handler = s.tools[call.Index].byRules.At
		}
		switch difference := firstDifference(judged); {
		case difference == "" && wrongWithout[record.Ordinal]:
			check.Mended++
		case difference != "" && (handler != "" || !wrongWithout[record.Ordinal]):
			check.Contradictions = append(check.Contradictions, Contradiction{
				Entry: Entry{Capture: index, Ordinal: record.Ordinal}, Handler: handler, Difference: difference,
				Call: record.Request.Method + " " + secret.Text(record.Request.Path),
			})
		}
	}
	return nil
}

// firstDifference says how an answer is not the recorded one, or is "" if it is.
func firstDifference(judged *step.Normalised) string {
	answer := &judged.Answer
	if answer.Outcome != step.Answered {
		return "not answered: " + secret.Sentence(answer.Reason)
	}
	if answer.Status != judged.Record.Status {
		return fmt.Sprintf("status: recorded %d, answered %d", judged.Record.Status, answer.Status)
	}
	for _, f := range judged.Findings {
		if f.ExcusedBy != "" {
			continue
		}
		where := string(f.Category) + " at " + cmp.Or(f.Pointer, "/")
		if f.Secret {
			return where
		}
		return where + ": recorded " + brief(f.Live) + ", answered " + brief(f.Env)
	}
	if recorded := judged.Record.Response; !judged.StatusOnly && judged.Places == nil && recorded.Text != answer.Body.Text {
		return "the body is not the recorded one"
	}
	return ""
}

func brief(v jsonview.Value) string {
	const most = 60
	if !v.Exists() {
		return "nothing"
	}
	return safetext.Clip(string(secret.AppendJSON(nil, v, 2*most)), most)
}

// WriteText writes the check for a person, and an empty line after it.
func (c *RulesCheck) WriteText(w io.Writer) error {
	lines := []string{fmt.Sprintf("%s contradicts %d of %s, and mends %d", c.File, len(c.Contradictions), count(c.Calls, "recorded call"), c.Mended)}
	for _, text := range c.Unmatched {
		lines = append(lines, "  "+text)
	}
	for _, x := range c.Contradictions {
		line := "  " + x.Call + citation([]Entry{x.Entry}) + "  " + x.Difference
		if x.Handler != "" {
			line += "  (handler at " + x.Handler + ")"
		}
		lines = append(lines, line)
	}
	for i := range lines {
		lines[i] = safetext.Terminal(lines[i])
	}
	_, err := io.WriteString(w, strings.Join(lines, "\n")+"\n\n")
	return err
}
