package names

import (
	"strings"
	"testing"
)

func TestSplit(t *testing.T) {
	for name, want := range map[string]string{
		"blogPost_id": "blog post id", "HTMLPage": "htmlpage", "__a--b": "a b", "größeId": "größe id", "": "", "v2Name": "v2name",
	} {
		if got := strings.Join(Split(name), " "); got != want {
			t.Errorf("Split(%q) = %q, want %q", name, got, want)
		}
	}
}

func TestASingularAndItsPluralShareAStem(t *testing.T) {
	for singular, plural := range map[string]string{
		"blog_post": "blogPosts", "movie": "movies", "cache": "caches", "warehouse": "warehouses", "child": "children",
		"leaf": "leaves", "status": "statuses", "box": "boxes", "category": "categories", "person": "people", "tie": "ties",
	} {
		if StemOf(singular) != StemOf(plural) || IsPlural(Split(singular)) || !IsPlural(Split(plural)) {
			t.Errorf("%s gives %s, and %s gives %s", singular, StemOf(singular), plural, StemOf(plural))
		}
	}
}

func TestWordsMatchWhole(t *testing.T) {
	for name, want := range map[string]bool{"bookCount": true, "account_id": false, "country": false} {
		if got := Measures.HasAny(Split(name)); got != want {
			t.Errorf("%s is a measure: %v", name, got)
		}
	}
	for name, want := range map[string]bool{"created_at": true, "lastModified": true, "format": false} {
		if got := IsStrictTime(name); got != want {
			t.Errorf("%s is a time: %v", name, got)
		}
	}
}

func TestBefore(t *testing.T) {
	for text, want := range map[string]string{"/shelves/3?book_id=": "book", "/blog-posts/": "blog posts", "": ""} {
		if got := strings.Join(Before(text), " "); got != want {
			t.Errorf("Before(%q) = %q, want %q", text, got, want)
		}
	}
}
