package secret

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// A Masker hides known credentials wherever they show: away from their names, in any escaping, and cut short.
// It is safe for concurrent use. A nil Masker knows none.
type Masker struct {
	*index
	// grams holds, sorted, every run of gramLength bytes in the values. Only a text that was cut needs them.
	grams func() []uint64
}

// Masker returns the masker of those values that are distinctive, or nil if there are none.
func (s *Values) Masker() *Masker {
	values := slices.DeleteFunc(slices.Clone(s.list), func(value string) bool { return !IsDistinctive(value) })
	if len(values) == 0 {
		return nil
	}
	for _, value := range values {
		// A tool's name keeps the digits of a path's escapes without their "%", so they cannot be undone: a_2fb.
		if escaped := url.QueryEscape(value); escaped != value {
			values = append(values, escaped, url.PathEscape(value))
		}
	}
	slices.Sort(values) // The order in which probes ended must not show.
	x := newIndex(values)
	return &Masker{x, sync.OnceValue(func() (grams []uint64) {
		for key := range x.byFold {
			for i := 0; i+gramLength <= len(key); i++ {
				grams = append(grams, gramOf(key[i:]))
			}
		}
		slices.Sort(grams)
		return slices.Compact(grams)
	})}
}

// Text masks the known values in a text. A text that has none is returned as it is.
func (m *Masker) Text(text string) string {
	if m == nil || len(text) < gramLength {
		return text
	}
	return m.inToolNames(m.atCuts(m.rewrite(text, masking{})))
}

// masking is the treatment that puts Mask in a value's place.
type masking struct{}

func (masking) encoded(string) string { return Mask }

// plain also takes the punctuation that the value has at its ends, such as base64's "==".
func (masking) plain(text string, from, to int, value string) []edit {
	isGap := func(r rune) bool { return r < 0x80 && folded[r] == gap }
	if lead := value[:len(value)-len(strings.TrimLeftFunc(value, isGap))]; strings.HasSuffix(text[:from], lead) {
		from -= len(lead)
	}
	if tail := value[len(strings.TrimRightFunc(value, isGap)):]; strings.HasPrefix(text[to:], tail) {
		to += len(tail)
	}
	return []edit{{from, to, Mask}}
}

const (
	ellipsis = "…"
	// bareCutLength is the least at which a text is cut with no ellipsis to say so, as the reason of a refusal is.
	bareCutLength = 200
	// cutSlack is how far from a cut a value's part may end: half an escape may stand between.
	cutSlack = 5
)

// atCuts masks what is left of a value that a text was cut inside.
func (m *Masker) atCuts(text string) string {
	if len(text) < bareCutLength && !strings.Contains(text, ellipsis) {
		return text
	}
	pieces := strings.Split(text, ellipsis)
	for i, piece := range pieces {
		if i > 0 {
			piece = m.atCut(piece, true)
		}
		if i < len(pieces)-1 || len(pieces) == 1 && !strings.ContainsAny(piece[len(piece)-1:], "}]>\n") {
			piece = m.atCut(piece, false)
		}
		pieces[i] = piece
	}
	return strings.Join(pieces, ellipsis)
}

// atCut masks the part of a value with which a piece of text starts, or else ends.
func (m *Masker) atCut(piece string, atStart bool) string {
	const (
		glance  = 64      // It holds a gram with all its bytes escaped, and nearly every cut needs no more.
		longest = 4 << 10 // No text that was cut has more of a value.
	)
	if m.editsAtCut(piece, atStart, glance) == nil {
		return piece
	}
	return apply(piece, m.editsAtCut(piece, atStart, longest))
}

// editsAtCut looks at so many bytes beside the cut.
func (m *Masker) editsAtCut(piece string, atStart bool, reach int) (edits []edit) {
	from, to := max(0, len(piece)-reach), len(piece)
	if atStart {
		from, to = 0, min(len(piece), reach)
	}
	plain, offsets := unescape(piece[from:to])
	for _, e := range m.parts(plain) {
		if atStart && e.from > cutSlack || !atStart && e.to < len(plain)-cutSlack {
			continue
		}
		if offsets != nil {
			e.from, e.to = int(offsets[e.from]), int(offsets[e.to])
		}
		edits = append(edits, edit{from + e.from, from + e.to, Mask})
	}
	return edits
}

// parts masks each stretch of a text that is all made of the values' grams.
func (m *Masker) parts(text string) (edits []edit) {
	offsets := make([]int32, 0, len(text))
	key, grams := fold(nil, text, &offsets), m.grams()
	for i := 0; i+gramLength <= len(key); i++ {
		if _, known := slices.BinarySearch(grams, gramOf(key[i:])); !known || key[i+gramLength-1] == gap {
			continue
		}
		from, to := int(offsets[i]), int(offsets[i+gramLength-1])+1
		if last := len(edits) - 1; last >= 0 && from <= edits[last].to {
			edits[last].to = to
		} else {
			edits = append(edits, edit{from, to, Mask})
		}
	}
	return edits
}

var (
	toolPrefixes = []string{"get_", "head_", "post_", "put_", "patch_", "delete_", "options_"}
	toolName     = regexp.MustCompile(`\b(?:` + strings.Join(toolPrefixes, "|") + `)[a-z0-9_*]+`)
)

// inToolNames masks the parts of values in the names that are made from paths. A name drops what follows a dot, spells
// an escape as a word, and is cut at 60 bytes.
func (m *Masker) inToolNames(text string) string {
	const longName, shortestPart = 55, 8
	mayHoldPart := func(s string) bool { return strings.Contains(s, "_") && (len(s) >= longName || hasDigit(s)) }
	if !mayHoldPart(text) || !slices.ContainsFunc(toolPrefixes, func(prefix string) bool { return strings.Contains(text, prefix) }) {
		return text
	}
	return toolName.ReplaceAllStringFunc(text, func(name string) string {
		if !mayHoldPart(name) {
			return name
		}
		return apply(name, slices.DeleteFunc(m.parts(name), func(e edit) bool {
			wasCut := len(name) >= longName && e.to >= len(name)-cutSlack
			return !wasCut && (e.to-e.from < shortestPart || !hasDigit(name[e.from:e.to]))
		}))
	})
}
