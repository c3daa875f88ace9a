package diverge

// What every format for people says in the same words. Nothing here is escaped yet.

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"
)

func plural(n int, noun string) string { return english.Plural(n, noun, noun+"s") }

func firstOf[T any](items []T, most int) (first []T, more int) {
	most = min(most, len(items))
	return items[:most], len(items) - most
}

func someOf(names []string, most int) string {
	first, more := firstOf(names, most)
	if more > 0 {
		return fmt.Sprintf("%s and %d more", strings.Join(first, ", "), more)
	}
	return strings.Join(first, ", ")
}

func (r *Report) headline() string {
	caveat := ""
	gaps, warnings := r.caveats()
	if len(warnings) > 0 {
		caveat = ", with " + plural(len(warnings), "warning")
	}
	switch {
	case r.Folders != nil:
		f := r.Folders
		text := fmt.Sprintf("%d of %s identical", f.Identical, plural(len(f.Pairs), "pair"))
		if f.CannotTell > 0 {
			text += ", cannot tell for " + plural(f.CannotTell, "pair")
		}
		if len(f.Unpaired) > 0 {
			text += ", " + plural(len(f.Unpaired), "file") + " with no partner"
		}
		if len(f.Unreadable) > 0 {
			text += ", " + plural(len(f.Unreadable), "file") + " unreadable"
		}
		return text + caveat
	case r.Tree != nil && r.Outcome == OutcomeCannotTell:
		return fmt.Sprintf("Cannot tell: %d runs matched over %s, but %s could not be compared",
			len(r.Runs), plural(r.Tree.Root.Turns, "turn"), plural(len(gaps), "place"))
	case r.Tree != nil && r.Alike:
		return fmt.Sprintf("Identical behaviour in %d runs over %s%s", len(r.Runs), plural(r.Tree.Root.Turns, "turn"), caveat)
	case r.Tree != nil:
		return fmt.Sprintf("%d runs behaved in %d ways, and first part at turn %d",
			len(r.Runs), r.Tree.Behaviours, r.Tree.Root.Branches[0].TurnIndex)
	case r.Alike:
		return "Identical behaviour over " + plural(r.TurnsMatched, "turn") + caveat
	case r.parted() == nil:
		return fmt.Sprintf("Cannot tell: %s matched, but %s could not be compared",
			plural(r.TurnsMatched, "turn"), plural(len(gaps), "place"))
	}
	return fmt.Sprintf("Diverged at turn %d, after %s: %s",
		r.Divergence.TurnIndex, plural(r.TurnsMatched, "matching turn"), r.Divergence.summary())
}

// summary says in a few words what happened.
func (d *Divergence) summary() string {
	switch {
	case d.A == nil:
		return "A ended and B went on"
	case d.B == nil:
		return "B ended and A went on"
	case len(d.B.ToolCalls) == 0:
		return "A called " + d.A.tools() + " and B made no call"
	case len(d.A.ToolCalls) == 0:
		return "A made no call and B called " + d.B.tools()
	case len(d.Differences) == 0 || slices.ContainsFunc(d.Differences, Difference.isWholeCall):
		return "A called " + d.A.tools() + " and B called " + d.B.tools()
	}
	return d.Differences[0].Tool + " got other arguments"
}

func (t *Turn) tools() string {
	const mostNamed = 3
	var names []string
	for _, c := range t.ToolCalls {
		names = append(names, c.Name)
	}
	if len(names) > 1 {
		return "[" + someOf(names, mostNamed) + "]"
	}
	return strings.Join(names, "")
}

// title says which turn this is, who took it, and where it is written.
func (p Place) title() string {
	parts := []string{fmt.Sprintf("turn %d", p.Turn), p.who(), p.where()}
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), ", ")
}

func (p Place) who() string {
	switch {
	case p.Depth > 0:
		return strings.TrimSpace("sub-agent " + p.Agent)
	case p.Agent != "":
		return "agent " + p.Agent
	}
	return ""
}

func (run Run) describe() string {
	if run.Format == "" {
		return plural(run.Turns, "turn")
	}
	return run.Format + ", " + plural(run.Turns, "turn") + ", " + plural(run.ToolCalls, "call")
}

func (d Difference) isWholeCall() bool {
	return d.Category == otherTool || d.Category == missingCall || d.Category == extraCall
}

// where names a difference's place: its call, and its pointer if it has one.
func (d Difference) where() string {
	if d.isWholeCall() {
		return fmt.Sprintf("call %d", d.Call)
	}
	return d.within(fmt.Sprintf("call %d, %s", d.Call, d.Tool))
}

// within names a difference's place in something: its pointer and its line, where it has them.
func (d Difference) within(whole string) string {
	place := strings.TrimSpace(whole + " " + d.Pointer)
	if d.Line > 0 {
		return fmt.Sprintf("%s, line %d", place, d.Line)
	}
	return place
}

var inputNames = map[string]string{"system": "system prompt", "user": "user message", "tools": "list of tools", "model": "model's name"}

func (in ChangedInput) name() string { return inputNames[in.Kind] }

func orAbsent(value string) string { return cmp.Or(value, "(absent)") }

func (c Cause) describe() string {
	switch {
	case c.Verdict == Environment && len(c.Results) > 1:
		return fmt.Sprintf("Environment: %d calls that both runs made alike got different results. The last comes first.",
			len(c.Results))
	case c.Verdict == Environment:
		return fmt.Sprintf("Environment: both runs made the same call to %s at turn %d, and got different results.",
			c.Differences[0].Tool, c.A.Index)
	case c.Verdict == Unknown:
		return fmt.Sprintf("Unknown: no earlier result differs, but %d of %d could not be compared.",
			c.Uncompared, c.Uncompared+c.Same)
	case c.Same == 0:
		return "Model: no tool had answered yet, " + c.suspect()
	case c.Same == 1:
		return "Model: the one earlier call got the same result, " + c.suspect()
	}
	return fmt.Sprintf("Model: all %d earlier calls got the same results, %s", c.Same, c.suspect())
}

// suspect says what else may have changed, once the tools' results are known to be the same.
func (c Cause) suspect() string {
	var changed, same []string
	for _, in := range c.Inputs {
		changed = append(changed, "the "+in.name())
	}
	for _, kind := range c.SameInputs {
		same = append(same, "the "+inputNames[kind])
	}
	switch {
	case len(changed) > 0:
		return "but " + english.WordSeries(changed, "and") + " changed."
	case len(same) > 0:
		return "and " + english.WordSeries(same, "and") + " did not change, so it was the model, or something not recorded."
	}
	return "so it was the model, or what it was told."
}

func (r *Result) describeAlternative(a Alternative) string {
	switch {
	case a.Identical:
		return "the runs are identical"
	case a.TurnA == r.TurnsA && a.TurnB == r.TurnsB:
		return "all that can be compared matches"
	case a.TurnA == a.TurnB:
		return fmt.Sprintf("the runs part at turn %d", a.TurnA)
	}
	return fmt.Sprintf("the runs part at turn %d of A and turn %d of B", a.TurnA, a.TurnB)
}

// passNotes says what each pass excused, and what others would have done.
func (r *Report) passNotes() []string {
	var rows []Excused
	var notes []string
	switch {
	case r.Tree != nil:
		rows = r.Tree.Excused
		for _, name := range r.Tree.WouldMove {
			notes = append(notes, "--pass "+name+" would move a branching.")
		}
	case r.Folders != nil:
		rows, notes = r.Folders.Excused, r.Folders.wouldMove()
	default:
		rows = r.Excused
		if r.WithoutPasses != nil {
			notes = append(notes, "With no pass or rule, "+r.describeAlternative(*r.WithoutPasses)+".")
		}
		for _, a := range r.WouldMove {
			notes = append(notes, fmt.Sprintf("--pass %s would move the divergence: with it, %s.",
				strings.Join(a.Passes, ","), r.describeAlternative(a)))
		}
	}
	var lines []string
	for _, row := range rows {
		if row.Count == 0 {
			lines = append(lines, row.By+" excused nothing.")
		} else {
			lines = append(lines, row.By+" excused "+plural(row.Count, row.Unit)+".")
		}
	}
	return append(lines, notes...)
}

func (f *Folders) wouldMove() []string {
	var notes []string
	for _, pass := range passes {
		moved, mended := 0, 0
		for _, p := range f.Pairs {
			for _, a := range p.WouldMove {
				if !slices.Equal(a.Passes, []string{pass.Name}) {
					continue
				}
				moved++
				if a.Identical {
					mended++
				}
			}
		}
		if moved > 0 {
			notes = append(notes, fmt.Sprintf("--pass %s would move the divergence of %s, and make %d identical.",
				pass.Name, plural(moved, "pair"), mended))
		}
	}
	return notes
}

// row is a pair's row in a summary.
func (p Pair) row() string {
	if p.Alike {
		return "identical over " + plural(p.TurnsMatched, "turn")
	}
	if p.parted() == nil {
		return plural(p.TurnsMatched, "turn") + " matched, but " + plural(len(p.Gaps), "place") + " could not be compared"
	}
	return fmt.Sprintf("turn %d: %s (%s)", p.Divergence.TurnIndex, p.Divergence.summary(), p.Divergence.Cause.Verdict)
}

// stretch says which turns a branch holds, and what they call.
func (b *Branch) stretch() string {
	const mostNamed = 5
	if b.Turns == 0 {
		if len(b.Branches) > 0 {
			return "no turn in common"
		}
		return "ended here"
	}
	var names []string
	for i := 0; i < len(b.Tools); {
		same := 1
		for i+same < len(b.Tools) && slices.Equal(b.Tools[i+same], b.Tools[i]) {
			same++
		}
		name := cmp.Or(strings.Join(b.Tools[i], "+"), "(no call)")
		i += same
		if same > 1 {
			name += fmt.Sprintf(" ×%d", same)
		}
		names = append(names, name)
	}
	if b.Turns == 1 {
		return fmt.Sprintf("turn %d: %s", b.TurnIndex, names[0])
	}
	return fmt.Sprintf("turns %d to %d: %s", b.TurnIndex, b.lastTurn, someOf(names, mostNamed))
}

// contrast says how a branch differs from its largest sibling, where their tools' names do not show it.
func (b *Branch) contrast() []string {
	if b.Against == nil {
		return nil
	}
	const mostShown = 2
	var lines []string
	shown, _ := firstOf(slices.DeleteFunc(slices.Clone(b.Against.Differences), Difference.isWholeCall), mostShown)
	for _, d := range shown {
		lines = append(lines, fmt.Sprintf("%s: %s, not %s", strings.TrimSpace(d.Tool+" "+d.Pointer), orAbsent(d.B), orAbsent(d.A)))
	}
	if results := b.Against.Cause.Results; len(results) > 0 {
		lines = append(lines, fmt.Sprintf("environment: %s got another result at turn %d", results[0].Tool, results[0].B.Turn))
	}
	for _, in := range b.Against.Cause.Inputs {
		lines = append(lines, fmt.Sprintf("another %s at turn %d", in.name(), in.B.Turn))
	}
	return lines
}

func (r *Report) namesOf(b *Branch) []string {
	names := make([]string, len(b.Runs))
	for i, at := range b.Runs {
		names[i] = r.Runs[at].Name
	}
	return names
}
