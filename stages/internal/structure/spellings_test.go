package structure

import (
	"testing"

	"github.com/fidelity/fidelity/evidence"
)

func TestABodySaysWhatItIs(t *testing.T) {
	bytes := func(mediaType, text string) evidence.Body {
		return evidence.Body{Kind: evidence.BinaryBody, MediaType: mediaType, Text: text}
	}
	const typed = `<v xmlns:s="urn:s" xmlns:i="` + schemaInstance + `" i:type="s:int">1</v>`
	for name, c := range map[string]struct {
		body evidence.Body
		want string
	}{
		"a mark and no charset": {bytes("application/json", "\xff\xfe[\x001\x00]\x00"), `[1]`},
		"the other byte order":  {bytes("application/json; charset=utf-16", "\xfe\xff\x00[\x001\x00]"), `[1]`},
		"a declared encoding":   {bytes("text/xml", `<?xml version="1.0" encoding="ISO-8859-1"?><a>`+"\xe9</a>"), `{"a":"é"}`},
		"bytes with no sign":    {bytes("image/png", "[1]\xe9"), ``},
		"a guard before JSON":   {evidence.NewBody("application/json", ")]}',\n[1]"), `[1]`},
		"XML as plain text":     {evidence.NewBody("text/plain", "<a>1</a>"), `{"a":"1"}`},
		"a type's prefix":       {evidence.NewBody("text/xml", typed), `{"v":{"type":"{urn:s}int","#text":"1"}}`},
	} {
		if got := Of(c.body).Raw(); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}
