package routes

import (
	"slices"
	"strings"

	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
)

// restField finds a key with slashes: a member that repeats all the rest of a path. Where that is always as many
// segments, and the last has a member of its own, as in owner/name, each segment is a key instead.
func restField(calls []*facts.Call, depth int) (field string, ok bool) {
	lengths := map[int]bool{}
	for _, c := range pick.Sample(calls, 128) {
		if !c.Succeeded() || depth == 0 || len(c.Address.Parts) < depth+2 {
			continue
		}
		if fields := restEcho(c, depth); len(fields) > 0 && !words.Links.Inside(fields[0]) {
			_, own := layout.FindEcho(c.Body, c.Address.Parts[len(c.Address.Parts)-1])
			field, lengths[len(c.Address.Parts)], ok = fields[0], true, ok || len(own) == 0
		}
	}
	if field != "" && (ok || len(lengths) > 1 || pick.Some(calls, func(c *facts.Call) bool {
		return len(c.Address.Parts) == depth+1 && slices.Contains(restEcho(c, depth), field)
	})) {
		return field, true
	}
	return "", false
}

func restEcho(c *facts.Call, depth int) []string {
	_, fields := layout.FindEcho(c.Body, strings.Join(c.Address.Parts[depth:], "/"))
	return fields
}

func isRestKey(c *facts.Call, depth int, field string) bool {
	return slices.Contains(restEcho(c, depth), field) || len(c.Address.Parts) > depth+1 && (!c.Succeeded() || c.Intent != protocol.Read && c.Intent != protocol.Submit)
}
