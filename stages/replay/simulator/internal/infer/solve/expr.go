package solve

import (
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// Uses reports whether a test holds for an expression, or for any inside it.
func Uses(x model.Expr, holds func(model.Expr) bool) (found bool) {
	model.Walk(x, func(inner model.Expr) { found = found || holds(inner) })
	return found
}

// UsesSource reports whether an expression reads a field of a source, such as what was sent.
func UsesSource(x model.Expr, source model.Source) bool {
	return Uses(x, func(inner model.Expr) bool {
		field, ok := inner.(model.Field)
		return ok && field.Source == source
	})
}

// IsLiteral reports whether an expression is a constant.
func IsLiteral(x model.Expr) bool { return is[model.Const](x) }

// IsUnexplained reports whether an expression stands in for a value that no rule fits.
func IsUnexplained(x model.Expr) bool { return is[model.Unexplained](x) }

func is[T model.Expr](x model.Expr) bool {
	_, ok := x.(T)
	return ok
}
