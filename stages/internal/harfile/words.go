package harfile

import (
	"encoding/json"
	"html"
	"strings"

	"github.com/fidelity/fidelity/stages/internal/secret"
)

// longestToken is more than servers accept in a header.
const longestToken = 16 << 10

// endsWord has the bytes that stand round a token in JSON, HTML, a script or a header.
var endsWord = func() (table [256]bool) {
	for _, c := range []byte(" \t\r\n\"'`<>(){}[],") {
		table[c] = true
	}
	return table
}()

// Words notes the words of one answer's text, any of which a later request may send as a credential.
type Words struct {
	credentials *Credentials
	word        []byte
	// named says that the last word was a credential's name.
	named bool
}

// Words returns a writer for the decoded text of an answer. Write each piece before the client gets it.
func (c *Credentials) Words() *Words { return &Words{credentials: c} }

// Write never fails.
func (w *Words) Write(text []byte) (int, error) {
	w.credentials.mu.Lock()
	defer w.credentials.mu.Unlock()
	w.scan(text)
	return len(text), nil
}

// End notes the last word.
func (w *Words) End() { _, _ = w.Write([]byte(" ")) }

func (w *Words) scan(text []byte) {
	for _, c := range text {
		if endsWord[c] {
			w.endWord()
		} else if len(w.word) < longestToken {
			w.word = append(w.word, c)
		}
	}
}

func (w *Words) endWord() {
	word := strings.Trim(string(w.word), ":;")
	w.word = w.word[:0]
	if word == "" {
		return
	}
	word = unescapeText(word)
	w.note(word, w.named)
	w.named = secret.IsName(word)
	if !strings.Contains(word, "=") {
		return
	}
	// A URL or a form: /done?state=1&access_token=abc
	for parameter := range strings.FieldsFuncSeq(word, func(r rune) bool { return strings.ContainsRune("?#&;", r) }) {
		name, value, _ := strings.Cut(parameter, "=")
		w.note(value, secret.IsName(name))
	}
}

func (w *Words) note(word string, named bool) {
	if named {
		w.credentials.issued.add(unescapeURL(word))
	} else if len(word) >= shortestToken {
		w.credentials.words.add(unescapeURL(word))
	}
}

// unescapeText undoes what JSON and HTML do to base64: a\/b\u003d and a&#43;b.
func unescapeText(word string) string {
	if strings.Contains(word, `\`) {
		var plain string
		word = strings.TrimRight(word, `\`) // of a quote in JSON within JSON
		if json.Unmarshal([]byte(`"`+word+`"`), &plain) == nil {
			word = plain
		}
	}
	if strings.Contains(word, "&#") {
		return html.UnescapeString(word)
	}
	return word
}
