package routes

import "github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"

var keyAfterUID = keyRule{
	Rule: decide.Rule{
		Name:    "key-after-uid",
		Doc:     `whatever follows the literal "uid" is a key`,
		Example: "GET /dashboards/uid/sales",
	},
	find: func(l *level) []*branch {
		return l.undecided(func(*branch) bool { return l.param.After == "uid" })
	},
}
