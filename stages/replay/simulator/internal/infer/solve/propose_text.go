package solve

import (
	"regexp"
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// A piece is a value that a text may have inside it, with its text in each example.
type piece struct {
	model.Expr
	texts []string
}

var textFunctions = []*model.Function{model.Slug, model.Lower, model.InPath, model.InHTML, model.Upper, model.Snake, model.BaseName}

// proposeText suggests literal text around other values, their slugs or their escapes.
func proposeText(h *Problem, try func(model.Expr) bool) {
	const longest = 2048
	if !h.AllOfKind(jsonview.String) || len(h.Expected[h.Pivot()].Raw()) > longest || layout.IsClock(h.Expected[0]) {
		return
	}
	search := textSearch{pieces: h.pieces(), wants: make([]string, len(h.Expected)), steps: 4 * longest}
	for i, want := range h.Expected {
		search.wants[i] = want.Text()
	}
	if len(search.pieces) > 0 && search.from(make([]int, len(h.Expected))) {
		var join model.Join
		for _, p := range slices.Backward(search.found) {
			if last := len(join) - 1; last >= 0 && IsLiteral(p) && IsLiteral(join[last]) {
				join[last] = model.Const{Value: model.Str(join[last].Eval(nil).Text() + p.Eval(nil).Text())}
			} else {
				join = append(join, p)
			}
		}
		if !pick.Every(join, IsLiteral) {
			try(join)
		}
	}
}

func IsLiteral(x model.Expr) bool {
	_, ok := x.(model.Const)
	return ok
}

// pieces returns the values that every example's text has inside it, the longest first.
func (h *Problem) pieces() (pieces []piece) {
	pivot := h.Pivot()
	wanted := make([]string, len(h.Expected)) // decoded once
	for i, want := range h.Expected {
		wanted[i] = want.Text()
	}
	folded, own := strings.ToLower(wanted[pivot]), h.isOwn()
	for _, a := range h.usable() {
		v := h.Value(a, h.Cases[pivot])
		likely := a.FromRequest || a == h.tested || a.suits(h.word()) || own && a.Column != "" && layout.IsDistinctive(v)
		isLetter := v.Kind() == jsonview.String && len(v.Text()) < 2
		barred := h.keyOnly && (h.Table == nil || a.Column != h.Table.Key)
		if !layout.IsKey(v) || layout.IsClock(v) || barred || !h.varies(a) && (!likely || isLetter) {
			continue
		}
		if !strings.Contains(folded, strings.ToLower(v.Text()[:1])) && v.Text()[0] < 0x80 {
			continue
		}
		for i := -1; i < len(textFunctions) && (i < 0 || v.Kind() == jsonview.String && len(v.Raw()) < 256); i++ {
			p := piece{Expr: a.Expr}
			if i >= 0 {
				p.Expr = model.Apply{Function: textFunctions[i], To: a.Expr}
			}
			changes := i < 0
			for j, at := range h.Cases {
				held := h.Value(a, at)
				text := held.Text()
				if i >= 0 && held.Kind() == jsonview.String {
					text = textFunctions[i].Text(text)
				}
				if changes = changes || text != held.Text(); !held.IsScalar() || !strings.Contains(wanted[j], text) {
					break
				}
				p.texts = append(p.texts, text)
			}
			if len(p.texts) == len(h.Cases) && (changes || i == 0 && h.Name() == "slug") && p.texts[pivot] != "" {
				if pieces = append(pieces, p); i == 0 && !changes {
					pieces[len(pieces)-1], pieces[len(pieces)-2] = pieces[len(pieces)-2], pieces[len(pieces)-1]
				}
				if i >= 0 {
					break
				}
			}
		}
	}
	slices.SortStableFunc(pieces, func(a, b piece) int { return len(b.texts[pivot]) - len(a.texts[pivot]) })
	return pieces
}

// A textSearch cuts every example's text into the same sequence of pieces and literals.
type textSearch struct {
	pieces []piece
	wants  []string
	// found holds the sequence, last first.
	found []model.Expr
	steps int
}

func (s *textSearch) from(offsets []int) bool {
	done := true
	for i, want := range s.wants {
		done = done && offsets[i] == len(want)
	}
	if s.steps--; done || s.steps < 0 {
		return done
	}
	for _, p := range s.pieces {
		if next := s.after(offsets, func(i int) string { return p.texts[i] }, true); next != nil && s.from(next) {
			s.found = append(s.found, p.Expr)
			return true
		}
	}
	literal := leadingWord(s.wants[0][offsets[0]:])
	if next := s.after(offsets, func(int) string { return literal }, false); next != nil && s.from(next) {
		s.found = append(s.found, model.Const{Value: model.Str(literal)})
		return true
	}
	return false
}

// after returns the offsets past a text, or nil if it does not come next in every example, as a whole word.
func (s *textSearch) after(offsets []int, text func(int) string, whole bool) []int {
	var next []int
	for i, want := range s.wants {
		rest, ok := strings.CutPrefix(want[offsets[i]:], text(i))
		if !ok || whole && rest != "" && text(i) != "" && classOf(rest[0]) != 0 && classOf(rest[0]) == classOf(text(i)[len(text(i))-1]) {
			return nil
		}
		if whole && len(text(i)) < 4 && isInNumber(want, offsets[i], offsets[i]+len(text(i))) {
			return nil
		}
		next = append(next, offsets[i]+len(text(i)))
	}
	if slices.Equal(next, offsets) {
		return nil
	}
	return next
}

// isInNumber reports whether a short text is part of an address, a version or a random string.
func isInNumber(text string, from, to int) bool {
	return from > 1 && (text[from-1] == '.' && classOf(text[from-2]) == 'd' || classOf(text[from-1]) == 'l' && from > 1 && classOf(text[from-2]) != 'l') ||
		to+1 < len(text) && (text[to] == '.' && classOf(text[to+1]) == 'd' || classOf(text[to]) == 'l')
}

func classOf(c byte) byte {
	switch {
	case c >= '0' && c <= '9':
		return 'd'
	case c|0x20 >= 'a' && c|0x20 <= 'z' || c >= 0x80:
		return 'l'
	}
	return 0
}

func leadingWord(text string) string {
	end := min(1, len(text))
	for end < len(text) && classOf(text[0]) != 0 && classOf(text[end]) == classOf(text[0]) {
		end++
	}
	return text[:end]
}

// proposeKeyText suggests, for one side of a condition, a text that depends on nothing but the row's key.
func proposeKeyText(h *Problem, try func(model.Expr) bool) {
	if narrow := *h; h.Branched && h.Table != nil && h.tested == nil {
		narrow.keyOnly = true
		proposeText(&narrow, try)
	}
}

var repeatSuffix = regexp.MustCompile(`-[0-9]"$`)

// proposeUnique suggests a slug that gets a number where another row has it.
func proposeUnique(h *Problem, try func(model.Expr) bool) {
	if !h.Fresh || h.Table == nil || len(h.At) != 1 || !pick.Some(h.Expected, func(v jsonview.Value) bool { return repeatSuffix.MatchString(v.Raw()) }) {
		return
	}
	for _, a := range pick.Filter(h.usable(), func(a *Operand) bool { return h.Value(a, h.Cases[0]).Kind() == jsonview.String }) {
		unique := model.Unique{Of: model.Apply{Function: model.Slug, To: a.Expr}, Table: h.Table.Table, Column: h.Column}
		for _, unique.First = range []int{2, 1} {
			if try(unique) {
				return
			}
		}
	}
}
