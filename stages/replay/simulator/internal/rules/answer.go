package rules

import (
	"errors"
	"fmt"
	"net/http"
	"slices"

	"go.starlark.net/starlark"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
	"github.com/fidelity/fidelity/stages/step"
)

// An answer is what a handler returns. It may change the members first.
type answer struct {
	status  int
	body    starlark.Value
	headers *starlark.Dict
	// learned is the result that it was made from, or nil.
	learned *model.Result
}

func (r *run) newAnswer(args arguments) (starlark.Value, error) {
	a := &answer{body: starlark.None, headers: new(starlark.Dict)}
	return a, args.unpack("status", &a.status, "body?", &a.body, "headers", &a.headers)
}

func (a *answer) String() string        { return fmt.Sprintf("answer(%d)", a.status) }
func (a *answer) Type() string          { return "answer" }
func (a *answer) Freeze()               {} // It never outlives its run.
func (a *answer) Truth() starlark.Bool  { return true }
func (a *answer) Hash() (uint32, error) { return 0, errors.New("unhashable type: answer") }
func (a *answer) AttrNames() []string   { return []string{"body", "headers", "ok", "status"} }

func (a *answer) Attr(name string) (starlark.Value, error) {
	members := starlark.StringDict{
		"status": starlark.MakeInt(a.status), "ok": starlark.Bool(a.status < http.StatusBadRequest), "body": a.body, "headers": a.headers,
	}
	return members[name], nil
}

func (a *answer) SetField(name string, v starlark.Value) error {
	set := arguments{name: "answer", named: []starlark.Tuple{{starlark.String(name), v}}}
	return set.unpack("status?", &a.status, "body", &a.body, "headers", &a.headers)
}

// ownView is the Result.View of an answer that no learned handler made from the state.
const ownView = "rules"

// result turns an answer into the call's result. One from call.learned keeps its grade and source unless the
// handler changed its status.
func (a *answer) result(origin string) (result model.Result, err error) {
	const highestStatus = 599
	if a.status < http.StatusOK || a.status > highestStatus {
		return result, fmt.Errorf("the status %d is not from %d to %d", a.status, http.StatusOK, highestStatus)
	}
	if a.learned != nil && a.learned.Status == a.status {
		result = *a.learned
	} else {
		result = model.Result{View: ownView, Answer: step.Answer{Status: a.status, Origin: origin}}
	}
	result.Headers, err = headersOf(a.headers)
	if err != nil {
		return result, err
	}
	if a.status >= http.StatusBadRequest && result.View == ownView {
		result.Source = step.FromMissing
	}
	// A body that the handler left alone keeps its bytes.
	if same, _ := starlark.EqualDepth(a.body, bodyValue(result.Body), maxDepth); same {
		return result, nil
	}
	if result.Replayed != "" {
		result.View, result.Replayed, result.Source = ownView, "", step.FromState
	}
	result.Exact = false
	result.Body, err = bodyOf(a.body, result.Body)
	return result, err
}

// framingHeaders are written by the server, so a handler's are dropped.
var framingHeaders = []string{"Content-Length", "Content-Encoding", "Transfer-Encoding", "Connection"}

func headersOf(dict *starlark.Dict) ([]evidence.Header, error) {
	object, err := toJSON(dict)
	var headers []evidence.Header
	for name, value := range object.Members() {
		if !slices.Contains(framingHeaders, http.CanonicalHeaderKey(name)) {
			headers = append(headers, evidence.Header{Name: name, Value: value.Text()})
		}
	}
	return headers, err
}
