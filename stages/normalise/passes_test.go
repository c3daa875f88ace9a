package normalise_test

import (
	"fmt"
	"go/build"
	"path/filepath"
	"strings"
	"testing"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/pipeline/compare"
	"github.com/fidelity/fidelity/stages/internal/judgetest"
	"github.com/fidelity/fidelity/stages/internal/names"
	"github.com/fidelity/fidelity/stages/normalise"
	"github.com/fidelity/fidelity/stages/step"
)

func TestAPassUnderAnotherNameGivesTheSameVerdicts(t *testing.T) {
	for _, probe := range []string{"01-reads.har.gz", "02-*", "03-*"} {
		load := func(folder string) *evidence.Capture {
			files, _ := filepath.Glob("../../testdata/gitea/" + folder + "/" + probe)
			capture, err := evidence.Load(files[0])
			if err != nil {
				t.Fatal(err)
			}
			return capture
		}
		live, twin := load("probes"), load("twins")
		verdicts := func(passes ...*step.Pass) string {
			r := judgetest.Run(t, live, twin, compare.Options{Strict: true, With: passes})
			return fmt.Sprint(judgetest.Differences(r), r.Summary.Normalised, r.Summary.Unverified)
		}
		all := compare.OptionalPasses()
		for _, pass := range all {
			if verdicts(judgetest.Renamed(pass)...) != verdicts(pass) {
				t.Errorf("%s: %s depends on its name", probe, pass.Name)
			}
		}
		if got := verdicts(judgetest.Renamed(normalise.OptionalPasses()...)...); got != verdicts(all...) || got == verdicts() {
			t.Errorf("%s: renamed, the passes give %s", probe, got)
		}
	}
}

// A pass may use the exported API, and helpers that know nothing of the judge. So it imports no other pass either.
func TestABuiltInPassUsesOnlyWhatAUsersPassCan(t *testing.T) {
	allowed := names.SetOf(`evidence evidence/jsonview stages/step stages/report stages/internal/names stages/internal/scalar
		stages/internal/entity stages/internal/protocol stages/internal/secret stages/internal/sent stages/internal/structure
		stages/internal/proof stages/normalise/internal/timefield`)
	folders, _ := filepath.Glob("internal/pass/*")
	if want := len(normalise.StrictPasses()) + len(normalise.OptionalPasses()); len(folders) != want {
		t.Errorf("%d folders for %d passes", len(folders), want)
	}
	for _, folder := range append(folders, "internal/timefield") {
		pkg, err := build.ImportDir(folder, 0)
		if err != nil {
			t.Fatal(err)
		}
		for _, imported := range pkg.Imports {
			if _, own, isOurs := strings.Cut(imported, "/fidelity/"); isOurs && !allowed[own] {
				t.Errorf("%s imports %s", folder, own)
			}
		}
	}
}

// The pass takes "ann@live" and "ann@env" for one address, if the object beside it is a guest and it comes back.
func TestAPassOfOnesOwnHasEveryHook(t *testing.T) {
	type seen struct{ places, atEnd int }
	guests := &step.Pass{
		Name:   "guests",
		Excuse: (*step.Place).Explained,
		Settle: func(probe *step.Probe) { step.State[seen](probe).atEnd = step.State[seen](probe).places },
		Spans: []step.SpanRule{{Explain: func(s *step.Span) step.Extent {
			for parent := range s.Place.Parents() {
				if parent.Get("guest").Raw() != "true" || !strings.HasSuffix(s.Before(s.At), "@") {
					return step.Extent{}
				}
			}
			state := step.State[seen](s.Place.Step().Probe)
			state.places++
			s.Place.Defer(func() step.Verdict { return step.Verified.If(state.atEnd > 1) })
			return step.Extent{LiveEnd: s.At + len("live"), EnvEnd: s.At + len("env")}
		}}},
		Rewrite: func(_ *step.Memory, text string, start int) (int, string) {
			if text[start:] == "live" {
				return len("live"), "env"
			}
			return 0, ""
		},
	}
	const guest = `GET /a?to=ann@«live|env» => {"guest":true,"to":"ann@«live|env»"}` + "\n"
	for calls, want := range map[string]string{
		guest + guest: "",
		guest:         "0 value /to",
		guest + guest + `GET /b => {"to":"ann@«live|env»"}`:                  "2 value /to",
		guest + guest + `GET /b => {"guest":true,"to":"ann@«live 1|env 2»"}`: "2 value /to",
	} {
		r := judgetest.Diff(t, calls, compare.Options{Strict: true, With: []*step.Pass{guests}, Details: true})
		if got, sent := judgetest.Differences(r), r.Probes[0].Results[0].Details.Translated.Query; got != want || sent != "to=ann%40env" {
			t.Errorf("got %q after %q, want %q, of\n%s", got, sent, want, calls)
		}
	}
}

func TestTheOptionalPassesCanBeGivenAsTheyAre(t *testing.T) {
	const calls = judgetest.Writers + `GET /books/1 => {"id":1,"writer_id":«2|3»,"url":"«https://live.test|http://other.test:8080»/b"}`
	if got := judgetest.Differences(judgetest.Diff(t, calls, compare.Options{Strict: true, With: normalise.OptionalPasses()})); got != "" {
		t.Errorf("got %s", got)
	}
}
