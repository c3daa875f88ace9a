package infer

import (
	"slices"
	"time"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/routes"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/traffic"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// readCalls takes the calls to the application's API from each capture, and sets the model's origin and clock.
func readCalls(app *facts.App, captures []*evidence.Capture) {
	calls := make([][]*model.Recording, len(captures))
	for i, capture := range captures {
		origin := originOf(capture, app.Manifest)
		if i == 0 {
			app.Model.Origin = origin
		}
		for _, record := range capture.InOrder() {
			if record.Unusable != "" || record.Origin != origin || routes.IsPage(record) {
				continue
			}
			calls[i] = append(calls[i], &model.Recording{Record: record, EvidenceID: capture.ID, Capture: i})
		}
	}
	for _, call := range traffic.Sift(app, calls) {
		app.AddCall(call)
	}
	app.Model.Start = startOfClock(app.Calls)
}

// originOf returns the manifest's origin if the capture has calls to it, and otherwise the capture's own.
func originOf(capture *evidence.Capture, manifest *evidence.Manifest) string {
	if manifest != nil && slices.ContainsFunc(capture.Records, func(r evidence.Record) bool { return r.Origin == manifest.Origin }) {
		return manifest.Origin
	}
	return capture.Origin()
}

// startOfClock returns the first whole second after the first capture's end, so that new rows are newer than all others.
func startOfClock(calls []*facts.Call) time.Time {
	var end time.Time
	for _, c := range calls {
		if finish := c.Start.Add(c.Duration); c.Capture == 0 && finish.After(end) {
			end = finish
		}
	}
	if end.Year() <= 1970 {
		return time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC) // The capture has no times, so any late one will do.
	}
	return end.Add(time.Second - 1).Truncate(time.Second)
}
