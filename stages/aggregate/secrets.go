package aggregate

import (
	"sync"

	"github.com/sourcegraph/conc/iter"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/internal/idmap"
	"github.com/fidelity/fidelity/stages/internal/secret"
	"github.com/fidelity/fidelity/stages/internal/show"
	"github.com/fidelity/fidelity/stages/report"
	"github.com/fidelity/fidelity/stages/step"
)

// Secrets gathers the credentials that the probes of one run name, so that what one names is masked in all.
// The zero Secrets is ready. It is safe for concurrent use.
type Secrets struct {
	// Jobs is how many probes Mask works on at once. Zero means every core.
	Jobs int

	mu     sync.Mutex
	values secret.Values
}

func (s *Secrets) add(values *secret.Values) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.values.Add(values.List()...)
}

// Mask ends a run. It masks the probes' credentials, and those in the environment's own captures, in the run's probes
// and noise rules, and in its error, which it returns. Only then does it cut long values short. The report may be nil.
func (s *Secrets) Mask(env step.Environment, r *report.Report, err error) error {
	if recorded, ok := env.(step.Recorded); ok {
		s.add(secret.In(recorded.Captures()...))
	}
	masker := s.values.Masker()
	if r != nil {
		masker.All(r.Judge.Noise)
		iter.Iterator[report.Probe]{MaxGoroutines: max(s.Jobs, 0)}.ForEach(r.Probes, func(p *report.Probe) {
			masker.All(p)
			shorten(p, show.Style{Strict: r.Judge.Strict}, masker)
		})
	}
	return masker.Error(err)
}

// mask hides the values that either side of a probe named as credentials, wherever else they show: in a later path,
// or under a harmless name.
func (t *totals) mask(out *report.Probe, probe *step.Finished) {
	found := findSecrets(probe)
	if len(found.List()) > 0 {
		t.addPartners(found)
	}
	masker := found.Masker()
	masker.All(out)
	if t.Secrets != nil {
		t.Secrets.add(found)
	} else {
		shorten(out, show.Style{Strict: probe.Strict}, masker)
	}
}

// shorten gives each long value of a masked probe its last cut.
func shorten(p *report.Probe, style show.Style, known *secret.Masker) {
	for i := range p.Results {
		for _, list := range [...][]report.Difference{p.Results[i].Differences, p.Results[i].Notes} {
			for j := range list {
				style.Shorten(&list[j], known)
			}
		}
	}
	for _, causes := range [...][]report.Cause{p.Causes, p.Notes} {
		for i := range causes {
			style.Shorten(&causes[i].Example.Difference, known)
		}
	}
	for i, doubt := range p.Doubts {
		d := report.Difference{Category: report.Value, Live: doubt.Live, Env: doubt.Env}
		style.Shorten(&d, known)
		p.Doubts[i].Live, p.Doubts[i].Env = d.Live, d.Env
	}
}

func findSecrets(probe *step.Finished) *secret.Values {
	found := secret.In(probe.Capture)
	f := secret.Finder{Values: found}
	if recorded, ok := probe.Session.(step.Recorded); ok {
		for _, other := range recorded.Captures() {
			findInOther(f, other.Records, probe.Capture.Records)
			f.Headers(other)
		}
		return found
	}
	for _, s := range probe.Steps {
		if s.Call.Request.Query != s.Record.Request.Query || s.Call.Request.Body.Text != s.Record.Request.Body.Text {
			f.Request(&s.Call.Request) // It has the other side's tokens.
		}
		f.Answer(unlessSame(s.Answer.Body, s.Record.Response), s.Answer.Headers)
	}
	return found
}

// findInOther searches the whole of a second recording, since a call that had no partner may name a credential too.
func findInOther(f secret.Finder, other, live []evidence.Record) {
	for i := range other {
		record := other[i]
		if i < len(live) {
			record.Request.Body = unlessSame(record.Request.Body, live[i].Request.Body)
			record.Response = unlessSame(record.Response, live[i].Response)
		}
		f.Record(&record)
	}
}

// unlessSame spares the search a body that it has seen.
func unlessSame(body, searched evidence.Body) evidence.Body {
	if body.Text == searched.Text {
		return evidence.Body{}
	}
	return body
}

// addPartners adds what the id map pairs with a credential, which is the other side's own.
func (t *totals) addPartners(found *secret.Values) {
	for _, m := range t.idMaps() {
		for _, pair := range m.Pairs {
			if found.Has(pair.Live) && secret.IsDistinctive(pair.Live) || found.Has(pair.Env) && secret.IsDistinctive(pair.Env) {
				found.Add(pair.Live, pair.Env)
			}
		}
	}
}

func (t *totals) idMaps() []*idmap.Map {
	all := t.memory.Strict.Maps()
	for _, c := range t.memory.Collections.All() {
		all = append(all, &c.Map)
	}
	return all
}
