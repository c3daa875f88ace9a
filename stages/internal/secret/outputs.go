package secret

import (
	"reflect"
	"slices"
	"sync"

	"github.com/go-logr/logr"
)

// ownFields hold what fidelity or its user named, and no recorded text. Baselines and shards pair by them.
var ownFields = []string{"Label", "Probe", "EvidenceID", "OtherID", "File", "Kind", "By", "ExcusedBy", "Check"}

// All masks every exported field of type string that can be reached from a pointer or a slice, so that a field which
// is added to a report cannot be forgotten.
func (m *Masker) All(report any) {
	if m != nil {
		m.value(reflect.ValueOf(report))
	}
}

func (m *Masker) value(v reflect.Value) {
	switch v.Kind() { //nolint:exhaustive // No other kind holds text in a report.
	case reflect.String:
		// A string of a type of its own, such as a category, is one of a few constants.
		if v.Len() < gramLength || v.Type() != reflect.TypeFor[string]() {
			return
		}
		if masked := m.Text(v.String()); masked != v.String() {
			v.SetString(masked)
		}
	case reflect.Pointer:
		m.value(v.Elem())
	case reflect.Slice, reflect.Array:
		for i := range v.Len() {
			m.value(v.Index(i))
		}
	case reflect.Struct:
		for _, i := range recordedFields(v.Type()) {
			m.value(v.Field(i))
		}
	}
}

// fieldsByType holds the results of recordedFields.
var fieldsByType sync.Map

// recordedFields returns the indexes of a struct's fields that are masked.
func recordedFields(t reflect.Type) (indexes []int) {
	if known, ok := fieldsByType.Load(t); ok {
		return known.([]int)
	}
	for i := range t.NumField() {
		if field := t.Field(i); field.IsExported() && !slices.Contains(ownFields, field.Name) {
			indexes = append(indexes, i)
		}
	}
	fieldsByType.Store(t, indexes)
	return indexes
}

// Error returns an error whose message is masked, and that unwraps to err. It is nil if err is.
func (m *Masker) Error(err error) error {
	if err == nil {
		return nil
	}
	if message := m.Text(err.Error()); message != err.Error() {
		return maskedError{message, err}
	}
	return err
}

type maskedError struct {
	message string
	cause   error
}

func (e maskedError) Error() string { return e.message }
func (e maskedError) Unwrap() error { return e.cause }

// Logger returns a logger that masks the strings it is given. It asks for the masker only when it writes a line.
func Logger(log logr.Logger, masker func() *Masker) logr.Logger {
	if log.GetSink() == nil {
		return log
	}
	return log.WithSink(sink{log.GetSink(), masker})
}

type sink struct {
	logr.LogSink
	masker func() *Masker
}

func (s sink) Info(level int, message string, pairs ...any) {
	s.LogSink.Info(level, s.masker().Text(message), s.masked(pairs)...)
}

func (s sink) Error(err error, message string, pairs ...any) {
	s.LogSink.Error(s.masker().Error(err), s.masker().Text(message), s.masked(pairs)...)
}

func (s sink) WithValues(pairs ...any) logr.LogSink {
	return sink{s.LogSink.WithValues(s.masked(pairs)...), s.masker}
}

func (s sink) WithName(name string) logr.LogSink { return sink{s.LogSink.WithName(name), s.masker} }

func (s sink) masked(pairs []any) []any {
	pairs = slices.Clone(pairs)
	for i := 1; i < len(pairs); i += 2 {
		if text, ok := pairs[i].(string); ok {
			pairs[i] = s.masker().Text(text)
		}
	}
	return pairs
}
