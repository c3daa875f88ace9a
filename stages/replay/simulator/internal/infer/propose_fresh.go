package infer

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// proposeClock suggests the time of the call.
func proposeClock(h *hole, try func(model.Expr) bool) {
	const near = 10 * time.Minute
	var now model.Now
	widths, isNow := map[int]bool{}, true
	for i, want := range h.wants {
		instant, format, ok := model.ParseClock(want)
		if !ok {
			return
		}
		if widths[format.FractionDigits()] = true; len(format.Layout) >= len(now.Format.Layout) {
			now.Format = format
		}
		start := h.examples[h.cases[i]].call.Start
		gap := instant.Sub(start)
		if format.Layout == time.DateOnly {
			isNow = isNow && want.Text() == start.UTC().Format(time.DateOnly)
		} else if gap.Abs() > near && !start.IsZero() {
			isNow, now.Later = false, gap.Round(time.Hour)
		}
	}
	now.Trimmed = len(widths) > 1 || h.table != nil && len(h.at) == 1 && h.table.trimsClock(h.column, &now.Format)
	stamp := (createdWords.inside(h.name()) || updatedWords.inside(h.name())) && h.wants[0].Text() > "1971"
	hasTime := now.Format.Layout != time.DateOnly
	expires := now.Format.Unit == 0 && !h.isConstant()
	switch {
	case h.fresh && (isNow || hasTime && stamp), !h.fresh && h.branched && hasTime:
		now.Later = 0
		try(now)
	case h.fresh && hasTime && expires:
		try(now)
	}
}

// trimsClock reports whether a column's clocks have fractions of different widths, and widens format to the widest.
func (t *table) trimsClock(column string, format *model.ClockFormat) (trims bool) {
	for _, v := range t.values(path{column}) {
		if _, other, ok := model.ParseClock(v); ok && other.FractionDigits() != format.FractionDigits() && other.FractionDigits() > 0 && format.FractionDigits() > 0 {
			if trims = true; other.FractionDigits() > format.FractionDigits() {
				*format = other
			}
		}
	}
	return trims
}

// proposeSequence suggests the next number in the table, or among the rows of one parent.
func proposeSequence(h *hole, try func(model.Expr) bool) {
	t := h.table
	if !h.fresh || t == nil || len(h.at) != 1 || h.examples[h.cases[0]].env.Old != nil {
		return
	}
	next := model.Next{Table: t.Table, Path: h.at, Quoted: h.wants[0].Kind() == jsonview.String}
	for _, want := range h.wants {
		if _, err := strconv.ParseUint(want.Text(), 10, 40); err != nil {
			return
		}
	}
	if next.Quoted && h.wants[0].Text()[0] == '0' {
		next.Width = len(h.wants[0].Text())
	}
	withins := []path{nil}
	parents := filter(t.Parents, func(r *model.Relation) bool { return t.kindOf(r.From[0]) != jsonview.Array })
	for _, r := range preferring(parents, func(r *model.Relation) bool { return t.linked[r.From[0]] }) {
		withins = append(withins, r.From)
	}
	holders := map[string]*entity{}
	if some(t.sampled, func(v *version) bool {
		number := v.row.Get(h.column).Raw()
		other := holders[number]
		holders[number] = v.entity
		return other != nil && other != v.entity && other.capture == v.entity.capture
	}) {
		withins = withins[1:] // numbers repeat, so each parent has its own
	}
	isID := h.column == t.Key || idWords.has(h.column)
	likely := isID || !h.isConstant() || keyRank(h.column) < otherRank || words("position order sort seq index").inside(h.column)
	for _, next.Within = range withins {
		if likely && h.follows(next) && try(next) {
			if next.Within != nil {
				t.needs[h.column] = appendNew(t.needs[h.column], next.Within[0])
			}
			return
		}
	}
	if next.Within = nil; isID {
		if len(t.Rows) == 0 {
			next.Floor, _ = strconv.ParseInt(h.wants[0].Text(), 10, 64)
		}
		try(next)
	}
}

// follows reports whether each example's number is one more than any that came before it.
func (h *hole) follows(next model.Next) bool {
	for i, at := range h.cases {
		row, c := h.examples[at].env.Row, h.examples[at].call
		var most int64
		for _, e := range h.table.entities {
			other := e.versions[0].row
			if e.capture == c.Capture && other.Seq < row.Seq && (next.Within == nil || other.At(next.Within).Text() == row.At(next.Within).Text()) {
				n, _ := strconv.ParseInt(other.At(next.Path).Text(), 10, 64)
				most = max(most, n)
			}
		}
		if n, _ := strconv.ParseInt(h.wants[i].Text(), 10, 64); n != most+1 {
			return false
		} else if i > 0 && len(h.table.entities) > 1000 {
			break
		}
	}
	return true
}

var revisionPattern = regexp.MustCompile(`^[0-9]{1,6}-[0-9a-zA-Z]{8,}$`)

// proposeToken suggests a random value where each example has its own, and no other row shares it.
func proposeToken(h *hole, try func(model.Expr) bool) {
	want := h.wants[0]
	if !h.fresh || !every(h.wants, isKey) || h.table == nil && strings.Contains(want.Text(), "?") || len(h.wants) > 1 && h.isConstant() && h.table != nil {
		return
	}
	if revisionPattern.MatchString(want.Text()) {
		counter, like, _ := strings.Cut(want.Text(), "-")
		for _, a := range h.usable() {
			held := h.value(a, h.cases[0]).Text()
			earlier := revisionPattern.MatchString(held) && !strings.HasPrefix(held, counter+"-")
			if earlier && try(model.Revision{Of: a.Expr, Token: model.Token{Like: like}}) {
				return
			}
		}
		try(model.Token{Prefix: counter + "-", Like: like})
		return
	}
	texts := []string{}
	for _, v := range h.wants {
		texts = appendNew(texts, v.Text())
	}
	if h.table != nil {
		owners := map[string]*entity{}
		for _, v := range h.table.sampled {
			text := v.row.At(h.at).Text()
			if owner := owners[text]; owner != nil && owner != v.entity && slices.Contains(texts[:min(len(texts), len(h.wants))], text) {
				return
			}
			if owners[text] = v.entity; len(text) == len(want.Text()) {
				texts = appendNew(texts, text)
			}
		}
	}
	token := model.Token{Number: want.Kind() == jsonview.Number}
	token.Prefix, token.Like, token.Suffix = randomPart(texts)
	isKeyColumn := h.table != nil && len(h.at) == 1 && (h.column == h.table.Key || idWords.has(h.column))
	if (some(texts, looksRandom) || looksRandom(token.Like) || token.Number && len(want.Raw()) > 9) && (h.table != nil || len(texts) > 1) || isKeyColumn {
		try(token)
	}
}

// randomPart splits the first text into the words that all start with, the rest, and the words that all end with.
func randomPart(texts []string) (prefix, like, suffix string) {
	like = texts[0]
	if evidence.FormatRule(like) == "uuid" || len(texts) < 2 {
		return "", like, ""
	}
	const separators = "-_@.:/\" "
	for at := range len(like) - 1 {
		if strings.IndexByte(separators, like[at]) >= 0 && every(texts, func(t string) bool { return strings.HasPrefix(t, like[:at+1]) }) {
			prefix = like[:at+1]
		}
	}
	for at := len(like) - 1; at > len(prefix); at-- {
		if strings.IndexByte(separators, like[at]) >= 0 && every(texts, func(t string) bool { return strings.HasSuffix(t, like[at:]) }) {
			suffix = like[at:]
		}
	}
	return prefix, like[len(prefix) : len(like)-len(suffix)], suffix
}
