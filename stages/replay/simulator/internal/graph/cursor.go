package graph

import (
	"cmp"
	"encoding/base64"
	"errors"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// A Template is a text that is made of one value, such as a key, and may then be encoded.
//
//	"Qm9vazo3" is the base64 of "Book:" and 7
type Template struct {
	Prefix, Suffix string
	// Encoding is nil for a plain text.
	Encoding *base64.Encoding
}

// Text returns the text for a value.
func (t *Template) Text(value string) string {
	text := t.Prefix + value + t.Suffix
	if t.Encoding == nil {
		return text
	}
	return t.Encoding.EncodeToString([]byte(text))
}

// TemplateOf returns a template that makes texts[i] from values[i] for every i, or nil. An encoded one is preferred.
func TemplateOf(values, texts []string) *Template {
	if len(values) == 0 {
		return nil
	}
	for _, encoding := range []*base64.Encoding{base64.StdEncoding, base64.RawURLEncoding, base64.URLEncoding, base64.RawStdEncoding, nil} {
		plain := texts[0]
		if encoding != nil {
			decoded, err := encoding.DecodeString(plain)
			if err != nil || !utf8.Valid(decoded) {
				continue
			}
			plain = string(decoded)
		}
		at := strings.LastIndex(plain, values[0])
		if at < 0 {
			continue
		}
		t := &Template{Prefix: plain[:at], Suffix: plain[at+len(values[0]):], Encoding: encoding}
		if slices.EqualFunc(values, texts, func(value, text string) bool { return t.Text(value) == text }) {
			return t
		}
	}
	return nil
}

// Cursors says how a list's cursors are written.
type Cursors struct {
	// Counted makes one from a row's place in the list, counted from First. If it is nil, cursors follow the rows.
	Counted *Template
	First   int
	// Keyed makes one from a row's key, in each order. Recorded holds those that no template makes, by order and key.
	Keyed    map[string]*Template
	Recorded map[[2]string]string
}

// AnyOrder stands in [Cursors.Keyed] for all the orders.
const AnyOrder = "*"

// cursor returns a row's cursor. place is the row's index among all the matches.
func (p *Page) cursor(row *model.Row, place int) string {
	c := p.cursors
	if c == nil {
		c = &Cursors{}
	}
	if c.Counted != nil {
		return c.Counted.Text(strconv.Itoa(place + c.First))
	}
	if t := cmp.Or(c.Keyed[AnyOrder], c.Keyed[p.Order]); t != nil {
		return t.Text(row.Key)
	}
	if recorded := c.Recorded[[2]string{p.Order, row.Key}]; recorded != "" {
		return recorded
	}
	// A cursor is opaque, so one of our own serves a client as well as the application's would.
	own := Template{Prefix: `["cursor",` + strconv.Quote(p.Order) + `,"`, Suffix: `"]`, Encoding: base64.StdEncoding}
	return own.Text(row.Key)
}

func (p *Page) cursorOrNull(i int) Value {
	if i < 0 || i >= len(p.Rows) {
		return model.Null
	}
	return model.Str(p.cursor(p.Rows[i], p.Offset+i))
}

// between returns the part of the matches that lies after one cursor and before another. Either may be absent.
func (p *Page) between(matches []*model.Row, after, before Value) (from, to int, err error) {
	to = len(matches)
	if after.Kind() == jsonview.Object {
		// cursor: {id: 7} starts at that row.
		from, err = p.placeOf(matches, after.First())
	} else if after.Text() != "" {
		from, err = p.placeOf(matches, after)
		from++
	}
	if err == nil && before.Text() != "" {
		to, err = p.placeOf(matches, before)
	}
	return from, to, err
}

func (p *Page) placeOf(matches []*model.Row, cursor Value) (int, error) {
	for i, row := range matches {
		if p.cursor(row, i) == cursor.Text() {
			return i, nil
		}
	}
	if at := slices.IndexFunc(matches, func(row *model.Row) bool { return row.Key == cursor.Text() }); at >= 0 {
		return at, nil
	}
	return 0, errors.New("the cursor names no row of this list")
}
