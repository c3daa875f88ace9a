package words

import "testing"

func TestWordsMatchWhole(t *testing.T) {
	for _, c := range []struct {
		list   List
		name   string
		inside bool
	}{
		{Counts, "comment_count", true}, {Counts, "rowCounts", true}, {Counts, "account_id", false}, {Counts, "country", false},
		{Update, "lastModified", true}, {Update, "credit", false},
		{Links, "html_url", true}, {Links, "security", false},
		{Removals, "bulk-delete", true}, {Removals, "undelete", false},
		{Of("perpage"), "items_per_page", true},
		{Of("count get read"), "createAccount", false}, {Of("count get read"), "updateBudget", false}, {Of("get"), "book.get", true},
	} {
		if got := c.list.Inside(c.name); got != c.inside {
			t.Errorf("%v inside %q: got %v", c.list, c.name, got)
		}
	}
}

func TestTheNamesOfOneThingShareAStem(t *testing.T) {
	for _, name := range []string{"movies", "movie_id", "movieIds", "movieids", "movie#2"} {
		if Stem(name) != Stem("movie") {
			t.Errorf("%s has the stem %q", name, Stem(name))
		}
	}
}
