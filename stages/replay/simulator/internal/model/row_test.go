package model

import (
	"strconv"
	"testing"
)

func TestAWideRowAndItsDraftChangeApart(t *testing.T) {
	for _, width := range []int{1, fewCells, fewCells + 1, 3 * fewCells} {
		row := &Row{}
		for i := range width {
			row.Set(strconv.Itoa(i), Str("old"))
		}
		draft := row.Draft()
		row.Set("row's", Str("a"))
		if draft.Get("row's").Exists() {
			t.Errorf("width %d: the draft has a cell that the row gained later", width)
		}
		draft.Set("draft's", Str("b"))
		draft.Set("0", Str("new"))
		texts := func(r *Row) string { return r.Get("0").Text() + r.Get("row's").Text() + r.Get("draft's").Text() }
		if texts(row) != "olda" || texts(draft) != "newb" {
			t.Errorf("width %d: the row has %q and the draft %q", width, texts(row), texts(draft))
		}
	}
}
