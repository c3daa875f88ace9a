package finding

import (
	"fmt"
	"strings"
	"testing"

	"github.com/fidelity/fidelity/evidence/jsonview"
)

func TestBetweenExcusesNothing(t *testing.T) {
	a, _ := jsonview.Parse(`{"id":1,"rows":[{"n":"a","token":"x"},{"n":"b"}],"old":1}`)
	b, _ := jsonview.Parse(`{"id":2,"rows":[{"n":"b"},{"n":"a","token":"y"}],"new":1}`)
	var got []string
	for _, f := range Between(a, b) {
		got = append(got, fmt.Sprint(f.Category, " ", f.Pattern, " ", f.Secret))
	}
	want := "value /id false, order /rows false, value /rows/*/token true, missing-field /old false, extra-field /new false"
	if strings.Join(got, ", ") != want {
		t.Errorf("got %q", got)
	}
}
