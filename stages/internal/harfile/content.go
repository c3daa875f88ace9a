package harfile

import (
	"bufio"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"

	"golang.org/x/text/encoding"
	"golang.org/x/text/transform"
)

// A Body can be read more than once. A *bytes.Reader is one, and so is a *Spool.
type Body interface {
	io.ReaderAt
	Size() int64
}

// A content is a body, and what must be known of it before its text is written.
type content struct {
	body    Body
	coding  string
	size    int64
	binary  bool
	comment string
}

// measure reads a body through, to learn its decoded size and whether it is UTF-8.
func measure(body Body, coding string) (content, error) {
	if body == nil || body.Size() == 0 {
		return content{body: strings.NewReader("")}, nil
	}
	c := content{body: body, coding: coding}
	validator := transform.NewWriter(io.Discard, encoding.UTF8Validator)
	size, err := c.copyTo(validator)
	if err == nil {
		err = validator.Close()
	}
	if errors.Is(err, encoding.ErrInvalidUTF8) {
		c.binary = true
		size, err = c.copyTo(io.Discard)
	}
	if err != nil && coding != "" {
		asSent, sentErr := measure(body, "")
		asSent.comment = fmt.Sprintf("as it was sent, since its Content-Encoding could not be undone: %v", err)
		return asSent, sentErr
	}
	c.size = size
	return c, err
}

var copyBuffers = sync.Pool{New: func() any { return new([bufferSize]byte) }}

func (c content) copyTo(w io.Writer) (int64, error) {
	buffer := copyBuffers.Get().(*[bufferSize]byte)
	defer copyBuffers.Put(buffer)
	return io.CopyBuffer(w, Decode(c.coding, io.NewSectionReader(c.body, 0, c.body.Size())), buffer[:])
}

func (c content) encoding() string {
	if c.binary {
		return "base64"
	}
	return ""
}

func (c content) writeText(w *bufio.Writer, cut bool) error {
	if cut {
		w.WriteString(`,"_partialText":"`)
	} else {
		w.WriteString(`,"text":"`)
	}
	var text io.WriteCloser = escaper{w}
	if c.binary {
		text = base64.NewEncoder(base64.StdEncoding, w)
	}
	if _, err := c.copyTo(text); err != nil {
		return err
	}
	if err := text.Close(); err != nil {
		return err
	}
	return w.WriteByte('"')
}

// An escaper writes UTF-8 as the inside of a JSON string, in pieces that may end within a character.
type escaper struct{ w *bufio.Writer }

func (e escaper) Write(text []byte) (int, error) {
	start := 0
	for i, c := range text {
		if c >= ' ' && c != '"' && c != '\\' {
			continue
		}
		e.w.Write(text[start:i])
		start = i + 1
		switch c {
		case '"', '\\':
			e.w.WriteByte('\\')
			e.w.WriteByte(c)
		case '\n':
			e.w.WriteString(`\n`)
		default:
			fmt.Fprintf(e.w, `\u%04x`, c)
		}
	}
	_, err := e.w.Write(text[start:])
	return len(text), err
}

func (escaper) Close() error { return nil }
