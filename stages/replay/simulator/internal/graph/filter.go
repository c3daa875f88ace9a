package graph

import (
	"cmp"
	"errors"
	"fmt"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/names"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// A test is a filter that has been read.
type test struct {
	// holds fails if the answer rests on a value that is not known.
	holds func(*model.Row) (bool, error)
	// key, unless it is "", is the key of the only row that can pass: 7 for {id: {eq: 7}}.
	key string
}

// keep returns, in a new slice, the rows that pass a test.
func keep(rows []*model.Row, t test) (kept []*model.Row, err error) {
	for _, row := range rows {
		holds, err := t.holds(row)
		if err != nil {
			return nil, err
		}
		if holds {
			kept = append(kept, row)
		}
	}
	return kept, nil
}

// allOf passes the rows that pass every test. A row that surely fails one is out, even if another cannot be decided.
func allOf(tests []test) test {
	if len(tests) == 1 {
		return tests[0]
	}
	return test{holds: func(row *model.Row) (bool, error) {
		var doubt error
		for _, t := range tests {
			holds, err := t.holds(row)
			if err == nil && !holds {
				return false, nil
			}
			doubt = cmp.Or(doubt, err)
		}
		return true, doubt
	}}
}

func anyOf(tests []test) test {
	for i := range tests {
		tests[i] = not(tests[i])
	}
	return not(allOf(tests))
}

func not(t test) test {
	return test{holds: func(row *model.Row) (bool, error) {
		holds, err := t.holds(row)
		return !holds, err
	}}
}

// Tests reports whether an argument reads as a test of a type's rows, as year_gt: 1990 does.
func (r *Run) Tests(t *Type, name string, v Value) bool {
	member, _ := FilterMember(name)
	_, err := (&compiler{Run: r}).member(t, t.Fields, member, v)
	return err == nil
}

// KeyAsked returns the key that a lookup's arguments give, or "" if they name the row in another way.
func KeyAsked(t *Type, arguments Value) string {
	for arguments.Len() == 1 && RoleOf(arguments.First().Key(), arguments.First()) == Filters {
		arguments = arguments.First()
	}
	wanted, _ := (&compiler{}).filter(t, t.Fields, arguments) // One that cannot be read has no key.
	return wanted.key
}

// A compiler reads filters.
type compiler struct {
	*Run
	// tested holds the columns that they test.
	tested []string
}

// learned returns the test of an argument whose meaning was learned.
func (c *compiler) learned(term model.Term, v Value) test {
	for _, operand := range Each(v) {
		term.Values = append(term.Values, operand.Text())
	}
	c.tested = append(c.tested, term.Paths[0][0])
	return test{holds: func(row *model.Row) (bool, error) { return model.Match(row, []model.Term{term}), nil }}
}

// filter reads an object whose members test some fields of a type, or an array of such objects.
func (c *compiler) filter(t *Type, fields Fields, v Value) (test, error) {
	if v.IsScalar() {
		return test{}, fmt.Errorf("the capture does not show what %s does as a filter", v.Raw())
	}
	tests, err := c.parts(v, func(part Value) (test, error) {
		if v.Kind() == jsonview.Array {
			return c.filter(t, fields, part)
		}
		return c.member(t, fields, part.Key(), part)
	})
	return allOf(tests), err
}

func (c *compiler) parts(v Value, read func(Value) (test, error)) (tests []test, err error) {
	for part := v.First(); part.Exists(); part = part.Next() {
		one, err := read(part)
		if err != nil {
			return nil, err
		}
		tests = append(tests, one)
	}
	return tests, nil
}

// logic reads the operators "and", "or" and "not", and reports whether the name is one. read reads each operand.
func (c *compiler) logic(name string, v Value, read func(Value) (test, error)) (joined test, is bool, err error) {
	if v.IsScalar() || !isOneOf(name, "and or not") {
		return test{}, false, nil
	}
	tests, err := c.parts(model.ArrayOf(Each(v)), read)
	switch model.Fold(name) {
	case "and":
		return allOf(tests), true, err
	case "or":
		return anyOf(tests), true, err
	}
	return not(anyOf(tests)), true, err
}

// member reads one member of a filter.
//
//	year: 1990, year: {gt: 1990}, year_gt: 1990, author: {name: …}, or: […]
func (c *compiler) member(t *Type, fields Fields, name string, v Value) (test, error) {
	if joined, is, err := c.logic(name, v, func(inner Value) (test, error) { return c.filter(t, fields, inner) }); is {
		return joined, err
	}
	if f := cmp.Or(fields.find(name), t.Find(name), t.KeyNamed(name)); f != nil {
		return c.field(t, f, v)
	}
	words := names.Split(name)
	// The longest start that names a field is the field, and the rest is the operator: published_year_not_in.
	for i := len(words) - 1; i > 0; i-- {
		f := t.Columns[strings.Join(words[:i], "")]
		if i == 1 {
			f = cmp.Or(fields[words[0]], f)
		}
		if f != nil {
			return c.field(t, f, ObjectOf(strings.Join(words[i:], "_"), v))
		}
	}
	return test{}, fmt.Errorf("the capture does not show the field %s of %s, which the filter tests", name, t)
}

// KeyNamed returns the key's field if a name stands for it, as "ids" and "bookId" may, or else nil.
func (t *Type) KeyNamed(name string) *Field {
	words := names.Split(name)
	if names.Singular(names.Last(words)) != "id" {
		return nil
	}
	if len(words) > 1 && names.Stem(words[:len(words)-1]) != names.StemOf(t.Noun) {
		return nil // It is another type's, as a book's "authorId" is.
	}
	return t.Columns[model.Fold(t.Key)]
}

// field reads what a filter asks of one field.
func (c *compiler) field(t *Type, f *Field, v Value) (test, error) {
	if f.Group != nil {
		return c.filter(t, f.Group, v)
	}
	c.tested = append(c.tested, f.Column)
	if v.Kind() != jsonview.Object {
		return c.compare(t, f, "eq", v, false)
	}
	ignoresCase := isOneOf(v.Get("mode").Text(), "insensitive")
	tests, err := c.parts(v, func(part Value) (test, error) {
		name := part.Key()
		if joined, is, err := c.logic(name, part, func(inner Value) (test, error) { return c.field(t, f, inner) }); is {
			return joined, err
		}
		if f.Target != nil && (part.Kind() == jsonview.Object || f.Target.Find(name) != nil) {
			return c.across(f, name, part)
		}
		if name == "mode" {
			return allOf(nil), nil
		}
		return c.compare(t, f, name, part, ignoresCase)
	})
	return allOf(tests), err
}

// across reads a test of the rows that a link leads to.
//
//	author: {name: …} or books: {some: {year: 1990}}
func (c *compiler) across(f *Field, name string, v Value) (test, error) {
	inner := &compiler{Run: c.Run}
	if !isOneOf(name, "some every none is isnot") {
		name, v = "some", ObjectOf(name, v)
	}
	wanted, err := inner.filter(f.Target, f.Target.Fields, v)
	if isOneOf(name, "every") {
		wanted = not(wanted)
	}
	some := test{holds: func(row *model.Row) (bool, error) {
		c.work++
		if c.work > mostWork {
			return false, errors.New("the filter follows too many links")
		}
		rows, err := c.linked(f, f.Target, row, "")
		if err == nil {
			rows, err = keep(rows, wanted)
		}
		return len(rows) > 0, err
	}}
	if isOneOf(name, "some is") {
		return some, err
	}
	return not(some), err
}
