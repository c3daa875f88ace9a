package evidence

import (
	"unicode/utf8"

	"github.com/fidelity/fidelity/evidence/jsonview"
)

// NewBody tells what kind of body text is, and indexes it if it is JSON.
func NewBody(mediaType, text string) Body {
	body := Body{Kind: TextBody, MediaType: mediaType, Text: text}
	switch {
	case text == "":
		body.Kind = NoBody
	case !utf8.ValidString(text):
		body.Kind = BinaryBody
	case IsJSONLike(mediaType):
		if v, err := jsonview.Parse(text); err == nil {
			body.Kind, body.JSON = JSONBody, v
		}
	}
	return body
}
