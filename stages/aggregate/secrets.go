package aggregate

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/secret"
	"github.com/fidelity/fidelity/stages/report"
	"github.com/fidelity/fidelity/stages/step"
)

// knownSecrets is the values that a probe showed under a credential's name. They are masked wherever else they show
// too: in a later path, or under a harmless name.
type knownSecrets map[string]bool

func (k knownSecrets) add(value string) {
	if len(value) >= secret.MinValueLength {
		k[value] = true
	}
}

// addStep collects from the request, and from an answer that the judge may not have walked whole.
func (k knownSecrets) addStep(s *step.Judged) {
	k.addRequest(&s.Record.Request)
	if s.Call.Request.Query != s.Record.Request.Query || s.Call.Request.Body.Text != s.Record.Request.Body.Text {
		k.addRequest(&s.Call.Request) // It has the other side's tokens.
	}
	differs := slices.ContainsFunc(s.Differences, func(d step.Difference) bool { return d.ExcusedBy == "" })
	if differs || s.LeftOut != "" || len(s.Notes) > 0 {
		k.addJSON(s.Record.Response.JSON)
		k.addJSON(s.Answer.Body.JSON)
	}
}

func (k knownSecrets) addRequest(request *evidence.Request) {
	k.addForm(request.Query)
	k.addJSON(request.Body.JSON)
	if request.Body.Kind != evidence.TextBody {
		return
	}
	k.addForm(request.Body.Text)
	for _, field := range evidence.TokenFields(request.Body.Text) { // of a multipart form
		if secret.IsName(field.Name) {
			k.add(field.Value)
		}
	}
}

func (k knownSecrets) addForm(form string) {
	if len(form) <= secret.MinValueLength {
		return
	}
	for _, pair := range evidence.ParseQuery(form) {
		if len(pair.Value) >= secret.MinValueLength && secret.IsName(pair.Name) {
			k.add(pair.Value)
		}
	}
}

func (k knownSecrets) addJSON(v jsonview.Value) {
	for child := v.First(); child.Exists(); child = child.Next() {
		if child.Kind() != jsonview.String {
			k.addJSON(child)
		} else if len(child.Raw()) >= secret.MinValueLength && secret.IsName(child.Key()) {
			k.add(child.Text())
		}
	}
}

// mask rewrites every recorded text of a probe's report.
func (k knownSecrets) mask(p *report.Probe) {
	if len(k) == 0 {
		return
	}
	m := newMasker(k)
	for i := range p.Results {
		m.step(&p.Results[i])
	}
	m.causes(p.Causes)
	m.causes(p.Notes)
	for i := range p.Doubts {
		m.texts(&p.Doubts[i].Path, &p.Doubts[i].Pointer, &p.Doubts[i].Live, &p.Doubts[i].Env)
	}
	for i := range p.Leftovers {
		m.texts(&p.Leftovers[i].Path)
	}
	for i := range p.IDMap {
		pair := &p.IDMap[i]
		m.texts(&pair.Collection, &pair.Live, &pair.Env)
		if pair.Live == secret.Mask {
			pair.Env = secret.Mask // What stands for a credential is one.
		}
	}
}

// shortestStart is how much of a secret's start is worth hiding, where a short value was cut inside it.
const shortestStart = 6

// A masker hides some secrets in texts.
type masker struct {
	// values has the longest first, since one secret may hold another.
	values []string
	// starts holds the first shortestStart bytes of each.
	starts   map[string]bool
	replacer *strings.Replacer
}

func newMasker(secrets knownSecrets) *masker {
	longestFirst := func(a, b string) int { return cmp.Or(len(b)-len(a), cmp.Compare(a, b)) }
	m := &masker{values: slices.SortedFunc(maps.Keys(secrets), longestFirst), starts: map[string]bool{}}
	var pairs []string
	for _, value := range m.values {
		// A tool's name has it in lower case.
		pairs = append(pairs, value, secret.Mask, strings.ToLower(value), secret.Mask)
		m.starts[value[:shortestStart]] = true
	}
	m.replacer = strings.NewReplacer(pairs...)
	return m
}

func (m *masker) step(s *report.Step) {
	m.texts(&s.Path)
	if s.Tool != nil {
		m.texts(s.Tool)
	}
	for i := range s.Differences {
		m.difference(&s.Differences[i])
	}
	for i := range s.Notes {
		m.difference(&s.Notes[i])
	}
	for i := range s.GradeReasons {
		m.texts(&s.GradeReasons[i])
	}
	if d := s.Details; d != nil {
		m.texts(&d.Request.Path, &d.Request.Query, &d.Request.Body.Text, &d.Live.Text)
		m.texts(&d.Translated.Path, &d.Translated.Query, &d.Translated.Body.Text, &d.Env.Text)
		for i := range d.Marks {
			m.texts(&d.Marks[i].Live, &d.Marks[i].Env)
		}
	}
}

func (m *masker) causes(causes []report.Cause) {
	for i := range causes {
		c := &causes[i]
		m.texts(&c.Tool, &c.Pointer, &c.Example.Path)
		m.difference(&c.Example.Difference)
	}
}

func (m *masker) difference(d *report.Difference) { m.texts(&d.Pointer, &d.Live, &d.Env, &d.Message) }

func (m *masker) texts(texts ...*string) {
	for _, text := range texts {
		*text = m.hideCutStart(m.replacer.Replace(*text))
	}
}

// hideCutStart masks the start of a secret at the end of a value that was cut short.
func (m *masker) hideCutStart(text string) string {
	kept, wasCut := strings.CutSuffix(text, "…")
	if !wasCut {
		return text
	}
	for i := 0; i+shortestStart <= len(kept); i++ {
		startsWithRest := func(value string) bool { return strings.HasPrefix(value, kept[i:]) }
		if m.starts[kept[i:i+shortestStart]] && slices.ContainsFunc(m.values, startsWithRest) {
			return kept[:i] + secret.Mask + "…"
		}
	}
	return text
}
