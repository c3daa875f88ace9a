package serve

import (
	"net/http"
	"slices"
	"strings"
	"sync"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/replay/internal/standin"
	"github.com/fidelity/fidelity/stages/replay/simulator"
	"github.com/fidelity/fidelity/stages/step"
)

// pagePolicy lets a recorded page run, but not call or post to any other server, such as the real one.
const pagePolicy = "connect-src 'self' data: blob:; form-action 'self'"

// A site is the pages and assets of the captures. They are served as they were recorded, whatever the state.
type site struct {
	// files holds the best recording of each path, and of each path and query.
	files map[address]*file
	// shell is the page that several paths gave, as a single-page application's server does for any. It may be nil.
	shell *file
	// origins holds the API's origin, and those that pages were loaded from.
	origins []string
	// sockets holds the paths of the application's websockets.
	sockets []string
}

// An address is a path and a query, or a path with any query.
type address struct {
	path, query string
	anyQuery    bool
}

type file struct {
	*evidence.Record
	// text is the body, less its credentials.
	text func() string
}

func newSite(captures []*evidence.Capture, conceal *standin.Table) site {
	s := site{files: map[address]*file{}}
	for _, capture := range captures {
		s.addOrigins(capture)
		for _, record := range capture.InOrder() {
			path := record.Request.Path
			switch {
			case record.BrowserTraffic() == evidence.WebSocket && !slices.Contains(s.sockets, path):
				s.sockets = append(s.sockets, path)
			case record.IsPageOrAsset() && record.Status >= http.StatusOK && slices.Contains(s.origins, record.Origin):
				s.add(&file{record, sync.OnceValue(func() string { return conceal.Body(record.Response).Text })})
			}
		}
	}
	s.findShell(captures)
	return s
}

// addOrigins also takes that of the first page, since a front end may have a server of its own.
func (s *site) addOrigins(capture *evidence.Capture) {
	origins := []string{capture.Origin()}
	isPage := func(r evidence.Record) bool {
		return r.Request.Sender.Purpose == evidence.ForPage && r.Status == http.StatusOK
	}
	if at := slices.IndexFunc(capture.Records, isPage); at >= 0 {
		origins = append(origins, capture.Records[at].Origin)
	}
	for _, origin := range origins {
		if !slices.Contains(s.origins, origin) {
			s.origins = append(s.origins, origin)
		}
	}
}

func (s *site) add(f *file) {
	for _, at := range []address{{path: f.Request.Path, query: f.Request.Query}, {path: f.Request.Path, anyQuery: true}} {
		if known := s.files[at]; known == nil || f.worth() > known.worth() {
			s.files[at] = f
		}
	}
}

// worth ranks the recordings of one address. Content is best. A redirect or an error is next, since it may only have come
// before a login. One whose body was not recorded is last.
func (f *file) worth() int {
	switch {
	case f.lacksContent():
		return 0
	case f.Status != http.StatusOK:
		return 1
	}
	return 2
}

func (f *file) lacksContent() bool {
	return f.Status == http.StatusNotModified || f.Status == http.StatusPartialContent || f.Status == http.StatusOK && f.LacksBody()
}

func (f *file) isPage() bool {
	return f.Request.Sender.Purpose == evidence.ForPage || strings.Contains(f.Response.MediaType, "html")
}

func (s *site) findShell(captures []*evidence.Capture) {
	seen := map[string]bool{}
	for _, capture := range captures {
		for i := range capture.Records {
			r := &capture.Records[i]
			f := s.files[address{path: r.Request.Path, anyQuery: true}]
			if f == nil || f.Record != r || !f.isPage() || r.Status != http.StatusOK || r.Response.Text == "" {
				continue
			}
			if seen[r.Response.Text] {
				s.shell = f
				return
			}
			seen[r.Response.Text] = true
		}
	}
}

// find returns the file that a request is for, or nil. hasTool says that a route of the API fits it too.
func (s *site) find(request *evidence.Request, hasTool bool) *file {
	if request.Method != http.MethodGet && request.Method != http.MethodHead {
		return nil
	}
	f := s.files[address{path: request.Path, query: request.Query}]
	if other := s.files[address{path: request.Path, anyQuery: true}]; f == nil || f.lacksContent() {
		f = other
	}
	wantsPage := request.Sender.Purpose == evidence.ForPage
	switch {
	case f == nil && wantsPage && !hasTool:
		return s.shell
	case f == nil, !hasTool:
		return f
	case strings.HasPrefix(request.Path, "/api/"), f.Response.Kind == evidence.JSONBody:
		return nil // The API's own images and files follow the state.
	case f.isPage() && !wantsPage:
		return nil // One address gives a window the page, and a script the data.
	}
	return f
}

func (s *Server) serveFile(w http.ResponseWriter, r *http.Request, f *file, origin string) {
	if f.lacksContent() {
		s.decline(w, r, "not-recorded", "the capture does not have the body of "+r.URL.EscapedPath()+
			"; record it with content, and with the browser's cache empty")
		return
	}
	answer := step.Answer{Status: f.Status, Body: f.Response, Headers: f.Headers, Origin: f.Origin}
	answer.Body.Text = f.text()
	exact := f.Request.Path == r.URL.EscapedPath() && f.Request.Query == r.URL.RawQuery
	out := s.render(&answer, &simulator.Facts{Exact: exact}, origin)
	out.header.Set("Content-Security-Policy", pagePolicy)
	s.send(w, r, out)
}

// StandIns returns how many of the captures' values are taken for credentials, and so are served as made-up ones.
func (s *Server) StandIns() int { return s.conceal.Count() }

// WebSockets returns the paths at which the application had a websocket. The server has none, and refuses them.
func (s *Server) WebSockets() []string {
	paths := make([]string, len(s.site.sockets))
	for i, path := range s.site.sockets {
		paths[i] = s.conceal.Text(path)
	}
	return paths
}

// isFromOwnPage reports whether a request comes from a recorded page, which has no right to the server's own paths.
func (s *Server) isFromOwnPage(r *http.Request) bool {
	_, host, _ := strings.Cut(r.Header.Get("Origin"), "://")
	isOwn := r.Header.Get("Sec-Fetch-Site") == "same-origin" || host != "" && strings.EqualFold(host, r.Host)
	return isOwn && len(s.site.files) > 0
}
