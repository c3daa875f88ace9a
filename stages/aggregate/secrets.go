package aggregate

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/judge"
	"github.com/fidelity/fidelity/stages/internal/secret"
	"github.com/fidelity/fidelity/stages/report"
	"github.com/fidelity/fidelity/stages/step"
)

// knownSecrets is the values that a probe showed under a credential's name. They are masked wherever else they show
// too: in a later path, or under a harmless name.
type knownSecrets map[string]bool

func (k knownSecrets) add(value string) {
	if len(value) >= judge.MinSecretLength {
		k[value] = true
	}
}

// addStep collects from the request, and from an answer that the judge may not have walked whole.
func (k knownSecrets) addStep(s *step.Judged) {
	request := &s.Record.Request
	k.addForm(request.Query)
	if k.addJSON(request.Body.JSON); request.Body.Kind == evidence.TextBody {
		k.addForm(request.Body.Text)
	}
	if s.LeftOut != "" || slices.ContainsFunc(s.Differences, func(d step.Difference) bool { return d.ExcusedBy == "" }) {
		k.addJSON(s.Record.Response.JSON)
		k.addJSON(s.Answer.Body.JSON)
	}
}

func (k knownSecrets) addForm(form string) {
	if len(form) <= judge.MinSecretLength {
		return
	}
	for _, pair := range evidence.ParseQuery(form) {
		if len(pair.Value) >= judge.MinSecretLength && secret.IsName(pair.Name) {
			k.add(pair.Value)
		}
	}
}

func (k knownSecrets) addJSON(v jsonview.Value) {
	for child := v.First(); child.Exists(); child = child.Next() {
		if child.Kind() != jsonview.String {
			k.addJSON(child)
		} else if len(child.Raw()) >= judge.MinSecretLength && secret.IsName(child.Key()) {
			k.add(child.Text())
		}
	}
}

// mask rewrites every recorded text of a probe's report.
func (k knownSecrets) mask(p *report.Probe) {
	if len(k) == 0 {
		return
	}
	scrub := k.scrubber()
	for i := range p.Results {
		s := &p.Results[i]
		if scrub(&s.Path); s.Tool != nil {
			scrub(s.Tool)
		}
		for j := range s.Differences {
			scrub(&s.Differences[j].Pointer, &s.Differences[j].Live, &s.Differences[j].Env)
		}
		if d := s.Details; d != nil {
			scrub(&d.Request.Path, &d.Request.Query, &d.Request.Body.Text, &d.Live.Text)
			scrub(&d.Translated.Path, &d.Translated.Query, &d.Translated.Body.Text, &d.Env.Text)
			for j := range d.Marks {
				scrub(&d.Marks[j].Live, &d.Marks[j].Env)
			}
		}
	}
	for i := range p.Causes {
		c := &p.Causes[i]
		scrub(&c.Tool, &c.Pointer, &c.Example.Path, &c.Example.Difference.Pointer, &c.Example.Difference.Live, &c.Example.Difference.Env)
	}
	for i := range p.Leftovers {
		scrub(&p.Leftovers[i].Path)
	}
	for i := range p.IDMap {
		scrub(&p.IDMap[i].Collection, &p.IDMap[i].Live, &p.IDMap[i].Env)
	}
}

// scrubber returns a function that masks the secrets in texts, and the start of one where a short value was cut.
func (k knownSecrets) scrubber() func(...*string) {
	const telling = 6 // so much of a secret's start is worth hiding
	values := slices.SortedFunc(maps.Keys(k), func(a, b string) int { return cmp.Or(len(b)-len(a), cmp.Compare(a, b)) })
	pairs, starts := make([]string, 0, 2*len(values)), map[string]bool{}
	for _, value := range values {
		pairs, starts[value[:telling]] = append(pairs, value, secret.Mask, strings.ToLower(value), secret.Mask), true // a tool's name is in lower case
	}
	replacer := strings.NewReplacer(pairs...)
	return func(texts ...*string) {
		for _, text := range texts {
			*text = replacer.Replace(*text)
			kept, wasCut := strings.CutSuffix(*text, "…")
			for i := 0; wasCut && i+telling <= len(kept); i++ {
				if starts[kept[i:i+telling]] && slices.ContainsFunc(values, func(v string) bool { return strings.HasPrefix(v, kept[i:]) }) {
					*text, wasCut = kept[:i]+secret.Mask+"…", false
				}
			}
		}
	}
}
