package wire

import (
	"cmp"
	"encoding/base64"
	"errors"
	"net/url"
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/step"
)

// RequestKey is the member of a call's _meta that holds its [Sent].
const RequestKey = "fidelity/request"

// Sent is what flat arguments cannot say of a request. A caller that gives it is also answered with whole bodies.
type Sent struct {
	// Query is as written, with the names that the tool lacks.
	Query       string `json:"query"`
	ContentType string `json:"content_type"`
	// BodyKind says how to read a body that is a string: "json", "text" or "binary", which is base64.
	BodyKind string `json:"body_kind"`
	// AfterMissedWrite is as in a [step.Call].
	AfterMissedWrite bool `json:"after_missed_write,omitempty"`
}

var kindNames = [...]string{
	evidence.NoBody: "none", evidence.JSONBody: "json", evidence.TextBody: "text", evidence.BinaryBody: "binary",
	evidence.UnrecordedBody: "unrecorded", evidence.CutBody: "cut",
}

// Arguments flattens a call for a tool with this schema, and drops the inputs that it has no place for.
// An error is the reason to refuse the call.
func (n *Names) Arguments(call *step.Call, schema *Schema) (jsonview.Value, Sent, error) {
	var b jsonview.Builder
	b.BeginObject()
	for i, name := range n.path {
		name = n.nameIn(schema, name)
		b.Key(name)
		writeScalar(&b, call.Args[i], typesOf(schema.root.Properties[name]))
	}
	n.writeQuery(&b, call.Request.Query, schema)
	body := call.Request.Body
	if body.Kind != evidence.NoBody && schema.takes(n.body) {
		if body.Kind == evidence.UnrecordedBody || body.Kind == evidence.CutBody {
			return jsonview.Value{}, Sent{}, errors.New("the request's body was not recorded whole")
		}
		b.Key(n.body)
		writeBody(&b, body)
	}
	b.End()
	arguments := b.Finish()
	if reason := schema.Refusal(arguments); reason != "" {
		return arguments, Sent{}, errors.New(reason)
	}
	return arguments, Sent{Query: call.Request.Query, ContentType: body.MediaType, BodyKind: kindNames[body.Kind]}, nil
}

// nameIn returns the name that a schema has for an argument: REA's, unless it lists only the other.
func (n *Names) nameIn(schema *Schema, name string) string {
	if listed := n.listedName(name); !schema.takes(name) && schema.takes(listed) {
		return listed
	}
	return name
}

func (n *Names) writeQuery(b *jsonview.Builder, query string, schema *Schema) {
	var names, further []string
	values := map[string][]string{}
	for _, pair := range evidence.ParseQuery(query) {
		if values[pair.Name] == nil {
			names = append(names, pair.Name)
		}
		values[pair.Name] = append(values[pair.Name], pair.Value)
	}
	for _, name := range names {
		if argument := n.argumentFor(name, schema); argument != "" {
			b.Key(argument)
			writeValues(b, values[name], typesOf(schema.root.Properties[argument]))
		} else if schema.root.Properties[n.more] != nil {
			further = append(further, name)
		}
	}
	if further == nil {
		return
	}
	b.Key(n.more)
	b.BeginObject()
	for _, name := range further {
		b.Key(name)
		writeValues(b, values[name], nil)
	}
	b.End()
}

// argumentFor returns the argument that a schema has for a query's name, or "".
func (n *Names) argumentFor(name string, schema *Schema) string {
	if i, known := slices.BinarySearch(n.tool.Query, name); known {
		name = n.nameIn(schema, n.query[i])
	} else if name == n.body || name == n.more || n.meant[name] != "" || slices.Contains(n.path, name) || slices.Contains(n.query, name) {
		return "" // That argument means something else.
	}
	if !schema.takes(name) {
		return ""
	}
	return name
}

func writeValues(b *jsonview.Builder, values, types []string) {
	if len(values) == 1 && !slices.Equal(types, []string{"array"}) {
		writeScalar(b, values[0], types)
		return
	}
	b.BeginArray()
	for _, value := range values {
		b.String(value)
	}
	b.End()
}

// writeScalar writes a URL's text as a string or, for a tool that wants one instead, as a number or a boolean.
func writeScalar(b *jsonview.Builder, text string, types []string) {
	if types != nil && !slices.Contains(types, "string") {
		if v, err := jsonview.Parse(text); err == nil && v.IsScalar() && admits(types, v) {
			b.Value(v)
			return
		}
	}
	b.String(text)
}

func writeBody(b *jsonview.Builder, body evidence.Body) {
	switch body.Kind {
	case evidence.JSONBody:
		b.Value(body.JSON)
	case evidence.BinaryBody:
		b.String(base64.StdEncoding.EncodeToString([]byte(body.Text)))
	case evidence.TextBody, evidence.CutBody:
		b.String(body.Text)
	default:
		b.Null()
	}
}

var (
	escapeRest    = strings.NewReplacer("?", "%3F", "#", "%23")
	escapeSegment = strings.NewReplacer("?", "%3F", "#", "%23", "/", "%2F")
)

// Call is the inverse of Arguments, for flattened arguments that the schema admits. It leaves the call's Index unset.
// sent may be nil. An error is the reason to refuse the call.
func (n *Names) Call(arguments jsonview.Value, sent *Sent) (step.Call, error) {
	call := step.Call{Match: evidence.Match{Tool: n.tool}}
	segments := strings.Split(n.tool.Template, "/")
	for i, param := range n.tool.Params {
		escape := escapeSegment
		if param.Rest {
			escape = escapeRest
		}
		value := escape.Replace(arguments.Get(n.path[i]).Text())
		if value == "" {
			return call, errors.New(InvalidArguments + n.path[i] + " must not be empty")
		}
		call.Args, segments[param.Index+1] = append(call.Args, value), param.Prefix+value+param.Suffix
	}
	call.Request = evidence.Request{Method: n.tool.Method, Path: strings.Join(segments, "/"), Query: n.readQuery(arguments)}
	if sent == nil {
		sent = &Sent{}
	} else if n.sameQuery(sent.Query, call.Request.Query) {
		call.Request.Query = sent.Query
	}
	if body := arguments.Get(n.body); body.Exists() {
		call.Request.Body = sent.body(body)
	}
	wanted, asked := n.tool.Operation, call.Request.Operation()
	if wanted.Name != "" && asked.Name != "" && asked != wanted {
		return call, errors.New(InvalidArguments + n.body + " must name the operation " + wanted.Name)
	}
	return call, nil
}

func (n *Names) readQuery(arguments jsonview.Value) string {
	var pairs []string
	for key, value := range arguments.Members() {
		i := slices.Index(n.query, key)
		if i < 0 {
			continue
		}
		name := url.QueryEscape(n.tool.Query[i]) + "="
		if value.IsScalar() {
			pairs = append(pairs, name+url.QueryEscape(value.Text()))
		}
		for _, element := range value.Elements() {
			pairs = append(pairs, name+url.QueryEscape(element.Text()))
		}
	}
	return strings.Join(pairs, "&")
}

// sameQuery reports whether two queries give the tool's own names the same values.
func (n *Names) sameQuery(a, b string) bool {
	own := func(query string) []evidence.QueryPair {
		pairs := slices.DeleteFunc(evidence.ParseQuery(query), func(p evidence.QueryPair) bool {
			_, known := slices.BinarySearch(n.tool.Query, p.Name)
			return !known
		})
		slices.SortStableFunc(pairs, func(p, q evidence.QueryPair) int { return strings.Compare(p.Name, q.Name) })
		return pairs
	}
	return slices.EqualFunc(own(a), own(b), func(p, q evidence.QueryPair) bool { return p.Name == q.Name && p.Value == q.Value })
}

// body reads the body's argument. A string is a form unless the caller says otherwise.
func (s *Sent) body(v jsonview.Value) evidence.Body {
	if v.Kind() != jsonview.String || s.BodyKind == kindNames[evidence.JSONBody] {
		body := evidence.NewBody("application/json", v.Raw())
		body.MediaType = cmp.Or(s.ContentType, body.MediaType)
		return body
	}
	text, mediaType := v.Text(), s.ContentType
	if decoded, err := base64.StdEncoding.DecodeString(text); err == nil && s.BodyKind == kindNames[evidence.BinaryBody] {
		text = string(decoded)
	} else if s.BodyKind == "" {
		mediaType = cmp.Or(mediaType, "application/x-www-form-urlencoded")
	}
	return evidence.NewBody(mediaType, text)
}
