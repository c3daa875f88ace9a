// Extension is fidelity with a stage, a pass and an environment of its own.
package main

import (
	"github.com/fidelity/fidelity/cmd/fidelity/cli"
	"github.com/fidelity/fidelity/pipeline"
	"github.com/fidelity/fidelity/pipeline/compare"
	"github.com/fidelity/fidelity/stages/step"
)

var extensions = cli.Extensions{
	Stages:       func(s *compare.Stages) { s.Route = pipeline.Then(skipHealthChecks, s.Route) },
	Passes:       []*step.Pass{emailCase},
	Environments: []cli.Environment{{Name: "mock", Doc: "our own mock, in this process", New: newMock}},
}

func main() { cli.Main(extensions) }
