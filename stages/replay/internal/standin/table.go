package standin

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
)

// A Table swaps values for others. One that could not be an ordinary word is swapped wherever it stands. The rest,
// such as the password "admin", are swapped only under a credential's name. A nil Table swaps nothing.
type Table struct {
	anywhere *strings.Replacer
	byName   map[string]string
}

func newTable(from, to []string) *Table {
	if len(from) == 0 {
		return nil
	}
	t := &Table{byName: map[string]string{}}
	var pairs [][2]string
	for i := range from {
		if !isDistinctive(from[i]) || !isDistinctive(to[i]) {
			t.byName[from[i]] = to[i]
			continue
		}
		for _, spell := range spellings {
			pairs = append(pairs, [2]string{spell(from[i]), spell(to[i])})
		}
	}
	// The longest goes first, as one credential may start with another.
	slices.SortStableFunc(pairs, func(a, b [2]string) int { return cmp.Compare(len(b[0]), len(a[0])) })
	var flat []string
	for _, pair := range slices.Compact(pairs) {
		flat = append(flat, pair[0], pair[1])
	}
	if flat != nil {
		t.anywhere = strings.NewReplacer(flat...)
	}
	return t
}

func isDistinctive(value string) bool {
	const leastMixed, leastPlain = 10, 16
	mixed := strings.ContainsAny(value, "0123456789") && strings.ToLower(value) != strings.ToUpper(value)
	return mixed && len(value) >= leastMixed || len(value) >= leastPlain
}

var spellings = []func(string) string{
	func(s string) string { return s },
	url.QueryEscape,
	inQuotes,
	func(s string) string { return strings.ReplaceAll(inQuotes(s), "/", `\/`) },
}

func inQuotes(s string) string {
	quoted := jsonview.AppendQuoted(nil, s)
	return string(quoted[1 : len(quoted)-1])
}

// Text swaps the values that a text holds.
func (t *Table) Text(text string) string {
	if t == nil {
		return text
	}
	if t.anywhere != nil {
		text = t.anywhere.Replace(text)
	}
	if len(t.byName) == 0 || !strings.ContainsAny(text, `="`) {
		return text
	}
	for _, at := range slices.Backward(spans(text)) {
		written := text[at[0]:at[1]]
		if other, ok := t.byName[written]; ok {
			text = text[:at[0]] + other + text[at[1]:]
		} else if other, ok := t.byName[evidence.DecodeSegment(written)]; ok {
			text = text[:at[0]] + url.QueryEscape(other) + text[at[1]:]
		}
	}
	return text
}

// Body swaps the values that a body holds. One that holds none keeps its bytes.
func (t *Table) Body(body evidence.Body) evidence.Body {
	if t == nil {
		return body
	}
	if body.Kind != evidence.JSONBody {
		body.Text = t.Text(body.Text)
	} else if swapped := t.JSON(body.JSON); !swapped.Same(body.JSON) {
		body.Text, body.JSON = swapped.Raw(), swapped
	}
	return body
}

// JSON swaps the values in v's strings and keys. If there are none, it returns v itself.
func (t *Table) JSON(v jsonview.Value) jsonview.Value {
	if t == nil || !t.touches(v, jsonview.Value{}) {
		return v
	}
	var b jsonview.Builder
	t.write(&b, v, jsonview.Value{}, jsonview.Value{})
	return b.Finish()
}

// touches reports whether anything in v may need swapping.
func (t *Table) touches(v, parent jsonview.Value) bool {
	if parent.Kind() == jsonview.Object && t.Text(v.Key()) != v.Key() {
		return true
	}
	if v.Kind() == jsonview.String {
		text := v.Text()
		return t.byName[text] != "" || t.Text(text) != text
	}
	for child := v.First(); child.Exists(); child = child.Next() {
		if t.touches(child, v) {
			return true
		}
	}
	return false
}

// write copies v, which is, or is in an array that is, this member of this object.
func (t *Table) write(b *jsonview.Builder, v, object, member jsonview.Value) {
	switch v.Kind() {
	case jsonview.Object:
		b.BeginObject()
		for key, child := range v.Members() {
			b.Key(t.Text(key))
			t.write(b, child, v, child)
		}
		b.End()
	case jsonview.Array:
		b.BeginArray()
		for _, child := range v.Elements() {
			t.write(b, child, object, member)
		}
		b.End()
	case jsonview.String:
		if other, ok := t.byName[v.Text()]; ok && isCredential(object, member) {
			b.String(other)
		} else {
			b.String(t.Text(v.Text()))
		}
	default:
		b.Value(v)
	}
}
