package secret

import (
	"cmp"
	"slices"
	"strings"

	"github.com/fidelity/fidelity/stages/internal/scalar"
)

const (
	// gramLength is the length of a gram: the run of bytes of a folded text that is looked up at once.
	gramLength = 6
	gramMask   = 1<<(8*gramLength) - 1
	// layers is how many escapings may lie on a value: a URL in a query, in JSON, in a JSON string.
	layers = 4
	// shortestInWord is the length from which a value is found also inside a longer word. "admin12" is not in "admin123".
	shortestInWord = 12
)

// An index finds some values in texts, whatever their case, punctuation and escaping. It is safe for concurrent use.
type index struct {
	// byFold has a value for each folded form, and lengths those forms' lengths by their first gram, the longest first.
	byFold  map[string]string
	lengths map[uint64][]int
	// mayStart has a bit for the hash of each first gram, so that few grams need a look-up in lengths.
	mayStart [1 << 10]uint64
}

func newIndex(values []string) *index {
	x := &index{byFold: map[string]string{}, lengths: map[uint64][]int{}}
	for _, value := range values {
		key := string(fold(nil, value, nil))
		if _, known := x.byFold[key]; known || len(key) < gramLength {
			continue
		}
		x.byFold[key] = value
		gram := gramOf(key)
		if !slices.Contains(x.lengths[gram], len(key)) {
			x.lengths[gram] = append(x.lengths[gram], len(key))
			slices.SortFunc(x.lengths[gram], func(a, b int) int { return b - a })
		}
		word, bit := slotOf(gram)
		x.mayStart[word] |= bit
	}
	return x
}

func gramOf[T string | []byte](text T) (gram uint64) {
	for i := range gramLength {
		gram = gram<<8 | uint64(text[i])
	}
	return gram
}

func slotOf(gram uint64) (word, bit uint64) {
	hash := gram * 0x9e3779b97f4a7c15 >> 48 // Fibonacci hashing, to 16 bits
	return hash >> 6, 1 << (hash & 63)
}

// An edit replaces a part of a text.
type edit struct {
	from, to int
	with     string
}

// A treatment says what becomes of the values that are found.
type treatment interface {
	// plain edits a value that is at text[from:to], less any punctuation at its ends.
	plain(text string, from, to int, value string) []edit
	// encoded returns what takes the place of base64, given what it would spell once its values were edited.
	encoded(reencoded string) string
}

// rewrite returns a text with its values treated. A text that has none is returned as it is.
func (x *index) rewrite(text string, t treatment) string {
	return apply(text, x.edits(text, t, layers))
}

func (x *index) edits(text string, t treatment, layers int) []edit {
	if len(text) < gramLength {
		return nil
	}
	edits := x.plainEdits(text, t)
	if layers == 0 {
		return edits
	}
	edits = append(edits, x.base64Edits(text, t, layers-1)...)
	// The text is searched both before and after, since a value may itself hold what looks like an escape.
	if plain, offsets := unescape(text); offsets != nil {
		for _, e := range x.edits(plain, t, layers-1) {
			edits = append(edits, edit{int(offsets[e.from]), int(offsets[e.to]), e.with})
		}
	}
	return edits
}

func (x *index) plainEdits(text string, t treatment) (edits []edit) {
	var buffer [256]byte
	var offsets []int32
	var gram uint64
	key, free := fold(buffer[:0], text, nil), 0
	for i, c := range key {
		gram = (gram<<8 | uint64(c)) & gramMask
		start := i + 1 - gramLength
		if word, bit := slotOf(gram); x.mayStart[word]&bit == 0 || start < free {
			continue
		}
		value, end := x.valueAt(key, start, gram)
		if value == "" {
			continue
		}
		if offsets == nil {
			fold(nil, text, &offsets)
		}
		edits, free = append(edits, t.plain(text, int(offsets[start]), int(offsets[end-1])+1, value)...), end
	}
	return edits
}

// valueAt returns the longest value that starts at a place in a folded text, and where it ends.
func (x *index) valueAt(key []byte, start int, gram uint64) (value string, end int) {
	for _, length := range x.lengths[gram] {
		end = start + length
		if end > len(key) {
			continue
		}
		isInWord := start > 0 && scalar.IsAlnum(key[start-1]) || end < len(key) && scalar.IsAlnum(key[end])
		if value = x.byFold[string(key[start:end])]; value != "" && (length >= shortestInWord || !isInWord) {
			return value, end
		}
	}
	return "", 0
}

// base64Edits looks into each word that is the base64 of a text, as a Basic header and a JWT have.
func (x *index) base64Edits(text string, t treatment, layers int) (edits []edit) {
	const shortestWord = 4 * gramLength / 3
	for i := 0; i < len(text); {
		end := scalar.RunEnd(text, i, scalar.IsAlnum)
		if end-i >= shortestWord {
			plain, width, encoding := base64At(text[i:])
			if inner := x.edits(string(plain), t, layers); inner != nil {
				edits = append(edits, edit{i, i + width, t.encoded(encoding.EncodeToString([]byte(apply(string(plain), inner))))})
			}
			end = max(end, i+width)
		}
		i = end + 1
	}
	return edits
}

// apply makes edits. Of those that overlap, the first takes the place of all.
func apply(text string, edits []edit) string {
	if len(edits) == 0 {
		return text
	}
	slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Or(a.from-b.from, b.to-a.to) })
	var out strings.Builder
	copied := 0
	for _, e := range edits {
		if e.from >= copied {
			out.WriteString(text[copied:e.from])
			out.WriteString(e.with)
		}
		copied = max(copied, e.to)
	}
	return out.String() + text[copied:]
}
