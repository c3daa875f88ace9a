package serve

import (
	"context"
	"io"
	"net/http"
	"slices"
	"strconv"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/internal/secret"
	"github.com/fidelity/fidelity/stages/replay/internal/wire"
	"github.com/fidelity/fidelity/stages/replay/simulator"
	"github.com/fidelity/fidelity/stages/step"
)

// sourceHeader marks an answer that did not come from the state, and says why.
const sourceHeader = "Fidelity-Replayed"

// A response is an answer, ready to be written. It is immutable.
type response struct {
	status int
	header http.Header
	body   string
	// call is what an episode notes when the cache gives the response again.
	call *loggedCall
}

// serveRoute answers a call to one of the application's own routes.
func (s *Server) serveRoute(w http.ResponseWriter, r *http.Request) {
	body, ok := s.readBody(w, r)
	if !ok {
		return
	}
	st, err := s.states.of(r.Header)
	if err != nil {
		failOnState(w, err)
		return
	}
	key := readKey{st.edition.Load(), r.Method, r.Host, r.URL.EscapedPath(), r.URL.RawQuery, r.TLS != nil, senderOf(r)}
	if out := s.reads.get(key); out != nil && body == "" {
		st.log.add(out.call)
		s.send(w, r, out)
		return
	}
	call := s.route(r, body, key.sender)
	if f := s.site.find(&call.Request, call.Tool != nil); f != nil {
		s.serveFile(w, r, f, key.origin())
		return
	}
	if call.Tool == nil {
		st.log.add(logged("", &call.Request))
		s.decline(w, r, "no-tool", "the capture shows no route that fits "+r.Method+" "+call.Request.Path)
		return
	}
	if err := s.malformed.fault(&call); err != nil {
		s.logCall(r, "bad-request", err.Error())
		fail(w, http.StatusBadRequest, "bad-request", err.Error())
		return
	}
	out, answer, err := s.respond(r.Context(), st, &call, key)
	switch {
	case err != nil:
		failOnState(w, s.conceal.Masker().Error(err))
	case answer.Outcome == step.NotServed:
		s.decline(w, r, "not-served", call.Tool.Name+" is withheld: "+answer.Reason)
	case answer.Outcome == step.Refused:
		s.decline(w, r, "refused", answer.Reason)
	default:
		s.send(w, r, out)
	}
}

// respond makes a call. An answer that is declined gives no response.
func (s *Server) respond(ctx context.Context, st *state, call *step.Call, key readKey) (*response, step.Answer, error) {
	st.mu.Lock()
	defer st.mu.Unlock()
	key.edition = st.edition.Load()
	answer, facts, err := s.call(ctx, st, call)
	if err != nil || answer.Outcome != step.Answered {
		return nil, answer, err
	}
	if answer.Status < http.StatusOK || answer.Status > wire.MaxStatus {
		reason := "the recorded status, " + strconv.Itoa(answer.Status) + ", is not that of a final answer"
		return nil, step.Answer{Outcome: step.Refused, Reason: reason}, nil
	}
	if lacksContent(&answer, &facts) && s.offered[call.Index].Reads {
		return nil, step.Answer{Outcome: step.Refused, Reason: "the capture does not have the whole body of this answer"}, nil
	}
	out := s.render(&answer, &facts, key.origin())
	out.call = st.lastCall
	if call.Request.Body.Text == "" && st.edition.Load() == key.edition {
		s.reads.offer(key, out)
	}
	return out, answer, nil
}

// lacksContent reports whether an answer is a success whose body the recorder dropped or cut.
func lacksContent(answer *step.Answer, facts *simulator.Facts) bool {
	isWhole := answer.Body.Kind != evidence.UnrecordedBody && answer.Body.Kind != evidence.CutBody
	return !isWhole && answer.Status == http.StatusOK && facts.Record != nil && facts.Record.LacksBody()
}

// senderOf tells of a request's client. Only a browser is asked to log in, since a test or an agent has no credentials.
func senderOf(r *http.Request) evidence.Sender {
	sender := evidence.SenderOf(r.Header)
	sender.Anonymous = sender.Anonymous && sender.Purpose != evidence.ByProgram
	return sender
}

func (s *Server) route(r *http.Request, body string, sender evidence.Sender) step.Call {
	call := step.Call{Request: evidence.Request{Method: r.Method, Path: r.URL.EscapedPath(), Query: r.URL.RawQuery, Sender: sender}}
	request, router := &call.Request, s.description.Router
	if body != "" {
		request.Body = evidence.NewBody(r.Header.Get("Content-Type"), body)
	}
	// A client that names no type means JSON, and so does curl's -d with an object, which calls itself a form.
	if mediaType := request.Body.MediaType; body != "" && (mediaType == "" || mediaType == "application/x-www-form-urlencoded") {
		if asJSON := evidence.NewBody("application/json", body); asJSON.Kind == evidence.JSONBody && !asJSON.JSON.IsScalar() {
			request.Body = asJSON
		}
	}
	call.Match = router.Route(request)
	if call.Tool == nil && s.takesEveryCall {
		call.Match = toolFor(request)
	}
	if call.Tool == nil && r.Method == http.MethodHead {
		request.Method = http.MethodGet
		call.Match = router.Route(request)
	}
	return call
}

func (s *Server) decline(w http.ResponseWriter, r *http.Request, kind, reason string) {
	s.logCall(r, kind, secret.Text(reason))
	fail(w, http.StatusNotImplemented, kind, s.conceal.Masker().Text(reason))
}

func (s *Server) logCall(r *http.Request, outcome string, detail any) {
	if log := s.options.Log; log.Enabled() {
		log.Info("call", "method", r.Method, "path", secret.Text(r.URL.Path), "state", r.Header.Get(StateHeader), outcome, detail)
	}
}

func (s *Server) render(answer *step.Answer, facts *simulator.Facts, origin string) *response {
	move := func(text string) string {
		if s.options.KeepURLs {
			return text
		}
		for _, from := range s.site.origins {
			if from != answer.Origin {
				text = moveOrigin(text, from, origin)
			}
		}
		return moveOrigin(text, answer.Origin, origin)
	}
	// A nil Content-Type keeps net/http from guessing one.
	out := &response{status: answer.Status, header: http.Header{"Content-Type": nil}, body: answer.Body.Text}
	mediaType := answer.Body.MediaType
	if answer.Body.Kind != evidence.BinaryBody {
		out.body, mediaType = inCharset(move(out.body), mediaType)
	}
	for _, header := range answer.Headers {
		out.header.Add(header.Name, move(s.conceal.Text(header.Value)))
	}
	if mediaType != "" && mediaType != "x-unknown" {
		out.header.Set("Content-Type", mediaType)
	}
	if out.body != "" {
		out.header.Set("Content-Length", strconv.Itoa(len(out.body)))
	}
	if out.body != "" && !evidence.IsJSONLike(answer.Body.MediaType) {
		// Markup that the API returns may hold what a user wrote, and must not run.
		out.header.Set("Content-Security-Policy", "sandbox")
	}
	if !answer.Start.IsZero() {
		// The times in an answer follow the state's clock, and a client can only learn of that clock here.
		out.header.Set("Date", answer.Start.UTC().Format(http.TimeFormat))
	}
	s.addGrade(out.header, answer)
	if s.simulator != nil && facts.View == "" {
		out.header.Set(sourceHeader, replayNote(answer, facts))
	}
	return out
}

func replayNote(answer *step.Answer, facts *simulator.Facts) string {
	note := "exact"
	if !facts.Exact {
		note = "nearest"
	}
	switch answer.Body.Kind {
	case evidence.UnrecordedBody:
		note += "; body not recorded"
	case evidence.CutBody:
		note += "; body cut"
	}
	return note
}

func (s *Server) send(w http.ResponseWriter, r *http.Request, out *response) {
	s.logCall(r, "status", out.status)
	header := w.Header()
	crossOrigin := header["Access-Control-Expose-Headers"] != nil
	for name, values := range out.header {
		header[name] = slices.Clip(values)
		if crossOrigin {
			header.Add("Access-Control-Expose-Headers", name)
		}
	}
	w.WriteHeader(out.status)
	_, _ = io.WriteString(w, out.body) // the client has gone
}

// origin returns the server's, as the client knows it.
func (k *readKey) origin() string {
	if k.secure {
		return "https://" + k.host
	}
	return "http://" + k.host
}
