package model

import (
	"slices"
	"strings"
)

// maxDescribedNames keeps a description short enough to stand in an agent's list of tools.
const maxDescribedNames = 40

// Describe says what the route does, for an agent.
//
//	Creates in books. Accepts title, year. Returns id, title, year.
func (h *Handler) Describe() string {
	if h.Carries != nil {
		return h.describeOperations()
	}
	write, reply := h.Writes[""], h.Replies[""]
	if h.Table == nil || (reply == nil && write == nil) {
		return "Replays a recorded answer."
	}
	text := "Reads from " + h.Table.Name + "."
	if !h.Reads && write != nil {
		text = h.describeWrite(write)
	}
	if reply == nil || reply.View == nil {
		return text
	}
	var names []string
	for _, member := range reply.View.Members {
		names = append(names, member.Name)
	}
	return text + " Returns " + listNames(names) + "."
}

// describeOperations says what the one operation of a route does, or else which operations it takes.
func (h *Handler) describeOperations() string {
	if resolver := h.Carries.Resolver; resolver != nil {
		return resolver.Describe()
	}
	b := h.Binding
	if b == nil {
		var names []string
		for _, b := range h.Carries.Sorted() {
			names = append(names, b.Name)
		}
		return "Takes the operations " + listNames(names) + "."
	}
	if b.Handler == nil {
		return "Replays a recorded answer."
	}
	var keys []string
	for _, part := range b.Address {
		if part.Key != nil {
			keys = append(keys, part.Key.String())
		}
	}
	if keys == nil {
		return b.Handler.Describe()
	}
	return b.Handler.Describe() + " Needs the key in " + listNames(keys) + "."
}

func (h *Handler) describeWrite(w *Write) string {
	text := w.verb() + " " + h.Table.Name + "."
	if len(w.At) > 0 {
		text += " The entity goes in the body at " + w.At.Pointer() + "."
	}
	var members []string
	for member, sets := range h.Table.Inputs {
		if len(sets) > 0 && w.Update.takes(member) {
			members = append(members, member)
		}
	}
	if !h.Bodies.Object || len(members) == 0 {
		return text
	}
	slices.Sort(members)
	return text + " Accepts " + listNames(members) + "."
}

func (w *Write) verb() string {
	switch {
	case w.Delete:
		return "Deletes from"
	case w.Create != nil && w.Update != nil:
		return "Creates or updates in"
	case w.Create != nil:
		return "Creates in"
	}
	return "Updates in"
}

func listNames(names []string) string {
	if len(names) > maxDescribedNames {
		return strings.Join(names[:maxDescribedNames], ", ") + " and more"
	}
	return strings.Join(names, ", ")
}
