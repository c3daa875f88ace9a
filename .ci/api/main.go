// Api lists the module's exported API, a sorted line for each name, field and method. Run it from the root:
//
//	go run ./.ci/api >.ci/api.txt
package main

import (
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"log"
	"os"
	"os/exec"
	"slices"
	"strings"
)

const module = "github.com/fidelity/fidelity/"

func main() {
	list := exec.Command("go", "list", "-export", "-f", "{{.ImportPath}} {{.Name}} {{.Export}}", "./...")
	list.Stderr = os.Stderr
	out, err := list.Output()
	if err != nil {
		log.Fatal(err)
	}
	var lines []string
	for row := range strings.Lines(string(out)) {
		fields := strings.SplitN(strings.TrimSuffix(row, "\n"), " ", 3)
		path, name, compiled := fields[0], fields[1], fields[2]
		if name == "main" || compiled == "" || strings.Contains(path+"/", "/internal/") {
			continue
		}
		open := func(string) (io.ReadCloser, error) { return os.Open(compiled) }
		pkg, err := importer.ForCompiler(token.NewFileSet(), "gc", open).Import(path)
		if err != nil {
			log.Fatal(err)
		}
		for _, name := range pkg.Scope().Names() {
			if token.IsExported(name) {
				for _, line := range describe(pkg.Scope().Lookup(name)) {
					lines = append(lines, strings.TrimPrefix(path, module)+": "+line)
				}
			}
		}
	}
	slices.Sort(lines)
	fmt.Println(asReleased.Replace(strings.Join(lines, "\n")))
}

// asReleased keeps the released spelling of a signature whose parameters have only gained names, which are no part of
// the API. So the listing only ever gains lines.
var asReleased = strings.NewReplacer(
	"Simulator, method Open(_ context.Context, script stages", "Simulator, method Open(context.Context, stages",
)

func describe(object types.Object) []string {
	qualify := func(p *types.Package) string {
		if p == object.Pkg() {
			return ""
		}
		return strings.TrimPrefix(p.Path(), module)
	}
	switch o := object.(type) {
	case *types.Const:
		return []string{types.ObjectString(o, qualify) + " = " + o.Val().ExactString()}
	case *types.TypeName:
		return describeType(o, qualify)
	}
	return []string{types.ObjectString(object, qualify)}
}

// describeType lists an alias's members too, since what it names may be in an internal package.
func describeType(o *types.TypeName, qualify types.Qualifier) []string {
	head, lines := types.ObjectString(o, qualify), []string{}
	if fields, ok := o.Type().Underlying().(*types.Struct); ok {
		head, _, _ = strings.Cut(head, "{") // Unexported fields are no part of the API.
		for i := range fields.NumFields() {
			if f := fields.Field(i); f.Exported() {
				line := fmt.Sprintf("type %s, field %s %s %s", o.Name(), f.Name(), types.TypeString(f.Type(), qualify), fields.Tag(i))
				lines = append(lines, strings.TrimSpace(line))
			}
		}
	}
	receiver := o.Type()
	if !types.IsInterface(receiver) {
		receiver = types.NewPointer(receiver)
	}
	for method := range types.NewMethodSet(receiver).Methods() {
		if m := method.Obj(); m.Exported() {
			signature := strings.TrimPrefix(types.TypeString(m.Type(), qualify), "func")
			lines = append(lines, fmt.Sprintf("type %s, method %s%s", o.Name(), m.Name(), signature))
		}
	}
	return append(lines, head)
}
