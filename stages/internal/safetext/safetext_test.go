package safetext

import (
	"encoding/xml"
	"testing"
)

func TestEscapes(t *testing.T) {
	for _, c := range []struct{ got, want string }{
		{Terminal("é\x1b[31m\x00\n\u009b\u202e\xff\ufffd"), `é\x1b[31m\x00\n\u009b\u202e\xff` + "\ufffd"},
		{Terminal("x\ufe0f\u2800"), `x\ufe0f\u2800`},
		{Lines("a\r\n\tb"), "a\\r\n\tb"},
		{XML("]]><a b=\"\x00\">"), `]]&gt;&lt;a b=&quot;\x00&quot;&gt;`},
		{Markdown("<img src=x>|[a](b)\n"), `&lt;img src=x&gt;\|\[a\](b)\\n`},
		{MarkdownCode("a|b"), "`a\\|b`"},
		{MarkdownCode("`a`"), "`` `a` ``"},
		{MarkdownSpan("a|b"), "`a|b`"},
		{Clip("ééééé", 4), "ééé…"},
		{Clip("éééé", 4), "éééé"},
	} {
		if c.got != c.want {
			t.Errorf("got %s, want %s", c.got, c.want)
		}
	}
}

func FuzzXML(f *testing.F) {
	f.Add("]]>\x00\uffff\xed\xa0\x80&")
	f.Fuzz(func(t *testing.T, s string) {
		var read string
		if err := xml.Unmarshal([]byte("<a>"+XML(s)+"</a>"), &read); err != nil || read != Lines(s) {
			t.Errorf("%q was read as %q: %v", s, read, err)
		}
	})
}
