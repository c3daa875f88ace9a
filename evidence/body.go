package evidence

import (
	"unicode/utf8"

	"github.com/fidelity/fidelity/evidence/jsonview"
)

// NewBody tells what kind of body text is, and indexes it if it is JSON.
func NewBody(mediaType, text string) Body {
	body := Body{MediaType: mediaType, Text: text}
	body.index(jsonview.DefaultMaxDepth)
	return body
}

// index sets the kind of a body that has only its media type and text.
func (b *Body) index(maxDepth int) {
	if b.Kind != NoBody || b.Text == "" {
		return
	}
	b.Kind = TextBody
	if !utf8.ValidString(b.Text) {
		b.Kind = BinaryBody
	} else if IsJSONLike(b.MediaType) {
		if v, err := jsonview.ParseDepth(b.Text, maxDepth); err == nil {
			b.Kind, b.JSON = JSONBody, v
		}
	}
}
