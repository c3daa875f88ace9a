package structure

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"mime/multipart"
	"strings"
	"unicode/utf8"

	"github.com/fidelity/fidelity/evidence/jsonview"
)

// parts reads a multipart body as an object, whatever its boundary. A part with no name, or a name that is taken, has
// its position added.
//
//	{"title": "Q3", "file": {"filename": "a.txt", "type": "text/plain", "content": "hi"}}
func parts(text, boundary string) jsonview.Value {
	if first, _, _ := strings.Cut(text, "\r\n"); boundary == "" {
		boundary = strings.TrimPrefix(first, "--") // Some recorders drop the type's parameters.
	}
	reader, taken := multipart.NewReader(strings.NewReader(text), boundary), map[string]bool{}
	var b jsonview.Builder
	b.BeginObject()
	for {
		part, err := reader.NextPart()
		if errors.Is(err, io.EOF) && len(taken) > 0 {
			b.End()
			return b.Finish()
		}
		if err != nil {
			return jsonview.Value{}
		}
		content, err := io.ReadAll(part)
		if err != nil {
			return jsonview.Value{}
		}
		name := strings.ToValidUTF8(part.FormName(), "?")
		for name == "" || taken[name] {
			name = fmt.Sprintf("%s[%d]", name, len(taken))
		}
		taken[name] = true
		b.Key(name)
		writePart(&b, part, content)
	}
}

func writePart(b *jsonview.Builder, part *multipart.Part, content []byte) {
	text := string(content)
	if !utf8.Valid(content) {
		text = fmt.Sprintf("%d bytes with the digest %x", len(content), sha256.Sum256(content))
	}
	if part.FileName() == "" {
		writeText(b, text)
		return
	}
	b.BeginObject()
	b.Key("filename")
	b.String(strings.ToValidUTF8(part.FileName(), "?"))
	b.Key("type")
	b.String(strings.ToValidUTF8(part.Header.Get("Content-Type"), "?"))
	b.Key("content")
	b.String(text)
	b.End()
}
