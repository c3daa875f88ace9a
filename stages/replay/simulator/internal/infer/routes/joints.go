package routes

import (
	"regexp"
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/decide"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
)

var (
	keyInBrackets = decide.Rule{
		Name:    "key-in-brackets",
		Doc:     "a quoted text, a number or a UUID in brackets is a key, after a name that is a plural or is called by itself",
		Example: "GET /Books(7) and GET /Customers('ALFKI')",
	}
	verbAfterColon = decide.Rule{
		Name:    "verb-after-colon",
		Doc:     "a word after a colon, at the end of a submission's address, is an action on what comes before it",
		Example: "POST /jobs/7:cancel",
	}
)

var (
	// bracketed gives the name, the opening, the key and the closing of Books(7), Books(ID=7) and Books(guid'…').
	bracketed = regexp.MustCompile(`^([A-Za-z][\w.]*[A-Za-z0-9])(\((?:\w+=)?(?:(?:guid)?')?)([^'(),=]+)('?\))$`)
	withVerb  = regexp.MustCompile(`^([^:]+):([a-z][A-Za-z]+)$`)
)

// The joints of an address that are no brackets.
const (
	slash = "/"
	colon = ":"
)

// splitSegments gives a key or a verb that shares its segment a part of its own, so that /Books(7) is learned as
// /Books/7 would be. It sets the Joints of those calls.
func splitSegments(app *facts.App) {
	called := map[string]bool{}
	for _, c := range app.Calls {
		called[lastPart(c)] = true
	}
	stands := map[string]bool{}
	for _, c := range app.Calls {
		if c.Binding != nil {
			continue // Its address was made from what is known.
		}
		allows := func(rule decide.Rule) bool {
			if _, decided := stands[rule.Name]; !decided {
				stands[rule.Name] = decide.Structure(app, decide.Decision{
					About: decide.Every("path"), Question: rule.Name, By: rule,
					Text: "may have two parts in one segment", Support: []*facts.Call{c},
				})
			}
			return stands[rule.Name]
		}
		splitAddress(c, called, allows)
	}
}

func splitAddress(c *facts.Call, called map[string]bool, allows func(decide.Rule) bool) {
	if !pick.Some(c.Address.Parts, func(part string) bool { return strings.ContainsAny(part, "(:") }) {
		return
	}
	var written []string
	joints := []string{slash}
	for i, segment := range c.Address.Written {
		keyed := bracketed.FindStringSubmatch(evidence.UnescapeBrackets(segment))
		action := withVerb.FindStringSubmatch(segment)
		isLast := i == len(c.Address.Written)-1
		switch {
		case keyed != nil && isKeyOfCollection(keyed, called) && allows(keyInBrackets):
			written, joints = append(written, keyed[1], keyed[3]), append(joints, keyed[2], keyed[4]+slash)
		case action != nil && isLast && c.Intent == protocol.Submit && allows(verbAfterColon):
			written, joints = append(written, action[1], action[2]), append(joints, colon, slash)
		default:
			written, joints = append(written, segment), append(joints, slash)
		}
	}
	if len(written) == len(c.Address.Written) {
		return
	}
	joints[len(written)] = strings.TrimSuffix(joints[len(written)], slash)
	c.Joints, c.Address.Written, c.Address.Parts = joints, written, slices.Clone(written)
	for i, part := range written {
		c.Address.Parts[i] = evidence.DecodeSegment(part)
	}
}

// isKeyOfCollection tells a match of bracketed such as Books(7) from a name such as Mercury(planet) or report(1).
func isKeyOfCollection(match []string, called map[string]bool) bool {
	name, opening, key, closing := match[1], match[2], match[3], match[4]
	isQuoted := strings.HasSuffix(opening, "'")
	if isQuoted != strings.HasPrefix(closing, "'") || !isQuoted && !hasFormat(key) {
		return false
	}
	return isQuoted || looksPlural(name) || called[name]
}

// keyAt reports whether a part of a call's address is a key, if the way that it is written or was made settles that.
func keyAt(c *facts.Call, depth int) (isKey, settled bool) {
	switch {
	case c.Binding != nil:
		return c.Binding.Address[depth].Key != nil, true
	case c.Joints == nil:
		return false, false
	case strings.HasPrefix(c.Joints[depth], "("):
		return true, true
	}
	return false, c.Joints[depth] == colon || strings.HasPrefix(c.Joints[depth+1], "(")
}

// respell writes a route's tool with the joints that its calls have.
//
//	/Books/{numeric} becomes /Books({numeric})
func respell(r *facts.Route, joints []string, suffix string) {
	template, params := joints[0], r.Tool.Params
	for i, part := range r.Parts {
		if part.Param == nil {
			template += part.Literal + joints[i+1]
			continue
		}
		params[0].Index = strings.Count(template, slash) - 1
		params[0].Prefix = template[strings.LastIndex(template, slash)+1:]
		template += strings.TrimPrefix(part.Param.Segment(), slash) + joints[i+1]
		params = params[1:]
	}
	r.Tool.Template = template + suffix
	segments := strings.Split(r.Tool.Template, slash)[1:]
	for i, param := range r.Tool.Params {
		_, r.Tool.Params[i].Suffix, _ = strings.Cut(segments[param.Index][len(param.Prefix):], "}")
	}
}
