package resource

import (
	"path"
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/internal/names"
	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/internal/scalar"
)

// Pattern returns a path with "*" for each segment that looks like an id.
//
//	/books/7/reviews gives /books/*/reviews
func Pattern(written string) string {
	segments := strings.Split(written, "/")
	for i, segment := range segments {
		if scalar.LooksLikeID(segment) {
			segments[i] = "*"
		}
	}
	return strings.Join(segments, "/")
}

// CollectionName returns the last segment of a call's path that is no value. The call need not have a tool.
//
//	/shelves/3/books/7 gives books
func CollectionName(request *evidence.Request, match evidence.Match) string {
	if match.Tool != nil {
		return path.Base(Collection(match))
	}
	return path.Base(strings.TrimRight(Pattern(request.Path), "/*"))
}

// SubmitsToCollection reports whether a request hands its input to an address that names no one item.
//
//	POST /books does; POST /books/7 and PUT /books do not
func SubmitsToCollection(request *evidence.Request) bool {
	return protocol.Of(request).Intent(request) == protocol.Submit && !scalar.LooksLikeID(path.Base(request.Path))
}

// IsWithin reports whether a request is to another's address, or to one below it.
//
//	/books/7/reviews is within /books/7; /books/70 is not
func IsWithin(inner, outer *evidence.Request) bool {
	return strings.HasPrefix(inner.Path+"/", strings.TrimSuffix(outer.Path, "/")+"/")
}

// GoesThrough reports whether a write's address goes through the collection that a read names.
//
//	POST /category/3/books goes through /categories, and PUT /books/7 through the view /books/_all beside it
func GoesThrough(write, read *evidence.Request, match evidence.Match) bool {
	name := CollectionName(read, match)
	if strings.HasPrefix(name, "_") && path.Dir(write.Path) == path.Dir(read.Path) {
		return true
	}
	stem := names.StemOf(name)
	return stem != "" && slices.ContainsFunc(strings.Split(write.Path, "/"), func(segment string) bool {
		return names.StemOf(segment) == stem
	})
}

// Keys returns the segments of a request's path that may be keys: all that are below a collection of this name, and
// elsewhere those that look like ids.
//
//	/shelves/3/books/tides has tides below books, and 3 elsewhere
func Keys(request *evidence.Request, collection string) (below, elsewhere []string) {
	isBelow := false
	for segment := range strings.SplitSeq(request.Path, "/") {
		switch {
		case segment == "":
		case isBelow:
			below = append(below, segment)
		case scalar.LooksLikeID(segment):
			elsewhere = append(elsewhere, segment)
		}
		isBelow = isBelow || segment == collection
	}
	return below, elsewhere
}
