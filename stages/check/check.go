// Package check shows each step to the checks, and holds the built-in ones.
//
// The checks run at the end of the sixth stage, while the step is still the only one in flight. Any earlier, the passes
// would not have taught the id map this step's ids. Any later, the next step would be changing it.
package check

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/fidelity/fidelity/pipeline"
	"github.com/fidelity/fidelity/stages/report"
	"github.com/fidelity/fidelity/stages/step"
)

// namePattern is also that of a category in the report's schema.
var namePattern = regexp.MustCompile(`^[a-z][a-z0-9]*(-[a-z0-9]+)*$`)

// Validate says why a check cannot be used, or returns nil.
func Validate(c *step.Check) error {
	switch {
	case c == nil || c.Look == nil:
		return errors.New("a check needs a Look function")
	case !namePattern.MatchString(c.Name):
		return fmt.Errorf("check %q: a name is lower-case words joined by hyphens", c.Name)
	case report.Category(c.Name).IsBuiltIn():
		return fmt.Errorf("check %q: the name is that of a built-in category", c.Name)
	}
	return nil
}

// Stage returns the stage that runs one check, and adds what it finds to the step's remarks.
func Stage(c *step.Check) pipeline.Stage[*step.Normalised, *step.Normalised] {
	run := func(_ context.Context, s *step.Normalised) (*step.Normalised, error) {
		if s.LeftOut != "" || s.Call.Tool == nil || s.Answer.Outcome != step.Answered {
			return s, nil // There are not two answers to look at.
		}
		for _, remark := range c.Look(s) {
			if !isPointer(remark.Pointer) || !isPointer(remark.Pattern) {
				return nil, errors.New(`a remark's pointer and pattern are empty, or start with "/"`)
			}
			remark.Check = c.Name
			s.Remarks = append(s.Remarks, remark)
		}
		return s, nil
	}
	return pipeline.Stage[*step.Normalised, *step.Normalised]{Name: "check " + c.Name, Run: run}
}

func isPointer(text string) bool { return text == "" || strings.HasPrefix(text, "/") }
