package traffic

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/facts"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// busterNames suggest a cache buster, with any underscores and hyphens taken out. So does a name that has nothing else.
var busterNames = words.Of("t ts timestamp dc cb nc r rnd rand random v nocache cache cachebust cachebuster bust preventcache dummy")

// oldestClock is how long before a call its page may have read the clock.
const oldestClock = 24 * time.Hour

// dropCacheBusters finds the query names that only keep a browser from caching, and takes them out of the calls. A name
// is one if each of its values is the time of the call, or a random fraction.
//
//	GET /flows?_=1798214096863
func dropCacheBusters(app *facts.App, calls []*model.Recording) {
	isBuster := map[string]bool{}
	for _, c := range calls {
		for _, pair := range evidence.ParseQuery(c.Request.Query) {
			if soFar, seen := isBuster[pair.Name]; soFar || !seen {
				isBuster[pair.Name] = suggestsBuster(pair.Name) && isThrowaway(pair.Value, c.Start)
			}
		}
	}
	for name, holds := range isBuster {
		if holds {
			app.Model.CacheBusters = append(app.Model.CacheBusters, name)
		}
	}
	if len(app.Model.CacheBusters) == 0 {
		return
	}
	slices.Sort(app.Model.CacheBusters)
	for _, c := range calls {
		if query := withoutNames(c.Request.Query, app.Model.CacheBusters); query != c.Request.Query {
			app.Aside.Busted = append(app.Aside.Busted, &c.Request)
			edit(c).Request.Query = query
		}
	}
}

var separators = strings.NewReplacer("_", "", "-", "")

func suggestsBuster(name string) bool {
	bare := strings.ToLower(separators.Replace(name))
	return bare == "" || slices.Contains(busterNames, bare)
}

// isThrowaway reports whether a value is the clock at about a call's start, in seconds or milliseconds, or a fraction
// such as Math.random gives.
func isThrowaway(value string, start time.Time) bool {
	const fewestRandomDigits, millisDigits = 10, 13
	digits, isFraction := strings.CutPrefix(value, "0.")
	n, err := strconv.ParseUint(digits, 10, 63)
	switch {
	case err != nil:
		return false
	case isFraction:
		return len(digits) >= fewestRandomDigits
	case start.IsZero():
		return len(digits) == millisDigits
	case len(digits) == millisDigits:
		return start.Sub(time.UnixMilli(int64(n))).Abs() < oldestClock
	}
	return start.Sub(time.Unix(int64(n), 0)).Abs() < oldestClock
}

func withoutNames(query string, names []string) string {
	pairs := evidence.ParseQuery(query)
	var kept []string
	for _, pair := range pairs {
		if !slices.Contains(names, pair.Name) {
			kept = append(kept, pair.Raw)
		}
	}
	if len(kept) == len(pairs) {
		return query
	}
	return strings.Join(kept, "&")
}

// attachCacheBusters lets each tool take the names that it was sent, though they mean nothing.
func attachCacheBusters(app *facts.App) {
	for _, request := range app.Aside.Busted {
		tool := app.Model.Router.Route(request).Tool
		if tool == nil {
			continue
		}
		for _, pair := range evidence.ParseQuery(request.Query) {
			if at, found := slices.BinarySearch(tool.Query, pair.Name); !found {
				tool.Query = slices.Insert(slices.Clip(tool.Query), at, pair.Name)
			}
		}
	}
}
