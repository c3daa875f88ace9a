package diverge

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/safetext"
)

// How much a page holds.
const (
	pageTurnsBefore = 200
	pageTurnsAfter  = 30
	pageCalls       = 20
	pageArguments   = 30
	pageWarnings    = 100
	pagePairs       = 500 // with their turns; the rest have their row alone
	pageText        = 1500
)

type pageView struct {
	Headline     string
	Alike        bool
	Warnings     []string
	MoreWarnings int
	Passes       []string
	Runs         []runView
	Divergence   *divergenceView
	Rows         []rowView
	Tree         *branchView
	Folders      *Folders
	Pairs        []pairView
}

type runView struct{ Label, Name, About string }

type divergenceView struct {
	Turns             rowView
	Differences       []differenceView
	MoreDifferences   int
	Verdict           Verdict
	Cause             string
	CauseCall         string
	CausePlaces       [2]string
	ResultDifferences []differenceView
}

type differenceView struct {
	Where, Category string
	Sides           [2]marked
}

// A marked is a value cut around the part in which it differs from another.
type marked struct{ Before, Changed, After string }

// A rowView is a turn of each run, or with Gap set, a note in their place.
type rowView struct {
	Class, Tag, Gap string
	Sides           [2]*turnView
}

type turnView struct {
	Label, Who, Place, Said  string
	Index, Indent, MoreCalls int
	Calls                    []callView
}

type callView struct {
	Name, Short, Result string
	Arguments           [][2]string
	Open, Failed        bool
}

type branchView struct {
	Count, Percent int
	Stretch        string
	Contrast       []string
	Names          []string
	First          *turnView
	Branches       []*branchView
}

type pairView struct {
	Name, Outcome string
	Alike         bool
	Divergence    *divergenceView
}

func (r *Report) view() pageView {
	v := pageView{Headline: r.headline(), Alike: r.Alike, Passes: r.passNotes(), Folders: r.Folders}
	v.Warnings, v.MoreWarnings = firstOf(r.AllWarnings(), pageWarnings)
	switch {
	case r.Tree != nil:
		v.Tree = r.branchView(r.Tree.Root)
	case r.Folders != nil:
		for _, alike := range []bool{false, true} {
			for _, p := range r.Folders.Pairs {
				if p.Alike != alike {
					continue
				}
				row := pairView{Name: p.Name, Outcome: p.outcome(), Alike: p.Alike}
				if len(v.Pairs) < pagePairs {
					row.Divergence = r.divergenceView(p.Divergence)
				}
				v.Pairs = append(v.Pairs, row)
			}
		}
	default:
		v.Runs = []runView{{"A", r.Runs[0].Name, r.Runs[0].describe()}, {"B", r.Runs[1].Name, r.Runs[1].describe()}}
		v.Divergence, v.Rows = r.divergenceView(r.Divergence), r.rows()
	}
	return v
}

func (r *Report) divergenceView(d *Divergence) *divergenceView {
	if d == nil {
		return nil
	}
	v := &divergenceView{Turns: r.row("", "", d.A, d.B, true), MoreDifferences: d.MoreDifferences, Verdict: d.Cause.Verdict}
	_, v.Cause, _ = strings.Cut(d.Cause.describe(), ": ")
	for _, difference := range d.Differences {
		v.Differences = append(v.Differences, markDifference(difference.where(), difference))
	}
	for _, difference := range d.Cause.Differences {
		v.CauseCall = r.display.call(call{d.Cause.A, difference.Call})
		v.CausePlaces = [2]string{d.Cause.A.title(), d.Cause.B.title()}
		v.ResultDifferences = append(v.ResultDifferences, markDifference("result "+difference.Pointer, difference))
	}
	return v
}

func markDifference(where string, d Difference) differenceView {
	a, b := []rune(d.A), []rune(d.B)
	start, end := len([]rune(d.A[:sharedStart(d.A, d.B)])), 0
	for start+end < min(len(a), len(b)) && a[len(a)-1-end] == b[len(b)-1-end] {
		end++
	}
	if d.isWholeCall() || d.A == d.B {
		start, end = 0, 0
	}
	mark := func(s []rune) marked {
		return marked{string(s[:start]), string(s[start : len(s)-end]), string(s[len(s)-end:])}
	}
	return differenceView{where, d.Category, [2]marked{mark(a), mark(b)}}
}

// rows lays the two runs side by side, around the place where they part.
func (r *Report) rows() []rowView {
	w := r.walk
	if w == nil {
		return nil
	}
	var rows []rowView
	first := max(0, w.matched-pageTurnsBefore)
	if first > 0 {
		rows = append(rows, rowView{Gap: plural(first, "earlier turn") + " matched, and are left out of this page"})
	}
	last := max(len(w.a.steps), len(w.b.steps))
	for n := first; n < min(last, w.matched+1+pageTurnsAfter); n++ {
		if skippedA, skippedB := w.a.skippedBefore(n), w.b.skippedBefore(n); skippedA+skippedB > 0 {
			rows = append(rows, rowView{Gap: fmt.Sprintf("skipped by a pass or rule: %s of A, %d of B", plural(skippedA, "turn"), skippedB)})
		}
		row := r.row("same", "matched", w.a.stepTurn(n), w.b.stepTurn(n), false)
		switch {
		case n > w.matched:
			row.Class, row.Tag = "later", "not compared"
		case n == w.matched:
			row.Class, row.Tag = "parted", "diverged"
		case !r.Alike && r.Divergence.Cause.A != nil && r.Divergence.Cause.A.Index == row.Sides[0].Index:
			row.Class, row.Tag = "cause", "results differ"
		case len(w.a.steps[n].calls) == 0:
			row.Tag = "no calls"
		}
		rows = append(rows, row)
	}
	if left := last - w.matched - 1 - pageTurnsAfter; left > 0 {
		rows = append(rows, rowView{Gap: plural(left, "later turn") + " left out of this page"})
	}
	return rows
}

func (s *side) stepTurn(n int) *Turn {
	if n >= len(s.steps) {
		return nil
	}
	return s.steps[n].Turn
}

// skippedBefore counts the turns between the nth step and the one before it that are not compared.
func (s *side) skippedBefore(n int) int {
	if n > len(s.steps) {
		return 0
	}
	skipped := 0
	for at := s.turnAt(n) - 1; at >= 0 && s.skipped[at]; at-- {
		skipped++
	}
	return skipped
}

func (r *Report) row(class, tag string, a, b *Turn, open bool) rowView {
	return rowView{Class: class, Tag: tag, Sides: [2]*turnView{r.turnView("A", a, open), r.turnView("B", b, open)}}
}

func (r *Report) turnView(label string, t *Turn, open bool) *turnView {
	if t == nil {
		return nil
	}
	const deepestIndent = 4
	v := &turnView{Label: label, Index: t.Index, Who: t.who(), Place: t.place(), Indent: min(t.Depth, deepestIndent)}
	v.Said = excerpt(r.display.head(strings.TrimSpace(t.Content)))
	var calls []ToolCall
	calls, v.MoreCalls = firstOf(t.ToolCalls, pageCalls)
	for i, c := range calls {
		arguments, _ := asValue(c.Arguments)
		arguments, _ = asValue(string(r.display.compact(heads(arguments), 0)))
		shown := callView{Name: c.Name, Short: r.display.short(arguments), Open: open}
		for key, value := range arguments.Members() {
			if len(shown.Arguments) == pageArguments {
				shown.Arguments = append(shown.Arguments, [2]string{"…", "the rest is left out of this page"})
				break
			}
			shown.Arguments = append(shown.Arguments, [2]string{safetext.Clip(key, shortWidth), excerpt(value.Text())})
		}
		if arguments.Kind() != jsonview.Object {
			shown.Arguments = [][2]string{{"arguments", cmp.Or(excerpt(arguments.Text()), "(none)")}}
		}
		if result := t.record(i).Result; result != nil {
			shown.Result, shown.Failed = cmp.Or(r.resultText(answerOf(result)), "(empty)"), result.IsError
		}
		v.Calls = append(v.Calls, shown)
	}
	return v
}

func (r *Report) resultText(answer jsonview.Value) string {
	if answer.Kind() == jsonview.String {
		return excerpt(r.display.head(answer.Text()))
	}
	return excerpt(string(r.display.compact(heads(answer), 8*pageText)))
}

func excerpt(text string) string {
	text = strings.ReplaceAll(text, "\r\n", "\n")
	if short := safetext.Clip(text, pageText); short != text {
		return short + " [the rest is left out of this page]"
	}
	return text
}

func (r *Report) branchView(b *Branch) *branchView {
	v := &branchView{
		Count: len(b.Runs), Percent: max(1, 100*len(b.Runs)/len(r.Runs)),
		Stretch: b.stretch(), Contrast: b.contrast(), First: r.turnView("", b.First, true),
	}
	if len(b.Branches) == 0 {
		v.Names = r.namesOf(b)
	}
	for _, next := range b.Branches {
		v.Branches = append(v.Branches, r.branchView(next))
	}
	return v
}
