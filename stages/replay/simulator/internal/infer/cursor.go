package infer

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// learnCursors finds the values that an earlier page's answer gave, and the offsets that they stand for.
func (f *listFit) learnCursors() {
	offsets, param := map[*call]int{}, ""
	calls := f.route.ok[:min(len(f.route.ok), 4096)]
	for i, c := range calls {
		for _, pair := range f.list.Pairs(c.Sent) {
			p := f.list.Params[pair.Name]
			if p == nil || pair.Value == "" || !mayBeCursor(p.Role, pair.Value) || len(f.table.having(f.table.Key, pair.Value)) > 0 {
				continue
			}
			for _, before := range slices.Backward(calls[max(i-8, 0):i]) {
				if !before.gave(pair.Value) {
					continue
				}
				if offsets[c] = offsets[before] + len(before.shown); tokenIn(before.turn(model.ToPrevious), pair.Name) == pair.Value {
					offsets[c] = max(offsets[before]-len(c.shown), 0)
				}
				p.Role, param = model.CursorRole, pair.Name
				f.noteCursor(pair.Value, offsets[c])
				break
			}
		}
	}
	for _, c := range filter(calls, func(*call) bool { return param != "" }) {
		f.noteCursor(tokenIn(c.turn(model.ToNext), param), offsets[c]+len(c.shown))
	}
}

func mayBeCursor(role model.Role, text string) bool {
	return role == model.CursorRole || role == model.AfterRole || (role == model.InertRole || role == model.PageRole) && looksRandom(text)
}

func (f *listFit) noteCursor(token string, offset int) {
	l := f.list
	if l.Cursors == nil {
		l.Cursors, l.Tokens = map[string]int{}, map[int]string{}
	}
	if _, known := l.Cursors[token]; !known && token != "" {
		l.Cursors[token], l.Tokens[offset], l.TokenLike = offset, cmp.Or(l.Tokens[offset], token), cmp.Or(l.TokenLike, token)
	}
}

// gave reports whether a call's answer has a token that its request did not.
func (c *call) gave(token string) bool {
	answer := c.Response.Text + fmt.Sprint(c.Headers)
	return some([]string{token, url.QueryEscape(token)}, func(text string) bool {
		return strings.Contains(answer, text) && !strings.Contains(c.Request.Query, text)
	})
}

// turn returns the string in a call's envelope that is named for the next page or the previous one.
func (c *call) turn(to model.Turn) (found value) {
	names := map[model.Turn]wordList{model.ToNext: words("next after cursor token bookmark continu"), model.ToPrevious: words("prev before")}
	leaves(c.Response.JSON, nil, 3, false, func(at path, v value) {
		name := at.String()
		if v.Kind() == jsonview.String && !found.Exists() && names[to].inside(name) && (to == model.ToPrevious || !names[model.ToPrevious].inside(name)) {
			found = v
		}
	})
	return found
}

// tokenIn returns a parameter of a URL, or the whole of any other string.
func tokenIn(v value, param string) string {
	_, query, isURL := strings.Cut(v.Text(), "?")
	if !isURL {
		return v.Text()
	}
	values, _ := url.ParseQuery(query)
	return values.Get(param)
}

// hinted gives an atom, in each example, the token that was recorded for a turn, since no rule can foretell one.
func (s *scope) hinted(a atom, to model.Turn) *atom {
	a.values, a.known = make([]value, len(s.examples)), slices.Repeat([]bool{true}, len(s.examples))
	for i, e := range s.examples {
		env := *e.env
		env.Hint = e.call.turn(to)
		a.values[i] = a.Eval(&env)
	}
	return &a
}
