package har

import (
	"github.com/fidelity/fidelity/evidence/internal/scan"
	"github.com/fidelity/fidelity/evidence/internal/source"
)

// ReadLog reads the next value as a HAR's log, and emits a call for every entry, in order. It reports whether the log
// has a list of entries, and returns the comment of its creator.
func ReadLog(s *scan.Scanner, bodies *Bodies, wanted Wanted, emit func(*Call)) (found bool, comment string) {
	for key := range s.Members() {
		if string(key) == "creator" {
			comment = readComment(s)
			continue
		}
		if string(key) != "entries" || s.Peek() != '[' {
			continue
		}
		if found {
			s.Fail(scan.Fault("it is there twice", "log", "entries"))
		}
		found = true
		var e Entry
		for ordinal := range s.Elements() {
			if !WithinRecords(s, ordinal) {
				break
			}
			e = ReadEntry(s, wanted)
			s.Blame("entry", ordinal)
			e.Ordinal = ordinal
			e.Status = max(e.Status, 0) // Playwright gives a failed call -1
			if err := bodies.decode(&e); err != nil {
				s.Fail(err)
			}
			emit(&e.Call)
		}
	}
	return found, comment
}

func readComment(s *scan.Scanner) (comment string) {
	for key := range s.Members() {
		if string(key) == "comment" {
			comment, _ = s.Text()
		}
	}
	return comment
}

// WithinRecords reports whether the limit allows a record after count others, and stops the scanner if not.
func WithinRecords(s *scan.Scanner, count int) bool {
	limit := s.Limits().Records
	if count >= limit {
		s.Fail(&source.LimitError{Limit: source.RecordsLimit, Max: int64(limit)})
	}
	return count < limit
}
