package resource

import (
	"fmt"
	"testing"

	"github.com/fidelity/fidelity/evidence"
)

func TestHowTwoAddressesRelate(t *testing.T) {
	for _, c := range []struct {
		write, read     string
		within, through bool
	}{
		{"/books/7", "/books/7/", true, true},
		{"/books/7/", "/books/7/reviews", true, false},
		{"/books/7", "/books/70", false, true},
		{"/category/3/books", "/categories", false, true},
		{"/books/7", "/books/_all", false, true},
		{"/books/7", "/authors", false, false},
		{"/books/7", "/", false, false},
	} {
		write, read := &evidence.Request{Path: c.write}, &evidence.Request{Path: c.read}
		within, through := IsWithin(read, write), GoesThrough(write, read, evidence.Match{})
		if within != c.within || through != c.through {
			t.Errorf("%s and %s: within %v, through %v", c.write, c.read, within, through)
		}
	}
}

func TestKeys(t *testing.T) {
	below, elsewhere := Keys(&evidence.Request{Path: "/shelves/3/books/tides/"}, "books")
	if got := fmt.Sprint(below, elsewhere); got != "[tides] [3]" {
		t.Errorf("got %s", got)
	}
}
