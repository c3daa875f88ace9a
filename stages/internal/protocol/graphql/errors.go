package graphql

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/vektah/gqlparser/v2/ast"

	"github.com/fidelity/fidelity/evidence/jsonview"
)

// A Location is a place in a query. Both count from 1.
type Location struct{ Line, Column int }

func locationOf(p *ast.Position) Location {
	if p == nil {
		return Location{}
	}
	return Location{p.Line, p.Column}
}

// locationIn returns the first place that an error points at, or the zero value.
func locationIn(failure jsonview.Value) Location {
	at := failure.Get("locations").First()
	line, _ := at.Get("line").Int()
	column, _ := at.Get("column").Int()
	return Location{int(line), int(column)}
}

// variableAt returns the use of the variable that is declared at a place, or nil.
func (r Root) variableAt(at Location) *variableUse {
	for _, use := range r.Field().variables {
		if defined, is := r.Defined[use.name]; is && defined == at {
			return &use
		}
	}
	return nil
}

// Move rewrites an error so that it points into this root's query. like is an error that was recorded for another root.
// It gives the members, and shows whether such errors point at the field or at a variable. content gives the values.
func (r Root) Move(content, like jsonview.Value, recorded Root) (jsonview.Value, error) {
	at, message := r.Field().At, content.Get("message").Text()
	if theirs := recorded.variableAt(locationIn(like)); theirs != nil {
		i := slices.IndexFunc(r.Field().variables, func(use variableUse) bool { return use.path == theirs.path })
		if i < 0 {
			return jsonview.Value{}, errors.New("the call would fail, and the capture shows that error only for " + theirs.path + " as a variable")
		}
		name := r.Field().variables[i].name
		at, message = r.Defined[name], r.requote(message, name)
	} else if r.Query == recorded.Query && r.Field().At == recorded.Field().At {
		at = locationIn(like)
	}
	var b jsonview.Builder
	b.BeginObject()
	for name, v := range like.Members() {
		if own := content.Get(name); own.Exists() {
			v = own
		}
		b.Key(name)
		switch {
		case v.Kind() == jsonview.String && name == "message":
			b.String(message)
		case v.First().Exists() && name == "locations":
			writeLocations(&b, at)
		case v.First().Exists() && name == "path":
			r.writePath(&b, v, len(recorded.Path))
		default:
			b.Value(v)
		}
	}
	b.End()
	return b.Finish(), nil
}

func writeLocations(b *jsonview.Builder, at Location) {
	b.BeginArray()
	b.BeginObject()
	b.Key("line")
	b.Int(int64(at.Line))
	b.Key("column")
	b.Int(int64(at.Column))
	b.End()
	b.End()
}

// writePath writes a recorded error's path, with this root's keys in the place of its first few steps.
func (r Root) writePath(b *jsonview.Builder, recorded jsonview.Value, replaced int) {
	b.BeginArray()
	for _, f := range r.Path {
		b.String(f.Key)
	}
	for i, step := range recorded.Elements() {
		if i >= replaced {
			b.Value(step)
		}
	}
	b.End()
}

// A MissingVariableError is a required variable that has no value.
type MissingVariableError struct {
	name, ofType string
	at           Location
	isNull       bool
}

func (e *MissingVariableError) Error() string {
	return "the required variable $" + e.name + " has no value"
}

// Like writes the error as the reference implementation does, with the other members of a recorded one.
func (e *MissingVariableError) Like(recorded jsonview.Value) jsonview.Value {
	format := `Variable "$%s" of required type "%s" was not provided.`
	if e.isNull {
		format = `Variable "$%s" of non-null type "%s" must not be null.`
	}
	var b jsonview.Builder
	b.BeginObject()
	for name, v := range recorded.Members() {
		b.Key(name)
		switch name {
		case "message":
			b.String(fmt.Sprintf(format, e.name, e.ofType))
		case "locations":
			writeLocations(&b, e.at)
		default:
			b.Value(v)
		}
	}
	b.End()
	return b.Finish()
}

// invalidVariable is how the reference implementation, and so most servers, begin an error in a variable.
var invalidVariable = regexp.MustCompile(`^Variable "\$\w+" got invalid value .*?(?: at "\w+([\w.]*)")?; `)

// requote makes an error's text name and quote one of this request's variables.
func (r Root) requote(message, name string) string {
	match := invalidVariable.FindStringSubmatch(message)
	if match == nil {
		return message
	}
	v, place := r.Variables.Get(name), ""
	if match[1] != "" {
		v, place = v.At(strings.ReplaceAll(match[1], ".", "/")), ` at "`+name+match[1]+`"`
	}
	return `Variable "$` + name + `" got invalid value ` + quote(v) + place + "; " + message[len(match[0]):]
}

// quote writes a value as the reference implementation's errors do: { title: "Tides", tags: [1, 2] }.
func quote(v jsonview.Value) string {
	if v.Kind() == jsonview.String {
		return strconv.Quote(v.Text())
	}
	if v.IsScalar() || !v.First().Exists() {
		return string(v.AppendCompact(nil, 0))
	}
	var parts []string
	for child := v.First(); child.Exists(); child = child.Next() {
		if v.Kind() == jsonview.Array {
			parts = append(parts, quote(child))
		} else {
			parts = append(parts, child.Key()+": "+quote(child))
		}
	}
	if v.Kind() == jsonview.Array {
		return "[" + strings.Join(parts, ", ") + "]"
	}
	return "{ " + strings.Join(parts, ", ") + " }"
}
