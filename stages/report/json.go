package report

import "io"

// WriteJSON writes the report as indented JSON, which ReadJSON reads back.
func (r *Report) WriteJSON(w io.Writer) error {
	e := &encoder{w: w, out: append(make([]byte, 0, 2*flushAt), '{'), depth: 1, empty: true}
	e.string("status", r.Status)
	e.environment(&r.Environment)
	e.reflected("summary", r.Summary)
	list(e, "tools", r.Tools, (*encoder).tool)
	list(e, "probes", r.Probes, (*encoder).probe)
	e.int("format_version", r.FormatVersion)
	e.judge(&r.Judge)
	list(e, "causes", r.Causes, (*encoder).cause)
	list(e, "excused", r.Excused, (*encoder).excused)
	e.stringsIfAny("unpaired", r.Unpaired)
	e.stringIfSet("command", r.Command)
	e.stringIfSet("live_name", r.LiveName)
	if r.Shard != nil {
		e.reflected("shard", r.Shard)
	}
	if r.Gates != nil {
		e.reflected("gates", r.Gates)
	}
	listIfAny(e, "checks", r.Checks, (*encoder).checked)
	listIfAny(e, "notes", r.Notes, (*encoder).cause)
	if len(r.Grades) > 0 {
		e.reflected("grades", r.Grades)
	}
	e.close('}')
	e.out = append(e.out, '\n')
	e.flush()
	return e.err
}

func (e *encoder) environment(env *Environment) {
	e.open("environment", '{')
	e.string("name", env.Name)
	e.string("manifest_evidence_id", env.ManifestID)
	e.string("evidence_id", env.EvidenceID)
	e.string("state", env.State)
	e.stringIfSet("rules", env.Rules)
	e.stringIfSet("rules_sha256", env.RulesSHA256)
	e.stringIfSet("origin", env.Origin)
	e.close('}')
}

func (e *encoder) judge(j *Judge) {
	e.open("judge", '{')
	e.bool("strict", j.Strict)
	stringList(e, "passes", j.Passes)
	stringList(e, "ignore", j.Ignore)
	stringList(e, "noise", j.Noise)
	e.int("max_body", j.MaxBody)
	e.stringsIfAny("checks", j.Checks)
	e.stringsIfAny("stages", j.Stages)
	e.stringsIfAny("pass_docs", j.PassDocs)
	e.close('}')
}

func (e *encoder) tool(t *Tool) {
	e.open("", '{')
	e.string("tool", t.Tool)
	e.int("steps", t.Steps)
	e.int("equal", t.Equal)
	e.close('}')
}

func (e *encoder) probe(p *Probe) {
	e.open("", '{')
	e.string("label", p.Label)
	e.string("evidence_id", p.EvidenceID)
	e.int("steps", p.Steps)
	e.int("equal", p.Equal)
	e.int("ids_mapped", p.IDsMapped)
	e.int("id_conflicts", p.IDConflicts)
	e.normalised(&p.Normalised)
	list(e, "results", p.Results, (*encoder).step)
	list(e, "unobserved", p.Unobserved, (*encoder).unobserved)
	if p.BrowserTraffic > 0 {
		e.int("browser_traffic", p.BrowserTraffic)
	}
	e.int("unverified", p.Unverified)
	list(e, "excused", p.Excused, (*encoder).excused)
	list(e, "causes", p.Causes, (*encoder).cause)
	listIfAny(e, "leftovers", p.Leftovers, (*encoder).leftover)
	e.stringIfSet("failure", p.Failure)
	e.stringIfSet("other_evidence_id", p.OtherID)
	listIfAny(e, "id_map", p.IDMap, (*encoder).idPair)
	listIfAny(e, "checks", p.Checks, (*encoder).checked)
	listIfAny(e, "notes", p.Notes, (*encoder).cause)
	if len(p.Doubts) > 0 {
		e.reflected("doubts", p.Doubts)
	}
	e.close('}')
}

func (e *encoder) normalised(n *Normalised) {
	e.open("normalised", '{')
	e.int("ids", n.IDs)
	e.int("clocks", n.Clocks)
	e.int("generated", n.Generated)
	e.int("large_bodies", n.LargeBodies)
	e.int("unobserved_bodies", n.UnobservedBodies)
	e.close('}')
}

func (e *encoder) step(s *Step) {
	e.open("", '{')
	e.call(s.Ordinal, s.Method, s.Path)
	e.int("live_status", s.LiveStatus)
	if s.Tool == nil {
		e.null("tool")
	} else {
		e.string("tool", *s.Tool)
	}
	if s.EnvStatus == nil {
		e.null("env_status")
	} else {
		e.int("env_status", *s.EnvStatus)
	}
	e.bool("equal", s.Equal)
	e.bool("equal_ignoring_order", s.EqualIgnoringOrder)
	stringList(e, "categories", s.Categories)
	list(e, "differences", s.Differences, (*encoder).listedDifference)
	e.int("differences_total", s.DifferencesTotal)
	e.int("differences_omitted", s.DifferencesOmitted)
	e.bool("differences_truncated", s.DifferencesTruncated)
	stringList(e, "ignored_query", s.IgnoredQuery)
	if s.Follows != nil {
		e.int("follows", *s.Follows)
	}
	if s.Details != nil {
		e.details(s.Details)
	}
	listIfAny(e, "notes", s.Notes, (*encoder).listedDifference)
	if s.NotesOmitted != 0 {
		e.int("notes_omitted", s.NotesOmitted)
	}
	e.stringIfSet("grade", string(s.Grade))
	e.stringsIfAny("grade_reasons", s.GradeReasons)
	e.stringIfSet("query", s.Query)
	e.close('}')
}

func (e *encoder) call(ordinal int, method, path string) {
	e.int("ordinal", ordinal)
	e.string("method", method)
	e.string("path", path)
}

func (e *encoder) difference(name string, d *Difference) {
	e.open(name, '{')
	e.string("category", string(d.Category))
	e.string("pointer", d.Pointer)
	e.stringIfSet("live", d.Live)
	e.stringIfSet("env", d.Env)
	e.stringIfSet("message", d.Message)
	e.close('}')
}

func (e *encoder) listedDifference(d *Difference) { e.difference("", d) }

func (e *encoder) checked(c *Checked) {
	e.open("", '{')
	e.string("check", c.Check)
	e.int("steps", c.Steps)
	e.int("differences", c.Differences)
	e.int("notes", c.Notes)
	e.int("ignored", c.Ignored)
	e.close('}')
}

func (e *encoder) unobserved(u *Unobserved) {
	e.open("", '{')
	e.int("ordinal", u.Ordinal)
	e.string("reason", u.Reason)
	e.close('}')
}

func (e *encoder) leftover(l *Leftover) {
	e.open("", '{')
	e.call(l.Ordinal, l.Method, l.Path)
	e.close('}')
}

func (e *encoder) excused(x *Excused) {
	e.open("", '{')
	e.string("by", x.By)
	e.int("count", x.Count)
	e.close('}')
}

func (e *encoder) cause(c *Cause) {
	e.open("", '{')
	e.string("tool", c.Tool)
	e.string("category", string(c.Category))
	e.string("pointer", c.Pointer)
	e.int("steps", c.Steps)
	e.int("knock_on", c.KnockOn)
	e.open("example", '{')
	e.string("probe", c.Example.Probe)
	e.call(c.Example.Ordinal, c.Example.Method, c.Example.Path)
	e.difference("difference", &c.Example.Difference)
	e.close('}')
	e.close('}')
}

func (e *encoder) details(d *Details) {
	e.open("details", '{')
	e.request("request", &d.Request)
	e.request("translated", &d.Translated)
	e.body("live", &d.Live)
	e.body("env", &d.Env)
	list(e, "marks", d.Marks, (*encoder).mark)
	e.close('}')
}

func (e *encoder) request(name string, r *Request) {
	e.open(name, '{')
	e.string("path", r.Path)
	e.stringIfSet("query", r.Query)
	e.body("body", &r.Body)
	e.close('}')
}

func (e *encoder) body(name string, b *Body) {
	e.open(name, '{')
	e.string("kind", b.Kind)
	e.stringIfSet("text", b.Text)
	e.int("bytes", b.Bytes)
	e.close('}')
}

func (e *encoder) mark(m *Mark) {
	e.open("", '{')
	e.string("live", m.Live)
	e.string("env", m.Env)
	e.string("category", string(m.Category))
	e.stringIfSet("excused_by", m.ExcusedBy)
	if m.Unverified {
		e.bool("unverified", true)
	}
	e.close('}')
}

func (e *encoder) idPair(p *IDPair) {
	e.open("", '{')
	e.string("collection", p.Collection)
	e.string("live", p.Live)
	e.string("env", p.Env)
	e.close('}')
}
