package rules

import (
	"errors"
	"fmt"

	"go.starlark.net/starlark"
	"go.starlark.net/syntax"
)

// MaxFileBytes bounds a file's text.
const MaxFileBytes = 256 << 10

// What bounds a file, and one run of a handler. None depends on the machine, so a run fails everywhere or nowhere.
const (
	maxDeclarations = 10_000
	maxSteps        = 2_000_000
	// maxLength bounds the bytes of a string or of a JSON text, and the items of a list.
	maxLength = 4 << 20
	// maxBits bounds an integer.
	maxBits = 4096
	// maxDepth bounds the nesting of a value that becomes JSON, and so ends one that holds itself.
	maxDepth = 100
	// stepsPerRow and stepsPerWrite are what the work outside the interpreter counts for.
	stepsPerRow   = 10
	stepsPerWrite = 200
)

var errTooLong = fmt.Errorf("a value is over the limit of %d bytes or items", maxLength)

func newThread() *starlark.Thread {
	thread := &starlark.Thread{
		Print: func(*starlark.Thread, string) {},
		Load: func(*starlark.Thread, string) (starlark.StringDict, error) {
			return nil, errors.New("rules are one file, and read no other")
		},
		OnMaxSteps: func(thread *starlark.Thread) { thread.Cancel(fmt.Sprintf("over the limit of %d steps", maxSteps)) },
	}
	thread.SetMaxExecutionSteps(maxSteps)
	return thread
}

// The names of the built-in functions that checkSizes adds. No identifier has a "$", so a file cannot redefine them.
const (
	sizedName  = "$sized"
	factorName = "$factor"
)

var sizeChecks = starlark.StringDict{
	sizedName: starlark.NewBuiltin(sizedName,
		func(_ *starlark.Thread, _ *starlark.Builtin, args starlark.Tuple, _ []starlark.Tuple) (starlark.Value, error) {
			return args[0], checkSize(args[0])
		}),
	factorName: starlark.NewBuiltin(factorName,
		func(_ *starlark.Thread, _ *starlark.Builtin, args starlark.Tuple, _ []starlark.Tuple) (starlark.Value, error) {
			return factor{args[0]}, checkSize(args[0])
		}),
}

// checkSizes puts a check around the operands that can make a value grow. Starlark counts steps but not memory, and
// forty steps of s += s would take it all.
//
//	a + b becomes a + $sized(b), f(x) becomes f($sized(x)), and a * b becomes a * $factor(b)
func checkSizes(tree *syntax.File) {
	var operands, factors []*syntax.Expr
	note := func(op syntax.Token, right *syntax.Expr) {
		switch op {
		case syntax.PLUS, syntax.PLUS_EQ, syntax.PERCENT, syntax.PERCENT_EQ:
			operands = append(operands, right)
		case syntax.STAR, syntax.STAR_EQ:
			factors = append(factors, right)
		}
	}
	syntax.Walk(tree, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.BinaryExpr:
			note(node.Op, &node.Y)
		case *syntax.AssignStmt:
			note(node.Op, &node.RHS)
		case *syntax.CallExpr:
			for i := range node.Args {
				operands = append(operands, valueOfArgument(&node.Args[i]))
			}
		}
		return true
	})
	for _, operand := range operands {
		putInCall(sizedName, operand)
	}
	for _, operand := range factors {
		putInCall(factorName, operand)
	}
}

// valueOfArgument returns the x of f(x), f(name=x), f(*x) or f(**x).
func valueOfArgument(argument *syntax.Expr) *syntax.Expr {
	if named, ok := (*argument).(*syntax.BinaryExpr); ok && named.Op == syntax.EQ {
		return &named.Y
	}
	if spread, ok := (*argument).(*syntax.UnaryExpr); ok && (spread.Op == syntax.STAR || spread.Op == syntax.STARSTAR) {
		return &spread.X
	}
	return argument
}

func putInCall(name string, operand *syntax.Expr) {
	start, end := (*operand).Span()
	*operand = &syntax.CallExpr{Fn: &syntax.Ident{NamePos: start, Name: name}, Lparen: start, Args: []syntax.Expr{*operand}, Rparen: end}
}

func checkSize(v starlark.Value) error {
	if starlark.Len(v) > maxLength {
		return errTooLong
	}
	n, ok := v.(starlark.Int)
	if !ok {
		return nil
	}
	if _, isSmall := n.Int64(); !isSmall && n.BigInt().BitLen() > maxBits {
		return fmt.Errorf("an integer is over the limit of %d bits", maxBits)
	}
	return nil
}

// A factor is the right side of a product. It refuses to repeat a string or a list past the limit.
type factor struct{ starlark.Value }

// Binary multiplies.
func (f factor) Binary(op syntax.Token, left starlark.Value, _ starlark.Side) (starlark.Value, error) {
	if repeatsTooOften(left, f.Value) || repeatsTooOften(f.Value, left) {
		return nil, errTooLong
	}
	return starlark.Binary(op, left, f.Value)
}

func repeatsTooOften(sequence, times starlark.Value) bool {
	n, isNumber := starlark.AsFloat(times)
	return isNumber && starlark.Len(sequence) > 0 && n*float64(starlark.Len(sequence)) > maxLength
}
