package model

import (
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/internal/proof"
)

// A Handler answers one route.
type Handler struct {
	// Withheld says why the route is not served, or is "".
	Withheld string
	Reads    bool
	Bodies   Bodies
	// Steps finds the row that each of the path's parameters names.
	Steps  []Step
	Guards []*Guard
	// Table holds the rows that the route shows or writes. It is nil for a route that is only replayed.
	Table *Table
	// Target says which rows those are.
	Target Target
	// Fixed is the key of a FixedRow.
	Fixed string
	// List reads the query. Only a Listed target takes rows from it.
	List *List
	// Shapers names the parameters that choose among Replies, whose keys are what Variant returns.
	Shapers []string
	Replies map[string]*Reply
	// Writes holds what a call does, by Variant too. A read may have one.
	Writes map[string]*Write
	// Why says why a route is replayed.
	Why string
	// Recordings holds the route's answered calls, in order.
	Recordings []*Recording

	lines map[string][]*Recording
	// pinned says that some recording has Members, and unexplained that some is Unexplained.
	pinned, unexplained bool
}

// Bodies is the kinds of request body that a route takes.
type Bodies struct{ Object, Array, Text bool }

// A Target says which rows a call is about.
type Target uint8

// The targets.
const (
	// NoRow is the target of a route that is replayed, or whose answer is computed from whole tables.
	NoRow Target = iota
	// PathRow is the row that the last parameter names, FixedRow is always the same one, and DocumentRow has the
	// path's values for its key.
	PathRow
	FixedRow
	DocumentRow
	// Listed is the rows that the query selects.
	Listed
	// BodyRows is the rows that the body describes, new or named by their keys. NamedRows has a list of keys.
	BodyRows
	NamedRows
	// Holders is the rows that have the last parameter in an array.
	Holders
)

// A Step finds the row that one path parameter names.
type Step struct {
	// Table is nil for a parameter that names no row. By is the path that has the parameter's value.
	Table *Table
	By    Path
	// Also holds other paths that the value is looked for at, such as a name beside an id.
	Also  []Path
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
	sends := method == "POST" || method == "PUT" || method == "PATCH"
	return &Handler{Reads: !sends && method != "DELETE", Bodies: Bodies{Object: sends}, Why: "unrecorded-request"}
}

// AnyValue starts the name of a shaper whose value does not matter.
const AnyValue = "?"

// Variant returns the part of a query that chooses a reply.
func Variant(shapers []string, pairs []evidence.QueryPair) string {
	variant := ""
	for _, name := range shapers {
		for _, pair := range pairs {
			if pair.Name == name && pair.Value != "false" {
				variant += name + "=" + pair.Value + "&"
			} else if bare, ok := strings.CutPrefix(name, AnyValue); ok && pair.Name == bare {
				variant += name + "&"
			}
		}
	}
	return variant
}

// choose returns the entry for a request's variant, or else the one for none.
func choose[T any](h *Handler, entries map[string]*T, request *Request) *T {
	if entry := entries[Variant(h.Shapers, request.Pairs)]; entry != nil {
		return entry
	}
	return entries[""]
}

// DocumentKey returns the key of the document that some path values name.
func DocumentKey(args []string) string { return "/" + strings.Join(args, "/") }

// Describe says what the route does, for an agent.
func (h *Handler) Describe() string {
	write, reply := h.Writes[""], h.Replies[""]
	if h.Table == nil || reply == nil && write == nil {
		return "Replays a recorded answer."
	}
	text := "Reads from " + h.Table.Name + "."
	if !h.Reads && write != nil {
		text = write.verb() + " " + h.Table.Name + "."
		var members []string
		for member, sets := range h.Table.Inputs {
			if len(sets) > 0 && h.Bodies.Object {
				members = append(members, member)
			}
		}
		if slices.Sort(members); len(write.At) > 0 {
			text += " The entity goes in the body at " + write.At.Pointer() + "."
		}
		if len(members) > 0 {
			text += " Accepts " + someOf(members) + "."
		}
	}
	if reply != nil && reply.View != nil {
		var names []string
		for _, member := range reply.View.Members {
			names = append(names, member.Name)
		}
		text += " Returns " + someOf(names) + "."
	}
	return text
}

func someOf(names []string) string {
	const most = 40
	if len(names) > most {
		return strings.Join(names[:most], ", ") + " and more"
	}
	return strings.Join(names, ", ")
}
