package simulator

import (
	"time"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/entity"
	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
	"github.com/fidelity/fidelity/stages/step"
)

// seedTimes holds the first capture's value for each timestamp that a further one started with. It is used in every
// answer alike, so that a row's time does not seem to change where the environment answered otherwise. The times that
// the further capture's own writes made are not in it, and stay as they were recorded.
type seedTimes map[stamp]jsonview.Value

// A stamp is one recorded time, with the id of the row that has it, since two rows may share one on one side only.
type stamp struct{ owner, name, text string }

func (s *Simulator) seedTimesOf(steps []*step.Normalised) seedTimes {
	times := seedTimes{}
	var firstWrite time.Time
	for _, judged := range steps {
		request := &judged.Record.Request
		if firstWrite.IsZero() && protocol.Of(request).Intent(request).MayWrite() {
			firstWrite = judged.Record.Start.Truncate(time.Second) // A server may cut its times to whole seconds.
		}
		paired := pairedValues(judged)
		eachTime(judged.Record.Response.JSON, "", func(at stamp, live jsonview.Value) {
			liveAt, _, _ := model.ParseTime(live)
			envAt, _, isTime := model.ParseTime(paired[live])
			wasSeeded := firstWrite.IsZero() || liveAt.Before(firstWrite)
			if isTime && wasSeeded && envAt.Before(s.model.Start) && !times[at].Exists() {
				times[at] = paired[live]
			}
		})
	}
	return times
}

// eachTime visits the timestamps in a value. owner is the id of the nearest object that has one.
func eachTime(v jsonview.Value, owner string, visit func(stamp, jsonview.Value)) {
	owner = ownerOf(v, owner)
	if layout.IsTime(v) {
		visit(stamp{owner, v.Key(), v.Raw()}, v)
	}
	for child := v.First(); child.Exists(); child = child.Next() {
		eachTime(child, owner, visit)
	}
}

func ownerOf(v jsonview.Value, outer string) string {
	if v.Kind() != jsonview.Object || !entity.OwnID(v).Exists() {
		return outer
	}
	return entity.OwnID(v).Text()
}

// restated returns the first capture's value for a time, or else the time itself.
func (t seedTimes) restated(owner string, v jsonview.Value) jsonview.Value {
	if seeded := t[stamp{owner, v.Key(), v.Raw()}]; seeded.Exists() {
		return seeded
	}
	return v
}
