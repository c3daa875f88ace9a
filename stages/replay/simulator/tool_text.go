package simulator

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/internal/names"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// mostReturned is how many of an answer's members a description names.
const mostReturned = 20

// wordTool returns a tool's title and description. They speak of the application, and never of how it is simulated.
//
//	"Books: create", and "Adds to the books. Returns id, title. Route: POST /books."
func wordTool(tool *evidence.Tool, h *model.Handler) (title, description string) {
	route := "Route: " + tool.Method + " " + tool.Template + "."
	title = inWords(tool.Name)
	if h.Carries != nil && h.Binding == nil {
		return title, h.Describe() + " " + route
	}
	action := actionOf(tool, h)
	if h.Binding != nil {
		title, action, route = inWords(h.Binding.Name), "", "Operation: "+h.Binding.Name+". "+route
	}
	own := rowsHandler(h)
	if own == nil || own.Table == nil {
		return title, title + ". " + route
	}
	noun := strings.ToLower(inWords(numbered.ReplaceAllString(own.Table.Name, "")))
	verb, sentence := whatItDoes(own, noun)
	if h.Reads && h.Carries != nil && h.Carries.Resolver != nil {
		return title, "Reads from the " + noun + " what the query selects. " + route
	}
	if action != "" {
		verb, sentence = action, sentence+` The action is "`+action+`".`
	}
	if h.Binding == nil && (action != "" || endsWithNoun(tool, noun)) {
		title = inWords(noun) + ": " + verb
	}
	return title, sentence + whatItReturns(own) + " " + route
}

// endsWithNoun reports whether a tool's path is named for its table. DELETE /tags/{name} may change messages.
func endsWithNoun(tool *evidence.Tool, noun string) bool {
	for i, segment := range slices.Backward(strings.Split(tool.Template, "/")[1:]) {
		if param := tool.ParamAt(i); param != nil {
			segment = param.Collection()
		}
		if segment != "" {
			word, _, _ := strings.Cut(segment, ".")
			return names.StemOf(word) == names.StemOf(noun)
		}
	}
	return false
}

// numbered is the end of a table's name that tells it from another's.
var numbered = regexp.MustCompile(`_\d+$`)

// rowsHandler returns the handler that reads and writes for a tool: its own, or that of its one operation, or nil.
func rowsHandler(h *model.Handler) *model.Handler {
	if h.Binding != nil {
		return h.Binding.Handler
	}
	return h
}

// inWords turns "updateBook" or "update_book" into "Update book".
func inWords(name string) string {
	letters := []rune(strings.Join(names.Split(name), " "))
	if len(letters) == 0 {
		return name
	}
	letters[0] = unicode.ToUpper(letters[0])
	return string(letters)
}

// actionOf returns the words after the key of the row that a write is about: "pay" for POST /orders/{id}/pay.
func actionOf(tool *evidence.Tool, h *model.Handler) string {
	afterKeys := tool.Template[strings.LastIndex(tool.Template, "}")+1:]
	start := strings.IndexAny(afterKeys, "/:")
	if start < 0 || h.Reads || h.Target != model.PathRow {
		return ""
	}
	return strings.Join(names.Split(afterKeys[start+1:]), " ")
}

func whatItDoes(h *model.Handler, noun string) (verb, sentence string) {
	if !h.Table.Document && !names.IsPlural(names.Split(noun)) {
		noun += " entries"
	}
	rows := "one of the " + noun
	switch h.Target {
	case model.DocumentRow, model.NoRow:
		rows = "the " + noun
	case model.Listed, model.NamedRows, model.RowsContaining:
		rows = "some of the " + noun
	}
	switch w := h.Writes[""]; {
	case h.Reads && h.Target == model.Listed:
		return "list", "Lists the " + noun + "."
	case h.Reads:
		return "read", "Reads " + rows + "."
	case w == nil:
		return "call", "Acts on the " + noun + "."
	case h.Target == model.RowsContaining && w.Delete:
		return "remove", "Takes the value out of " + w.By.String() + " in all the " + noun + "."
	case h.Target == model.RowsContaining:
		return "rename", "Renames the value in " + w.By.String() + " of all the " + noun + "."
	case w.Members != nil:
		return "change links", "Changes what is linked to " + rows + "."
	case w.Delete:
		return "delete", "Deletes " + rows + "."
	case w.Create != nil && w.Update != nil:
		return "create or update", "Adds to the " + noun + ", or changes one that is there."
	case w.Create != nil:
		return "create", "Adds to the " + noun + "."
	case w.Update != nil && w.Update.Replace:
		return "replace", "Replaces " + rows + ": what is not sent is cleared."
	}
	return "update", "Changes " + rows + "."
}

func whatItReturns(h *model.Handler) string {
	reply := h.Replies[""]
	if w := h.Writes[""]; w != nil && !h.Reads {
		reply = w.Reply
	}
	if reply == nil || reply.View == nil || len(reply.View.Members) == 0 {
		return ""
	}
	var members []string
	for _, member := range reply.View.Members {
		members = append(members, member.Name)
	}
	if len(members) > mostReturned {
		members = slices.Replace(members, mostReturned, len(members), "and more")
	}
	return " Returns " + strings.Join(members, ", ") + "."
}
