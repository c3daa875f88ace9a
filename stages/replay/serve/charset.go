package serve

import (
	"mime"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/htmlindex"
)

// inCharset returns a text as the bytes that its media type promises. A recording holds text as UTF-8, whatever was
// sent. If the charset cannot spell it, the media type is changed instead.
func inCharset(text, mediaType string) (body, contentType string) {
	if !strings.Contains(strings.ToLower(mediaType), "charset") || !utf8.ValidString(text) {
		return text, mediaType
	}
	essence, params, err := mime.ParseMediaType(mediaType)
	if err != nil || params["charset"] == "" || strings.EqualFold(params["charset"], "utf-8") {
		return text, mediaType
	}
	if charset, err := htmlindex.Get(params["charset"]); err == nil {
		if encoded, err := charset.NewEncoder().String(text); err == nil {
			return encoded, mediaType
		}
	}
	params["charset"] = "utf-8"
	return text, mime.FormatMediaType(essence, params)
}
