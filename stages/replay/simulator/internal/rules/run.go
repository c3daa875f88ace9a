package rules

import (
	"errors"
	"fmt"
	"time"

	"github.com/go-logr/logr"
	"go.starlark.net/starlark"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/internal/secret"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
	"github.com/fidelity/fidelity/stages/step"
)

// A Call is what a handler runs on.
type Call struct {
	*step.Call
	Model *model.Model
	State *model.State
	// Learned answers a request as if the file had no handlers. It reports whether any tool fits.
	Learned func(*evidence.Request, *model.Editor) (model.Result, bool)
	// Log receives what the handler prints.
	Log logr.Logger
}

// A run is one call to a handler.
type run struct {
	Call
	thread *starlark.Thread
	editor *model.Editor
}

// runKey finds the run in a handler's thread.
const runKey = "run"

// A declined is the error that ends a handler which will not answer the call.
type declined struct{ result model.Result }

func (d *declined) Error() string { return d.result.Reason }

// Run answers a call. If the handler fails or refuses, the call is refused and nothing changes.
func (h *Handler) Run(call Call) model.Result {
	r := &run{Call: call, thread: newThread(), editor: call.State.Edit()}
	r.thread.SetLocal(runKey, r)
	r.thread.Print = func(thread *starlark.Thread, text string) {
		call.Log.Info("printed", "at", place(thread.CallFrame(1).Pos), "text", secret.Sentence(text))
	}
	result, err := r.answer(h)
	if err == nil {
		return r.editor.Finish(result, h.At, h.Grade)
	}
	r.editor.Undo()
	if refusal, ok := errors.AsType[*declined](err); ok {
		return refusal.result
	}
	return model.Decline(step.Refused, located(err, h.At).Error())
}

func (r *run) answer(h *Handler) (model.Result, error) {
	returned, err := starlark.Call(r.thread, h.function, starlark.Tuple{r.callValue()}, nil)
	if err != nil {
		return model.Result{}, err
	}
	a, ok := returned.(*answer)
	if !ok {
		return model.Result{}, fmt.Errorf("%s must return answer(…) or call.learned(), not a value of type %s", h.function.Name(), returned.Type())
	}
	return a.result(r.Model.Origin)
}

// An actor is a function that only a handler may call.
type actor func(r *run, args arguments) (starlark.Value, error)

var actions = map[string]actor{
	"answer": (*run).newAnswer, "refuse": (*run).refuse, "table": (*run).table, "now": (*run).now, "fresh": (*run).fresh,
}

func action(name string, act actor) *starlark.Builtin {
	call := func(thread *starlark.Thread, _ *starlark.Builtin, positional starlark.Tuple, named []starlark.Tuple) (starlark.Value, error) {
		r, ok := thread.Local(runKey).(*run)
		if !ok {
			return nil, fmt.Errorf("%s is for a handler, not for the top of the file", name)
		}
		return act(r, arguments{name, positional, named})
	}
	return starlark.NewBuiltin(name, call)
}

func (r *run) refuse(args arguments) (starlark.Value, error) {
	var reason string
	if err := args.unpack("reason", &reason); err != nil {
		return nil, err
	}
	return nil, &declined{model.Decline(step.Refused, reason)}
}

// now reads the state's clock, and writes the time in the format of the argument "like".
func (r *run) now(args arguments) (starlark.Value, error) {
	var like starlark.Value = starlark.String(r.Model.Start.UTC().Format(time.RFC3339))
	var seconds int32
	if err := args.unpack("like?", &like, "seconds", &seconds); err != nil {
		return nil, err
	}
	example, err := toJSON(like)
	if err != nil {
		return nil, err
	}
	_, format, ok := model.ParseTime(example)
	if !ok {
		return nil, errors.New(`now: like must be a time, such as "2026-03-02T09:00:00Z"`)
	}
	return fromJSON(format.Spell(r.State.Now().Add(time.Duration(seconds) * time.Second))), nil
}

// fresh makes up a string, such as an id, with the shape of the argument "like".
func (r *run) fresh(args arguments) (starlark.Value, error) {
	var token model.Token
	if err := args.unpack("like", &token.Like); err != nil {
		return nil, err
	}
	r.editor.Save()
	return fromJSON(token.Eval(&model.Env{State: r.State})), nil
}
