package solve

import (
	"strings"

	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// proposeCode suggests the next number after a text: a fixed one, or one that starts with a value that was sent.
//
//	after the bills "INV-0001" and "INV-0002", POST /bills answers {"code":"INV-0003"}
//	after "OPS-2" and "WEB-9", POST /tickets {"team":"OPS"} answers {"key":"OPS-3"}
func proposeCode(p *Problem, try func(model.Expr) bool) {
	first := p.Expected[0].Text()
	start := strings.TrimRight(first, "0123456789")
	if start == "" || start == first || rowsShareValues(p.Table, p.Column) {
		return
	}
	code := model.Code{Table: p.Table.Table, Path: p.At, Prefix: start}
	if first[len(start)] == '0' {
		code.Width = len(first) - len(start)
	}
	for _, a := range p.usable() {
		prefix, starts := strings.CutPrefix(start, p.Value(a, p.Cases[0]).Text())
		if !starts || prefix == start || len(prefix) > 1 {
			continue // At most one sign, such as a hyphen, stands between the value and the number.
		}
		grouped := code
		grouped.Group, grouped.Prefix = a.Expr, prefix
		if p.countsOn(grouped) && try(grouped) {
			return
		}
	}
	if p.countsOn(code) {
		try(code)
	}
}

// countsOn reports whether each case's number is one more than the highest before it with the same text, and there
// was such a one for some case. "draft-1" alone is no count.
func (p *Problem) countsOn(code model.Code) (counted bool) {
	for i, want := range p.checked() {
		e := p.example(i)
		start, highest := code.Start(e.Env), int64(0)
		for _, entity := range p.Table.Entities {
			if other := entity.Versions[0].Row; entity.Capture == e.Call.Capture && other.Seq < e.Env.Row.Seq {
				highest = max(highest, model.NumberAfter(start, other.At(code.Path)))
			}
		}
		if model.NumberAfter(start, want) != highest+1 {
			return false
		}
		counted = counted || highest > 0
	}
	return counted
}
