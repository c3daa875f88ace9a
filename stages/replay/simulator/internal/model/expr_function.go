package model

import "github.com/fidelity/fidelity/evidence/jsonview"

// Apply is a function of another expression. It is absent if that is, and as a rule null if that is.
type Apply struct {
	Function *Function
	To       Expr
}

// Eval calls the function.
func (x Apply) Eval(e *Env) Value {
	v := x.To.Eval(e)
	if !v.Exists() || v.Kind() == jsonview.Null && !x.Function.takesNull() {
		return v
	}
	return x.Function.Call(v)
}

func (x Apply) String() string { return x.Function.String() + "(" + x.To.String() + ")" }

// Holder is the key of another row that has Value at Path. Within, if set, limits it to rows of the call's parent.
type Holder struct {
	Table  *Table
	Path   Path
	Value  Expr
	Within *Relation
}

// Eval finds the row. It is absent if there is none.
func (h Holder) Eval(e *Env) Value {
	v := h.Value.Eval(e)
	if IsBlank(v) || !v.IsScalar() {
		return Value{}
	}
	var terms []Term
	if h.Within != nil && e.Parent != nil && e.Parent.Table == h.Within.Parent {
		terms = []Term{Equals(h.Within.From, e.Parent.Texts(h.Within.To)...)}
	}
	row := e.State.Find(h.Table, h.Path, v.Text(), terms...)
	if row == nil || e.Old != nil && (row.Key == e.Old.Key || e.Old.At(h.Path).Text() == v.Text()) {
		return Value{}
	}
	return Str(row.Key)
}

func (h Holder) String() string { return "the other row with " + h.Value.String() }
