package evidence

import (
	"bytes"
	"context"
	"errors"
	"io"

	"github.com/fidelity/fidelity/evidence/internal/scan"
	"github.com/fidelity/fidelity/evidence/internal/source"
)

// ReadJSON returns the text of a JSON file that is no recording, such as a report or a config, which label names. It
// takes the same forms as a recording and has the same limits, where each array may hold as many objects as a
// recording has records. All the text is kept, so the limit on the inflated size holds for a plain file too.
//
// What is not JSON is returned only up to a little past its first fault, for the caller's own parser to explain.
func (l Loader) ReadJSON(ctx context.Context, label string, r io.Reader) ([]byte, error) {
	limits := source.Limits(l.Limits).OrDefault()
	file, err := source.Open(ctx, r, source.Options{Limits: limits})
	if err != nil {
		return nil, newLoadError(label, err)
	}
	defer file.Close()
	text := &pieces{limit: limits.InflatedSize}
	s := scan.New(io.TeeReader(file, text), limits)
	skipWithinLimits(s)
	if err := s.Finish(); err != nil && !errors.Is(err, scan.ErrSyntax) {
		return nil, newLoadError(label, err)
	}
	return bytes.Join(text.written, nil), nil
}

// skipWithinLimits reads one value. It goes into containers, since the limit on a value's size is not meant for them.
func skipWithinLimits(s *scan.Scanner) {
	switch s.Peek() {
	case '{':
		for range s.Members() {
			skipWithinLimits(s)
		}
	case '[':
		most := s.Limits().Records
		for i := range s.Elements() {
			if i >= most && s.Peek() == '{' {
				s.Fail(&source.LimitError{Limit: source.RecordsLimit, Max: int64(most)})
			}
			skipWithinLimits(s)
		}
	default:
		s.Raw()
	}
}

// pieces keeps what is written to it. Unlike a buffer that grows, it takes no more memory than the text does.
type pieces struct {
	written     [][]byte
	size, limit int64
}

func (p *pieces) Write(text []byte) (int, error) {
	p.size += int64(len(text))
	if p.size > p.limit {
		return 0, &source.LimitError{Limit: source.InflatedSizeLimit, Max: p.limit}
	}
	p.written = append(p.written, bytes.Clone(text))
	return len(text), nil
}
