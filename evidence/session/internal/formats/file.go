package formats

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"unsafe"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/internal/source"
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
	folder      *Folder
	name        string // within the folder, with slashes
	path        string // as shown to the user
	text        string
	values      []record
	linesBefore []int // at the start of each block of text, counted on first use
	cutAt       int   // the half-written last line, or 0
	err         error // the first fault in the shape of a value
}

// parse cuts the text into values: one document, one value a line, or several documents one after another.
func (f *file) parse() error {
	if !strings.Contains(f.text, "\n") {
		f.text = strings.ReplaceAll(f.text, "\r", "\n") // no JSON string holds a bare one
	}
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
		line = strings.TrimRight(line, space)
		if line == "" {
			continue
		}
		v, err := jsonview.ParseDepth(line, f.folder.Limits.Depth)
		switch {
		case err == nil:
			if err := f.add(record{v, number}); err != nil {
				return err
			}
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
		v, err := jsonview.ParseDepth(f.text[at:], f.folder.Limits.Depth)
		if syntax, ok := errors.AsType[*jsonview.SyntaxError](err); ok {
			end = at + syntax.Offset
			v, _ = jsonview.ParseDepth(f.text[at:end], f.folder.Limits.Depth)
			if v.Kind() < jsonview.Array {
				return f.syntaxError(f.lineAt(min(end, len(strings.TrimRight(f.text, space)))), err)
			}
		}
		if err := f.add(record{v, f.lineAt(at)}); err != nil {
			return err
		}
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
		return f.pastLimit(line, source.DepthLimit, f.folder.Limits.Depth)
	}
	return fmt.Errorf("%s: line %d: not valid JSON: %s", f.path, line, syntax.Cause)
}

func (f *file) pastLimit(line int, limit string, most int) error {
	return &evidence.LoadError{
		File: f.path, Kind: evidence.TooLarge, Place: fmt.Sprintf("line %d", line), Limit: limit,
		Err: &source.LimitError{Limit: limit, Max: int64(most)},
	}
}

func (f *file) lineAt(offset int) int {
	const block = 512
	if f.linesBefore == nil {
		f.linesBefore = append(make([]int, 0, len(f.text)/block+1), 0)
		for at := 0; at+block <= len(f.text); at += block {
			f.linesBefore = append(f.linesBefore, f.linesBefore[at/block]+strings.Count(f.text[at:at+block], "\n"))
		}
	}
	return 1 + f.linesBefore[offset/block] + strings.Count(f.text[offset-offset%block:offset], "\n")
}

// add keeps a top-level value.
func (f *file) add(r record) error {
	if most := f.folder.Limits.Records; len(f.values) == most {
		return f.pastLimit(r.line, source.RecordsLimit, most)
	}
	f.values = append(f.values, r)
	return nil
}

// within gives v, a part of outer, its line. A value that was rewritten to drop a repeated key is no longer part of
// the text, and takes the line of outer.
func (f *file) within(outer record, v jsonview.Value) record {
	if offset := f.offsetOf(v); offset >= 0 {
		return record{v, f.lineAt(offset)}
	}
	return record{v, outer.line}
}

// offsetOf returns where v starts in the text, or -1 if it is not part of it.
func (f *file) offsetOf(v jsonview.Value) int {
	offset := uintptr(unsafe.Pointer(unsafe.StringData(v.Raw()))) - uintptr(unsafe.Pointer(unsafe.StringData(f.text)))
	if offset >= uintptr(len(f.text)) {
		return -1
	}
	return int(offset)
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
