package aggregate

import (
	"slices"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/names"
	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/internal/protocol/resource"
	"github.com/fidelity/fidelity/stages/report"
	"github.com/fidelity/fidelity/stages/step"
)

// A failedWrite is a write that one side made and the other did not, after which their states differ.
type failedWrite struct {
	step *step.Judged
	// ordinal and row are those of the write and the cause that it is charged to: its own, or an earlier one's.
	ordinal, row int
}

func (w failedWrite) failed() bool {
	live, env := w.step.Record, w.step.Answer
	liveMade := protocol.Delivered(&live.Request, live.Status, live.Response)
	envMade := env.Outcome == step.Answered && protocol.Delivered(&live.Request, env.Status, env.Body)
	return protocol.MayWrite(&live.Request) && liveMade != envMade
}

// explains reports whether a later difference is what the failed write would leave behind:
//
//   - a status, on a path that the write named or that holds the id it made;
//   - the length of a list of its collection, and the counts beside that list;
//   - a value in its collection that is what the write sent or answered.
func (w failedWrite) explains(s *step.Judged, d *step.Difference, besideExplained bool) bool {
	write, later := w.step.Record, &s.Record.Request
	related := resource.GoesThrough(&write.Request, later, s.Live)
	switch d.Category {
	case report.Status, report.UnmappedID, report.Refused:
		if resource.SubmitsToCollection(&write.Request) {
			return w.madeIDIn(s)
		}
		return resource.IsWithin(later, &write.Request) || w.madeIDIn(s)
	case report.Length, report.Order:
		return related
	case report.Value, report.MissingField:
		live := s.Record.Response.JSON.At(d.Pointer)
		if related && live.Kind() == jsonview.Number && (besideExplained || isCount(live.Key())) {
			return true
		}
		return related && live.Key() != "" && (holds(write.Request.Body.JSON, live) || holds(write.Response.JSON, live))
	}
	return false
}

var countWords = names.SetOf("count counts total totals")

func isCount(name string) bool { return countWords.HasAny(names.Split(name)) }

// unmistakableID is the length from which two equal ids are taken for one, in whatever collection.
const unmistakableID = 8

// madeIDIn reports whether a later path is below the write's collection and holds a value that the write answered.
func (w failedWrite) madeIDIn(s *step.Judged) bool {
	answer := w.step.Record.Response.JSON
	if answer.Kind() == jsonview.Object && answer.Len() == 1 && answer.First().Kind() == jsonview.Object {
		answer = answer.First()
	}
	below, elsewhere := resource.Keys(&s.Record.Request, resource.CollectionName(&w.step.Record.Request, w.step.Live))
	if answer.IsScalar() {
		return slices.Contains(below, answer.Text()) || slices.Contains(elsewhere, answer.Text())
	}
	for _, member := range answer.Members() {
		if !member.IsScalar() {
			continue
		}
		// The 3 of /authors/3 is not the 3 that a failed POST /books answered.
		id := member.Text()
		if slices.Contains(below, id) || len(id) >= unmistakableID && slices.Contains(elsewhere, id) {
			return true
		}
	}
	return false
}

// holds reports whether a body has a member with the name and the value of this one.
func holds(body, member jsonview.Value) bool {
	for child := body.First(); child.Exists(); child = child.Next() {
		if child.Key() == member.Key() && jsonview.Equal(child, member) || holds(child, member) {
			return true
		}
	}
	return false
}
