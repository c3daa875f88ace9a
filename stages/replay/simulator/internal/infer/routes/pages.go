package routes

import (
	"strings"

	"github.com/fidelity/fidelity/evidence"
)

// IsPage reports whether a record is a browser's page or asset, rather than a call to an API. What an API serves is a
// call, even if it is an image that a page shows.
func IsPage(r *evidence.Record) bool {
	isOfAPI := strings.HasPrefix(r.Request.Path, "/api/") || r.Response.Kind == evidence.JSONBody
	return !isOfAPI && r.IsPageOrAsset()
}
