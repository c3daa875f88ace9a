package main

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/rogpeppe/go-internal/testscript"
	"golang.org/x/text/encoding/unicode"

	"github.com/fidelity/fidelity/evidence/jsonview"
)

// wantStatus is "status N COMMAND...": the command must exit with N.
func wantStatus(ts *testscript.TestScript, negated bool, args []string) {
	if negated || len(args) < 2 {
		ts.Fatalf("usage: status N COMMAND...")
	}
	got := 0
	if err, exit := ts.Exec(args[1], args[2:]...), new(exec.ExitError); errors.As(err, &exit) {
		got = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit status %d, want %s", got, args[0])
	}
}

// wantJSON is "json FILE POINTER VALUE": the file must have that compact JSON there.
func wantJSON(ts *testscript.TestScript, negated bool, args []string) {
	root, err := jsonview.Parse(ts.ReadFile(args[0]))
	ts.Check(err)
	if got := string(root.At(args[1]).AppendCompact(nil, 0)); (got == args[2]) == negated {
		ts.Fatalf("%s has %s", args[1], got)
	}
}

// wantCovered is "covers NEW OLD": every value of the JSON file OLD must be at its place in NEW, which may have more members.
func wantCovered(ts *testscript.TestScript, _ bool, args []string) {
	newer, badNewer := jsonview.Parse(ts.ReadFile(args[0]))
	older, badOlder := jsonview.Parse(ts.ReadFile(args[1]))
	ts.Check(errors.Join(badNewer, badOlder))
	var check func(pointer string)
	check = func(pointer string) {
		now, then := newer.At(pointer), older.At(pointer)
		if now.Kind() != then.Kind() || then.IsScalar() && !jsonview.Equal(now, then) {
			ts.Fatalf("%s was %s, and is %s", pointer, then.Raw(), now.Raw())
		}
		for i, child := 0, then.First(); child.Exists(); i, child = i+1, child.Next() {
			check(pointer + "/" + cmp.Or(jsonview.EscapeToken(child.Key()), strconv.Itoa(i)))
		}
	}
	check("")
}

// wantSchema is "schema NAME FILE": the file must fit docs/schema/NAME.schema.json.
func wantSchema(ts *testscript.TestScript, negated bool, args []string) {
	var schema jsonschema.Schema
	ts.Check(json.Unmarshal([]byte(ts.ReadFile(ts.Getenv("TESTDATA")+"/../docs/schema/"+args[0]+".schema.json")), &schema))
	resolved, err := schema.Resolve(nil)
	ts.Check(err)
	var instance any
	ts.Check(json.Unmarshal([]byte(ts.ReadFile(args[1])), &instance))
	if err := resolved.Validate(instance); (err == nil) == negated {
		ts.Fatalf("the schema's verdict: %v", err)
	}
}

// resave is "resave bom|utf16|gzip FROM TO". The first two also end lines as Windows does.
func resave(ts *testscript.TestScript, _ bool, args []string) {
	text := ts.ReadFile(args[1])
	var out bytes.Buffer
	switch crlf := strings.ReplaceAll(text, "\n", "\r\n"); args[0] {
	case "bom":
		out.WriteString("\ufeff" + crlf)
	case "utf16":
		wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf)
		ts.Check(err)
		out.WriteString(wide)
	default:
		zipper := gzip.NewWriter(&out)
		_, err := zipper.Write([]byte(text))
		ts.Check(errors.Join(err, zipper.Close()))
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[2]), out.Bytes(), 0o600))
}

// expandCalls replaces each NAME.calls under dir with NAME.har. A line is "METHOD PATH [BODY] => STATUS [BODY]",
// and an answer's body of "?" was not recorded. Every call carries credentials in its headers.
func expandCalls(dir string) error {
	return filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		name, isCalls := strings.CutSuffix(path, ".calls")
		if err != nil || !isCalls {
			return err
		}
		text, err := os.ReadFile(path)
		var entries []string
		for line := range strings.Lines(string(text)) {
			entries = append(entries, harEntry(strings.TrimSpace(line)))
		}
		har := `{"log": {"version": "1.2", "entries": [` + strings.Join(entries, ",\n") + "]}}"
		return errors.Join(err, os.WriteFile(name+".har", []byte(har), 0o600), os.Remove(path))
	})
}

func harEntry(line string) string {
	request, answer, _ := strings.Cut(line, " => ")
	method, request, _ := strings.Cut(request, " ")
	path, sent, _ := strings.Cut(request, " ")
	status, body, _ := strings.Cut(answer, " ")
	content := func(text string) string {
		if text == "?" {
			return `{"mimeType": "application/json", "size": 99}`
		}
		return fmt.Sprintf(`{"mimeType": "application/json", "text": %s}`, jsonview.AppendQuoted(nil, text))
	}
	return fmt.Sprintf(`{"request": {"method": %q, "url": %q, "headers": [{"name": "Authorization", "value": "Bearer hunter0"}],
		"postData": %s}, "response": {"status": %s, "headers": [{"name": "Set-Cookie", "value": "sid=hunter0"}], "content": %s}}`,
		method, "https://app.test"+path, content(sent), status, content(body))
}
