package model

import (
	"fmt"
	"strings"
)

// This file has the expressions that read the request, or a row that is at hand.

// A Source is a part of an Env that has fields.
type Source uint8

// The sources. FromBody is the request's whole body, and the others are the Env's fields of their names.
const (
	FromRow Source = iota
	FromOld
	FromParent
	FromChild
	FromSent
	FromBody
	FromItem
)

var sourcePrefixes = [...]string{
	FromRow: "", FromOld: "old.", FromParent: "parent.", FromChild: "child.",
	FromSent: "sent.", FromBody: "body.", FromItem: "each.",
}

// Field is the value at a path of a row or of the request's body.
//
//	sent.title is "Dune" for the body {"title": "Dune"}
type Field struct {
	Source Source
	Path   Path
}

// Eval returns the value at the path.
func (f Field) Eval(e *Env) Value {
	switch f.Source {
	case FromRow:
		return e.read(e.Row, f.Path)
	case FromOld:
		return e.read(e.Old, f.Path)
	case FromParent:
		return e.read(e.Parent, f.Path)
	case FromChild:
		return e.read(e.Child, f.Path)
	case FromSent:
		return f.Path.In(e.Sent)
	case FromItem:
		return f.Path.In(e.Item)
	case FromBody:
		if e.Request != nil {
			return f.Path.In(e.Request.JSON)
		}
	}
	return Value{}
}

func (f Field) String() string {
	return strings.TrimSuffix(sourcePrefixes[f.Source]+f.Path.String(), ".")
}
func (Field) inner() []Expr { return nil }

// Arg is one of the path's parameters, counted from 0, as a string.
//
//	Arg(0) is "3" for /authors/3/books/7
type Arg int

// Eval returns the parameter's value.
func (a Arg) Eval(e *Env) Value {
	if e.Request == nil || int(a) >= len(e.Request.Args) {
		return Value{}
	}
	return Str(e.Request.Args[a])
}

func (a Arg) String() string { return fmt.Sprintf("path value %d", int(a)+1) }
func (Arg) inner() []Expr    { return nil }

// LastArg is the path's last parameter.
//
//	"7" for /authors/3/books/7
type LastArg struct{}

// Eval returns the parameter's value.
func (LastArg) Eval(e *Env) Value {
	if e.Request == nil || len(e.Request.Args) == 0 {
		return Value{}
	}
	return Str(e.Request.lastArg())
}

func (LastArg) String() string { return "the path's key" }
func (LastArg) inner() []Expr  { return nil }

// RequestPath is the whole path, which an error may quote.
//
//	"/books/7" for GET /books/7?fields=title
type RequestPath struct{}

// Eval returns the path as it was written.
func (RequestPath) Eval(e *Env) Value {
	if e.Request == nil {
		return Value{}
	}
	return Str(e.Request.Path)
}

func (RequestPath) String() string { return "the path" }
func (RequestPath) inner() []Expr  { return nil }

// Query is the value of a query parameter, as a string.
//
//	query.page is "2" for /books?page=2
type Query string

// Eval returns the first value of the name.
func (q Query) Eval(e *Env) Value {
	if e.Request == nil {
		return Value{}
	}
	value, ok := e.Request.Param(string(q))
	if !ok {
		return Value{}
	}
	return Str(value)
}

func (q Query) String() string { return "query." + string(q) }
func (Query) inner() []Expr    { return nil }
