package graph

import (
	"cmp"
	"errors"
	"slices"
	"strconv"

	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/internal/protocol/graphql"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
	"github.com/fidelity/fidelity/stages/step"
)

// KeyArgument is the name under which a mutation's binding is given the key of its row.
const KeyArgument = "@row"

// A Mutation says how a root field writes.
type Mutation struct {
	// Binding restates each write. One with no Target passes its arguments on as they are, and answers as its route does.
	Binding *model.Binding
	// Creates says that it makes rows. Otherwise Keys holds the arguments that name the rows, besides any filter.
	Creates bool
	Keys    []string
	// Inputs holds the members, other than columns, that it was seen to be sent.
	Inputs map[string]bool
}

// mutate answers a write.
func (r *Run) mutate(root *Root, call graphql.Root) (Value, error) {
	if r.restore == nil {
		r.restore = r.State.Checkpoint()
	}
	arguments := call.Field().Arguments
	if root.Target == nil {
		return r.passOn(root, call)
	}
	if v, isRejected, err := r.reject(root, call); isRejected {
		return v, err
	}
	writes, err := r.Writes(root, arguments)
	if err != nil {
		return r.replayFailure(root, call, err)
	}
	if len(writes) == 0 && root.Finds {
		return r.missing(root, call)
	}
	restore := func() {}
	if len(writes) > 1 || root.Target.KeyTemplate != nil {
		// A write to several rows is made to all or to none, and one that fails uses up no key.
		restore = r.State.Checkpoint()
	}
	page := &Page{Type: root.Target, Total: len(writes), Arguments: arguments}
	facts := root.fromState(call, page)
	for _, w := range writes {
		if t := root.Target; w.Row == nil && t.KeyTemplate != nil {
			number := r.State.NextNumber(t.Noun+" key", t.LastNumber)
			w.Sent.Set(t.Key, model.Str(t.KeyTemplate.Text(strconv.FormatInt(number, 10))))
		}
		doubt := r.mayFail(root.Target, w)
		result := r.State.Perform(root.Mutation.Binding, w.Arguments())
		if result.Outcome != step.Answered {
			return r.replayFailure(root, call, errors.New(result.Reason))
		}
		if like := recordedIn(result); like.Failed {
			restore()
			return r.fail(result.Body.JSON, like, call)
		}
		if doubt != "" {
			return Value{}, errors.New(doubt + ", and the capture does not show the answer to that")
		}
		row := r.written(root, w, result)
		if row == nil {
			return Value{}, errors.New("the capture does not show what this call changes")
		}
		page.Rows = append(page.Rows, row)
		facts.View, facts.Key, facts.Proof = result.View, row.Key, result.Proof
		if result.Exact {
			facts.Recording, facts.Exact = recordedIn(result).Recording, true // The row has that recording's times.
		}
	}
	r.note(facts)
	return r.renderWritten(root, page, call)
}

// mayFail returns a reason for which most applications would reject a write, or "".
func (r *Run) mayFail(t *Type, w Write) string {
	if link := r.dangling(t, w.Sent.Get); link != nil {
		return link.Name + " names no entity"
	}
	var same []model.Term
	for _, column := range t.Joined {
		same = append(same, model.Equals(model.Path{column}, w.Sent.Get(column).Text()))
	}
	if t.Joins && w.Row == nil && r.State.Count(t.Table, same) > 0 {
		return "these entities are joined already"
	}
	return ""
}

// recordedIn returns the root field's call from which a restated write took its answer.
func recordedIn(result model.Result) *Recorded {
	recorded, _ := result.Recording.Carried.Envelope.(*Recorded)
	return recorded
}

// written returns the row that a write's answer shows: as it now is, or as it last was.
func (r *Run) written(root *Root, w Write, result model.Result) *model.Row {
	if w.Row == nil {
		return r.State.Row(root.Target.Table, result.Body.JSON.Text())
	}
	if root.Mutation.Binding.Intent == protocol.Remove {
		return w.Row
	}
	return cmp.Or(r.State.Row(root.Target.Table, w.Row.Key), w.Row)
}

// renderWritten renders a write's answer. A field whose value is not known for the row is null, with an error that says so.
func (r *Run) renderWritten(root *Root, page *Page, call graphql.Root) (Value, error) {
	r.wrote, r.unknown = true, nil
	v, err := r.Render(root.Shape, page, call.Field())
	r.wrote = false
	for _, reason := range r.unknown {
		r.State.Doubt(model.Assumed, "a field of the answer was never recorded for this row")
		r.failures = append(r.failures, ObjectOf("message", model.Str("fidelity: the write was made, but "+reason)))
	}
	return v, err
}

// replayFailure answers a write that cannot be made with a recording in which the same arguments failed, if there is one.
func (r *Run) replayFailure(root *Root, call graphql.Root, cause error) (Value, error) {
	for _, recorded := range root.Calls[graphql.Spell(call.Field().Arguments)] {
		if recorded.Failed {
			return r.failLike(recorded, call, nil)
		}
	}
	return Value{}, cause
}

// passOn answers a mutation that is about no row, such as a login.
func (r *Run) passOn(root *Root, call graphql.Root) (Value, error) {
	result := r.State.Perform(root.Mutation.Binding, call.Field().Arguments)
	if result.Outcome != step.Answered {
		return Value{}, errors.New(result.Reason)
	}
	like := recordedIn(result)
	if like.Failed {
		return r.fail(result.Body.JSON, like, call)
	}
	v, err := graphql.Project(call.Field(), result.Body.JSON)
	result.Recording, result.Entities, result.BareID = like.Recording, root.entities(call), false
	r.note(result)
	return v, err
}

// A Write is what a mutation does to one row.
type Write struct {
	// Row is nil for a new one. Sent holds the columns that are given.
	Row  *model.Row
	Sent Object
}

// Arguments returns what the write's binding is given.
func (w *Write) Arguments() Value {
	arguments := slices.Clone(w.Sent)
	if w.Row != nil {
		arguments.Set(KeyArgument, model.Str(w.Row.Key))
	}
	return arguments.Value()
}

// Writes returns the writes that a mutation's arguments ask for. If it cannot read all that they send, it returns what
// it could, and an error.
func (r *Run) Writes(root *Root, arguments Value) (writes []Write, err error) {
	t, m := root.Target, root.Mutation
	for _, in := range m.Read(t, arguments) {
		rows := []*model.Row{nil}
		if !m.Creates {
			var cause error
			if rows, cause = r.named(root, in.Filter); cause != nil {
				return nil, cause
			}
		}
		for _, row := range rows {
			w := &writer{Run: r, mutation: m, of: t, Write: Write{Row: row}}
			w.members(t.Fields, in.Sent)
			writes, err = append(writes, w.Write), cmp.Or(err, w.err)
		}
	}
	return writes, err
}

// named returns the rows that a mutation's filter names.
func (r *Run) named(root *Root, filter Value) ([]*model.Row, error) {
	if root.Link != FixedRow && root.Finds && !filter.First().Exists() {
		return nil, errors.New("it names no entity")
	}
	wanted, err := (&compiler{Run: r}).filter(root.Target, root.Target.Fields, filter)
	if err != nil {
		return nil, err
	}
	rows, err := r.linked(root.Field, root.Target, nil, wanted.key)
	if err != nil {
		return nil, err
	}
	return keep(rows, wanted)
}
