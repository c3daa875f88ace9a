package secret

import (
	"encoding/csv"
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/scalar"
)

// Values is the credentials that recordings name, in the order found. The zero Values is empty.
type Values struct {
	list []string
	has  map[string]bool
}

// List returns the values. The caller must not change it.
func (s *Values) List() []string { return s.list }

// Has reports whether a value is one of them.
func (s *Values) Has(value string) bool { return s.has[value] }

// Add keeps values that are known to be credentials.
func (s *Values) Add(values ...string) {
	for _, value := range values {
		if value == "" || s.has[value] {
			continue
		}
		if s.has == nil {
			s.has = map[string]bool{}
		}
		value = strings.Clone(value) // It must not keep its recording in memory.
		s.list, s.has[value] = append(s.list, value), true
	}
}

// In returns the credentials that captures name.
func In(captures ...*evidence.Capture) *Values {
	f := Finder{Values: new(Values)}
	for _, capture := range captures {
		for i := range capture.Records {
			f.Record(&capture.Records[i])
		}
		f.Headers(capture)
	}
	return f.Values
}

// A Finder adds to Values the credentials that are named in what it is shown.
type Finder struct {
	*Values
	// answering says that an answer is being searched, where a credential's name may have an ordinary value.
	answering bool
}

// Record searches a call and its answer.
func (f Finder) Record(r *evidence.Record) {
	f.Request(&r.Request)
	f.Answer(r.Response, r.Headers)
}

// Headers searches the keys and the cookies that a capture's calls carried. An error may repeat one.
func (f Finder) Headers(capture *evidence.Capture) {
	for _, h := range capture.CredentialHeaders() {
		switch {
		case endsIn(h.Name, "cookie"):
			f.inCookies(h.Value)
		case IsName(h.Name) && !isCursor(h.Name) && IsDistinctive(h.Value):
			f.found(h.Value)
		}
	}
}

func (f Finder) inCookies(header string) {
	for cookie := range strings.FieldsFuncSeq(header, func(r rune) bool { return r == ';' || r == '\n' }) {
		name, value, _ := strings.Cut(strings.TrimSpace(cookie), "=")
		if IsCredentialCookie(name) && looksIssued(value) && IsDistinctive(value) {
			f.Add(evidence.DecodeSegment(strings.Trim(value, `"`)))
		}
	}
}

// Request searches a path, a query and a body.
func (f Finder) Request(r *evidence.Request) {
	f.inText(r.Path)
	if hasStem(r.Query) {
		f.inQuery(r.Query)
	}
	f.inBody(r.Body)
	f.inVariables(r.Body.JSON)
}

// inQuery searches a query, which gives its first value as surely as it gives those after an "&".
func (f Finder) inQuery(query string) { f.inText("?" + query) }

// Answer searches a body and headers.
func (f Finder) Answer(body evidence.Body, headers []evidence.Header) {
	for _, header := range headers {
		f.inText(header.Value)
	}
	f.answering = true
	if body.Kind == evidence.TextBody || body.Kind == evidence.CutBody {
		var code string
		code, body.Text = splitCode(body.MediaType, body.Text)
		f.inCode(code)
	}
	f.inBody(body)
}

// Text searches JSON or prose, as an agent's transcript holds.
func (f Finder) Text(text string) {
	f.answering = true
	if v, err := jsonview.Parse(text); err == nil {
		f.inJSON(v, unnamed)
	} else {
		f.inText(text)
	}
}

func (f Finder) inBody(body evidence.Body) {
	switch {
	case body.Kind == evidence.JSONBody:
		f.inJSON(body.JSON, unnamed)
	case body.Kind == evidence.BinaryBody && !strings.HasPrefix(body.MediaType, "multipart/"):
	case strings.Contains(body.MediaType, "urlencoded"):
		f.inQuery(body.Text)
	case strings.Contains(body.MediaType, "csv"):
		f.inColumns(body.Text)
		f.inText(body.Text)
	default:
		f.inText(body.Text)
	}
}

// inColumns searches the columns of a CSV text whose headings are credentials' names.
func (f Finder) inColumns(text string) {
	rows := csv.NewReader(strings.NewReader(strings.TrimPrefix(text, "\ufeff")))
	rows.LazyQuotes, rows.FieldsPerRecord = true, -1
	headings, err := rows.Read()
	var columns []int
	for i, heading := range headings {
		if IsName(heading) && !isCursor(heading) {
			columns = append(columns, i)
		}
	}
	for err == nil && len(columns) > 0 {
		var row []string
		row, err = rows.Read()
		for _, i := range columns {
			if i >= len(row) {
				break
			}
			word, _ := lastWord(headings[i])
			if !among(lastWords, word) || scalar.LooksRandomAlone(row[i]) { // A column "pass" may hold dates.
				f.found(row[i])
			}
		}
	}
}

// A place is how a value in JSON stands to a credential's name.
type place uint8

const (
	unnamed place = iota
	// named is the value of a member with such a name, or an element of it.
	named
	// inside is deeper in an object with such a name, as in {"secrets": {"STRIPE": …}}.
	inside
	// nearName is under a name that may also hold counts, words and colours, such as "tokens" or "api_key_v2", or after a
	// credential's name in an array.
	nearName
)

// placeOf returns the place of a member of an object that is at outer.
func placeOf(outer place, object, member jsonview.Value) place {
	key := member.Key()
	switch {
	case mayBeName(key) && IsMember(object, member) && !isCursor(key):
		return named
	case outer == unnamed && (key == "tokens" || member.IsScalar() && startsWithName(key)):
		return nearName
	case outer == unnamed || describes(key):
		return unnamed
	case outer == nearName:
		return nearName
	}
	return inside
}

// longestRow bounds the containers that are first searched whole for a stem, since each level reads its bytes again.
const longestRow = 2 << 10

func (f Finder) inJSON(v jsonview.Value, at place) {
	kind, raw := v.Kind(), v.Raw()
	if at == unnamed && (kind == jsonview.String || len(raw) <= longestRow) && !hasStem(raw) {
		return
	}
	if kind == jsonview.String {
		f.inString(v, at)
		return
	}
	var previous jsonview.Value
	for child := v.First(); child.Exists(); previous, child = child, child.Next() {
		switch {
		case child.Kind() < jsonview.String:
		case kind == jsonview.Array && at == unnamed && isNameAndValue(previous, child):
			f.inJSON(child, nearName)
		case kind == jsonview.Array:
			f.inJSON(child, at)
		default:
			f.inJSON(child, placeOf(at, v, child))
		}
	}
}

// isNameAndValue reports whether two elements in a row may be a credential's name and its value.
//
//	["--password", "k7Vm…"] and ["X-Api-Key", "k7Vm…"]
func isNameAndValue(first, second jsonview.Value) bool {
	return first.Kind() == jsonview.String && second.Kind() == jsonview.String && isSureName(first.Text())
}

func (f Finder) inString(v jsonview.Value, at place) {
	text := v.Text()
	if at == named || at == inside && mayBeHeld(v.Key(), text) || at == nearName && isPlainlyRandom(text) {
		f.found(text)
	}
	f.inText(text)
}

// inText takes a value that may be prose or code, as in "token: expired", only if it looks like a credential.
func (f Finder) inText(text string) {
	for at := range spans(text) {
		value := text[at.from:at.to]
		switch {
		case isCursor(at.name):
		case at.kind == nested:
			f.inQuery(evidence.DecodeSegment(value))
		case at.kind == login:
			f.found("Basic " + value)
		case at.kind == inProse && !looksRandomAlone(at.value(text)): // "The password is argon2id hashed"
		case at.kind == bracketed:
			f.inBrackets(value)
		case at.kind != loose || looksIssued(strings.TrimRight(value, looseEnd)):
			f.found(at.value(text))
		}
	}
}

func (f Finder) inBrackets(text string) {
	if v, err := jsonview.Parse(text); err == nil {
		f.inJSON(v, named)
	}
}

// inVariables finds the variables that a GraphQL document gives to an argument with a credential's name.
//
//	{"query": "mutation ($p: String) { login(password: $p) }", "variables": {"p": …}}
func (f Finder) inVariables(request jsonview.Value) {
	if request.Kind() == jsonview.Array { // a batch
		for _, one := range request.Elements() {
			f.inVariables(one)
		}
		return
	}
	variables := request.Get("variables")
	if !variables.Exists() {
		return
	}
	for _, match := range variableUse.FindAllStringSubmatch(request.Get("query").Text(), -1) {
		if IsName(match[1]) && !isCursor(match[1]) {
			f.inJSON(variables.Get(match[2]), named)
		}
	}
}

// inCode takes only what is quoted and looks random, since most that follows "token =" in a script is more script.
func (f Finder) inCode(code string) {
	for at := range spans(code) {
		value := code[at.from:at.to]
		isQuoted := at.to < len(code) && strings.IndexByte("\"'`&\\@", code[at.to]) >= 0
		if isQuoted && !isCursor(at.name) && looksDrawn(value) {
			f.found(value)
		}
	}
}

// found keeps a value that stood under a credential's name, or the parts of it that are the credential.
func (f Finder) found(value string) {
	if f.Has(value) || f.answering && isOrdinary(value) {
		return
	}
	if scheme, token, ok := strings.Cut(value, " "); ok && isScheme(scheme) && IsDistinctive(token) {
		_, password, _ := strings.Cut(basicLogin(token), ":")
		f.Add(token, password)
		return
	}
	f.Add(value)
	if !strings.Contains(strings.TrimRight(value, "="), "=") {
		return
	}
	for cookie := range strings.SplitSeq(value, ";") { // sid=8f3a91c0e7; theme=dark
		name, content, _ := strings.Cut(strings.TrimSpace(cookie), "=")
		if looksIssued(content) && IsDistinctive(content) && !slices.Contains(cookieSettings, strings.ToLower(name)) {
			f.Add(content)
		}
	}
}
