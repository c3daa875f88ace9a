package evidence

import (
	"net/http"
	"path"
	"strings"

	"github.com/fidelity/fidelity/evidence/internal/har"
)

// A Sender is what a request's headers tell of the client. The zero Sender is one of which nothing is known.
type Sender struct {
	// Accept is the value of that header.
	Accept  string
	Purpose Purpose
	// Authorized says that a header other than a cookie may hold a credential, and Anonymous that none does.
	// Both are false if the headers are not known.
	Authorized, Anonymous bool
}

// A Purpose says why a client made a request.
type Purpose uint8

// The purposes.
const (
	// UnknownPurpose is that of a request whose headers do not tell, or were not recorded.
	UnknownPurpose Purpose = iota
	// ByProgram is a request of a client that is no browser.
	ByProgram
	// ByScript is a call that a page's script made.
	ByScript
	// ForPage loads a page into a window or a frame.
	ForPage
	// ForAsset loads a part of a page: a script, a style, an image or a font.
	ForAsset
	// ForPreflight asks whether a page of another origin may make a call.
	ForPreflight
)

// SenderOf reads the headers of a request that has arrived.
func SenderOf(header http.Header) Sender {
	sent := har.Sender{
		Known: true, Accept: header.Get("Accept"), Destination: header.Get("Sec-Fetch-Dest"),
		Program:   !strings.HasPrefix(header.Get("User-Agent"), "Mozilla/"),
		Preflight: header.Get("Access-Control-Request-Method") != "", Scripted: header.Get("X-Requested-With") != "",
	}
	for name := range header {
		sent.Authorized = sent.Authorized || !har.IsOrdinary([]byte(name)) && har.Authorizes(name)
	}
	return senderOf(&sent)
}

func senderOf(sent *har.Sender) Sender {
	return Sender{Accept: sent.Accept, Purpose: purposeOf(sent), Authorized: sent.Authorized, Anonymous: sent.Known && !sent.Authorized}
}

// purposeOf goes by Sec-Fetch-Dest where it can. Browsers send that only over HTTPS and to their own machine.
func purposeOf(sent *har.Sender) Purpose {
	if sent.Preflight {
		return ForPreflight
	}
	switch sent.Destination {
	case "":
	case "empty":
		return ByScript
	case "document", "iframe", "frame":
		return ForPage
	default:
		return ForAsset
	}
	switch {
	case sent.Program:
		return ByProgram
	case sent.Scripted:
		return ByScript
	case strings.HasPrefix(sent.Accept, "text/html,application/xhtml+xml"):
		return ForPage
	case strings.HasPrefix(sent.Accept, "image/"), strings.HasPrefix(sent.Accept, "text/css"):
		return ForAsset
	}
	return UnknownPurpose
}

// Prefers reports whether a media type is the first that the client accepts.
func (s Sender) Prefers(mediaType string) bool {
	first, _, _ := strings.Cut(s.Accept, ",")
	return first != "" && essenceOf(first) == essenceOf(mediaType)
}

// The reasons for which a record is a browser's own traffic, and no call to the application's API.
const (
	PageOrAsset Reason = "page-or-asset"
	Preflight   Reason = "preflight"
	WebSocket   Reason = "websocket"
)

// IsBrowserTraffic reports whether the reason is one that [Record.BrowserTraffic] gives.
func (r Reason) IsBrowserTraffic() bool { return r == PageOrAsset || r == Preflight || r == WebSocket }

// BrowserTraffic says why a record is a browser's own traffic. It is "" for a call to the API, whatever type its answer has.
func (r *Record) BrowserTraffic() Reason {
	purpose := r.Request.Sender.Purpose
	switch {
	case r.Status == http.StatusSwitchingProtocols, strings.HasPrefix(r.Origin, "ws"):
		return WebSocket
	case purpose == ByProgram:
		return ""
	case r.Request.Method == http.MethodOptions && (purpose == ForPreflight || r.looksLikePreflight()):
		return Preflight
	case r.IsPageOrAsset():
		return PageOrAsset
	}
	return ""
}

func (r *Record) looksLikePreflight() bool {
	return r.Request.Sender.Purpose == UnknownPurpose && r.Status/100 == 2 && r.Response.Text == ""
}

// IsPageOrAsset reports whether a record reads a page or a part of one, whoever asked for it.
func (r *Record) IsPageOrAsset() bool {
	sender := r.Request.Sender
	switch {
	case r.Request.Method != http.MethodGet:
		return false
	case sender.Purpose == ForAsset:
		return true
	case r.Response.Kind == JSONBody:
		return false // Someone may open an API's address in a window.
	case sender.Purpose == ForPage && (isMarkup(r.Response.MediaType) || r.Status/100 == 3):
		return true
	case strings.HasPrefix(r.Request.Path, "/api/"):
		return false // An API may serve an image too.
	case hasAssetExtension(r.Request.Path):
		return true
	case r.Status >= http.StatusBadRequest:
		return false // Many APIs answer an error with a page.
	case isMarkup(r.Response.MediaType):
		// A script may ask an API for a fragment of markup.
		return sender.Purpose != ByScript && (sender.Accept == "" || isWholePage(r.Response.Text))
	}
	return isAssetType(r.Response.MediaType)
}

func isWholePage(markup string) bool {
	start := strings.TrimSpace(markup)
	start = strings.ToLower(start[:min(len(start), len("<!doctype"))])
	return start == "<!doctype" || strings.HasPrefix(start, "<html")
}

func isMarkup(mediaType string) bool {
	essence := essenceOf(mediaType)
	return essence == "text/html" || essence == "application/xhtml+xml"
}

func isAssetType(mediaType string) bool {
	essence := essenceOf(mediaType)
	switch family, _, _ := strings.Cut(essence, "/"); family {
	case "image", "font", "audio", "video":
		return true
	}
	switch essence {
	case "text/css", "text/javascript", "application/javascript", "application/x-javascript", "application/wasm":
		return true
	}
	return false
}

func hasAssetExtension(name string) bool {
	switch strings.ToLower(path.Ext(name)) {
	case ".js", ".mjs", ".css", ".map", ".htm", ".html", ".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".ico",
		".woff", ".woff2", ".ttf", ".otf":
		return true
	}
	return false
}

// LacksBody reports whether the answer had a body that the recorder left out, or kept only the start of.
func (r *Record) LacksBody() bool {
	return r.Response.Kind == CutBody || r.Response.Kind == UnrecordedBody && !r.statedEmpty
}
