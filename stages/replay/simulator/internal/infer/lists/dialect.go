package lists

import (
	"maps"
	"slices"

	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// A dialect is the query names and the spellings of filters that an application's lists understood.
type dialect struct {
	names     []string
	params    map[string]*model.Param
	spellings []spelling
}

// Caps on work: how much of a dialect is offered to each list.
const (
	maxDialectNames = 48
	maxSpellings    = 8
)

func dialectOf(app *facts.App, lists []*facts.Route) *dialect {
	d := &dialect{params: map[string]*model.Param{}}
	for _, r := range lists {
		if !r.Handler.List.InBody { // The members of a body say nothing of queries.
			d.addList(r)
		}
	}
	for _, r := range app.Routes {
		if !readsTable(r) || r.Lists {
			continue
		}
		for _, name := range r.Tool.Query {
			if words.RoleOf(name).IsProjection() {
				d.addName(name, r.Projection(name))
			}
		}
	}
	// Where a name may end in an operator, it may also have none.
	if pick.Some(d.spellings, func(s spelling) bool { return s.before == "" && s.operator != "" }) {
		d.spellings = pick.AppendNew(d.spellings, spelling{role: model.FilterRole})
	}
	// These write the same bare names as plain equality does, and the first meaning of a name stands.
	d.spellings = pick.Preferring(d.spellings, func(s spelling) bool { return s.role == model.OperandRole || s.loose })
	return d
}

func readsTable(r *facts.Route) bool { return r.Intent == protocol.Read && r.Table != nil }

func (d *dialect) addList(r *facts.Route) {
	params := r.Handler.List.Params
	for _, name := range slices.Sorted(maps.Keys(params)) {
		s, spelled := spellingOf(r.Table, name, params[name])
		switch {
		case spelled && len(d.spellings) < maxSpellings:
			d.spellings = pick.AppendNew(d.spellings, s)
		case !spelled && isPortable(params[name]):
			d.addName(name, params[name])
		}
	}
}

func (d *dialect) addName(name string, p *model.Param) {
	if d.params[name] == nil && len(d.names) < maxDialectNames {
		d.params[name] = p
		d.names = append(d.names, name)
	}
}

// isPortable reports whether a parameter may mean the same on another list.
func isPortable(p *model.Param) bool {
	switch p.Role {
	case model.InertRole, model.OperandRole, model.FixedRole, model.CursorRole:
		return false
	}
	return !p.Nested
}

// spellingOf returns how a name is spelled, if its parameter turned out to be the filter that it spells.
func spellingOf(t *facts.Table, name string, p *model.Param) (spelling, bool) {
	if p.Role != model.FilterRole && p.Role != model.OperandRole {
		return spelling{}, false
	}
	if member, inQuery := model.SplitPacked(name); member != inQuery {
		return spelling{}, false // It says nothing of the query's own names.
	}
	parsed, s := parseFilter(t, name)
	if parsed == nil {
		return spelling{}, false
	}
	s.role = p.Role
	s.loose = s.operator == "" && (p.Term.Op == model.Contains || p.Term.Op == model.Like)
	return s, s.loose || p.Term.Op == parsed.Term.Op
}
