package lists

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

var cursorFromAnswer = decide.Rule{
	Name:    "cursor-from-answer",
	Doc:     "a value that an earlier page's answer gave is a token for the offset after that page, or before it",
	Example: `GET /books => {"next": "x7Kp2m"}, and then GET /books?cursor=x7Kp2m`,
}

// learnCursors finds the names that carry page tokens, and the offset that each token stands for.
func (f *listFit) learnCursors() {
	const maxCalls, maxCallsBack = 4096, 8 // Caps on work.
	calls := pick.AtMost(f.route.Successes, maxCalls)
	offsets := map[*facts.Call]int{}
	cursorName := ""
	for i, c := range calls {
		for _, pair := range f.list.Pairs(c.Sent) {
			if !f.mayBeCursor(pair) {
				continue
			}
			giver := lastToGive(calls[max(i-maxCallsBack, 0):i], pair.Value)
			if giver == nil {
				continue
			}
			offsets[c] = offsets[giver] + len(giver.Shown)
			if tokenIn(giver.PageToken(model.ToPrevious), pair.Name) == pair.Value {
				offsets[c] = max(offsets[giver]-len(c.Shown), 0)
			}
			cursorName = pair.Name
			f.list.Params[pair.Name].Role = model.CursorRole
			f.meaningBy[pair.Name] = &cursorFromAnswer
			f.noteCursor(pair.Value, offsets[c])
		}
	}
	if cursorName == "" {
		return
	}
	for _, c := range calls { // Some tokens were given and never followed.
		f.noteCursor(tokenIn(c.PageToken(model.ToNext), cursorName), offsets[c]+len(c.Shown))
	}
}

// mayBeCursor reports whether a pair is named like a token or has the look of one, and is no row's key.
func (f *listFit) mayBeCursor(pair evidence.QueryPair) bool {
	p := f.list.Params[pair.Name]
	if p == nil || pair.Value == "" {
		return false
	}
	named := p.Role == model.CursorRole || p.Role == model.AfterRole
	opaque := (p.Role == model.InertRole || p.Role == model.PageRole) && words.LooksRandom(pair.Value)
	return (named || opaque) && len(f.table.Having(f.table.Key, pair.Value)) == 0
}

// noteCursor notes the offset of a token. The first token for an offset, and the first offset for a token, stand.
func (f *listFit) noteCursor(token string, offset int) {
	l := f.list
	if l.Cursors == nil {
		l.Cursors = map[string]int{}
		l.Tokens = map[int]string{}
	}
	if _, known := l.Cursors[token]; known || token == "" {
		return
	}
	l.Cursors[token] = offset
	l.Tokens[offset] = cmp.Or(l.Tokens[offset], token)
	l.TokenLike = cmp.Or(l.TokenLike, token)
}

// lastToGive returns the last of some calls whose answer has a token that its request did not, or nil.
func lastToGive(calls []*facts.Call, token string) *facts.Call {
	for _, c := range slices.Backward(calls) {
		answer := c.Response.Text + fmt.Sprint(c.Headers)
		for _, written := range []string{token, url.QueryEscape(token)} {
			if strings.Contains(answer, written) && !strings.Contains(c.Request.Query, written) {
				return c
			}
		}
	}
	return nil
}

// tokenIn returns a parameter of a URL, or the whole of any other string.
func tokenIn(v jsonview.Value, name string) string {
	_, query, isURL := strings.Cut(v.Text(), "?")
	if !isURL {
		return v.Text()
	}
	values, _ := url.ParseQuery(query) // It keeps the pairs that it could read.
	return values.Get(name)
}
