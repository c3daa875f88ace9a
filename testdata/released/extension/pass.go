package main

import (
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/step"
)

var emailCase = &step.Pass{
	Name: "email-case",
	Doc:  "email addresses that differ only in case",
	Excuse: func(p *step.Place) bool {
		live, env := p.Values()
		return p.Field() == "email" && live.Kind() == jsonview.String && env.Kind() == jsonview.String &&
			strings.EqualFold(live.Text(), env.Text())
	},
}
