package cli

import (
	"flag"
	"strings"
	"testing"

	"github.com/fidelity/fidelity/stages/step"
)

func TestExtensionsThatAreRefused(t *testing.T) {
	const probe = "../../../testdata/samples/probe.har"
	flagNamed := func(name string) Extensions {
		return Extensions{Flags: func(set *flag.FlagSet) { set.Bool(name, false, "") }}
	}
	for want, ext := range map[string]Extensions{
		"--listen, but the name is taken": flagNamed("listen"),
		"--config, but the name is taken": flagNamed("config"),
		"a check needs a Look function":   {Checks: []*step.Check{nil}},
		"may hold a credential":           {Headers: []string{"Set-Cookie"}},
	} {
		var out strings.Builder
		status := Run(t.Context(), ext, []string{"diff", probe, probe}, nil, &out, &out)
		if status != statusError || !strings.Contains(out.String(), want) {
			t.Errorf("want %q, got status %d and %s", want, status, &out)
		}
	}
}
