package rules

import (
	"cmp"
	"fmt"
	"net/url"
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

// learned is call.learned(). It gives the call, with any changes, to the learned handlers. If they decline it, it returns
// the argument "otherwise". Without that argument, the whole call is declined.
//
//	call.learned(query = {"status": "open"}, otherwise = answer(200, []))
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

// changedRequest returns the request with the changes that the arguments of call.learned ask for.
func (r *run) changedRequest(args arguments) (_ *evidence.Request, otherwise *answer, err error) {
	request := r.Request
	var body starlark.Value
	var query *starlark.Dict
	err = args.unpack("body?", &body, "query", &query, "method", &request.Method, "path", &request.Path, "otherwise", &otherwise)
	if err != nil {
		return nil, nil, err
	}
	if query != nil {
		if request.Query, err = queryText(query); err != nil {
			return nil, nil, err
		}
	}
	if body == nil {
		return &request, otherwise, nil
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

// bodyOf makes a body of a value. None is no body, and a string is text unless the body before was a JSON string.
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
