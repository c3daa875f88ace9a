package traffic

import (
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// findAlternatives returns the reads whose Accept got another media type than the address usually gives. The usual one
// is JSON, or else the first.
//
//	GET /nodes gives JSON, and with Accept: text/html markup
func findAlternatives(app *facts.App, calls []*model.Recording) map[*model.Recording]bool {
	reads := pick.Filter(calls, func(c *model.Recording) bool {
		return isRead(c) && outcomeOf(c) == protocol.Done && typeOf(c) != ""
	})
	usual := map[string]*model.Recording{}
	for _, c := range reads {
		if known := usual[c.Request.Path]; known == nil || c.Response.Kind == evidence.JSONBody && known.Response.Kind != evidence.JSONBody {
			usual[c.Request.Path] = c
		}
	}
	isUsual := func(c *model.Recording) bool { return typeOf(c) == typeOf(usual[c.Request.Path]) }
	if pick.Every(reads, isUsual) {
		return nil
	}
	type asking struct{ path, accept string }
	getsUsual := map[asking]bool{}
	for _, c := range pick.Filter(reads, isUsual) {
		getsUsual[asking{c.Request.Path, c.Request.Sender.Accept}] = true
	}
	aside := map[*model.Recording]bool{}
	for _, c := range reads {
		accept := c.Request.Sender.Accept
		if accept == "" || getsUsual[asking{c.Request.Path, accept}] {
			continue // It has the usual type, or something else chose another, such as ?format=csv.
		}
		aside[c] = true
		app.Aside.Alternatives = append(app.Aside.Alternatives, c)
	}
	return aside
}

// typeOf returns the media type of an answer, without its parameters.
func typeOf(c *model.Recording) string {
	essence, _, _ := strings.Cut(c.Response.MediaType, ";")
	return strings.ToLower(strings.TrimSpace(essence))
}

func attachAlternatives(app *facts.App) {
	hasBody := func(c *model.Recording) bool { return !c.LacksBody() }
	for _, c := range pick.Preferring(app.Aside.Alternatives, hasBody) {
		h, accept := handlerOf(app, c), c.Request.Sender.Accept
		if h == nil {
			continue
		}
		other := pick.First(h.Alternatives, func(a *model.Alternative) bool { return a.MediaType == typeOf(c) })
		if other == nil {
			other = &model.Alternative{Accept: accept, MediaType: typeOf(c), Handler: model.NewReplay(c.Request.Method)}
			h.Alternatives = append(h.Alternatives, other)
		}
		other.Handler.Record(c)
	}
}
