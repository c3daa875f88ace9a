package formats

import (
	"cmp"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
)

// A span is an OpenTelemetry span, whichever envelope it came in.
type span struct {
	record
	trace, id, parentID string
	parent              *span
	start, end          uint64 // nanoseconds
	attributes          map[string]jsonview.Value
	// agent and conversation are the span's own, or else its nearest ancestor's.
	agent, conversation string
}

func (s *span) attribute(key string) string { return text(s.attributes[key]) }

func isTrace(r record) bool {
	return r.Get("resourceSpans").Exists() || r.Get("batches").Exists() || r.Get("data").Index(0).Get("spans").Exists()
}

// readSpans returns the spans of all the envelopes, by start time. A span that was exported twice counts once.
func readSpans(f *file, envelopes []record) []*span {
	var spans []*span
	for _, e := range envelopes {
		for _, resource := range f.objects(e, either(e.Get("resourceSpans"), e.Get("batches"))) {
			for _, scope := range f.objects(resource, either(resource.Get("scopeSpans"), resource.Get("instrumentationLibrarySpans"))) {
				for _, r := range f.objects(scope, scope.Get("spans")) {
					spans = append(spans, otlpSpan(r))
				}
			}
		}
		for _, trace := range e.Get("data").Elements() {
			for _, r := range f.objects(e, trace.Get("spans")) {
				spans = append(spans, jaegerSpan(r))
			}
		}
	}
	slices.SortStableFunc(spans, func(a, b *span) int { return cmp.Compare(a.start, b.start) })
	return linkSpans(spans)
}

func otlpSpan(r record) *span {
	s := &span{
		record: r, trace: r.field("traceId"), id: r.field("spanId"), parentID: r.field("parentSpanId"),
		start: wholeNumber(r.field("startTimeUnixNano")), end: wholeNumber(r.field("endTimeUnixNano")),
		attributes: map[string]jsonview.Value{},
	}
	// Some libraries write a model's messages as events of its span.
	for _, event := range r.Get("events").Elements() {
		if name := text(event.Get("name")); name == "gen_ai.choice" {
			s.addAttributes(name+".", event)
		} else if strings.HasPrefix(name, "gen_ai.client.") {
			s.addAttributes("", event)
		}
	}
	s.addAttributes("", r.Value)
	return s
}

func (s *span) addAttributes(prefix string, holder jsonview.Value) {
	for _, attribute := range holder.Get("attributes").Elements() {
		value := attribute.Get("value")
		plain := value.Get("stringValue")
		if !plain.Exists() {
			var b jsonview.Builder
			buildPlain(&b, value)
			plain = b.Finish()
		}
		s.attributes[prefix+text(attribute.Get("key"))] = plain
	}
}

// buildPlain writes one of OTLP's typed values as plain JSON.
func buildPlain(b *jsonview.Builder, typed jsonview.Value) {
	switch value := typed.First(); value.Key() {
	case "arrayValue":
		b.BeginArray()
		for _, element := range value.Get("values").Elements() {
			buildPlain(b, element)
		}
		b.End()
	case "kvlistValue":
		b.BeginObject()
		for _, member := range value.Get("values").Elements() {
			b.Key(text(member.Get("key")))
			buildPlain(b, member.Get("value"))
		}
		b.End()
	case "":
		b.Null()
	case "intValue", "doubleValue": // OTLP writes 64-bit integers as strings
		if number, _ := jsonview.Parse(value.Text()); number.Kind() == jsonview.Number {
			value = number
		}
		b.Value(value)
	default:
		b.Value(value)
	}
}

func jaegerSpan(r record) *span {
	const microsecond = 1000
	s := &span{
		record: r, trace: r.field("traceID"), id: r.field("spanID"), parentID: r.field("parentSpanID"),
		start: wholeNumber(r.field("startTime")) * microsecond, attributes: map[string]jsonview.Value{},
	}
	s.end = s.start + wholeNumber(r.field("duration"))*microsecond
	for _, reference := range r.Get("references").Elements() {
		if s.parentID == "" || text(reference.Get("refType")) == "CHILD_OF" {
			s.parentID = text(reference.Get("spanID"))
		}
	}
	for _, tag := range r.Get("tags").Elements() {
		s.attributes[text(tag.Get("key"))] = tag.Get("value")
	}
	return s
}

// wholeNumber reads a time exactly, also where a tool has rewritten it with an exponent.
func wholeNumber(digits string) uint64 {
	if n, err := strconv.ParseUint(digits, 10, 64); err == nil {
		return n
	}
	const longest, precision = 40, 128 // characters, and bits of the mantissa
	if rough, err := strconv.ParseFloat(digits, 64); err != nil || !(rough >= 1) || len(digits) > longest {
		return 0
	}
	exact, _, err := big.ParseFloat(digits, 10, precision, big.ToNearestAway)
	if err != nil {
		return 0
	}
	n, _ := exact.Uint64()
	return n
}

// linkSpans drops repeated spans, joins each to its parent, and hands down what is inherited.
func linkSpans(spans []*span) []*span {
	type key struct{ trace, id string }
	byID := map[key]*span{}
	spans = slices.DeleteFunc(spans, func(s *span) bool {
		if earlier := byID[key{s.trace, s.id}]; earlier != nil && jsonview.Equal(earlier.Value, s.Value) {
			return true
		}
		byID[key{s.trace, s.id}] = s
		return false
	})
	const linking, linked = 1, 2
	state := map[*span]int{}
	var link func(*span)
	link = func(s *span) {
		if state[s] != 0 {
			return
		}
		state[s] = linking
		s.agent, s.conversation = s.attribute("gen_ai.agent.name"), s.attribute("gen_ai.conversation.id")
		if parent := byID[key{s.trace, s.parentID}]; parent != nil && s.parentID != "" && state[parent] != linking {
			link(parent)
			s.parent, s.agent, s.conversation = parent, cmp.Or(s.agent, parent.agent), cmp.Or(s.conversation, parent.conversation)
		}
		state[s] = linked
	}
	for _, s := range spans {
		link(s)
	}
	return spans
}
