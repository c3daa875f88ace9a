// Package standin keeps the credentials that a capture's bodies and URLs hold from being served. Each gets a made-up
// stand-in of its shape, so that a client can still log in and send its token back.
package standin

import (
	"crypto/sha256"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/secret"
)

// Find returns the tables that put stand-ins in the place of the captures' credentials, and that put them back.
// The same captures always give the same tables, and a stand-in tells only its credential's length and shape.
func Find(captures []*evidence.Capture) (conceal, reveal *Table) {
	f := finder{seen: map[string]bool{}, names: map[string]bool{}}
	for _, capture := range captures {
		for i := range capture.Records {
			record := &capture.Records[i]
			f.inText("?" + record.Request.Query)
			f.inBody(record.Request.Body)
			f.inAnswer(record.Response)
			for _, header := range record.Headers {
				f.inText(header.Value)
			}
		}
	}
	var values, standIns []string
	for i, value := range f.found {
		if standIn, ok := f.invent(value, i); ok {
			values, standIns = append(values, value), append(standIns, standIn)
		}
	}
	return newTable(values, standIns), newTable(standIns, values)
}

type finder struct {
	found []string
	// seen holds the values found, and the stand-ins made.
	seen map[string]bool
	// names remembers which member names may hold a credential.
	names map[string]bool
	// answering says that an answer is being searched, where a credential's name may have an ordinary value.
	answering bool
}

func (f *finder) add(value string) {
	if scheme, token, ok := strings.Cut(value, " "); ok && (scheme == "Bearer" || scheme == "Basic") && isDistinctive(token) {
		value = token
	}
	if value != "" && !f.seen[value] && (!f.answering || !isOrdinary(value)) {
		f.found, f.seen[value] = append(f.found, value), true
	}
}

func (f *finder) inAnswer(body evidence.Body) {
	if body.Kind == evidence.TextBody || body.Kind == evidence.CutBody {
		var code string
		code, body.Text = splitCode(body.MediaType, body.Text)
		f.inCode(code)
	}
	f.answering = true
	f.inBody(body)
	f.answering = false
}

func (f *finder) inBody(body evidence.Body) {
	if body.Kind == evidence.TextBody || body.Kind == evidence.CutBody {
		f.inText(body.Text)
	}
	f.inJSON(body.JSON, false)
}

// cores are the members that hold the credential, where a whole object has a credential's name.
var cores = []string{"key", "value", "code", "hash", "access", "refresh"}

func (f *finder) inJSON(v jsonview.Value, isSecret bool) {
	if v.Kind() == jsonview.String {
		if isSecret {
			f.add(v.Text())
		} else if strings.ContainsAny(v.Raw(), `=\`) {
			f.inText(v.Text())
		}
	}
	for child := v.First(); child.Exists(); child = child.Next() {
		switch {
		case v.Kind() == jsonview.Array:
			f.inJSON(child, isSecret)
		case isSecret && slices.Contains(cores, child.Key()) && isDistinctive(child.Text()):
			f.inJSON(child, true)
		default:
			f.inJSON(child, f.mayName(child.Key()) && isCredential(v, child))
		}
	}
}

func (f *finder) mayName(key string) bool {
	may, known := f.names[key]
	if !known {
		may = secret.IsName(key) || strings.EqualFold(key, "value")
		f.names[key] = may
	}
	return may
}

func isCredential(object, member jsonview.Value) bool {
	return secret.IsMember(object, member) && !isCursor(member.Key())
}

// isCursor reports whether a name such as next_page_token is of a place in a list, which opens no door.
func isCursor(name string) bool {
	name = strings.ToLower(name)
	return strings.Contains(name, "page") || strings.Contains(name, "next") || strings.Contains(name, "continuation")
}

func (f *finder) inText(text string) {
	for _, at := range spans(text) {
		f.add(evidence.DecodeSegment(text[at[0]:at[1]]))
	}
}

// spans returns the start and end of each credential in a URL, a form or markup: they are what masking it takes out.
func spans(text string) (found [][2]int) {
	masked := secret.Text(text)
	if masked == text {
		return nil
	}
	kept := strings.Split(masked, secret.Mask)
	rest, aligned := strings.CutPrefix(text, kept[0])
	for i := 1; aligned && i < len(kept); i++ {
		start, value := len(text)-len(rest), ""
		if i == len(kept)-1 {
			value, aligned = strings.CutSuffix(rest, kept[i])
		} else {
			value, rest, aligned = strings.Cut(rest, kept[i])
		}
		if before := kept[i-1]; aligned && !isCursor(before[strings.LastIndexAny(before, "?&, \n")+1:]) {
			found = append(found, [2]int{start, start + len(value)})
		}
	}
	return found
}

// invent makes a stand-in that keeps a value's punctuation and the class of each other character. Its letters are
// hexadecimal, so that a UUID or a digest stays one. A value with nothing to change, such as "****", gets none.
func (f *finder) invent(value string, index int) (string, bool) {
	const attempts = 16
	random := rand.NewChaCha8(sha256.Sum256([]byte(strconv.Itoa(index))))
	for range attempts {
		standIn := strings.Map(func(r rune) rune {
			switch n := rune(random.Uint64() % 30); {
			case '0' <= r && r <= '9':
				return '0' + n%10
			case 'A' <= r && r <= 'Z':
				return 'A' + n%6
			case 'a' <= r && r <= 'z' || r > '~':
				return 'a' + n%6
			}
			return r
		}, value)
		if !f.seen[standIn] {
			f.seen[standIn] = true
			return standIn, true
		}
	}
	return "", false
}
