package judge

import "github.com/fidelity/fidelity/evidence"

// BodyOf returns an answer's body as it is judged: one that has none by definition was not left out by its recorder.
func BodyOf(method string, status int, body evidence.Body) evidence.Body {
	if body.Kind == evidence.UnrecordedBody && (method == "HEAD" || status == 204 || status == 205 || status == 304) {
		return evidence.Body{}
	}
	return body
}
