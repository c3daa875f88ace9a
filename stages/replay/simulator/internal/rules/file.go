// Package rules reads a rules file, and runs its handlers. The file is Starlark, and docs/rules.md is its manual.
//
// [Parse] runs the file once, and keeps what it declares. The simulator gives the overrules to the learner, applies
// the rest to its tools, and calls [Handler.Run] in the place of a learned handler.
//
//	file.go, declare.go    the file and its declarations
//	run.go                 one run of a handler
//	call.go, answer.go     the value that it gets, and the one that it returns
//	table.go               its access to the state
//	json.go, limits.go     values between JSON and Starlark, and what bounds a run
package rules

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"maps"

	"go.starlark.net/lib/json"
	"go.starlark.net/lib/math"
	"go.starlark.net/resolve"
	"go.starlark.net/starlark"
	"go.starlark.net/syntax"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// formatVersion is the version of the format, which a file states first.
const formatVersion = 1

// A File is all that a rules file declares. It does not change, and is safe for concurrent use.
type File struct {
	// Name is what errors call the file, and Digest the SHA-256 of its text.
	Name, Digest string
	Overrules    []facts.Overrule
	Tables       []Table
	// Tools holds the declarations about tools, in the file's order.
	Tools []Tool
	// Quoted holds the file's strings. Some may name fields that only its handlers give to rows.
	Quoted map[string]bool

	hasVersion bool
}

// A Table is one that the file adds. At is the file and the line of its declaration.
type Table struct{ At, Name, Key string }

// A Tool is one declaration about a tool. What it leaves empty stays as it is.
type Tool struct {
	// At is the file and the line. Which is a tool's name, or a method and a path.
	At, Which string
	// Adds says that the route is made if there is none.
	Adds bool
	// Name, Title and Description are what an agent is told. Withheld is the reason not to serve the tool.
	Name, Title, Description, Withheld string
	// Query holds further query names that the tool takes.
	Query []string
	// Example is a body to show an agent.
	Example jsonview.Value
	Handler *Handler
}

// A Handler is a function of the file that answers a tool's calls.
type Handler struct {
	// At is where the function is defined.
	At string
	// Grade is how far the file's author vouches for the answers, or nil.
	Grade    *model.Grade
	function *starlark.Function
}

// dialect has no while and no recursion, so only a loop over a long sequence can take long.
var dialect = &syntax.FileOptions{Set: true, TopLevelControl: true, GlobalReassign: true}

// Parse runs a rules file. An error starts with the name and the line.
func Parse(name string, source []byte) (*File, error) {
	if len(source) > MaxFileBytes {
		return nil, fmt.Errorf("%s: a rules file may have at most %d bytes", name, MaxFileBytes)
	}
	digest := sha256.Sum256(source)
	f := &File{Name: name, Digest: hex.EncodeToString(digest[:])}
	tree, err := dialect.Parse(name, source, 0)
	if err != nil {
		return nil, located(err, name)
	}
	f.Quoted = stringsIn(tree)
	checkSizes(tree)
	names := predeclared()
	program, err := starlark.FileProgram(tree, names.Has)
	if err != nil {
		return nil, located(err, name)
	}
	thread := newThread()
	thread.SetLocal(fileKey, f)
	globals, err := program.Init(thread, names)
	if err != nil {
		return nil, located(err, name)
	}
	if !f.hasVersion {
		return nil, fmt.Errorf("%s:1: a rules file starts with version(%d)", name, formatVersion)
	}
	// Sessions share the file, so all that a handler can reach of it is frozen.
	globals.Freeze()
	for _, tool := range f.Tools {
		if tool.Handler != nil {
			tool.Handler.function.Freeze()
		}
	}
	return f, nil
}

func stringsIn(tree *syntax.File) map[string]bool {
	found := map[string]bool{}
	syntax.Walk(tree, func(node syntax.Node) bool {
		if literal, ok := node.(*syntax.Literal); ok && literal.Token == syntax.STRING {
			found[literal.Value.(string)] = true
		}
		return true
	})
	return found
}

// predeclared returns the names that a file may use without defining them.
func predeclared() starlark.StringDict {
	names := starlark.StringDict{"json": json.Module, "math": math.Module}
	maps.Copy(names, sizeChecks)
	for name, declare := range declarations {
		names[name] = declaration(name, declare)
	}
	for name, act := range actions {
		names[name] = action(name, act)
	}
	return names
}

// arguments is what a built-in function was called with.
type arguments struct {
	name       string
	positional starlark.Tuple
	named      []starlark.Tuple
}

// unpack takes pairs of a name and a pointer. A name that ends in "?" is optional, and so are those after it.
func (a arguments) unpack(pairs ...any) error {
	return starlark.UnpackArgs(a.name, a.positional, a.named, pairs...)
}

func place(position syntax.Position) string {
	return fmt.Sprintf("%s:%d", position.Filename(), position.Line)
}

// located starts an error with the line of the file that it arose in, or else with a fallback.
func located(err error, fallback string) error {
	if failure, ok := errors.AsType[*starlark.EvalError](err); ok {
		for i := range failure.CallStack {
			if frame := failure.CallStack.At(i); frame.Pos.Line > 0 {
				return fmt.Errorf("%s: %s", place(frame.Pos), failure.Msg)
			}
		}
	}
	if failure, ok := errors.AsType[syntax.Error](err); ok {
		return fmt.Errorf("%s: %s", place(failure.Pos), failure.Msg)
	}
	if failures, ok := errors.AsType[resolve.ErrorList](err); ok {
		return fmt.Errorf("%s: %s", place(failures[0].Pos), failures[0].Msg)
	}
	return fmt.Errorf("%s: %w", fallback, err)
}
