package solve

import (
	"regexp"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// numberedSlug matches the end of a JSON string such as "tides-2".
var numberedSlug = regexp.MustCompile(`-[0-9]"$`)

// firstSlugNumbers holds the numbers that applications give to the first repeat of a slug.
var firstSlugNumbers = []int{2, 1}

var uniqueSlugRule = decide.Rule{
	Name:    "unique-slug",
	Doc:     "the value is a slug that gets a number where another row has it",
	Example: `two posts titled "Tides" get the slugs "tides" and "tides-2"`,
}

func proposeUniqueSlug(p *Problem, try func(model.Expr) bool) {
	if !p.Fresh || !p.isColumn() {
		return
	}
	if !pick.Some(p.Expected, func(v jsonview.Value) bool { return numberedSlug.MatchString(v.Raw()) }) {
		return
	}
	for _, a := range p.usable() {
		if p.Value(a, p.Cases[0]).Kind() != jsonview.String {
			continue
		}
		slug := model.Apply{Function: model.Slug, To: a.Expr}
		for _, first := range firstSlugNumbers {
			if try(model.Unique{Of: slug, Table: p.Table.Table, Column: p.Column, First: first}) {
				return
			}
		}
	}
}
