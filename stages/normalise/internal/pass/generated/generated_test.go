package generated_test

import (
	"context"
	"testing"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/pipeline/compare"
	"github.com/fidelity/fidelity/stages/internal/judgetest"
	"github.com/fidelity/fidelity/stages/internal/proof"
	"github.com/fidelity/fidelity/stages/replay/recording"
	"github.com/fidelity/fidelity/stages/step"
)

// prover says of every answer that its write makes up the fields "key" and "copy".
type prover struct {
	step.Environment
	step.Session
}

func (p prover) Open(ctx context.Context, script step.Script) (_ step.Session, err error) {
	p.Session, err = p.Environment.Open(ctx, script)
	return p, err
}

func (p prover) Answer(ctx context.Context, call *step.Call) (step.Answer, error) {
	answer, err := p.Session.Answer(ctx, call)
	answer.Proof = &proof.Write{Generated: map[string]proof.Generator{"key": proof.Token, "copy": proof.Token}}
	return answer, err
}

func TestGenerated(t *testing.T) {
	const fresh = `"«k3x9a1b7|p7m2z8q1»"`
	for body, want := range map[string]string{
		`{"key":` + fresh + `,"copy":` + fresh + `}`:         "",
		`{"key":` + fresh + `,"copy":"«k3x9a1b7|z1y2x3w4»"}`: "0 value /copy",
		`{"other":` + fresh + `}`:                            "0 value /other",
		`{"inner":{"key":` + fresh + `}}`:                    "0 value /inner/key",
		`{"key":"«k3x9a1b7|P7M2Z8Q1»"}`:                      "0 value /key",
	} {
		live, other := judgetest.Sides("POST /keys => " + body)
		env := prover{Environment: recording.New("", func(context.Context, string) (*evidence.Capture, error) { return other, nil })}
		r, err := compare.Run(t.Context(), env, []compare.Probe{compare.Loaded(live)}, compare.Options{Strict: true})
		if err != nil {
			t.Fatal(err)
		}
		if got := judgetest.Differences(r); got != want {
			t.Errorf("%s: got %q, want %q", body, got, want)
		}
	}
}
