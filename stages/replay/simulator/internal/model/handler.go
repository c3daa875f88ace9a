package model

import (
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/internal/proof"
	"github.com/fidelity/fidelity/stages/internal/protocol"
)

// A Handler answers one route.
type Handler struct {
	// Withheld says why the route is not served, or is "".
	Withheld string
	// Reads says that the route is for reading, though it may have a Write, as opening a message marks it read.
	Reads  bool
	Bodies Bodies
	// Lookups finds the row that each of the path's parameters names.
	Lookups []KeyLookup
	Guards  []*Guard
	// Table holds the rows that the route shows or writes. It is nil for a route that is only replayed.
	Table *Table
	// Target says which rows those are.
	Target Target
	// Fixed is the key of a FixedRow.
	Fixed string
	// List reads the query. Only a Listed target takes rows from it.
	List *List
	// VariantParams names the parameters that choose among Replies, as ?format=short may. The keys are what Variant returns.
	VariantParams []string
	Replies       map[string]*Reply
	// Writes holds what a call does, by Variant too. A read may have one.
	Writes map[string]*Write
	// ReplayReason says why a route is replayed.
	ReplayReason string
	// Carries is set for a route whose requests carry operations, which other handlers answer. Binding is that of its
	// one operation, or nil if it takes any.
	Carries *API
	Binding *Binding
	// Recordings holds the route's answered calls, in order.
	Recordings []*Recording
	// Challenge is the answer to a client that has not logged in, or nil.
	Challenge *Recording
	// Alternatives holds the answers that another Accept header gets.
	Alternatives []*Alternative
	// Clocks holds the places where a call sends its client's time, the surest first.
	Clocks []Clock
	// Progress is what polling does to a new row, or nil.
	Progress *Progress

	// byLine holds the recordings by Request.Line, in order of epoch.
	byLine map[string][]*Recording
	// byBody holds, in the same order, those that came after maxBodiesCompared others of their line.
	byBody map[bodyKey][]*Recording
	// byQuestion holds those that sent a clock, by Question, in order of epoch.
	byQuestion map[string][]*Recording
	// hasPinned says that some recording has PinnedKeys, and hasUnexplained that some is Unexplained.
	hasPinned, hasUnexplained bool
	track                     Track
}

// Bodies is the kinds of request body that a route takes.
type Bodies struct{ Object, Array, Text bool }

// A Target says which rows a call is about.
type Target uint8

// The targets, each with an example.
const (
	NoRow          Target = iota // GET /stats is replayed, or computed from whole tables.
	PathRow                      // GET /books/7 is about the row that the last parameter names.
	FixedRow                     // GET /me is always about the same one.
	DocumentRow                  // GET /projects/3/settings is about the row that has the path's values for its key.
	Listed                       // GET /books?year=2000 is about the rows that the query selects.
	BodyRows                     // POST /books is about the rows that the body describes, new or named by their keys.
	NamedRows                    // DELETE /messages {"ids": [1, 2]} is about the rows of a list of keys.
	RowsContaining               // DELETE /tags/old is about the rows that have the last parameter in an array.
)

// A KeyLookup finds the row that one path parameter names.
type KeyLookup struct {
	// Table is nil for a parameter that names no row. By is the path that has the parameter's value.
	Table *Table
	By    Path
	// Also holds other paths that the value is looked for at, such as a name beside an id.
	Also []Path
	// Links ties the row to those of earlier parameters.
	Links []Link
	// Missing is the answer when there is no such row.
	Missing *Reply
}

// A Guard gives an error answer when its test holds. With no Reply, it refuses the call.
type Guard struct {
	Test  Condition
	Reply *Reply
	// Early says that the test comes before the path's rows are looked for.
	Early bool
}

// A Reply is how an answer is made.
type Reply struct {
	// From is a recording of such an answer, which gives the status and media type. With no Body, it gives that too.
	From *Recording
	Body Expr
	View *View
	// Headers holds those that follow the state.
	Headers []Property
	// Entities points at the answer's own entities. BareID says that only an id is there.
	Entities string
	BareID   bool
	Proof    *proof.Write
}

// NewReplay returns a handler that only replays what is recorded in it.
func NewReplay(method string) *Handler {
	request := &evidence.Request{Method: method}
	intent := protocol.Of(request).Intent(request)
	return &Handler{Reads: !intent.MayWrite(), Bodies: Bodies{Object: intent.Sends()}, ReplayReason: UnrecordedRequest}
}

// AnyValue starts the name of one of a handler's VariantParams whose value does not matter.
const AnyValue = "?"

// Variant returns the part of a query that chooses a reply.
//
//	the params format and ?pretty give "format=short&?pretty&" for ?pretty=1&format=short&page=2
func Variant(params []string, pairs []evidence.QueryPair) string {
	variant := ""
	for _, param := range params {
		name, anyValue := strings.CutPrefix(param, AnyValue)
		for _, pair := range pairs {
			if pair.Name == param && pair.Value != "false" { // A flag that is false is as if left out.
				variant += param + "=" + pair.Value + "&"
			} else if anyValue && pair.Name == name {
				variant += param + "&"
			}
		}
	}
	return variant
}

func (h *Handler) replyFor(request *Request) *Reply {
	return forVariant(h.Replies, h.VariantParams, request)
}
func (h *Handler) writeFor(request *Request) *Write {
	return forVariant(h.Writes, h.VariantParams, request)
}

// forVariant returns the entry for a request's variant, or else the one for none, or nil.
func forVariant[T any](entries map[string]*T, params []string, request *Request) *T {
	if entry := entries[Variant(params, request.Pairs)]; entry != nil {
		return entry
	}
	return entries[""]
}

// DocumentKey returns the key of the document that some path values name.
func DocumentKey(args []string) string { return "/" + strings.Join(args, "/") }
