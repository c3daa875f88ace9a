package diverge

import (
	"bytes"
	"fmt"
	"io"
	"strings"

	"github.com/fidelity/fidelity/stages/internal/safetext"
)

// How much of each list the text shows.
const (
	textCalls    = 10
	textResults  = 5  // with their differences
	textChanges  = 10 // of one result
	textNames    = 8
	textWarnings = 20
	textPasses   = 3*len(passes) + 20 // all that the passes can say, and some ignore rules
	textWidth    = safetext.LineWidth
	textLevels   = 8 // of a tree, that are indented
)

type style = safetext.Style

const (
	plain, bold, faint = safetext.Plain, safetext.Bold, safetext.Faint
	red, green, amber  = safetext.Red, safetext.Green, safetext.Amber
)

// PrintResult writes a comparison for a person to read, with secrets masked. Nothing in a transcript can reach the
// terminal as a control code. It does not report a failure to write: Report.WriteText does.
func PrintResult(out io.Writer, r Result, nameA, nameB string) {
	report := Report{Result: &r, Alike: r.Identical(), Outcome: r.outcome()}
	report.Runs = []Run{{Name: nameA, Turns: r.TurnsA}, {Name: nameB, Turns: r.TurnsB}}
	_ = report.WriteText(out, false)
}

type textWriter struct {
	bytes.Buffer
	*Report
	colour bool
}

// WriteText writes the report for a person at a terminal.
func (r *Report) WriteText(w io.Writer, colour bool) error {
	t := &textWriter{Report: r, colour: colour}
	t.line("", bold, r.headline())
	t.body()
	_, err := t.WriteTo(w)
	return err
}

// text returns what follows the headline, with no colour.
func (r *Report) text() string {
	t := &textWriter{Report: r}
	t.body()
	return strings.TrimLeft(t.String(), "\n")
}

func (t *textWriter) body() {
	switch {
	case t.Tree != nil:
		t.WriteByte('\n')
		t.branch(t.Tree.Root, 0, "", "")
	case t.Folders != nil:
		t.pairs()
	default:
		for i, label := range []string{"  A  ", "  B  "} {
			t.line(label, plain, fmt.Sprintf("%s (%s)", t.Runs[i].Name, t.Runs[i].describe()))
		}
		if d := t.parted(); d != nil {
			t.divergence(d)
		}
	}
	gaps, warnings := t.caveats()
	t.list("Could not be compared", amber, gaps, textWarnings)
	t.list("Passes", plain, t.passNotes(), textPasses)
	t.list("Warnings", amber, warnings, textWarnings)
}

// line writes text after a margin. All recorded text goes through here, which makes it safe for the terminal.
func (t *textWriter) line(margin string, s style, text string) {
	t.WriteString(margin + s.Apply(text, t.colour) + "\n")
}

func (t *textWriter) heading(title string) { t.line("\n", bold, title) }

func (t *textWriter) more(margin string, n int) {
	if n > 0 {
		t.line(margin, faint, fmt.Sprintf("and %d more", n))
	}
}

func (t *textWriter) list(title string, s style, lines []string, most int) {
	if len(lines) == 0 {
		return
	}
	t.heading(title)
	shown, more := firstOf(lines, most)
	for _, line := range shown {
		t.line("  ", s, line)
	}
	t.more("  ", more)
}

func (t *textWriter) divergence(d *Divergence) {
	t.heading("The first turn that differs (later turns were not compared)")
	t.turn("  A  ", d.A, t.TurnsA)
	t.turn("  B  ", d.B, t.TurnsB)
	if len(d.Differences) > 0 {
		t.heading("Differences")
		for _, difference := range d.Differences {
			t.difference(difference.where(), difference)
		}
		t.more("  ", d.MoreDifferences)
	}
	if d.Cause.Verdict == "" {
		return
	}
	t.heading("Model or environment")
	t.line("  ", plain, d.Cause.describe())
	for i, result := range d.Cause.Results {
		if i > 0 && i <= textResults {
			t.WriteByte('\n')
		}
		t.changedResult(result, i < textResults)
	}
	for _, in := range d.Cause.Inputs {
		t.heading("The " + in.name() + " differs")
		t.places(in.A, in.B)
		t.differencesIn(in.name(), in.Differences, in.MoreDifferences)
	}
}

func (t *textWriter) changedResult(result ChangedResult, inFull bool) {
	if !inFull {
		t.line("  ", plain, "also "+result.A.title()+": "+result.Call)
		return
	}
	t.places(result.A, result.B)
	t.line("     ", plain, result.Call)
	shown, more := firstOf(result.Differences, textChanges)
	t.differencesIn("result", shown, more+result.MoreDifferences)
}

func (t *textWriter) places(a, b Place) {
	t.line("  A  ", faint, a.title())
	t.line("  B  ", faint, b.title())
}

func (t *textWriter) differencesIn(whole string, all []Difference, more int) {
	for _, d := range all {
		t.difference(d.within(whole), d)
	}
	t.more("  ", more)
}

func (t *textWriter) turn(label string, turn *Turn, turns int) {
	const margin = "     "
	if turn == nil {
		t.line(label, faint, "ended after "+plural(turns, "turn"))
		return
	}
	t.line(label, faint, placeOf(turn).title())
	if said := strings.Join(strings.Fields(safetext.Clip(t.display.head(turn.Content), textWidth)), " "); said != "" {
		t.line(margin, faint, "said: "+safetext.Clip(said, shortWidth))
	}
	shown, more := firstOf(turn.ToolCalls, textCalls)
	for i := range shown {
		t.line(margin, plain, t.display.call(call{turn, i}))
	}
	t.more(margin, more)
	if len(shown) == 0 {
		t.line(margin, plain, "(no call)")
	}
}

func (t *textWriter) difference(where string, d Difference) {
	t.line("  ", plain, where+": "+d.Category)
	t.line("    A  ", red, orAbsent(d.A))
	t.line("    B  ", green, orAbsent(d.B))
}

// branch draws a branch after the margin first, and all that hangs from it after the margin below.
// Past textLevels, branches share one margin and say their level, so that a deep tree fits a terminal.
func (t *textWriter) branch(b *Branch, level int, first, below string) {
	title := plural(len(b.Runs), "run") + ", " + b.stretch()
	if level > textLevels {
		title = fmt.Sprintf("(level %d) %s", level, title)
	}
	t.line(first, plain, title)
	inner := below + "│  "
	if len(b.Branches) == 0 {
		inner = below + "   "
	}
	for _, line := range b.contrast() {
		t.line(inner, amber, line)
	}
	if len(b.Branches) == 0 {
		names, more := firstOf(t.namesOf(b), textNames)
		for _, name := range names {
			t.line(inner, faint, name)
		}
		t.more(inner, more)
	}
	for i, next := range b.Branches {
		switch {
		case level > textLevels:
			t.branch(next, level+1, first, below)
		case level == textLevels, i < len(b.Branches)-1:
			t.branch(next, level+1, below+"├─ ", below+"│  ")
		default:
			t.branch(next, level+1, below+"└─ ", below+"   ")
		}
	}
}

func (t *textWriter) pairs() {
	const widestName = 40
	width := 0
	for _, p := range t.Folders.Pairs {
		width = min(max(width, len(p.Name)), widestName)
	}
	rows := map[Outcome][]string{}
	for _, p := range t.Folders.Pairs {
		rows[p.outcome()] = append(rows[p.outcome()], fmt.Sprintf("%-*s  %s", width, p.Name, p.row()))
	}
	t.list("Diverged", plain, rows[OutcomeDiverged], len(t.Folders.Pairs))
	t.list("Cannot tell", plain, rows[OutcomeCannotTell], len(t.Folders.Pairs))
	t.list("No partner", red, t.Folders.Unpaired, len(t.Folders.Unpaired))
	t.list("Unreadable", red, t.Folders.Unreadable, len(t.Folders.Unreadable))
	t.list("Identical", plain, rows[OutcomeIdentical], textWarnings)
}
