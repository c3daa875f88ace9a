package lists

import (
	"strings"

	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

var filterOfTable = nameRule{
	Rule: decide.Rule{
		Name:    "filter-of-table",
		Doc:     "an object under the name of a table is a filter: of the rows themselves, or of those that they are related to",
		Example: `POST /books/filter {"books": {"year": {"gt": 1990}}, "authors": {"name": {"any": ["Ann"]}}}`,
	},
	apply: func(u usage) *model.Param {
		if u.usual != model.InertRole || !pick.Every(u.values, func(v string) bool { return strings.HasPrefix(v, "{") }) {
			return nil
		}
		t := u.route.Table.Table
		isNamed := func(t *model.Table) bool { return words.Stem(t.Name) == words.Stem(u.name) }
		if isNamed(t) {
			return &model.Param{Role: model.WhereRole}
		}
		if r := pick.First(t.Parents, func(r *model.Relation) bool { return isNamed(r.Parent) }); r != nil {
			return &model.Param{Role: model.WhereRole, Via: r}
		}
		if r := pick.First(t.Children, func(r *model.Relation) bool { return isNamed(r.Child) }); r != nil {
			backwards := &model.Relation{Child: t, Parent: r.Child, From: r.To, To: r.From}
			return &model.Param{Role: model.WhereRole, Via: backwards}
		}
		// No row may refer to that table yet, but they have the fields to: "shelf_id" and "shelf_name".
		one := strings.TrimSuffix(u.name, "s")
		if _, refers := t.Attribute(one + "_id"); refers {
			return &model.Param{Role: model.WhereRole, Into: one + "."}
		}
		return nil
	},
}
