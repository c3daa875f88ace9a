package model

import (
	"errors"
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
)

// FieldsParameter is the one in which a restated call lists the members that it asks for.
const FieldsParameter = "fields"

// An Output says how a read's arguments choose what is shown. The zero value chooses nothing.
type Output struct {
	// Fields is the argument that lists the members to show, or "".
	Fields string
	// Wholes holds the members that are shown when it lists none, by the JSON that it has instead, such as "all" or "".
	Wholes map[string][]string
	// Switches holds the arguments that each add one member.
	Switches []Switch
}

// A Switch is an argument that adds a member to each row. It may list that member's own.
//
//	"selectAuthors": ["name"] adds "authors": [{"name": "Ann"}]
type Switch struct {
	Argument, Member string
	// Wholes holds the values that were recorded and are no list.
	Wholes []string
}

// cuts reports whether the arguments choose the members at all.
func (o *Output) cuts() bool { return o.Wholes != nil }

// read takes the arguments that choose what is shown out of the rest, and returns the parameter that they make.
func (o *Output) read(arguments Value) (rest Value, pairs []evidence.QueryPair, err error) {
	if !o.cuts() {
		return arguments, nil, nil
	}
	rest = o.strip(arguments)
	fields, known := o.Wholes[arguments.Get(o.Fields).Raw()]
	if !known && arguments.Get(o.Fields).Kind() != jsonview.Array {
		return rest, nil, errors.New("the capture does not show which members are given unless " + o.Fields + " lists them")
	}
	for _, s := range o.Switches {
		v := arguments.Get(s.Argument)
		if slices.Contains(s.Wholes, v.Raw()) {
			fields = append(slices.Clip(fields), s.Member)
		} else if !IsBlank(v) && v.Kind() != jsonview.Array {
			return rest, nil, errors.New("the capture does not show what this value of " + s.Argument + " gives")
		}
	}
	for _, path := range o.listed(arguments) {
		fields = append(slices.Clip(fields), path.String())
	}
	return rest, []evidence.QueryPair{{Name: FieldsParameter, Value: strings.Join(fields, ",")}}, nil
}

// strip returns the arguments that do not choose what is shown.
func (o *Output) strip(arguments Value) Value {
	for _, s := range o.Switches {
		arguments = without(arguments, Path{s.Argument})
	}
	return without(arguments, Path{o.Fields})
}

// listed returns the members that some arguments ask for by name.
func (o *Output) listed(arguments Value) (paths []Path) {
	for _, name := range arguments.Get(o.Fields).Elements() {
		paths = append(paths, Path{name.Text()})
	}
	for _, s := range o.Switches {
		for _, name := range arguments.Get(s.Argument).Elements() {
			paths = append(paths, Path{s.Member, name.Text()})
		}
	}
	return paths
}

// unknown returns a member that was asked for and that some row lacks, since no recording showed it, or nil.
func (o *Output) unknown(arguments Value, rows []Value) Path {
	if !o.cuts() {
		return nil
	}
	paths := o.listed(arguments)
	for _, s := range o.Switches {
		if !IsBlank(arguments.Get(s.Argument)) {
			paths = append(paths, Path{s.Member})
		}
	}
	for _, path := range paths {
		if slices.ContainsFunc(rows, func(row Value) bool { return lacks(row, path) }) {
			return path
		}
	}
	return nil
}

// lacks reports whether a value, or some element of it, has nothing at a path.
func lacks(v Value, path Path) bool {
	switch {
	case len(path) == 0:
		return !v.Exists()
	case v.Kind() == jsonview.Array:
		return slices.ContainsFunc(Elements(v), func(element Value) bool { return lacks(element, path) })
	}
	return v.Kind() != jsonview.Null && lacks(v.Get(path[0]), path[1:])
}
