package solve

import (
	"strconv"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

const (
	// sequenceBits bounds a number that may have been counted up to. A larger one is a time, or random.
	sequenceBits = 40
	// In a table of more than largeTable entities, work is capped at casesInLargeTable, since each case reads them all.
	largeTable        = 1000
	casesInLargeTable = 2
)

// positionWords name a column that numbers the rows, though it is no key.
var positionWords = words.Of("position order ordering sort seq sequence index")

var sequenceRule = decide.Rule{
	Name:    "next-number",
	Doc:     "the value is the next number in the table, or among the rows of one parent, perhaps after a text",
	Example: `after the notes 1 and 2, POST /notes answers {"id":3}`,
}

func proposeSequence(p *Problem, try func(model.Expr) bool) {
	if !p.Fresh || !p.isColumn() || p.example(0).Env.Old != nil {
		return // Only a new row takes a number.
	}
	if !pick.Every(p.Expected, isCountable) {
		proposeCode(p, try)
		return
	}
	t, first := p.Table, p.Expected[0]
	next := model.Next{Table: t.Table, Path: p.At, Quoted: first.Kind() == jsonview.String}
	if next.Quoted && strings.HasPrefix(first.Text(), "0") {
		next.Width = len(first.Text())
	}
	for _, within := range p.numberings() {
		counted := next
		counted.Within = within
		if !p.follows(counted) || !try(counted) {
			continue
		}
		if within != nil {
			t.Needs[p.Column] = pick.AppendNew(t.Needs[p.Column], within[0])
		}
		return
	}
	// An id is taken for a sequence even if it has gaps, which rows that were never seen may fill.
	if p.isIDColumn() {
		if len(t.Rows) == 0 {
			next.Floor = wholeNumber(first)
		}
		try(next)
	}
}

func isCountable(v jsonview.Value) bool {
	_, err := strconv.ParseUint(v.Text(), 10, sequenceBits)
	return err == nil
}

// wholeNumber returns a value's integer, or 0.
func wholeNumber(v jsonview.Value) int64 {
	n, _ := strconv.ParseInt(v.Text(), 10, 64)
	return n
}

// numberings returns the groups that the column may count within, the likeliest first. Each is the path of a reference
// to a parent, or nil for the whole table.
func (p *Problem) numberings() (groups []model.Path) {
	t := p.Table
	named := p.isIDColumn() || words.KeyRank(p.Column) < words.OtherRank || positionWords.Inside(p.Column)
	if !named && p.IsConstant() {
		return nil // A lone 1 is more likely a default.
	}
	if !rowsShareValues(t, p.Column) {
		groups = append(groups, nil)
	}
	parents := pick.Filter(t.Parents, func(r *model.Relation) bool { return t.KindOf(r.From[0]) != jsonview.Array })
	for _, r := range pick.Preferring(parents, func(r *model.Relation) bool { return t.Linked[r.From[0]] }) {
		groups = append(groups, r.From)
	}
	return groups
}

// rowsShareValues reports whether two entities of one capture have the same value in a column.
func rowsShareValues(t *facts.Table, column string) bool {
	holders := map[string]*facts.Entity{}
	for _, v := range t.Sampled {
		raw := v.Row.Get(column).Raw()
		if other := holders[raw]; other != nil && other != v.Entity && other.Capture == v.Entity.Capture {
			return true
		}
		holders[raw] = v.Entity
	}
	return false
}

// follows reports whether each case's number is one more than the highest before it.
func (p *Problem) follows(next model.Next) bool {
	for i, want := range p.checked() {
		if wholeNumber(want) != p.highestBefore(p.example(i), next)+1 {
			return false
		}
	}
	return true
}

// checked returns the first expected values: as many as it is worth reading the whole table for.
func (p *Problem) checked() []jsonview.Value {
	if len(p.Table.Entities) > largeTable {
		return pick.AtMost(p.Expected, casesInLargeTable)
	}
	return p.Expected
}

// highestBefore returns the highest number among the rows of an example's group that were made before its own.
func (p *Problem) highestBefore(e *Example, next model.Next) (highest int64) {
	row := e.Env.Row
	for _, entity := range p.Table.Entities {
		other := entity.Versions[0].Row
		if entity.Capture != e.Call.Capture || other.Seq >= row.Seq {
			continue
		}
		if next.Within == nil || other.At(next.Within).Text() == row.At(next.Within).Text() {
			highest = max(highest, wholeNumber(other.At(next.Path)))
		}
	}
	return highest
}
