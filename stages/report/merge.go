package report

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A Shard is one share of a run that is spread over machines. Probes are dealt out in turn, like cards.
type Shard struct {
	// Index counts from 1 to Of.
	Index int `json:"index"`
	Of    int `json:"of"`
	// Run is a digest of the whole run's probes and settings, which all its shards share.
	Run string `json:"run"`
}

// Has reports whether the whole run's probe at this position, from 0, is the shard's.
func (s Shard) Has(position int) bool { return position%s.Of == s.Index-1 }

// A Part is a report to merge, with the name that errors call it by.
type Part struct {
	Name   string
	Report *Report
}

// Merge joins reports of one environment and one judge. All the shards of a run, in any order, give the report of the
// whole run; a missing, repeated or foreign shard is an error. Reports that are not shards are joined in the order given.
// Gates are dropped, since they judged only a part.
func Merge(parts ...Part) (*Report, error) {
	if len(parts) == 0 {
		return nil, errors.New("no report to merge")
	}
	first := parts[0]
	merged := &Report{Environment: first.Report.Environment, Judge: first.Report.Judge, Command: first.Report.Command}
	merged.LiveName = first.Report.LiveName
	for _, part := range parts {
		if why := mismatch(first.Report, part.Report); why != "" {
			return nil, fmt.Errorf("%s: does not belong with %s: %s", part.Name, first.Name, why)
		}
		merged.Unpaired = append(merged.Unpaired, part.Report.Unpaired...)
		if part.Report.LiveName != merged.LiveName {
			merged.LiveName = ""
		}
		if part.Report.Environment != merged.Environment { // diffs against different recordings
			merged.Environment.Name, merged.Environment.EvidenceID = "several recordings", ""
		}
	}
	slices.Sort(merged.Unpaired)
	merged.Unpaired = slices.Compact(merged.Unpaired)

	join := concatenate
	if first.Report.Shard != nil {
		join = interleave
	}
	var err error
	merged.Probes, err = join(parts)
	if err != nil {
		return nil, err
	}
	merged.Total()
	return merged, nil
}

// mismatch says why b cannot be merged with a, or is "".
func mismatch(a, b *Report) string {
	switch {
	case a.Command != b.Command:
		return fmt.Sprintf("it is a report of %s, not of %s", cmp.Or(b.Command, "compare"), cmp.Or(a.Command, "compare"))
	case (a.Shard == nil) != (b.Shard == nil):
		return "one is a shard and the other is a whole run"
	case a.Environment != b.Environment && (a.Shard != nil || !a.isDiff()):
		return "it judged another environment"
	case a.Judge.changeFrom(b.Judge) != "":
		return "it was judged with " + a.Judge.changeFrom(b.Judge)
	case a.Shard != nil && a.Shard.Of != b.Shard.Of:
		return fmt.Sprintf("it is one of %d shards, not of %d", b.Shard.Of, a.Shard.Of)
	case a.Shard != nil && a.Shard.Run != b.Shard.Run:
		return "it is a shard of a run with other probes or settings"
	}
	return ""
}

// changeFrom says how an earlier judge differed from this one, or is "".
func (j Judge) changeFrom(earlier Judge) string {
	const mostNamed = 12
	var changes []string
	note := func(what string, now, then []string) {
		if !slices.Equal(slices.Sorted(slices.Values(now)), slices.Sorted(slices.Values(then))) {
			changes = append(changes, fmt.Sprintf("other %s (%s)", what, someOf(then, mostNamed)))
		}
	}
	note("passes", j.Passes, earlier.Passes)
	note("checks", j.Checks, earlier.Checks)
	note("added stages", j.Stages, earlier.Stages)
	note("ignore rules", j.Ignore, earlier.Ignore)
	note("noise rules", j.Noise, earlier.Noise)
	if j.Strict != earlier.Strict {
		changes = append(changes, "--strict="+strconv.FormatBool(earlier.Strict))
	} else if j.MaxBody != earlier.MaxBody {
		changes = append(changes, "--max-body "+strconv.Itoa(earlier.MaxBody))
	}
	return strings.Join(changes, ", ")
}

func concatenate(parts []Part) ([]Probe, error) {
	probes, seenIn := []Probe{}, map[[3]string]int{}
	for i, part := range parts {
		for _, probe := range part.Report.Probes {
			key := [3]string{probe.Label, probe.EvidenceID, probe.OtherID}
			if earlier, seen := seenIn[key]; seen && earlier != i {
				return nil, fmt.Errorf("%s: probe %s is already in %s", part.Name, probe.Label, parts[earlier].Name)
			}
			probes, seenIn[key] = append(probes, probe), i
		}
	}
	return probes, nil
}

func interleave(parts []Part) ([]Probe, error) {
	of, total, shards := parts[0].Report.Shard.Of, 0, map[int]Part{}
	for _, part := range parts {
		index := part.Report.Shard.Index
		if index < 1 || index > of {
			return nil, fmt.Errorf("%s: there is no shard %d/%d", part.Name, index, of)
		}
		if earlier, seen := shards[index]; seen {
			return nil, fmt.Errorf("%s: shard %d/%d is repeated: %s is the same one", part.Name, index, of, earlier.Name)
		}
		shards[index] = part
		total += len(part.Report.Probes)
	}
	if len(shards) < of {
		return nil, missingShards(shards, of)
	}
	probes := make([]Probe, total)
	for i := range probes {
		shard := shards[i%of+1]
		if i/of >= len(shard.Report.Probes) {
			return nil, fmt.Errorf("%s: shard %d/%d lacks some of its probes", shard.Name, i%of+1, of)
		}
		probes[i] = shard.Report.Probes[i/of]
	}
	return probes, nil
}

func missingShards(have map[int]Part, of int) error {
	const named = 10
	var missing []string
	for index := 1; index <= of && len(missing) < named; index++ {
		if _, present := have[index]; !present {
			missing = append(missing, fmt.Sprintf("%d/%d", index, of))
		}
	}
	if more := of - len(have) - len(missing); more > 0 {
		missing = append(missing, fmt.Sprintf("and %d more", more))
	}
	return fmt.Errorf("missing %s: %s", plural(of-len(have), "shard"), strings.Join(missing, ", "))
}
