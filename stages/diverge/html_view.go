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
	pageResults     = 200
	pagePairs       = 500  // with their turns; the rest have their row alone
	pageText        = 1500 // characters
	// pageTextBytes is sure to hold more characters than that, even if all are escaped.
	pageTextBytes = 8 * pageText
)

type pageView struct {
	Headline     string
	Mark, Tone   string // beside the headline
	Gaps         []string
	MoreGaps     int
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
	Turns           rowView
	Differences     []differenceView
	MoreDifferences int
	Verdict         Verdict
	Cause           string
	Results, Inputs []changeView
	MoreResults     int
}

// A changeView is a result or an input that differs.
type changeView struct {
	Title           string
	Places          [2]string
	Differences     []differenceView
	MoreDifferences int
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
	// Deep says that the branch's own branches are indented no further, so that any tree fits the page.
	Deep     bool
	Depth    int
	Stretch  string
	Contrast []string
	Names    []string
	First    *turnView
	Branches []*branchView
}

type pairView struct {
	Name, Row, Tag, Tone string
	// LeftOut says that the pair diverged, and that the page has no room for its turns.
	LeftOut    bool
	Divergence *divergenceView
}

// looks says how the page shows each outcome: as a sign, as a word and in which colour.
var looks = map[Outcome]struct{ mark, tag, tone string }{
	OutcomeIdentical:  {"=", "identical", "good"},
	OutcomeDiverged:   {"≠", "diverged", "bad"},
	OutcomeCannotTell: {"?", "cannot tell", "unsure"},
}

func (r *Report) view() pageView {
	look := looks[cmp.Or(r.Outcome, outcomeOf(!r.Alike, false))]
	v := pageView{Headline: r.headline(), Mark: look.mark, Tone: look.tone, Passes: r.passNotes(), Folders: r.Folders}
	gaps, warnings := r.caveats()
	v.Gaps, v.MoreGaps = firstOf(gaps, pageWarnings)
	v.Warnings, v.MoreWarnings = firstOf(warnings, pageWarnings)
	switch {
	case r.Tree != nil:
		v.Tree = r.branchView(r.Tree.Root, 0)
	case r.Folders != nil:
		v.Pairs = r.pairViews()
	default:
		v.Runs = []runView{{"A", r.Runs[0].Name, r.Runs[0].describe()}, {"B", r.Runs[1].Name, r.Runs[1].describe()}}
		v.Divergence, v.Rows = r.divergenceView(r.parted()), r.rows()
	}
	return v
}

func (r *Report) pairViews() []pairView {
	var views []pairView
	for _, outcome := range []Outcome{OutcomeDiverged, OutcomeCannotTell, OutcomeIdentical} {
		for _, p := range r.Folders.Pairs {
			if p.outcome() != outcome {
				continue
			}
			v := pairView{Name: p.Name, Row: p.row(), Tag: looks[outcome].tag, Tone: looks[outcome].tone}
			v.LeftOut = outcome == OutcomeDiverged && len(views) >= pagePairs
			if !v.LeftOut {
				v.Divergence = p.divergenceView(p.parted())
			}
			views = append(views, v)
		}
	}
	return views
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
	results, more := firstOf(d.Cause.Results, pageResults)
	v.MoreResults = more
	for _, c := range results {
		v.Results = append(v.Results, changeView{c.Call, titles(c.A, c.B), markAll("result", c.Differences), c.MoreDifferences})
	}
	for _, in := range d.Cause.Inputs {
		v.Inputs = append(v.Inputs, changeView{in.name(), titles(in.A, in.B), markAll(in.name(), in.Differences), in.MoreDifferences})
	}
	return v
}

func titles(a, b Place) [2]string { return [2]string{a.title(), b.title()} }

func markAll(whole string, differences []Difference) []differenceView {
	var views []differenceView
	for _, d := range differences {
		views = append(views, markDifference(d.within(whole), d))
	}
	return views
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
	unsure := map[string]bool{}
	for _, gap := range r.Gaps {
		unsure[Place{File: gap.File, Line: gap.Line}.where()] = gap.Line > 0
	}
	resultsDiffer := map[int]bool{}
	if d := r.parted(); d != nil {
		for _, result := range d.Cause.Results {
			resultsDiffer[result.A.Turn] = true
		}
	}
	first := max(0, w.matched-pageTurnsBefore)
	if first > 0 {
		rows = append(rows, rowView{Gap: plural(first, "earlier turn") + " matched, and are left out of this page"})
	}
	last := max(len(w.a.steps), len(w.b.steps))
	for n := first; n < min(last, w.matched+1+pageTurnsAfter); n++ {
		if skippedA, skippedB := w.a.skippedBefore(n), w.b.skippedBefore(n); skippedA+skippedB > 0 {
			note := fmt.Sprintf("skipped by a pass or rule: %s of A, %d of B", plural(skippedA, "turn"), skippedB)
			rows = append(rows, rowView{Gap: note})
		}
		row := r.row("same", "matched", w.a.stepTurn(n), w.b.stepTurn(n), false)
		switch {
		case n > w.matched:
			row.Class, row.Tag = "later", "not compared"
		case n == w.matched:
			row.Class, row.Tag = "parted", "diverged"
		case resultsDiffer[row.Sides[0].Index]:
			row.Class, row.Tag = "cause", "results differ"
		case unsure[row.Sides[0].Place] || unsure[row.Sides[1].Place]:
			row.Class, row.Tag = "cause", "cannot tell"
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
	place := placeOf(t)
	v := &turnView{Label: label, Index: t.Index, Who: place.who(), Place: place.where(), Indent: min(t.Depth, deepestIndent)}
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
	return excerpt(string(r.display.compact(heads(answer), pageTextBytes)))
}

func excerpt(text string) string {
	text = strings.ReplaceAll(text, "\r\n", "\n")
	if short := safetext.Clip(text, pageText); short != text {
		return short + " [the rest is left out of this page]"
	}
	return text
}

func (r *Report) branchView(b *Branch, depth int) *branchView {
	const deepestIndent = 6
	v := &branchView{
		Count: len(b.Runs), Percent: max(1, 100*len(b.Runs)/len(r.Runs)),
		Depth: depth, Deep: depth >= deepestIndent,
		Stretch: b.stretch(), Contrast: b.contrast(), First: r.turnView("", b.First, true),
	}
	if len(b.Branches) == 0 {
		v.Names = r.namesOf(b)
	}
	for _, next := range b.Branches {
		v.Branches = append(v.Branches, r.branchView(next, depth+1))
	}
	return v
}
