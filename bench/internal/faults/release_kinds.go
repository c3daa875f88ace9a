package faults

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/fidelity/fidelity/evidence"
)

// ReleaseKinds lists every kind of fault that a release makes.
var ReleaseKinds = []ReleaseKind{
	{"a sent time a day off", eachField(sentTimeOff)},
	{"now as 1970", eachField(nowAs1970)},
	{"one fixed time changed", eachField(fixedTimeChanged)},
	{"two targets swapped", eachField(targetsSwapped)},
	{"a reference off by one", eachField(referenceOffByOne)},
	{"a wrong header", wrongHeaders},
}

var (
	isoTime   = regexp.MustCompile(`^"\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d`)
	epochTime = regexp.MustCompile(`^"?(1\d{9})(\d{3})?"?$`)
	digits    = regexp.MustCompile(`\d+`)
)

// timeOf reads a JSON value as a time, to the second and whatever its zone. write spells another time as it is spelt.
func timeOf(raw string) (t time.Time, write func(time.Time) string) {
	if start := isoTime.FindString(raw); start != "" {
		layout := `"` + time.DateOnly + start[len(`"`+time.DateOnly):][:1] + time.TimeOnly
		t, _ = time.Parse(layout, start) // The zero time is left alone.
		return t, func(other time.Time) string { return other.Format(layout) + raw[len(start):] }
	}
	if found := epochTime.FindStringSubmatch(raw); found != nil {
		seconds, _ := strconv.ParseInt(found[1], 10, 64)
		return time.Unix(seconds, 0), func(other time.Time) string {
			if other.Unix() == 0 {
				return digits.ReplaceAllString(raw, "0")
			}
			return strings.Replace(raw, found[1], strconv.FormatInt(other.Unix(), 10), 1)
		}
	}
	return t, nil
}

// changeTimes gives another time to each of a field's times that move picks.
func changeTimes(f field, move func(n node, t time.Time) (time.Time, bool)) map[string]string {
	wrong := map[string]string{}
	for _, n := range f.values {
		t, write := timeOf(n.Raw())
		if t.IsZero() {
			continue
		}
		if moved, ok := move(n, t); ok {
			wrong[n.Raw()] = write(moved)
		}
	}
	return wrong
}

func sentTimeOff(f field) map[string]string {
	return changeTimes(f, func(n node, t time.Time) (time.Time, bool) {
		toTheSecond := n.Text()[:min(len(n.Text()), len(time.DateTime))]
		sends := func(r evidence.Record) bool { return strings.Contains(r.Request.Body.Text, toTheSecond) }
		return t.AddDate(0, 0, -1), slices.ContainsFunc(f.probe.Records[:n.record+1], sends)
	})
}

func nowAs1970(f field) map[string]string {
	return changeTimes(f, func(n node, t time.Time) (time.Time, bool) {
		return time.Unix(0, 0).UTC(), f.probe.Records[n.record].Start.Sub(t).Abs() < time.Minute
	})
}

func fixedTimeChanged(f field) map[string]string {
	first := ""
	return changeTimes(f, func(n node, t time.Time) (time.Time, bool) {
		if first == "" && f.inTwin[n.Raw()] {
			first = n.Raw()
		}
		return t.Add(time.Hour), n.Raw() == first
	})
}

// targets returns the different values of a field that is a reference: the probe shows each as an entity's id too, and
// some differ in the twin. Where the target never shows, a wrong reference is a true recording of other ids.
func (f field) targets() (found []node) {
	anyMoved := false
	for _, n := range f.values {
		isShown := false
		for name := range f.namesOf[n.Text()] {
			isShown = isShown || ownIDName.MatchString(name)
		}
		if isShown && idLike.MatchString(n.Text()) && !slices.ContainsFunc(found, func(o node) bool { return o.Raw() == n.Raw() }) {
			found, anyMoved = append(found, n), anyMoved || !f.inTwin[n.Raw()]
		}
	}
	if !anyMoved || ownIDName.MatchString(f.name) {
		return nil
	}
	return found
}

func targetsSwapped(f field) map[string]string {
	targets := f.targets()
	if len(targets) < 2 {
		return nil
	}
	return map[string]string{targets[0].Raw(): targets[1].Raw(), targets[1].Raw(): targets[0].Raw()}
}

func referenceOffByOne(f field) map[string]string {
	wrong := map[string]string{}
	for _, n := range f.values {
		if number, err := strconv.Atoi(n.Text()); err == nil && number > 0 {
			wrong[n.Raw()] = plusOne(n.Raw())
		}
	}
	if len(f.targets()) == 0 {
		return nil
	}
	return wrong
}

// plusOne adds one to the last number in a text, or else a letter.
func plusOne(text string) string {
	all := digits.FindAllStringIndex(text, -1)
	if all == nil {
		return strings.Replace(text, "/", "/x", 1) + "x"
	}
	at := all[len(all)-1]
	number, _ := strconv.Atoi(text[at[0]:at[1]])
	return text[:at[0]] + strconv.Itoa(number+1) + text[at[1]:]
}

// wrongHeaders spoils the media type, and each header that the recording keeps.
func wrongHeaders(probe, _ *evidence.Capture) map[string]*evidence.Capture {
	releases := map[string]*evidence.Capture{"content-type": copyOf(probe)}
	for i := range probe.Records {
		if probe.Records[i].Response.Kind == evidence.JSONBody {
			releases["content-type"].Records[i].Response.MediaType = "text/html"
		}
		for j, header := range probe.Records[i].Headers {
			name := strings.ToLower(header.Name)
			if releases[name] == nil {
				releases[name] = copyOf(probe)
			}
			record := &releases[name].Records[i]
			record.Headers = slices.Clone(record.Headers)
			record.Headers[j].Value = plusOne(header.Value)
		}
	}
	return releases
}
