package operations

import (
	"slices"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// findLayout completes what findRows began: the arrays that are left out when empty, and the key in a write's receipt.
func (o *operation) findLayout() {
	if o.shows == nil {
		o.findReceipt()
		return
	}
	o.Collection, o.Key = o.api.endpoint+"/"+o.shows.name, o.shows.key
	if o.lists && o.Layout.Rows[0] != model.EachElement {
		list := o.Layout.Rows[:slices.Index(o.Layout.Rows, model.EachElement)]
		o.Layout.OmitsList = o.api.omitsEmptyArrays() && !pick.Some(o.successes, func(c *call) bool { return isEmptyArray(list.In(c.payload())) })
	}
	if !o.api.omitsEmptyArrays() {
		return
	}
	rows := o.shows.rows()
	for _, member := range o.shows.members {
		isArray := pick.Some(rows, func(row model.Value) bool { return row.Get(member).Kind() == jsonview.Array })
		if isArray && o.mayShow(member) {
			o.Layout.Omitted = append(o.Layout.Omitted, member)
		}
	}
}

// mayShow reports whether the operation's rows may have a member. Either they were seen with it, or no operation shows
// their kind in groups, so that all its rows are taken to have one shape.
func (o *operation) mayShow(member string) bool {
	hasGroups := func(other *operation) bool { return len(other.Layout.Groups) > 0 }
	return slices.Contains(o.members(), member) || !pick.Some(o.shows.operations, hasGroups)
}

func isEmptyArray(v model.Value) bool { return v.Kind() == jsonview.Array && !v.First().Exists() }

// omitsEmptyArrays reports whether no answer has an empty array, and some list was left out, as protocol buffers do it.
func (a *api) omitsEmptyArrays() bool {
	if a.omits == nil {
		a.omits = new(pick.Some(a.operations, (*operation).leftOutList) && !pick.Some(a.calls, hasEmptyArray))
	}
	return *a.omits
}

func (o *operation) leftOutList() bool {
	return o.lists && pick.Some(o.successes, func(c *call) bool { return len(c.rows) == 0 && c.payload().Kind() == jsonview.Object })
}

func hasEmptyArray(c *call) bool { return holdsEmptyArray(c.payload()) }

func holdsEmptyArray(v model.Value) bool {
	for child := v.First(); child.Exists(); child = child.Next() {
		if holdsEmptyArray(child) {
			return true
		}
	}
	return isEmptyArray(v)
}

// findReceipt looks for the one place in which every answer to a write has the keys of its rows.
func (o *operation) findReceipt() {
	if !o.writes || len(o.successes) == 0 {
		return
	}
	first := o.successes[0].payload()
	at := receiptIn(first)
	if len(at) == 0 {
		return
	}
	same := pick.Every(o.successes, func(c *call) bool {
		return len(keysIn(at.In(c.payload()))) > 0 && jsonview.Equal(at.Replace(c.payload(), at.In(first)), first)
	})
	if same {
		o.Layout.Receipt, o.Layout.Like = at, first
	}
}

// receiptIn returns the place of the only member of a payload that is named as an id, or nil.
//
//	{"ok": true, "data": {"book_id": 8}} has it at data.book_id
func receiptIn(payload model.Value) (found model.Path) {
	n := 0
	layout.Leaves(payload, nil, deepestKey, false, func(at model.Path, v model.Value) {
		if endsInID(at[len(at)-1]) && len(keysIn(v)) > 0 {
			found = at
			n++
		}
	})
	if n != 1 {
		return nil
	}
	return found
}
