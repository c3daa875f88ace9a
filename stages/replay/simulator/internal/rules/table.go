package rules

import (
	"errors"
	"fmt"
	"strings"

	"go.starlark.net/starlark"
	"go.starlark.net/starlarkstruct"

	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// A table is what table(name) gives a handler: the methods that read and change one table's rows.
type table struct {
	*run
	of *model.Table
}

func (r *run) table(args arguments) (starlark.Value, error) {
	var name string
	if err := args.unpack("name", &name); err != nil {
		return nil, err
	}
	var names []string
	for _, t := range r.Model.Tables {
		if t.Name == name || t.Type == name {
			return table{r, t}.value(), nil
		}
		names = append(names, t.Name)
	}
	return nil, fmt.Errorf("there is no table %q; there are %s", name, strings.Join(names, ", "))
}

func (t table) value() starlark.Value {
	members := starlark.StringDict{}
	for name, method := range map[string]func(arguments) (starlark.Value, error){
		"get": t.get, "rows": t.rows, "show": t.show, "insert": t.insert, "update": t.update, "delete": t.delete,
	} {
		members[name] = action(name, func(_ *run, args arguments) (starlark.Value, error) { return method(args) })
	}
	return starlarkstruct.FromStringDict(starlark.String("table"), members)
}

// rowValue returns a copy of all of a row's columns, or None.
func (t table) rowValue(row *model.Row) starlark.Value {
	if row == nil {
		return starlark.None
	}
	t.thread.Steps += stepsPerRow
	dict := fromJSON(t.State.Fields(row)).(*starlark.Dict)
	if t.of.Key == model.HiddenKey {
		setMember(dict, model.HiddenKey, starlark.String(row.Key))
	}
	return dict
}

// find returns the row that a key, or a copy of the row, stands for. It is nil if there is none.
func (t table) find(id starlark.Value) (*model.Row, error) {
	if row, ok := id.(*starlark.Dict); ok {
		key, found, _ := row.Get(starlark.String(t.of.Key))
		if !found {
			return nil, fmt.Errorf("the row has no %s, which is the key of %s", t.of.Key, t.of.Name)
		}
		id = key
	}
	key, err := textOf(id)
	return t.State.Row(t.of, key), err
}

// existing is find for a row that must be there.
func (t table) existing(id starlark.Value) (*model.Row, error) {
	row, err := t.find(id)
	if row == nil && err == nil {
		err = errors.New(t.of.Name + " has no such row")
	}
	return row, err
}

func (t table) get(args arguments) (starlark.Value, error) {
	var id starlark.Value
	if err := args.unpack("id", &id); err != nil {
		return nil, err
	}
	row, err := t.find(id)
	return t.rowValue(row), err
}

// rows takes the values that columns must have, as in rows(status="open").
func (t table) rows(args arguments) (starlark.Value, error) {
	if len(args.positional) > 0 {
		return nil, errors.New(`rows: name each column, as in rows(status="open")`)
	}
	var terms []model.Term
	for _, pair := range args.named {
		column, _ := starlark.AsString(pair[0])
		if t.of.Columns != nil && t.of.Column(column) == nil && !model.IsHidden(column) {
			return nil, fmt.Errorf("rows: %s has no column %s", t.of.Name, column)
		}
		text, err := textOf(pair[1])
		if err != nil {
			return nil, fmt.Errorf("rows: %s: %w", column, err)
		}
		terms = append(terms, model.Equals(model.Path{column}, text))
	}
	var rows []starlark.Value
	for _, row := range t.State.Where(t.of, terms) {
		rows = append(rows, t.rowValue(row))
	}
	return starlark.NewList(rows), nil
}

// show returns a row as the application's answers have it.
func (t table) show(args arguments) (starlark.Value, error) {
	var id starlark.Value
	if err := args.unpack("id", &id); err != nil {
		return nil, err
	}
	row, err := t.existing(id)
	if err != nil || t.of.Main == nil {
		return t.rowValue(row), err
	}
	return fromJSON(t.State.Render(t.of.Main, row)), nil
}

func (t table) insert(args arguments) (starlark.Value, error) {
	var fields *starlark.Dict
	if err := args.unpack("fields", &fields); err != nil {
		return nil, err
	}
	object, err := toJSON(fields)
	if err != nil {
		return nil, err
	}
	t.chargeWrite(object)
	row, err := t.editor.Insert(t.of, object)
	return t.rowValue(row), err
}

func (t table) update(args arguments) (starlark.Value, error) {
	var id starlark.Value
	var fields *starlark.Dict
	if err := args.unpack("id", &id, "fields", &fields); err != nil {
		return nil, err
	}
	row, err := t.existing(id)
	if err != nil {
		return nil, err
	}
	object, err := toJSON(fields)
	if err != nil {
		return nil, err
	}
	t.chargeWrite(object)
	row, err = t.editor.Update(row, object)
	return t.rowValue(row), err
}

func (t table) delete(args arguments) (starlark.Value, error) {
	var id starlark.Value
	if err := args.unpack("id", &id); err != nil {
		return nil, err
	}
	row, err := t.existing(id)
	if err != nil {
		return nil, err
	}
	t.chargeWrite(model.Value{})
	t.editor.Delete(row)
	return starlark.None, nil
}

// chargeWrite counts a write as steps, so that their limit also bounds what one call adds to the state.
func (t table) chargeWrite(fields model.Value) {
	const bytesPerStep = 4
	t.thread.Steps += stepsPerWrite + uint64(len(fields.Raw())/bytesPerStep)
}
