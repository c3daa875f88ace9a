package har

import (
	"cmp"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"
	"github.com/klauspost/compress/zstd"
)

// undoEncoding inflates a body that the recorder left as it was sent. Most recorders keep the header over a body that
// they have decoded, so the bytes must agree with it.
func (b *Bodies) undoEncoding(body Body, c *Content, header string) Body {
	if chunks, ok := joinChunks(c.Text); ok {
		switch joined, changed := b.inflated(chunks, header); {
		case joined.State == Compressed:
			return Body{State: Unrecorded}
		case changed:
			return joined
		}
	} else if body.State == Whole && strings.EqualFold(c.Encoding, "base64") {
		body, _ = b.inflated(body.Text, header)
	}
	return body
}

func (b *Bodies) inflated(data, header string) (body Body, changed bool) {
	codings := strings.FieldsFunc(strings.ToLower(header), func(r rune) bool { return r == ',' || r == ' ' })
	for _, coding := range slices.Backward(codings[:min(len(codings), 4)]) {
		marked := hasMagic(coding, data)
		if !marked && (coding != "br" && coding != "deflate" || isPlainText(data)) {
			continue
		}
		if plain, err := b.inflate(coding, data); err == nil {
			data, changed = plain, true
		} else if marked || errors.Is(err, errTooLarge) {
			return Body{Text: data, State: Compressed}, changed
		}
	}
	return Body{Text: data}, changed
}

// joinChunks reads the form in which Polly.js keeps compressed bytes: a JSON list of hex or base64 strings.
func joinChunks(text string) (string, bool) {
	var chunks []string
	if !strings.HasPrefix(text, `["`) || json.Unmarshal([]byte(text), &chunks) != nil {
		return "", false
	}
	if data, err := hex.DecodeString(strings.Join(chunks, "")); err == nil {
		return string(data), true
	}
	for i, chunk := range chunks {
		var ok bool
		chunks[i], ok = DecodeBase64(chunk)
		if !ok {
			return "", false
		}
	}
	return strings.Join(chunks, ""), true
}

func hasMagic(coding, data string) bool {
	switch coding {
	case "gzip", "x-gzip":
		return strings.HasPrefix(data, "\x1f\x8b")
	case "zstd":
		return strings.HasPrefix(data, "\x28\xb5\x2f\xfd")
	}
	return false
}

// isPlainText stands in for the magic number that Brotli and deflate lack.
func isPlainText(data string) bool {
	return utf8.ValidString(data) && !strings.ContainsFunc(data, func(r rune) bool { return r < '\t' })
}

var (
	errTooLarge = errors.New("it inflates past the limit")
	errNothing  = errors.New("it inflates to nothing")
)

// inflate measures first, so that a bomb costs no memory.
func (b *Bodies) inflate(coding, data string) (string, error) {
	limit := min(b.limits.ValueSize, b.limits.InflatedSize-b.inflatedSize)
	size, err := b.inflateTo(io.Discard, coding, data, limit)
	b.inflatedSize += size
	if err != nil {
		return "", err
	}
	if size == 0 && len(data) > 8 && !hasMagic(coding, data) { // some other bytes begin like an empty stream
		return "", errNothing
	}
	var plain strings.Builder
	plain.Grow(int(size))
	_, err = b.inflateTo(&plain, coding, data, limit)
	return plain.String(), err
}

func (b *Bodies) inflateTo(w io.Writer, coding, data string, limit int64) (size int64, err error) {
	r, err := decoder(coding, data)
	if err != nil {
		return 0, err
	}
	defer func() { _ = r.Close() }()
	for err == nil && b.ctx.Err() == nil {
		var n int64
		n, err = io.CopyN(w, r, max(1, min(1<<20, limit-size)))
		size += n
		if size > limit {
			return size, errTooLarge
		}
	}
	if errors.Is(err, io.EOF) {
		return size, nil
	}
	return size, cmp.Or(err, b.ctx.Err())
}

func decoder(coding, data string) (io.ReadCloser, error) {
	switch coding {
	case "br":
		return io.NopCloser(brotli.NewReader(strings.NewReader(data))), nil
	case "zstd":
		z, err := zstd.NewReader(strings.NewReader(data), zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(128<<20))
		if err != nil {
			return nil, err
		}
		return z.IOReadCloser(), nil
	case "deflate":
		if z, err := zlib.NewReader(strings.NewReader(data)); err == nil {
			return z, nil
		}
		return flate.NewReader(strings.NewReader(data)), nil // as some servers send it
	}
	return gzip.NewReader(strings.NewReader(data))
}
