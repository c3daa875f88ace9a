package solve

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// proposeClock suggests the time of the call.
func proposeClock(h *Problem, try func(model.Expr) bool) {
	const near = 10 * time.Minute
	var now model.Now
	widths, isNow := map[int]bool{}, true
	for i, want := range h.Expected {
		instant, format, ok := model.ParseClock(want)
		if !ok {
			return
		}
		if widths[format.FractionDigits()] = true; len(format.Layout) >= len(now.Format.Layout) {
			now.Format = format
		}
		start := h.Examples[h.Cases[i]].Call.Start
		gap := instant.Sub(start)
		if format.Layout == time.DateOnly {
			isNow = isNow && want.Text() == start.UTC().Format(time.DateOnly)
		} else if gap.Abs() > near && !start.IsZero() {
			isNow, now.Later = false, gap.Round(time.Hour)
		}
	}
	now.Trimmed = len(widths) > 1 || h.Table != nil && len(h.At) == 1 && trimsClock(h.Table, h.Column, &now.Format)
	stamp := (words.Creation.Inside(h.Name()) || words.Update.Inside(h.Name())) && h.Expected[0].Text() > "1971"
	hasTime := now.Format.Layout != time.DateOnly
	expires := now.Format.Unit == 0 && !h.IsConstant()
	switch {
	case h.Fresh && (isNow || hasTime && stamp), !h.Fresh && h.Branched && hasTime:
		now.Later = 0
		try(now)
	case h.Fresh && hasTime && expires:
		try(now)
	}
}

// trimsClock reports whether a column's clocks have fractions of different widths, and widens format to the widest.
func trimsClock(t *facts.Table, column string, format *model.ClockFormat) (trims bool) {
	for _, v := range t.Values(model.Path{column}) {
		if _, other, ok := model.ParseClock(v); ok && other.FractionDigits() != format.FractionDigits() && other.FractionDigits() > 0 && format.FractionDigits() > 0 {
			if trims = true; other.FractionDigits() > format.FractionDigits() {
				*format = other
			}
		}
	}
	return trims
}

// proposeSequence suggests the next number in the table, or among the rows of one parent.
func proposeSequence(h *Problem, try func(model.Expr) bool) {
	t := h.Table
	if !h.Fresh || t == nil || len(h.At) != 1 || h.Examples[h.Cases[0]].Env.Old != nil {
		return
	}
	next := model.Next{Table: t.Table, Path: h.At, Quoted: h.Expected[0].Kind() == jsonview.String}
	for _, want := range h.Expected {
		if _, err := strconv.ParseUint(want.Text(), 10, 40); err != nil {
			return
		}
	}
	if next.Quoted && h.Expected[0].Text()[0] == '0' {
		next.Width = len(h.Expected[0].Text())
	}
	withins := []model.Path{nil}
	parents := pick.Filter(t.Parents, func(r *model.Relation) bool { return t.KindOf(r.From[0]) != jsonview.Array })
	for _, r := range pick.Preferring(parents, func(r *model.Relation) bool { return t.Linked[r.From[0]] }) {
		withins = append(withins, r.From)
	}
	holders := map[string]*facts.Entity{}
	if pick.Some(t.Sampled, func(v *facts.Version) bool {
		number := v.Row.Get(h.Column).Raw()
		other := holders[number]
		holders[number] = v.Entity
		return other != nil && other != v.Entity && other.Capture == v.Entity.Capture
	}) {
		withins = withins[1:] // numbers repeat, so each parent has its own
	}
	isID := h.Column == t.Key || words.IDs.Has(h.Column)
	likely := isID || !h.IsConstant() || words.KeyRank(h.Column) < words.OtherRank || words.Of("position order sort seq index").Inside(h.Column)
	for _, next.Within = range withins {
		if likely && h.follows(next) && try(next) {
			if next.Within != nil {
				t.Needs[h.Column] = pick.AppendNew(t.Needs[h.Column], next.Within[0])
			}
			return
		}
	}
	if next.Within = nil; isID {
		if len(t.Rows) == 0 {
			next.Floor, _ = strconv.ParseInt(h.Expected[0].Text(), 10, 64)
		}
		try(next)
	}
}

// follows reports whether each example's number is one more than any that came before it.
func (h *Problem) follows(next model.Next) bool {
	for i, at := range h.Cases {
		row, c := h.Examples[at].Env.Row, h.Examples[at].Call
		var most int64
		for _, e := range h.Table.Entities {
			other := e.Versions[0].Row
			if e.Capture == c.Capture && other.Seq < row.Seq && (next.Within == nil || other.At(next.Within).Text() == row.At(next.Within).Text()) {
				n, _ := strconv.ParseInt(other.At(next.Path).Text(), 10, 64)
				most = max(most, n)
			}
		}
		if n, _ := strconv.ParseInt(h.Expected[i].Text(), 10, 64); n != most+1 {
			return false
		} else if i > 0 && len(h.Table.Entities) > 1000 {
			break
		}
	}
	return true
}

var RevisionPattern = regexp.MustCompile(`^[0-9]{1,6}-[0-9a-zA-Z]{8,}$`)

// proposeToken suggests a random value where each example has its own, and no other row shares it.
func proposeToken(h *Problem, try func(model.Expr) bool) {
	want := h.Expected[0]
	if !h.Fresh || !pick.Every(h.Expected, layout.IsKey) || h.Table == nil && strings.Contains(want.Text(), "?") || len(h.Expected) > 1 && h.IsConstant() && h.Table != nil {
		return
	}
	if RevisionPattern.MatchString(want.Text()) {
		counter, like, _ := strings.Cut(want.Text(), "-")
		for _, a := range h.usable() {
			held := h.Value(a, h.Cases[0]).Text()
			earlier := RevisionPattern.MatchString(held) && !strings.HasPrefix(held, counter+"-")
			if earlier && try(model.Revision{Of: a.Expr, Token: model.Token{Like: like}}) {
				return
			}
		}
		try(model.Token{Prefix: counter + "-", Like: like})
		return
	}
	texts := []string{}
	for _, v := range h.Expected {
		texts = pick.AppendNew(texts, v.Text())
	}
	if h.Table != nil {
		owners := map[string]*facts.Entity{}
		for _, v := range h.Table.Sampled {
			text := v.Row.At(h.At).Text()
			if owner := owners[text]; owner != nil && owner != v.Entity && slices.Contains(texts[:min(len(texts), len(h.Expected))], text) {
				return
			}
			if owners[text] = v.Entity; len(text) == len(want.Text()) {
				texts = pick.AppendNew(texts, text)
			}
		}
	}
	token := model.Token{Number: want.Kind() == jsonview.Number}
	token.Prefix, token.Like, token.Suffix = randomPart(texts)
	isKeyColumn := h.Table != nil && len(h.At) == 1 && (h.Column == h.Table.Key || words.IDs.Has(h.Column))
	if (pick.Some(texts, words.LooksRandom) || words.LooksRandom(token.Like) || token.Number && len(want.Raw()) > 9) && (h.Table != nil || len(texts) > 1) || isKeyColumn {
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
		if strings.IndexByte(separators, like[at]) >= 0 && pick.Every(texts, func(t string) bool { return strings.HasPrefix(t, like[:at+1]) }) {
			prefix = like[:at+1]
		}
	}
	for at := len(like) - 1; at > len(prefix); at-- {
		if strings.IndexByte(separators, like[at]) >= 0 && pick.Every(texts, func(t string) bool { return strings.HasSuffix(t, like[at:]) }) {
			suffix = like[at:]
		}
	}
	return prefix, like[len(prefix) : len(like)-len(suffix)], suffix
}
