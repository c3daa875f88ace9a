package aggregate

import (
	"path"
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/internal/protocol/resource"
	"github.com/fidelity/fidelity/stages/internal/scalar"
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
	s := w.step
	envMade := s.Answer.Outcome == step.Answered && s.Answer.Status/100 == 2
	return protocol.MayWrite(&s.Record.Request) && (s.Record.Status/100 == 2) != envMade
}

// explains reports whether a later difference is what the failed write would leave behind:
//
//   - a status, on a path that the write named or that holds the id it made;
//   - the length of a list of its collection, and the counts beside that list;
//   - a value in its collection that is what the write sent or answered.
func (w failedWrite) explains(s *step.Judged, d *step.Difference, besideExplained bool) bool {
	write, later := w.step.Record, strings.TrimSuffix(s.Record.Request.Path, "/")
	written := strings.TrimSuffix(write.Request.Path, "/")
	related := sharesCollection(w.step, s)
	switch d.Category {
	case report.Status, report.UnmappedID, report.Refused:
		if write.Request.Method == "POST" && !w.namesItem() {
			return w.madeIDIn(s)
		}
		return later == written || strings.HasPrefix(later, written+"/") || w.madeIDIn(s)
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

var notCounts = strings.NewReplacer("account", "", "discount", "", "country", "")

func isCount(name string) bool {
	name = notCounts.Replace(strings.ToLower(name))
	return strings.Contains(name, "total") || strings.Contains(name, "count")
}

func (w failedWrite) namesItem() bool {
	return scalar.LooksLikeID(path.Base(w.step.Record.Request.Path))
}

// unmistakableID is the length from which two equal ids are taken for one, in whatever collection.
const unmistakableID = 8

// madeIDIn reports whether a later path is below the write's collection and holds a value that the write answered.
func (w failedWrite) madeIDIn(s *step.Judged) bool {
	answer := w.step.Record.Response.JSON
	if answer.Kind() == jsonview.Object && answer.Len() == 1 && answer.First().Kind() == jsonview.Object {
		answer = answer.First()
	}
	segments := strings.Split(s.Record.Request.Path, "/")
	collection := slices.Index(segments, collectionOf(w.step))
	for i, segment := range segments {
		belowCollection := collection >= 0 && i > collection
		if segment == "" || !belowCollection && !scalar.LooksLikeID(segment) {
			continue
		}
		if answer.IsScalar() && answer.Text() == segment {
			return true
		}
		if !belowCollection && len(segment) < unmistakableID {
			continue // The 3 of /authors/3 is not the 3 that a failed POST /books answered.
		}
		for _, member := range answer.Members() {
			if member.IsScalar() && member.Text() == segment {
				return true
			}
		}
	}
	return false
}

// collectionOf returns the last segment of a step's path that is no value.
func collectionOf(s *step.Judged) string {
	if s.Live.Tool != nil {
		return path.Base(resource.Collection(s.Live))
	}
	return path.Base(strings.TrimRight(pathPattern(s.Record.Request.Path), "/*"))
}

// sharesCollection reports whether a step reads the collection that a write's path goes through.
func sharesCollection(write, s *step.Judged) bool {
	name, written := strings.TrimSuffix(collectionOf(s), "s"), write.Record.Request.Path
	// A view beside the items, as /books/_all_docs is beside /books/7, reads their collection.
	if strings.HasPrefix(name, "_") && path.Dir(written) == path.Dir(s.Record.Request.Path) {
		return true
	}
	return slices.ContainsFunc(strings.Split(written, "/"), func(segment string) bool {
		return segment != "" && strings.TrimSuffix(segment, "s") == name
	})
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
