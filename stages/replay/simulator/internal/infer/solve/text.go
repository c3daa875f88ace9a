package solve

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// Caps on the work of explaining a text, in bytes of JSON.
const (
	longestText = 2048
	// longestRespelled is the longest value that textFunctions are tried on.
	longestRespelled = 255
)

// textFunctions holds the ways in which a value may be respelled inside a text, the likeliest first.
var textFunctions = []*model.Function{
	model.Slug, model.Lower, model.InPath, model.InHTML, model.Upper, model.Snake, model.BaseName,
}

// A piece is a value that a text may have inside it, with its text in each case.
type piece struct {
	model.Expr
	texts []string
}

var keyTextRule = decide.Rule{
	Name:    "key-text",
	Doc:     "on one side of a condition, the value is a text that depends on the row's key alone",
	Example: `draft 7 has the link "/?p=7", while published posts have "/tides"`,
}

func proposeKeyText(p *Problem, try func(model.Expr) bool) {
	if !p.Branched || p.Table == nil || p.tested != nil {
		return
	}
	narrow := *p
	narrow.keyOnly = true
	proposeText(&narrow, try)
}

var textRule = decide.Rule{
	Name:    "text",
	Doc:     "the value is literal text around other values, their slugs or their escapes",
	Example: `{"id":7,"title":"High Tide"} has the url "/posts/7/high-tide"`,
}

func proposeText(p *Problem, try func(model.Expr) bool) {
	if !p.AllOfKind(jsonview.String) || len(p.Expected[p.Pivot()].Raw()) > longestText || layout.IsTime(p.Expected[0]) {
		return
	}
	texts := make([]string, len(p.Expected))
	for i, want := range p.Expected {
		texts[i] = want.Text()
	}
	pieces := p.piecesIn(texts)
	if len(pieces) == 0 {
		return
	}
	// A text that could not be cut gives an empty join, which has only literals too.
	join := cutIntoPieces(texts, pieces, p.Fresh && !p.IsConstant())
	if pick.Some(join, func(x model.Expr) bool { return !IsLiteral(x) && !is[model.Token](x) }) {
		try(join)
	}
}

// piecesIn returns the values that every case's text has inside it, the longest first.
func (p *Problem) piecesIn(texts []string) (pieces []piece) {
	pivot := p.Pivot()
	lowered := strings.ToLower(texts[pivot])
	ofOneRow := p.IsConstant() && p.belongsToOneRow(p.Expected[0], fewestOtherValues)
	for _, a := range p.usable() {
		v := p.Value(a, p.Cases[pivot])
		if !p.mayBePiece(a, v, ofOneRow) {
			continue
		}
		if initial := v.Text()[:1]; initial[0] < utf8.RuneSelf && !strings.Contains(lowered, strings.ToLower(initial)) {
			continue // This saves trying each function.
		}
		pieces = append(pieces, p.spellings(a, texts, pivot)...)
	}
	slices.SortStableFunc(pieces, func(a, b piece) int { return len(b.texts[pivot]) - len(a.texts[pivot]) })
	return pieces
}

// mayBePiece reports whether it would mean something to find an operand, whose value is v, inside the text.
func (p *Problem) mayBePiece(a *Operand, v jsonview.Value, ofOneRow bool) bool {
	if !layout.IsKey(v) || layout.IsTime(v) {
		return false
	}
	if p.keyOnly && a.Column != p.Table.Key {
		return false
	}
	if p.varies(a) {
		return true
	}
	// A value that never varied could as well be literal text, so something else must speak for it.
	if v.Kind() == jsonview.String && len(v.Text()) == 1 {
		return false
	}
	if a.FromRequest || a == p.tested || p.suggests(a) {
		return true
	}
	return ofOneRow && a.Column != "" && layout.IsDistinctive(v)
}

// spellings returns the pieces that one operand gives: itself, and the first respelling of it that the texts have.
func (p *Problem) spellings(a *Operand, texts []string, pivot int) (pieces []piece) {
	if plain, _ := p.spell(a, nil, texts); plain != nil && plain[pivot] != "" {
		pieces = append(pieces, piece{Expr: a.Expr, texts: plain})
	}
	if v := p.Value(a, p.Cases[pivot]); v.Kind() != jsonview.String || len(v.Raw()) > longestRespelled {
		return pieces
	}
	for _, f := range textFunctions {
		spelled, changed := p.spell(a, f, texts)
		if spelled == nil || spelled[pivot] == "" {
			continue
		}
		respelled := piece{Expr: model.Apply{Function: f, To: a.Expr}, texts: spelled}
		if changed {
			return append(pieces, respelled)
		}
		// What is named "slug" is taken for one, even if every title so far was its own slug.
		if f == model.Slug && p.Name() == "slug" {
			return slices.Insert(pieces, 0, respelled)
		}
	}
	return pieces
}

// spell returns an operand's text in each case, through f unless that is nil, and reports whether f changed any.
// It returns nil unless each is inside its case's text.
func (p *Problem) spell(a *Operand, f *model.Function, texts []string) (spelled []string, changed bool) {
	for i, at := range p.Cases {
		held := p.Value(a, at)
		if !held.IsScalar() {
			return nil, false
		}
		plain := held.Text()
		text := plain
		if f != nil && held.Kind() == jsonview.String {
			text = f.Text(plain)
		}
		if !strings.Contains(texts[i], text) {
			return nil, false
		}
		changed = changed || text != plain
		spelled = append(spelled, text)
	}
	return spelled, changed
}
