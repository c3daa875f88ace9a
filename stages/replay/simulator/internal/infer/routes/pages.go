package routes

import (
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/words"
)

var (
	assetExtensions = words.Of("js mjs css map htm html png jpg jpeg gif svg webp ico woff woff2 ttf otf")
	// assetTypes holds parts of media types.
	assetTypes = words.Of("html text/css javascript wasm image/ font/ audio/ video/")
)

// IsPage reports whether a record is a browser's page or asset, rather than a call to an API.
func IsPage(r *evidence.Record) bool {
	spoken := protocol.Of(&r.Request)
	if spoken.Intent(&r.Request) != protocol.Read {
		return false
	}
	if strings.HasPrefix(r.Request.Path, "/api/") || r.Response.Kind == evidence.JSONBody {
		return false // An API may serve an image too.
	}
	if hasAssetExtension(r.Request.Path) {
		return true
	}
	if spoken.DecodeAnswer(r.Status, r.Response).Outcome.Failed() {
		return false // Many APIs answer an error with a page.
	}
	mediaType := strings.ToLower(r.Response.MediaType)
	return pick.Some(assetTypes, func(kind string) bool { return strings.Contains(mediaType, kind) })
}

func hasAssetExtension(path string) bool {
	dot := strings.LastIndexByte(path, '.')
	return dot > 0 && slices.Contains(assetExtensions, strings.ToLower(path[dot+1:]))
}
