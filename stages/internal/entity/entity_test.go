package entity

import (
	"testing"

	"github.com/fidelity/fidelity/evidence/jsonview"
)

func parse(text string) jsonview.Value {
	v, _ := jsonview.Parse(text)
	return v
}

func TestDeclaredType(t *testing.T) {
	for object, want := range map[string]string{
		`{"id":1,"__typename":"Book"}`: "Book", `{"type":"books","id":"1"}`: "books", `{"type":"novel","id":"1","title":"Salt"}`: "",
	} {
		if got := DeclaredType(parse(object)); got != want {
			t.Errorf("%s: got %q", object, got)
		}
	}
}

func TestSameEntity(t *testing.T) {
	ann := parse(`{"id":3,"login":"ann","name":"Ann"}`)
	for object, want := range map[string]bool{
		`{"id":3,"login":"ann","name":"Ann","city":"Oslo"}`: true, `{"id":3,"login":"bo","name":"Ann"}`: false, `{"id":3}`: false,
	} {
		if got := Resemble(ann, parse(object)).SameEntity(); got != want {
			t.Errorf("%s: got %v", object, got)
		}
	}
}
