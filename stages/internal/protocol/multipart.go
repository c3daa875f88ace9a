package protocol

import (
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"mime/multipart"
	"strings"
	"unicode/utf8"

	"github.com/fidelity/fidelity/evidence"
)

// multipartFields reads a multipart form, so that its boundary is no part of the input. A file is an object of its
// filename, type and content, which is a digest unless it is text. It reports false for any other body.
func multipartFields(body evidence.Body) ([]formField, bool) {
	if !strings.HasPrefix(body.Text, "--") || !strings.Contains(strings.ToLower(body.MediaType), "multipart/form-data") {
		return nil, false
	}
	// Some recorders leave the boundary out of the media type, but the body always starts with it.
	boundary, _, _ := strings.Cut(body.Text[len("--"):], "\n")
	parts := multipart.NewReader(strings.NewReader(body.Text), strings.TrimSpace(boundary))
	var fields []formField
	for {
		part, err := parts.NextRawPart()
		if err != nil {
			return fields, errors.Is(err, io.EOF) && fields != nil
		}
		content, err := io.ReadAll(part)
		if err != nil {
			return nil, false
		}
		name, value := part.FormName(), string(content)
		if !utf8.Valid(content) {
			digest := sha256.Sum256(content)
			value = "sha256:" + hex.EncodeToString(digest[:])
		}
		if part.FileName() == "" {
			fields = append(fields, formField{name: name, value: value})
			continue
		}
		name = strings.TrimSuffix(name, "[]")
		fields = append(fields,
			formField{name: name + "[filename]", value: part.FileName()},
			formField{name: name + "[type]", value: part.Header.Get("Content-Type")},
			formField{name: name + "[content]", value: value})
	}
}
