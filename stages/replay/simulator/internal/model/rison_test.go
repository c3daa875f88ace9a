package model

import (
	"testing"

	"github.com/fidelity/fidelity/evidence/jsonview"
)

var risonCases = map[string]string{
	`(page:0,tags:!(sea,'old maps'),draft:!f)`:  `{"page":0,"tags":["sea","old maps"],"draft":false}`,
	`(a:'it!'s!!',b:!n,c:-1.5,d:(),e:!(),f:1x)`: `{"a":"it's!","b":null,"c":-1.5,"d":{},"e":[],"f":"1x"}`,
	`(a:1`: "", `(a)`: "", `(a:1,)`: "", `(a:1)x`: "", `'open`: "", `!(1 2)`: "", ``: "",
}

func TestRisonIsReadAsJSON(t *testing.T) {
	for text, want := range risonCases {
		if got := parseRison(text).Raw(); got != want {
			t.Errorf("%s: got %s, want %s", text, got, want)
		}
	}
}

func FuzzRison(f *testing.F) {
	for text := range risonCases {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		v := parseRison(text)
		if _, err := jsonview.Parse(v.Raw()); v.Exists() && err != nil {
			t.Errorf("%q gave %q: %v", text, v.Raw(), err)
		}
	})
}
