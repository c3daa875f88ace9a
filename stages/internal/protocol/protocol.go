// Package protocol says what a call means, whatever the wire format.
//
// [REST] turns a request into a [Call]: its operation, its intent, an address that holds its keys, its
// parameters and its input. It turns a response into an [Answer]: an outcome and a payload. And it turns both back.
// The learner, the interpreter and the judge ask this package, and do not read methods or statuses for their meaning.
// They may still compare or print them.
package protocol

import (
	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
)

// A Call is what a request asks for.
type Call struct {
	// Operation tells apart the calls that share an address and an intent. It is zero if the address says it all.
	Operation evidence.Operation
	Intent    Intent
	Address   Address
	// Parameters choose, order and shape what is read.
	Parameters []evidence.QueryPair
	Input      Input
}

// An Address is the names and the keys that lead to what a call is about, outermost first.
// Which of them are keys is learned from the answers.
//
//	/authors/J%20Doe/books.json has the parts "authors", "J Doe" and "books", and the suffix ".json".
type Address struct {
	// Parts are decoded, and Written holds the same parts as they were sent. There is at least one.
	Parts, Written []string
	// Suffix is a trailing slash or a format's extension, which is no part of a key.
	Suffix string
}

// An Input is what a call sends to be stored or acted on.
type Input struct {
	// Value is absent if there is no body, or one with no structure.
	Value jsonview.Value
	// Untyped says that every value is a string, because the format has no other types, as in a form.
	Untyped bool
}

// An Answer is what a response means.
type Answer struct {
	Outcome Outcome
	// Code is the protocol's own number for the outcome. Two answers of one code are of one kind.
	// When it is 0, EncodeAnswer uses the usual one.
	Code    int
	Payload evidence.Body
}
