package rules

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"

	"go.starlark.net/starlark"

	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// fileKey finds the file in the thread that reads it. A handler's thread has none.
const fileKey = "file"

// A declarer adds to the file. at is the line of the declaration.
type declarer func(f *File, at string, args arguments) error

// declarations holds the functions that are called while the file is read.
var declarations = map[string]declarer{
	"version": (*File).version, "drop": (*File).drop, "key": (*File).key, "part": (*File).part,
	"withhold": (*File).withhold, "tool": (*File).tool, "wrap": (*File).wrap, "add": (*File).add, "add_table": (*File).addTable,
}

func declaration(name string, declare declarer) *starlark.Builtin {
	run := func(thread *starlark.Thread, _ *starlark.Builtin, positional starlark.Tuple, named []starlark.Tuple) (starlark.Value, error) {
		f, ok := thread.Local(fileKey).(*File)
		if !ok {
			return nil, fmt.Errorf("%s is for the top of the file, not for a handler", name)
		}
		if !f.hasVersion && name != "version" {
			return nil, fmt.Errorf("a rules file starts with version(%d)", formatVersion)
		}
		if len(f.Overrules)+len(f.Tables)+len(f.Tools) >= maxDeclarations {
			return nil, fmt.Errorf("a file may have at most %d declarations", maxDeclarations)
		}
		return starlark.None, declare(f, place(thread.CallFrame(1).Pos), arguments{name, positional, named})
	}
	return starlark.NewBuiltin(name, run)
}

func (f *File) version(_ string, args arguments) error {
	var version int
	if err := args.unpack("number", &version); err != nil {
		return err
	}
	if version != formatVersion {
		return fmt.Errorf("this fidelity reads rules of version %d, not %d", formatVersion, version)
	}
	f.hasVersion = true
	return nil
}

func (f *File) drop(at string, args arguments) error {
	o := facts.Overrule{At: at, Kind: facts.Drop}
	return f.overrule(&o, args.unpack("id", &o.Subject))
}

func (f *File) key(at string, args arguments) error {
	o := facts.Overrule{At: at, Kind: facts.NameKey}
	return f.overrule(&o, args.unpack("table", &o.Subject, "member", &o.Other))
}

func (f *File) part(at string, args arguments) error {
	o := facts.Overrule{At: at, Kind: facts.KeepApart}
	return f.overrule(&o, args.unpack("route", &o.Subject, "other", &o.Other))
}

// overrule keeps an overrule whose arguments were unpacked without an error.
func (f *File) overrule(o *facts.Overrule, err error) error {
	if err == nil {
		f.Overrules = append(f.Overrules, *o)
	}
	return err
}

func (f *File) addTable(at string, args arguments) error {
	t := Table{At: at, Key: "id"}
	if err := args.unpack("name", &t.Name, "key?", &t.Key); err != nil {
		return err
	}
	if !validName.MatchString(t.Name) || t.Key == "" {
		return errors.New("add_table: want a name of letters, digits, _ and -, and a key that is not empty")
	}
	f.Tables = append(f.Tables, t)
	return nil
}

func (f *File) withhold(at string, args arguments) error {
	t, reason := Tool{At: at}, ""
	if err := args.unpack("tool", &t.Which, "reason?", &reason); err != nil {
		return err
	}
	t.Withheld = "rules: " + cmp.Or(reason, "withheld at "+at)
	f.Tools = append(f.Tools, t)
	return nil
}

// validName is what the APIs of language models accept as a tool's name.
var validName = regexp.MustCompile(`^[a-zA-Z0-9_-]{1,64}$`)

func (f *File) tool(at string, args arguments) error {
	t, query := Tool{At: at}, new(starlark.List)
	var example starlark.Value
	err := args.unpack("tool", &t.Which,
		"name?", &t.Name, "title", &t.Title, "description", &t.Description, "query", &query, "example", &example)
	if err == nil && example != nil {
		t.Example, err = toJSON(example)
	}
	if err != nil {
		return err
	}
	if t.Name != "" && !validName.MatchString(t.Name) {
		return fmt.Errorf("tool: the name %q is not 1 to 64 letters, digits, _ and -", t.Name)
	}
	for element := range query.Elements() {
		name, ok := starlark.AsString(element)
		if !ok {
			return fmt.Errorf("tool: query holds names, not a value of type %s", element.Type())
		}
		t.Query = append(t.Query, name)
	}
	f.Tools = append(f.Tools, t)
	return nil
}

func (f *File) wrap(at string, args arguments) error { return f.handle(Tool{At: at}, args) }

func (f *File) add(at string, args arguments) error { return f.handle(Tool{At: at, Adds: true}, args) }

// validRoute is a method and a path in which each parameter is a whole segment.
var validRoute = regexp.MustCompile(`^[A-Z]+ (/([^/{}?#\s]*|\{\w+\}))+$`)

func (f *File) handle(t Tool, args arguments) error {
	var function *starlark.Function
	var grade string
	if err := args.unpack("tool", &t.Which, "handler", &function, "grade?", &grade); err != nil {
		return err
	}
	if t.Adds && !validRoute.MatchString(t.Which) {
		return fmt.Errorf(`add: %q is not a route such as "PUT /books/{id}"`, t.Which)
	}
	if function.NumParams() == 0 {
		return fmt.Errorf("%s: the handler %s must take the call", args.name, function.Name())
	}
	t.Handler = &Handler{At: place(function.Position()), function: function}
	for _, known := range []model.Grade{model.Assumed, model.Seen, model.Confirmed} {
		if known.String() == grade {
			t.Handler.Grade = &known
		}
	}
	if grade != "" && t.Handler.Grade == nil {
		return fmt.Errorf("%s: %q is not a grade: use confirmed, seen or assumed", args.name, grade)
	}
	f.Tools = append(f.Tools, t)
	return nil
}
