package lists

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// learnCursors finds the values that an earlier page's answer gave, and the offsets that they stand for.
func (f *listFit) learnCursors() {
	offsets, param := map[*facts.Call]int{}, ""
	calls := f.route.Successes[:min(len(f.route.Successes), 4096)]
	for i, c := range calls {
		for _, pair := range f.list.Pairs(c.Sent) {
			p := f.list.Params[pair.Name]
			if p == nil || pair.Value == "" || !mayBeCursor(p.Role, pair.Value) || len(f.table.Having(f.table.Key, pair.Value)) > 0 {
				continue
			}
			for _, before := range slices.Backward(calls[max(i-8, 0):i]) {
				if !gave(before, pair.Value) {
					continue
				}
				if offsets[c] = offsets[before] + len(before.Shown); tokenIn(before.Turn(model.ToPrevious), pair.Name) == pair.Value {
					offsets[c] = max(offsets[before]-len(c.Shown), 0)
				}
				p.Role, param = model.CursorRole, pair.Name
				f.noteCursor(pair.Value, offsets[c])
				break
			}
		}
	}
	for _, c := range pick.Filter(calls, func(*facts.Call) bool { return param != "" }) {
		f.noteCursor(tokenIn(c.Turn(model.ToNext), param), offsets[c]+len(c.Shown))
	}
}

func mayBeCursor(role model.Role, text string) bool {
	return role == model.CursorRole || role == model.AfterRole || (role == model.InertRole || role == model.PageRole) && words.LooksRandom(text)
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
func gave(c *facts.Call, token string) bool {
	answer := c.Response.Text + fmt.Sprint(c.Headers)
	return pick.Some([]string{token, url.QueryEscape(token)}, func(text string) bool {
		return strings.Contains(answer, text) && !strings.Contains(c.Request.Query, text)
	})
}

// tokenIn returns a parameter of a URL, or the whole of any other string.
func tokenIn(v jsonview.Value, param string) string {
	_, query, isURL := strings.Cut(v.Text(), "?")
	if !isURL {
		return v.Text()
	}
	values, _ := url.ParseQuery(query)
	return values.Get(param)
}
