package graph

import (
	"errors"
	"maps"
	"slices"

	"github.com/fidelity/fidelity/stages/internal/protocol/graphql"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
	"github.com/fidelity/fidelity/stages/step"
)

// This file answers a root from recordings: its own, and the failures that stand for others.

func replayed(recorded *Recorded) model.Result {
	result := model.Result{Replayed: model.UnrecordedRequest, Recording: recorded.Recording, Exact: true}
	result.Source = step.FromSameCall
	return result
}

// replay answers a call with a recording of the same arguments, if that has all that the call selects.
func (r *Run) replay(root *Root, recorded *Recorded, call graphql.Root) (Value, error) {
	if recorded.Failed {
		r.State.Repeats(recorded.Epoch)
		return r.failLike(recorded, call, nil)
	}
	v, err := graphql.Project(call.Field(), recorded.Data)
	if err != nil {
		return Value{}, err
	}
	r.State.Repeats(recorded.Epoch)
	result := replayed(recorded)
	if recorded.Explained {
		result = root.fromState(call, &Page{Type: root.Target})
		result.Recording, result.Exact = recorded.Recording, true
	}
	result.Entities = root.entities(call)
	r.note(result)
	return v, nil
}

// replayAny answers a call with the first recording that has all it selects, in whatever state that was made.
// cause says why the rows cannot answer it.
func (r *Run) replayAny(root *Root, same []*Recorded, call graphql.Root, cause error) (Value, error) {
	for _, recorded := range same {
		stale := *recorded
		stale.Explained = false
		v, err := r.replay(root, &stale, call)
		if err == nil {
			return v, nil
		}
		cause = err
	}
	return Value{}, cause
}

// failLike fails a call as a recorded one failed. reword, if it is not nil, changes the texts of the errors.
func (r *Run) failLike(like *Recorded, call graphql.Root, reword func(string) string) (Value, error) {
	content := like.Failure()
	if reword != nil {
		content = reworded(content, reword)
	}
	return r.fail(content, like, call)
}

// Failure returns a failed call's errors and data, without what depends on how its query was written.
func (recorded *Recorded) Failure() Value {
	var failures []Value
	for _, failure := range recorded.Errors {
		var content Object
		for name, v := range failure.Members() {
			if name != "locations" && name != "path" {
				content.Set(name, v)
			}
		}
		failures = append(failures, content.Value())
	}
	var o Object
	if len(failures) > 0 {
		o.Set("errors", model.ArrayOf(failures))
	}
	if recorded.Data.Raw() != "null" || len(failures) == 0 {
		o.Set("result", recorded.Data)
	}
	return o.Value()
}

// fail answers a call with errors. content has the form of [Recorded.Failure], and like gives their layout and status.
func (r *Run) fail(content Value, like *Recorded, call graphql.Root) (Value, error) {
	data := content.Get("result")
	if !data.Exists() {
		data = model.Null
	}
	data, err := graphql.Project(call.Field(), data)
	if err != nil {
		return Value{}, err
	}
	var failures []Value
	for i, recorded := range like.Errors {
		failure, err := call.Move(content.Get("errors").Index(i), recorded, like.Root)
		if err != nil {
			return Value{}, err
		}
		failures = append(failures, failure)
	}
	r.failures = append(r.failures, failures...)
	if model.IsNullOrAbsent(like.Answer.Get("data")) {
		r.fatal = like
	}
	r.noteFailure(like)
	return data, nil
}

// missing answers a call that names a row which is not there: as this root was seen to, or else as a similar one was.
func (r *Run) missing(root *Root, call graphql.Root) (Value, error) {
	like := r.missingLike(root, call.Mutates)
	if like == nil {
		return Value{}, errors.New("there is no such entity, and the capture never shows this field's answer to that")
	}
	if like != root {
		r.State.Doubt(model.Assumed, "the answer for a missing entity is that of "+like.Name)
	}
	pairs := wordsFor(like.Target, root.Target)
	pairs = append(pairs, like.keyIn(like.Missing.Field().Arguments), root.keyIn(call.Field().Arguments))
	return r.failLike(like.Missing, call, func(text string) string { return replaceWords(text, pairs) })
}

// missingLike returns the root whose answer for a missing row suits this one best, or nil. One of the same type is preferred.
func (r *Run) missingLike(root *Root, mutates bool) *Root {
	if root.Missing != nil {
		return root
	}
	var best *Root
	roots := r.Roots(mutates)
	for _, name := range slices.Sorted(maps.Keys(roots)) {
		other := roots[name]
		if other.Missing == nil {
			continue
		}
		isAlike := !mutates || other.Mutation.Binding.Intent == root.Mutation.Binding.Intent
		// A bare null has no words such as "cannot delete", so it suits any write that answers with an object.
		isBare := len(other.Missing.Errors) == 0 && other.Missing.Data.Raw() == "null" && root.Shape.Figure == nil
		if best == nil && (isAlike || isBare) {
			best = other
		}
		if isAlike && other.Target == root.Target {
			best = other
		}
	}
	return best
}

// keyIn returns the text of the first value by which some arguments name a row.
func (root *Root) keyIn(arguments Value) string {
	if root.Mutation != nil {
		arguments = firstOf(root.Mutation.Read(root.Target, arguments)).Filter
	}
	return firstOf(scalarsIn(arguments)).Text()
}

func scalarsIn(v Value) (scalars []Value) {
	model.Path(nil).Any(v, func(scalar Value) bool {
		scalars = append(scalars, scalar)
		return false
	})
	return scalars
}

// lacksVariable answers a request that leaves out a required variable, if the application words its errors as the
// reference implementation does.
func (r *Run) lacksVariable(cause error) (Value, error) {
	lack, ok := errors.AsType[*graphql.MissingVariableError](cause)
	if !ok || r.BadVariable == nil {
		return Value{}, cause
	}
	r.noteFailure(r.BadVariable)
	r.State.Doubt(model.Assumed, "no recorded call lacks a variable")
	failures := model.ArrayOf([]Value{lack.Like(r.BadVariable.Errors[0])})
	return model.Path{"errors"}.Replace(r.BadVariable.Answer, failures), nil
}

func (r *Run) noteFailure(like *Recorded) {
	r.status = max(r.status, like.Recording.Status)
	result := model.Result{View: model.ErrorView, Recording: like.Recording}
	result.Source = step.FromMissing
	r.note(result)
}
