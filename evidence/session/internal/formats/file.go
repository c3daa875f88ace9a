package formats

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unsafe"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/evidence/session"
)

// A record is a JSON value with the line on which it starts.
type record struct {
	jsonview.Value
	line int
}

// A file is a transcript's text, cut into its top-level values.
type file struct {
	folder   *Folder
	name     string // within the folder, with slashes
	path     string // as shown to the user
	text     string
	values   []record
	newlines []int // offsets in text, found on first use
	cutAt    int   // the half-written last line, or 0
	err      error // the first fault in the shape of a value
}

// parse cuts the text into values: one document, one value a line, or several documents one after another.
func (f *file) parse() error {
	start := len(f.text) - len(strings.TrimLeft(f.text, space))
	if start == len(f.text) {
		return fmt.Errorf("%s: the file is empty", f.path)
	}
	first, rest, _ := strings.Cut(f.text[start:], "\n")
	if opensDocument(first, rest) {
		return f.parseDocuments(start)
	}
	return f.parseLines()
}

const space = " \t\r\n"

// opensDocument reports whether the first line begins a value that goes on below it.
func opensDocument(first, rest string) bool {
	first = strings.TrimRight(first, space)
	if strings.HasSuffix(first, "{") || strings.HasSuffix(first, "[") {
		return true
	}
	if strings.TrimLeft(rest, space) == "" {
		return false
	}
	if _, err := jsonview.Parse(first); err == nil {
		return false
	}
	// The first of many lines may be the broken one.
	second, _, _ := strings.Cut(rest, "\n")
	v, _ := jsonview.Parse(second)
	return first[0] == '[' || v.Kind() != jsonview.Object
}

func (f *file) parseLines() error {
	for number, rest := 1, f.text; rest != ""; number++ {
		var line string
		line, rest, _ = strings.Cut(rest, "\n")
		if line = strings.TrimRight(line, space); line == "" {
			continue
		}
		v, err := jsonview.ParseDepth(line, f.folder.MaxDepth)
		switch {
		case err == nil:
			f.values = append(f.values, record{v, number})
		case len(f.values) > 0 && strings.TrimLeft(rest, space) == "" && isCutShort(line):
			f.cutAt = number
		default:
			return f.syntaxError(number, err)
		}
	}
	return nil
}

// isCutShort reports whether text is the start of a JSON object.
func isCutShort(text string) bool {
	err := json.NewDecoder(strings.NewReader(text)).Decode(new(struct{}))
	return errors.Is(err, io.ErrUnexpectedEOF)
}

func (f *file) parseDocuments(at int) error {
	for at < len(f.text) {
		end := len(f.text)
		v, err := jsonview.ParseDepth(f.text[at:], f.folder.MaxDepth)
		if syntax, ok := errors.AsType[*jsonview.SyntaxError](err); ok {
			end = at + syntax.Offset
			if v, _ = jsonview.ParseDepth(f.text[at:end], f.folder.MaxDepth); v.Kind() < jsonview.Array {
				return f.syntaxError(f.lineAt(min(end, len(strings.TrimRight(f.text, space)))), err)
			}
		}
		f.values = append(f.values, record{v, f.lineAt(at)})
		at = end
	}
	return nil
}

func (f *file) syntaxError(line int, err error) error {
	syntax, ok := errors.AsType[*jsonview.SyntaxError](err)
	if !ok {
		return err
	}
	if syntax.TooDeep {
		return fmt.Errorf("%s: line %d: %s, which is the depth limit", f.path, line, syntax.Cause)
	}
	return fmt.Errorf("%s: line %d: not valid JSON: %s", f.path, line, syntax.Cause)
}

func (f *file) lineAt(offset int) int {
	if f.newlines == nil {
		for at := 0; at <= len(f.text); at++ {
			line, _, _ := strings.Cut(f.text[at:], "\n")
			at += len(line)
			f.newlines = append(f.newlines, at)
		}
	}
	before, _ := slices.BinarySearch(f.newlines, offset)
	return before + 1
}

// within gives v, a part of outer, its line. A value that was rewritten to drop a repeated key is no longer part of
// the text, and takes the line of outer.
func (f *file) within(outer record, v jsonview.Value) record {
	offset := uintptr(unsafe.Pointer(unsafe.StringData(v.Raw()))) - uintptr(unsafe.Pointer(unsafe.StringData(f.text)))
	if offset >= uintptr(len(f.text)) {
		return record{v, outer.line}
	}
	return record{v, f.lineAt(int(offset))}
}

// objects returns the elements of a list of objects. Null and absent are empty lists, and anything else is a fault.
func (f *file) objects(outer record, list jsonview.Value) []record {
	if isNothing(list) {
		return nil
	}
	name := "the list"
	if list.Key() != "" {
		name = list.Key()
	}
	if list.Kind() != jsonview.Array {
		f.fail(f.within(outer, list), "%s: expected a list, found %s", name, list.Kind())
	}
	var records []record
	for i, element := range list.Elements() {
		r := f.within(outer, element)
		if element.Kind() != jsonview.Object {
			f.fail(r, "%s: item %d: expected an object, found %s", name, i, element.Kind())
			continue
		}
		records = append(records, r)
	}
	return records
}

// records returns the lines of a log, which may also have been saved as one list.
func (f *file) records() []record {
	if len(f.values) == 1 && f.values[0].Kind() == jsonview.Array {
		return f.objects(f.values[0], f.values[0].Value)
	}
	for _, r := range f.values {
		if r.Kind() != jsonview.Object {
			f.fail(r, "expected an object, found %s", r.Kind())
		}
	}
	return f.values
}

func (f *file) fail(at record, format string, args ...any) {
	if f.err == nil {
		f.err = fmt.Errorf("%s: %s", f.place(at), fmt.Sprintf(format, args...))
	}
}

func (f *file) place(at record) string {
	if at.line == 0 {
		return f.path
	}
	return fmt.Sprintf("%s: line %d", f.path, at.line)
}

// addMessage starts a turn of s at a place in the file.
func (f *file) addMessage(s *session.Session, at record, agent string) *session.Message {
	m := &session.Message{Agent: agent, File: f.path, Line: at.line}
	s.Items = append(s.Items, session.Item{Message: m})
	return m
}
