package diverge

import (
	"fmt"
	"slices"
	"strings"
)

// Options loosen a comparison. The zero Options compare exactly.
type Options struct {
	// Passes are names from Passes.
	Passes []string
	// Ignore holds rules: TOOL leaves out a tool's calls, /POINTER an argument of any tool, and TOOL:/POINTER an
	// argument of one. "*" stands for any part of a name or a key, and "**" for any number of keys.
	Ignore []string
	// ShowSecrets leaves passwords, tokens and the like unmasked in differences and reports.
	ShowSecrets bool
}

// A Pass is a named leniency. All are off unless Options names them.
type Pass struct {
	Name, Doc string
	unit      string
}

// A passID is a pass's place in passes, and in a tally. Ignore rules follow the passes there.
type passID int

const (
	skipNoCalls passID = iota
	anyOrder
	mapIDs
	mapPaths
	emptyArguments
	namesOnly
	passCount
)

var passes = [passCount]Pass{
	skipNoCalls:    {"skip-no-calls", "skip turns without calls", "turn"},
	anyOrder:       {"any-order", "accept the calls of one turn in any order", "turn"},
	mapIDs:         {"ids", "map the ids that earlier results handed out, one to one", "value"},
	mapPaths:       {"paths", "map each run's working folder and temporary paths, one to one", "value"},
	emptyArguments: {"empty-arguments", "take no arguments, null and {} as the same", "call"},
	namesOnly:      {"names-only", "compare the tools' names and not their arguments", "call"},
}

// Passes lists the passes.
func Passes() []Pass { return slices.Clone(passes[:]) }

// A Comparer compares runs under one set of options. It is safe for concurrent use.
type Comparer struct {
	on      [passCount]bool
	rules   []ignoreRule
	display display
}

// New checks the options, and returns a Comparer that uses them.
func New(options Options) (*Comparer, error) {
	c := &Comparer{display: display{showSecrets: options.ShowSecrets}}
	var names []string
	for _, pass := range passes {
		names = append(names, pass.Name)
	}
	for _, name := range options.Passes {
		id := slices.Index(names, name)
		if id < 0 {
			return nil, fmt.Errorf("unknown pass %q: want one of %s", name, strings.Join(names, ", "))
		}
		c.on[id] = true
	}
	for i, text := range options.Ignore {
		if slices.Contains(options.Ignore[:i], text) {
			continue
		}
		rule, err := parseIgnoreRule(text, passCount+passID(len(c.rules)))
		if err != nil {
			return nil, fmt.Errorf("ignore rule %q: %w", text, err)
		}
		c.rules = append(c.rules, rule)
	}
	return c, nil
}

func (c *Comparer) isExact() bool { return c.on == [passCount]bool{} && len(c.rules) == 0 }

func (c *Comparer) with(more ...passID) *Comparer {
	other := *c
	for _, id := range more {
		other.on[id] = true
	}
	return &other
}

// A tally counts what was excused, by passID.
type tally map[passID]int

func (t tally) add(used []passID) {
	for _, id := range used {
		t[id]++
	}
}

func (c *Comparer) excused(counts tally) []Excused {
	var rows []Excused
	for id, pass := range passes {
		if c.on[id] {
			rows = append(rows, Excused{pass.Name, counts[passID(id)], pass.unit})
		}
	}
	for _, rule := range c.rules {
		row := Excused{"ignore " + rule.text, counts[rule.id], "value"}
		if rule.pointer == nil {
			row.Unit = "call"
		}
		rows = append(rows, row)
	}
	return rows
}
