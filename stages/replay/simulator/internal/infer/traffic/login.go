package traffic

import (
	"slices"

	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/internal/secret"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// findChallenges returns the 401s that only say that the client had not logged in yet. A header may show that:
//
//	GET /me => 401, and later calls have an Authorization header and succeed
//
// Otherwise the same call must succeed later, and the login is a write between the two:
//
//	GET /me => 401, POST /session {"password": …} => 200, GET /me => 200
//
// A 401 for a wrong password is the application's answer, and stays.
func findChallenges(app *facts.App, calls []*model.Recording) map[*model.Recording]bool {
	if !pick.Some(calls, isUnauthenticated) {
		return nil
	}
	open, firstSuccess, showsHeader := map[endpoint]bool{}, map[sameCall]int{}, false
	for i, c := range slices.Backward(calls) {
		if succeeded(c) {
			firstSuccess[sameCallOf(c)] = i
			open[endpointOf(c)] = open[endpointOf(c)] || c.Request.Sender.Anonymous
			showsHeader = showsHeader || c.Request.Sender.Authorized
		}
	}
	aside := map[*model.Recording]bool{}
	for i, c := range calls {
		if !isUnauthenticated(c) || sendsCredential(c) {
			continue
		}
		if showsHeader && c.Request.Sender.Anonymous && !open[endpointOf(c)] {
			aside[c], app.Aside.Challenges = true, append(app.Aside.Challenges, c)
			continue
		}
		success := firstSuccess[sameCallOf(c)]
		if success <= i {
			continue // It never succeeds, or the client has logged out since.
		}
		aside[c] = true
		if login := loginAmong(calls[i:success]); login != nil && !calls[success].Request.Sender.Authorized {
			app.Aside.Challenges, app.Aside.Login = append(app.Aside.Challenges, c), login
		}
	}
	return aside
}

// A sameCall is all that a request sent, less its headers.
type sameCall struct {
	endpoint
	query, body string
}

func sameCallOf(c *model.Recording) sameCall {
	return sameCall{endpointOf(c), c.Request.Query, c.Request.Body.Text}
}

func succeeded(c *model.Recording) bool { return outcomeOf(c).Succeeded() }

func isUnauthenticated(c *model.Recording) bool { return outcomeOf(c) == protocol.Unauthenticated }

func sendsCredential(c *model.Recording) bool {
	return secret.Text(c.Request.Body.Text) != c.Request.Body.Text
}

// loginAmong returns the last successful write that sent a credential, or else the last of all, or nil.
func loginAmong(calls []*model.Recording) (login *model.Recording) {
	const mostSearched = 256 // It is a cap on work.
	for _, c := range calls[max(0, len(calls)-mostSearched):] {
		writes := protocol.Of(&c.Request).Intent(&c.Request).MayWrite() && succeeded(c)
		if writes && (login == nil || sendsCredential(c) || !sendsCredential(login)) {
			login = c
		}
	}
	return login
}

func attachChallenges(app *facts.App) {
	if login := app.Aside.Login; login != nil {
		app.Model.Login = handlerOf(app, new(*login))
	}
	for _, c := range app.Aside.Challenges {
		// One route may carry every operation, and the login must get through.
		if h := handlerOf(app, c); h != nil && h != app.Model.Login {
			h.Challenge = c
		}
	}
}
