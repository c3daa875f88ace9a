package rules

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"go.starlark.net/starlark"
	"go.starlark.net/starlarkstruct"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
	"github.com/fidelity/fidelity/stages/step"
)

// callValue returns a handler's argument.
func (r *run) callValue() starlark.Value {
	request := model.Decode(&r.Request, r.Args)
	args := make(starlark.Tuple, len(request.Args))
	for i, arg := range request.Args {
		args[i] = starlark.String(arg)
	}
	body := fromJSON(request.JSON)
	if !request.JSON.Exists() && r.Request.Body.Text != "" {
		body = starlark.String(r.Request.Body.Text)
	}
	return starlarkstruct.FromStringDict(starlark.String("call"), starlark.StringDict{
		"method": starlark.String(r.Request.Method), "path": starlark.String(r.Request.Path), "args": args,
		"query": queryValue(r.Request.Query), "body": body, "learned": action("learned", (*run).learned),
	})
}

// queryValue gives each name its value, or the list of them if it is repeated.
func queryValue(query string) *starlark.Dict {
	dict, values := new(starlark.Dict), map[string][]starlark.Value{}
	for _, pair := range evidence.ParseQuery(query) {
		all := append(values[pair.Name], starlark.String(pair.Value))
		values[pair.Name] = all
		if len(all) == 1 {
			setMember(dict, pair.Name, all[0])
		} else {
			setMember(dict, pair.Name, starlark.NewList(all))
		}
	}
	return dict
}

// queryText is the inverse of queryValue.
func queryText(query *starlark.Dict) (string, error) {
	object, err := toJSON(query)
	var pairs []string
	for name, value := range object.Members() {
		values := model.Elements(value)
		if value.Kind() != jsonview.Array {
			values = []jsonview.Value{value}
		}
		for _, v := range values {
			pairs = append(pairs, url.QueryEscape(name)+"="+url.QueryEscape(v.Text()))
		}
	}
	return strings.Join(pairs, "&"), err
}

// learned makes the call, or one like it, on the learned handlers. If they decline it, so does the handler, unless it has
// an answer to give otherwise.
func (r *run) learned(args arguments) (starlark.Value, error) {
	request, otherwise, err := r.changedRequest(args)
	if err != nil {
		return nil, err
	}
	r.thread.Steps += stepsPerWrite
	result, fits := r.Learned(request, r.editor)
	if !fits {
		return nil, fmt.Errorf("learned: no tool fits %s %s", request.Method, request.Path)
	}
	if result.Outcome != step.Answered && otherwise != nil {
		r.editor.Overrule()
		return otherwise, nil
	}
	if result.Outcome != step.Answered {
		return nil, &declined{result}
	}
	headers := new(starlark.Dict)
	for _, header := range result.Headers {
		setMember(headers, header.Name, starlark.String(header.Value))
	}
	return &answer{status: result.Status, body: bodyValue(result.Body), headers: headers, learned: &result}, nil
}

func (r *run) changedRequest(args arguments) (_ *evidence.Request, otherwise *answer, err error) {
	request := r.Request
	var body starlark.Value
	var query *starlark.Dict
	err = args.unpack("body?", &body, "query", &query, "method", &request.Method, "path", &request.Path, "otherwise", &otherwise)
	if err != nil {
		return nil, nil, err
	}
	if query != nil {
		request.Query, err = queryText(query)
	}
	if body == nil || err != nil {
		return &request, otherwise, err
	}
	if form, ok := body.(*starlark.Dict); ok && model.Decode(&r.Request, nil).Form {
		text, err := queryText(form)
		request.Body = evidence.NewBody("application/x-www-form-urlencoded", text)
		return &request, otherwise, err
	}
	request.Body, err = bodyOf(body, request.Body)
	return &request, otherwise, err
}

func bodyValue(body evidence.Body) starlark.Value {
	if body.Kind == evidence.JSONBody || body.Text == "" {
		return fromJSON(body.JSON)
	}
	return starlark.String(body.Text)
}

// bodyOf makes a body of a value. None is no body, and a string is plain text unless the body before was JSON.
func bodyOf(v starlark.Value, before evidence.Body) (evidence.Body, error) {
	if v == starlark.None {
		return evidence.Body{}, nil
	}
	if text, ok := starlark.AsString(v); ok && before.JSON.Kind() != jsonview.String {
		if before.Kind == evidence.JSONBody {
			before.MediaType = ""
		}
		return evidence.NewBody(cmp.Or(before.MediaType, "text/plain"), text), checkSize(v)
	}
	value, err := toJSON(v)
	if before.Kind != evidence.JSONBody {
		before.MediaType = "application/json"
	}
	return evidence.Body{Kind: evidence.JSONBody, MediaType: before.MediaType, Text: value.Raw(), JSON: value}, err
}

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

// result turns an answer into the call's result. What is known of a learned answer holds while its status does.
func (a *answer) result(origin string) (result model.Result, err error) {
	if a.status < http.StatusOK || a.status > 599 {
		return result, fmt.Errorf("the status %d is not from 200 to 599", a.status)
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

// framingHeaders are the server's to write.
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
