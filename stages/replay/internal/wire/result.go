package wire

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
)

// ReplayLimit is the most bytes of a recorded body that an agent is given.
const ReplayLimit = 256 << 10

// MaxStatus is the highest status that HTTP can carry.
const MaxStatus = 999

// A Result is what a tool answers, in REA's shape.
type Result struct {
	Status int
	Body   evidence.Body
	// Replay and State are nil if the server does not give them.
	Replay *Replay
	State  *State
	// Plain leaves both out of the JSON. A binary or cut body is then marked by members of the result itself.
	Plain bool
}

// Replay describes the recording that an answer used, if only for its envelope.
type Replay struct {
	EvidenceID           string  `json:"evidence_id"`
	RecordOrdinal        int     `json:"record_ordinal"`
	RecordedPath         string  `json:"recorded_path"`
	RecordedQuery        *string `json:"recorded_query"`
	RecordedLineCut      bool    `json:"recorded_line_truncated"`
	ExactMatch           bool    `json:"exact_match"`
	BodyRecorded         bool    `json:"body_recorded"`
	BodyEncoding         string  `json:"body_encoding"`
	Truncated            bool    `json:"truncated"`
	ContentTypeTruncated bool    `json:"content_type_truncated"`
}

// State says how an answer came about.
type State struct {
	// Source is "state" or "recording".
	Source     string `json:"source"`
	Reason     string `json:"reason,omitempty"`
	View       string `json:"view,omitempty"`
	Type       string `json:"type,omitempty"`
	Collection string `json:"collection,omitempty"`
	ID         string `json:"id,omitempty"`
}

// Cut shortens a body to the replay limit, at a character's boundary.
func (r *Result) Cut() {
	if len(r.Body.Text) <= ReplayLimit {
		return
	}
	end := ReplayLimit
	if r.Body.Kind != evidence.BinaryBody {
		r.Body.Kind = evidence.CutBody
		for end > 0 && !utf8.RuneStart(r.Body.Text[end]) {
			end--
		}
	}
	r.Body.Text, r.Body.JSON, r.Replay.Truncated = r.Body.Text[:end], jsonview.Value{}, true
}

// JSON writes the result, with a JSON body as it is spelled. It fills in what Replay says of the body.
func (r *Result) JSON() []byte {
	out := strconv.AppendInt([]byte(`{"status":`), int64(r.Status), 10)
	if r.Body.MediaType == "" {
		out = append(out, `,"content_type":null`...)
	} else {
		out = jsonview.AppendQuoted(append(out, `,"content_type":`...), r.Body.MediaType)
	}
	var b jsonview.Builder
	writeBody(&b, r.Body)
	out = append(append(out, `,"body":`...), b.Finish().Raw()...)
	if r.Plain {
		return r.endPlain(out)
	}
	if replay := r.Replay; replay != nil {
		replay.BodyRecorded = r.Body.Kind != evidence.UnrecordedBody
		replay.Truncated = replay.Truncated || r.Body.Kind == evidence.CutBody
		replay.BodyEncoding = "utf-8"
		if r.Body.Kind == evidence.BinaryBody {
			replay.BodyEncoding = "base64"
		}
		out = appendMember(out, "replay", replay)
	}
	if r.State != nil {
		out = appendMember(out, "state", r.State)
	}
	return append(out, '}')
}

func (r *Result) endPlain(out []byte) []byte {
	if r.Body.Kind == evidence.BinaryBody {
		out = appendMember(out, "body_encoding", "base64")
	}
	if r.Body.Kind == evidence.CutBody || r.Replay != nil && r.Replay.Truncated {
		out = appendMember(out, "truncated", true)
	}
	return append(out, '}')
}

func appendMember(out []byte, name string, value any) []byte {
	text, _ := json.Marshal(value) // it holds only strings, integers and booleans
	return append(append(out, `,"`+name+`":`...), text...)
}

// ReadResult reads any server's result. kind is the body's, if the server said it.
func ReadResult(v jsonview.Value, kind string) (Result, error) {
	if v.Kind() != jsonview.Object {
		return Result{}, fmt.Errorf("it is %s, not an object with a status and a body", spellTypes([]string{v.Kind().String()}))
	}
	status, isInteger := v.Get("status").Int()
	if !isInteger || status < http.StatusContinue || status > MaxStatus {
		return Result{}, errors.New("its status is not an HTTP status")
	}
	r := Result{Status: int(status)}
	if replay := v.Get("replay"); replay.Kind() == jsonview.Object {
		ordinal, cited := replay.Get("record_ordinal").Int()
		if !cited {
			ordinal = -1
		}
		r.Replay = &Replay{
			RecordOrdinal: int(ordinal), ExactMatch: replay.Get("exact_match").Raw() == "true",
			BodyRecorded: replay.Get("body_recorded").Raw() != "false", BodyEncoding: textOf(replay.Get("body_encoding")),
			Truncated: replay.Get("truncated").Raw() == "true",
		}
	}
	if state := v.Get("state"); state.Kind() == jsonview.Object {
		r.State = &State{Source: textOf(state.Get("source")), View: textOf(state.Get("view")), ID: textOf(state.Get("id"))}
	}
	var err error
	r.Body, err = r.readBody(v, kind)
	return r, err
}

func textOf(v jsonview.Value) string {
	if v.Kind() != jsonview.String && v.Kind() != jsonview.Number {
		return ""
	}
	return v.Text()
}

func (r *Result) readBody(result jsonview.Value, kind string) (evidence.Body, error) {
	v, mediaType := result.Get("body"), textOf(result.Get("content_type"))
	replay, body := r.Replay, evidence.Body{MediaType: mediaType}
	if replay == nil {
		replay = &Replay{
			BodyRecorded: kind != kindNames[evidence.UnrecordedBody], BodyEncoding: textOf(result.Get("body_encoding")),
			Truncated: result.Get("truncated").Raw() == "true",
		}
	}
	isJSON := v.Exists() && kind == kindNames[evidence.JSONBody]
	switch {
	case !isJSON && v.Kind() <= jsonview.Null:
		if !replay.BodyRecorded {
			body.Kind = evidence.UnrecordedBody
		}
		return body, nil
	case isJSON || v.Kind() != jsonview.String:
		return asJSON(v, mediaType), nil
	case replay.BodyEncoding == "base64":
		decoded, err := base64.StdEncoding.DecodeString(v.Text())
		if err != nil {
			return body, errors.New("its body is not base64")
		}
		body = evidence.NewBody(mediaType, string(decoded))
	default:
		body = evidence.NewBody(mediaType, v.Text())
		// Under a JSON type, a string that holds no object or array is more likely a JSON string than broken JSON.
		holdsJSON := slices.Contains([]jsonview.Kind{jsonview.Object, jsonview.Array}, body.JSON.Kind())
		saysJSON := strings.Contains(mediaType, "json") && evidence.IsJSONLike(mediaType)
		if kind == "" && saysJSON && body.Text != "" && !holdsJSON && !replay.Truncated {
			return asJSON(v, mediaType), nil
		}
	}
	if replay.Truncated {
		body.Kind, body.JSON = evidence.CutBody, jsonview.Value{}
	}
	return body, nil
}

// asJSON indexes v anew, so that it is a root and has no key.
func asJSON(v jsonview.Value, mediaType string) evidence.Body {
	body := evidence.NewBody("application/json", v.Raw())
	body.MediaType = mediaType
	return body
}
