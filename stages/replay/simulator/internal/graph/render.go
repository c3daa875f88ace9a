package graph

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/fidelity/fidelity/stages/internal/names"
	"github.com/fidelity/fidelity/stages/internal/protocol/graphql"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// mostWork bounds the objects in one answer, since a query may follow links round and round.
const mostWork = 200000

// Render returns what a field selects of a page.
func (r *Run) Render(shape *Shape, page *Page, f *graphql.Field) (Value, error) {
	var shared *Shape
	if page.isList && !shape.IsRow && !shape.Each {
		shared = r.Envelope
	}
	return r.shape(shape, shared, page, 0, f)
}

// shape renders a part of an envelope. shared is the same part of the envelope that all lists share, or nil, and i the
// index of the row that the part is about.
func (r *Run) shape(shape, shared *Shape, page *Page, i int, f *graphql.Field) (Value, error) {
	if shape.Figure != nil {
		return r.Figure(shape.Figure, page, i, f)
	}
	if !f.Selects {
		return Value{}, fmt.Errorf("the field %s needs a selection", f.Name)
	}
	if shape.Via != nil && i < len(page.Rows) {
		linked, err := r.Page(shape.Via, page.Rows[i], Value{})
		if err != nil {
			return Value{}, err
		}
		r.doubtPage(shape.Via, page.Rows[i], linked)
		return r.element(&Shape{IsRow: true}, nil, linked, 0, f)
	}
	if !shape.Each {
		v, err := r.element(shape, shared, page, i, f)
		if shape.Once {
			v = model.ArrayOf([]Value{v})
		}
		return v, err
	}
	elements := make([]Value, len(page.Rows))
	for i := range page.Rows {
		var err error
		if elements[i], err = r.element(shape, shared, page, i, f); err != nil {
			return Value{}, err
		}
	}
	return model.ArrayOf(elements), nil
}

func (r *Run) element(shape, shared *Shape, page *Page, i int, f *graphql.Field) (Value, error) {
	if shape.IsRow && i >= len(page.Rows) {
		return model.Null, nil
	}
	if shape.IsRow {
		return r.entity(page.Type, page.Rows[i], f)
	}
	var o Object
	for _, inner := range graphql.Collect(f.Fields, shape.admits) {
		own, common := shape.Members[inner.Name], shared.member(inner.Name)
		if own == nil {
			own = cmp.Or(common, summaryOf(page.Type, shape, f, inner))
			r.State.Doubt(model.Assumed, inner.Name+" was recorded only in other lists than "+f.Name)
		}
		if own == nil {
			return Value{}, fmt.Errorf("the capture does not show the field %s of %s", inner.Name, f.Name)
		}
		v, err := r.shape(own, common, page, i, inner)
		if err != nil {
			return Value{}, err
		}
		o.Set(inner.Key, v)
	}
	return o.Value(), nil
}

// summaryOf returns the shape of a summary that was not recorded in an envelope which has others, or nil.
//
//	aggregate { sum { price } }, where aggregate { count } was
func summaryOf(t *Type, shape *Shape, outer, f *graphql.Field) *Shape {
	if column := t.Find(f.Name); IsSummary(outer.Name) && column != nil && column.Target == nil && column.Group == nil {
		return &Shape{Figure: &Figure{Field: column, Summary: outer.Name}}
	}
	if IsSummary(f.Name) && f.Selects && (outer.Name == "aggregate" || shape.Once) {
		return &Shape{}
	}
	return nil
}

func (s *Shape) member(name string) *Shape {
	if s == nil {
		return nil
	}
	return s.Members[name]
}

// admits reports whether a field applies to an envelope. One in a fragment on another type, such as that of an error, does not.
func (s *Shape) admits(f *graphql.Field) bool {
	own := s.Members[graphql.TypeName]
	if len(f.On) == 0 || own == nil || own.Figure == nil {
		return s.Members[f.Name] != nil || !slices.ContainsFunc(f.On, IsErrorType)
	}
	return slices.Contains(f.On, own.Figure.Constant.Text())
}

// IsErrorType reports whether a type's name says that it stands for a failure.
func IsErrorType(name string) bool {
	return isOneOf(names.Last(names.Split(name)), "error errors exception problem failure")
}

// entity renders a row.
func (r *Run) entity(t *Type, row *model.Row, f *graphql.Field) (Value, error) {
	var doubt error
	fields := graphql.Collect(f.Fields, func(inner *graphql.Field) bool {
		for _, condition := range inner.On {
			applies, known := r.applies(t, condition)
			if !known {
				doubt = fmt.Errorf("the capture does not show whether %s is a %s", t, condition)
			}
			if !applies {
				return false
			}
		}
		return true
	})
	if doubt != nil {
		return Value{}, doubt
	}
	return r.object(t, t.Fields, t.Name, row, fields)
}

// applies reports whether a fragment's type condition holds for a type, and whether that is known.
func (r *Run) applies(t *Type, condition string) (applies, known bool) {
	if condition == t.Name || t.Conditions[condition] {
		return true, true
	}
	if t.Name == "" && names.StemOf(condition) == names.StemOf(t.Noun) {
		return true, true // No answer gave the type's name, but the rows of "books" are surely a Book.
	}
	isOther := func(other *Type) bool {
		return other.Name == condition || names.StemOf(other.Noun) == names.StemOf(condition)
	}
	return false, IsErrorType(condition) || slices.ContainsFunc(r.Types, isOther)
}

// object renders some fields of a row, or of a group in it whose type has a name.
func (r *Run) object(t *Type, known Fields, name string, row *model.Row, fields []*graphql.Field) (Value, error) {
	r.work++
	if r.work > mostWork {
		return Value{}, errors.New("the answer would be too large")
	}
	o := make(Object, 0, len(fields))
	for _, f := range fields {
		var v Value
		var err error
		if f.Name == graphql.TypeName {
			v, err = typeName(name, t.String())
		} else {
			v, err = r.field(t, known, row, f)
		}
		if _, isUnknown := errors.AsType[*unknownValue](err); isUnknown && r.wrote {
			// The write stands. GraphQL's own way to say that a field has no value is null, with an error.
			r.unknown = append(r.unknown, err.Error())
			v, err = model.Null, nil
		}
		if err != nil {
			return Value{}, err
		}
		o = append(o, model.Cell{Column: f.Key, Value: v})
	}
	return o.Value(), nil
}

func (r *Run) field(t *Type, known Fields, row *model.Row, f *graphql.Field) (Value, error) {
	field := known[f.Call()]
	if other := known[f.Name]; field == nil && other != nil && other.Target != nil {
		field = other
	}
	if f.Selects {
		field = cmp.Or(known[f.Name+AsObjects], field)
	}
	switch {
	case field == nil:
		return Value{}, fmt.Errorf("the capture does not show the field %s of %s", f.Call(), t)
	case field.Target != nil:
		page, err := r.Page(field, row, f.Arguments)
		if err != nil {
			return Value{}, err
		}
		r.doubtPage(field, row, page)
		return r.Render(field.Shape, page, f)
	case f.Selects != (field.Selects || field.Group != nil):
		return Value{}, fmt.Errorf("the capture does not show the field %s of %s with such a selection", f.Name, t)
	case field.Group != nil && field.Nullable && isAllNull(field.Group, row):
		return model.Null, nil
	case field.Group != nil:
		return r.object(t, field.Group, field.GroupType, row, graphql.Collect(f.Fields, always))
	}
	v, err := r.cell(field, row)
	if err != nil || !f.Selects {
		return v, err
	}
	return graphql.Project(f, v)
}

func isAllNull(group Fields, row *model.Row) bool {
	for _, f := range group {
		if !model.IsNullOrAbsent(row.Get(f.Column)) || !isAllNull(f.Group, row) {
			return false
		}
	}
	return true
}

// An unknownValue is a field that the capture shows, but not for some row that is asked for.
type unknownValue struct {
	field string
	row   *model.Row
}

func (u *unknownValue) Error() string {
	return fmt.Sprintf("the capture does not show the field %s for %s of %s", u.field, u.row.Key, u.row.Table.Name)
}

// cell returns a row's value for a field that is a column or a link.
func (r *Run) cell(f *Field, row *model.Row) (Value, error) {
	if f.Template != nil {
		return model.Str(f.Template.Text(row.Key)), nil
	}
	v := row.Get(f.Column)
	if column := row.Table.Column(f.Column); column != nil && column.Fill != nil {
		if column.Live || !v.Exists() && column.Formula != nil {
			v = column.Fill.Eval(&model.Env{State: r.State, Row: row})
		}
	}
	if v.Exists() {
		return v, nil
	}
	if !f.Blank.Exists() || !r.State.IsNew(row) {
		return v, &unknownValue{f.Name, row}
	}
	r.State.Doubt(model.Assumed, "no recorded call made a row without "+f.Name)
	return f.Blank, nil
}
