package resource

import (
	"path"
	"slices"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/names"
	"github.com/fidelity/fidelity/stages/internal/protocol"
)

// A Subject is what one call is about.
type Subject struct {
	Noun string
	// IsOperation says that the noun is from the name of an operation, and IsProcedure that the call is JSON-RPC.
	IsOperation, IsProcedure bool
	// Creates says that the call's name or method suggests that it makes one.
	Creates bool
}

var (
	// operationNames are the members and parameters that name an operation where all share one address.
	operationNames = []string{"method", "action", "Action", "op", "operation", "cmd", "command"}
	createWords    = names.SetOf("create insert new add register")
)

// Subject returns what a call is about. Where a path names no collection, many kinds may share it, so the call decides.
//
//	POST /rpc {"method": "host.get"} and GET /api?action=listHosts are about hosts
func (r *Routes) Subject(request *evidence.Request, match evidence.Match) Subject {
	noun := r.Noun(match)
	if r.HasItems(noun) {
		submits := protocol.Of(request).Intent(request) == protocol.Submit
		return Subject{Noun: noun, Creates: submits && names.StemOf(path.Base(request.Path)) == noun}
	}
	body := protocol.JSONOf(request.Body)
	isProcedure := protocol.IsProcedureCall(body) || protocol.IsProcedureCall(body.Index(0))
	name := operationName(body, request.Query)
	words := names.Split(name)
	// {"method": "card"} and ?action=summer_sale are data: an operation's name has a verb and a noun.
	namesOperation := len(words) > 1 && (isProcedure || slices.ContainsFunc(words, isVerb))
	if !namesOperation {
		return Subject{Noun: noun, IsOperation: r.HasOperation(noun), IsProcedure: isProcedure}
	}
	return Subject{Noun: operationNoun(name), IsOperation: true, IsProcedure: isProcedure, Creates: createWords.HasAny(words)}
}

// operationName returns the first of the operationNames that has a value in the body, or else in the query.
func operationName(body jsonview.Value, query string) string {
	for _, member := range operationNames {
		if name := body.Get(member).Text(); name != "" {
			return name
		}
	}
	for _, pair := range evidence.ParseQuery(query) {
		if pair.Value != "" && slices.Contains(operationNames, pair.Name) {
			return pair.Value
		}
	}
	return ""
}
