package layout

import (
	"slices"
	"testing"

	"github.com/fidelity/fidelity/evidence/jsonview"
)

func parse(t *testing.T, text string) jsonview.Value {
	t.Helper()
	v, err := jsonview.Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return v
}

func TestFindList(t *testing.T) {
	for body, want := range map[string]string{
		`[{"id":1}]`:                                "",
		`{"total":0,"items":[]}`:                    "/items",
		`{"links":[{"href":"/a"}],"books":[]}`:      "/books",
		`{"data":{"result":{"items":[{"id":1}]}}}`:  "/data/result/items",
		`{"id":1,"items":[{"id":2},{"id":3}]}`:      "none",
		`{"name":"a long enough name","tags":[{}]}`: "none",
	} {
		at, list := FindList(parse(t, body), "book")
		got := at.Pointer()
		if !list.Exists() {
			got = "none"
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", body, got, want)
		}
	}
}

func TestUnwrap(t *testing.T) {
	for body, want := range map[string]string{
		`{"book":{"title":"Tides"}}`:          "/book",
		`{"ok":true,"book":{"id":1}}`:         "/book",
		`{"ok":true,"size":{"width":1}}`:      "",
		`{"id":1,"author":{"id":2}}`:          "",
		`{"a":1,"b":2,"c":3,"d":4,"data":{}}`: "",
	} {
		if at, _ := Unwrap(parse(t, body)); at.Pointer() != want {
			t.Errorf("%s: got %q, want %q", body, at.Pointer(), want)
		}
	}
}

func TestFindEchoStaysOutOfEntities(t *testing.T) {
	at, fields := FindEcho(parse(t, `{"data":[{"number":7,"id":7}]}`), "7")
	if at.Pointer() != "/data/0" || !slices.Equal(fields, []string{"id", "number"}) {
		t.Errorf("found at %q in %v", at.Pointer(), fields)
	}
	if _, fields := FindEcho(parse(t, `{"id":1,"author":{"id":7}}`), "7"); fields != nil {
		t.Errorf("found in the author's %v", fields)
	}
}

func TestKeyOfPassesOverAMemberThatRepeats(t *testing.T) {
	rows := ObjectsIn(parse(t, `[{"id":0,"name":"a","isbn":"1"},{"id":0,"name":"b","isbn":"2"}]`))
	if got := KeyOf(rows, "books", ""); got != "name" {
		t.Errorf("the key is %q", got)
	}
	if got := KeyOf(rows, "books", "isbn"); got != "isbn" {
		t.Errorf("the preferred key is %q", got)
	}
}
