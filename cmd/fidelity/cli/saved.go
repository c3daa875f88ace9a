package cli

import (
	"context"
	"os"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/report"
)

// readSaved returns a config or a report as UTF-8, however it was saved, within the limits that recordings have.
func (a *app) readSaved(limits evidence.Limits, path string) ([]byte, error) {
	in := a.stdin
	if path != standardStream {
		file, err := os.Open(path)
		if err != nil {
			return nil, fileError(path, err)
		}
		defer func() { _ = file.Close() }()
		in = file
	}
	text, err := evidence.Loader{Limits: limits}.ReadJSON(context.Background(), path, in) // A signal ends the process soon enough.
	return text, withLimitsFlag(err)
}

func (a *app) readReport(limits evidence.Limits, path string) (*report.Report, error) {
	text, err := a.readSaved(limits, path)
	if err != nil {
		return nil, err
	}
	r, err := report.ReadJSON(text)
	return r, fileError(path, err)
}
