package main

import (
	"strings"
	"testing"

	"github.com/fidelity/fidelity/cmd/fidelity/cli"
)

func TestTheCommandLineHasTheExtensions(t *testing.T) {
	const run = "compare --environment mock --probe testdata/users.har"
	for args, wants := range map[string][]string{
		run:                                 {"3 of 4 steps", "email-case 2", "1 health-check", "live 404, env 200"},
		run + " --no-pass email-case":       {"1 of 4 steps"},
		run + " --strict":                   {"1 of 4 steps"},
		run + " --strict --pass email-case": {"3 of 4 steps"},
		"compare --help":                    {"differ only in case", "our own mock"},
	} {
		var out strings.Builder
		status := cli.Run(t.Context(), extensions, strings.Fields(args), nil, &out, &out)
		for _, want := range wants {
			if status != 0 || !strings.Contains(out.String(), want) {
				t.Errorf("%s: want %q, got status %d and\n%s", args, want, status, &out)
			}
		}
	}
}
