package effects

import (
	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

var writesPathRow = targetRule{
	Rule: decide.Rule{
		Name:    "writes-path-row",
		Doc:     "a write whose address ends in a key is about that row",
		Example: `PATCH /books/7 {"title": "Ebb"}`,
	},
	find: func(_ *facts.App, r *facts.Route) *facts.WriteTarget {
		param := r.LastParam()
		if param == nil || param.Table == nil {
			return nil
		}
		write := model.Write{At: rowPath(r, param.Table), Delete: r.Intent == protocol.Remove}
		return &facts.WriteTarget{Table: param.Table, Target: model.PathRow, Write: write}
	},
}

var actsOnRow = targetRule{
	Rule: decide.Rule{
		Name:    "acts-on-row",
		Doc:     "a write whose address has a verb after a key acts on that row",
		Example: "POST /books/7/publish",
	},
	find: func(_ *facts.App, r *facts.Route) *facts.WriteTarget {
		if len(r.Params) == 0 || r.LastParam() != nil {
			return nil
		}
		t := r.Params[len(r.Params)-1].Table
		if t == nil {
			return nil
		}
		if r.Table != nil && r.Table != t && !r.Sources[0].KeysOnly {
			return nil // It answers with another kind of row, so it is about that.
		}
		write := model.Write{At: rowPath(r, t), Delete: words.Removals.Has(r.Noun())}
		return &facts.WriteTarget{Table: t, Target: model.PathRow, Action: true, Write: write}
	},
}

var writesDocument = targetRule{
	Rule: decide.Rule{
		Name:    "writes-document",
		Doc:     "a write to an address that ends in no key, and whose read shows one object, is about that object",
		Example: `GET /settings => {"theme": "dark"}, and PUT /settings {"theme": "light"}`,
	},
	find: func(app *facts.App, r *facts.Route) *facts.WriteTarget {
		if r.Intent == protocol.Remove || r.LastParam() != nil {
			return nil
		}
		read := app.Sibling(r.Path, protocol.Read)
		if read == nil || read.Table == nil || read.Lists || len(read.Sources[0].Observations) == 0 {
			return nil
		}
		showsOtherTable := r.Table != nil && r.Table != read.Table
		if r.Intent == protocol.Submit && showsOtherTable && words.IDs.Has(r.Sources[0].Key) {
			return nil // It adds a row to a container, which the read describes.
		}
		target := model.DocumentRow
		if !read.Table.Document {
			target = model.FixedRow // GET /me shows one of the users.
		}
		return &facts.WriteTarget{Table: read.Table, Target: target, Write: model.Write{At: rowPath(r, read.Table)}}
	},
}

var writesListed = targetRule{
	Rule: decide.Rule{
		Name:    "writes-listed",
		Doc:     "a delete or an amendment at a list's address is about the rows that its query selects",
		Example: "DELETE /books?year=1990",
	},
	find: func(app *facts.App, r *facts.Route) *facts.WriteTarget {
		if r.Intent != protocol.Remove && r.Intent != protocol.Amend || r.LastParam() != nil {
			return nil
		}
		list := app.Sibling(r.Path, protocol.Read)
		if list == nil || !list.Lists || list.Table == nil {
			return nil
		}
		// With no query, a body that the recorder dropped may have named the rows, unless none are left.
		selects := pick.Every(r.Successes, func(c *facts.Call) bool { return len(c.Sent.Pairs) > 0 || isEmptyAfter(list, c) })
		if !selects {
			return nil
		}
		write := model.Write{At: rowPath(r, list.Table), Delete: r.Intent == protocol.Remove}
		return &facts.WriteTarget{Table: list.Table, Target: model.Listed, Write: write}
	},
}

// isEmptyAfter reports whether a list was read after a call, in the same capture, and first showed no rows.
func isEmptyAfter(list *facts.Route, c *facts.Call) bool {
	next := pick.First(list.Successes, func(later *facts.Call) bool { return later.Time > c.Time })
	return next != nil && next.Capture == c.Capture && len(next.Shown) == 0
}
