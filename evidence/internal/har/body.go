package har

import (
	"cmp"
	"context"
	"encoding/base64"
	"io/fs"
	"strings"
	"unicode/utf8"

	"github.com/fidelity/fidelity/evidence/internal/source"
)

// Bodies decodes the bodies of one HAR.
type Bodies struct {
	ctx    context.Context
	limits source.Limits
	// folder holds the attached files, or is nil.
	folder   fs.FS
	attached map[string]string
	// attachedSize and inflatedSize count toward the limits.
	attachedSize, inflatedSize int64
}

// NewBodies returns a decoder that looks for attached files in folder, which may be nil, and nowhere else.
func NewBodies(ctx context.Context, folder fs.FS, limits source.Limits) *Bodies {
	return &Bodies{ctx: ctx, folder: folder, limits: limits.OrDefault()}
}

func (b *Bodies) decode(e *Entry) (err error) {
	e.Sent, err = b.sent(&e.PostData)
	if err != nil {
		return err
	}
	e.Received, err = b.received(e)
	if err != nil {
		return err
	}
	e.Received.MediaType = e.Content.MimeType
	return nil
}

func (b *Bodies) sent(c *Content) (body Body, err error) {
	switch {
	case c.Partial:
		body.State = Unrecorded
	case c.Text == "" && c.File != "":
		body, err = b.attachment(c.File)
	case c.Text == "" && c.Form != "":
		return Body{MediaType: cmp.Or(c.MimeType, "application/x-www-form-urlencoded"), Text: c.Form}, nil
	case !c.HasText || !c.HasMimeType:
		return Body{}, nil
	default:
		body = c.decoded()
	}
	body.MediaType = c.MimeType
	return body, err
}

func (b *Bodies) received(e *Entry) (Body, error) {
	c := &e.Content
	switch {
	case c.Text == "" && c.File != "":
		return b.attachment(c.File)
	case !c.HasText || c.Text == "" && c.Size > 0:
		return c.Missing(), nil
	}
	body := c.decoded()
	if e.ContentEncoding != "" {
		body = b.undoEncoding(body, c, e.ContentEncoding)
	}
	if body.State == Whole && c.Size > len(body.Text) && endsAtFirefoxLimit(body.Text) {
		body.State = Cut
	}
	return body, b.ctx.Err()
}

// Missing returns the body of content that has no text.
func (c *Content) Missing() Body {
	if c.Size == 0 {
		return Body{State: UnrecordedEmpty}
	}
	return Body{State: Unrecorded}
}

func (c *Content) decoded() Body {
	switch strings.ToLower(c.Encoding) {
	case "", "utf-8", "utf8", "text", "identity", "none":
		return Body{Text: c.Text}
	case "base64":
		if text, ok := DecodeBase64(c.Text); ok {
			return Body{Text: text}
		}
	}
	return Body{State: Unrecorded}
}

// DecodeBase64 takes text with or without padding, line ends and spaces.
func DecodeBase64(text string) (string, bool) {
	data, err := base64.StdEncoding.DecodeString(text)
	if err != nil {
		data, err = base64.RawStdEncoding.DecodeString(strings.TrimRight(strings.Join(strings.Fields(text), ""), "="))
	}
	return string(data), err == nil
}

// endsAtFirefoxLimit reports whether text is 1 MiB long, in bytes or in characters, give or take one character.
// Stated sizes are too often wrong to show a cut by themselves.
func endsAtFirefoxLimit(text string) bool {
	near := func(n int) bool { return n > 1<<20-utf8.UTFMax && n < 1<<20+utf8.UTFMax }
	return near(len(text)) || len(text) > 1<<20 && near(utf8.RuneCountInString(text))
}
