package formats

// A call to Workflow runs a script that starts any number of agents. Their files lie in
// SESSION/subagents/workflows/RUN, beside a journal that says in which order they started.

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"
)

func isInWorkflow(name string) bool { return path.Base(path.Dir(path.Dir(name))) == "workflows" }

// claimWorkflow returns the agents of the workflow that a call ran, in the order in which they started.
func (a *claudeAgents) claimWorkflow(f *file, call *claudeCall) []*chain {
	if call.Result != nil && call.Result.IsError {
		return nil
	}
	call.Delegated = true
	dir := a.workflowFolder(call)
	if dir == "" {
		a.gap(f, call.input, "the folder of this workflow's agents is missing, so their turns were not compared")
		return nil
	}
	chains := slices.DeleteFunc(slices.Clone(a.chains), func(c *chain) bool {
		return path.Dir(c.file.name) != dir || len(c.records) == 0
	})
	started := a.journal(dir, chains)
	prompt := func(c *chain) string { return prose(c.records[0].At("/message/content")) }
	// An agent's id is random, so it must not decide the order.
	slices.SortStableFunc(chains, func(x, y *chain) int {
		return cmp.Or(
			cmp.Compare(started[x], started[y]),
			cmp.Compare(firstField(x.records, "timestamp"), firstField(y.records, "timestamp")),
			cmp.Compare(prompt(x), prompt(y)))
	})
	for _, c := range chains {
		c.agent = cmp.Or(c.agent, call.Name)
	}
	return chains
}

// workflowFolder finds the folder of the run that a call's result names, or returns "".
func (a *claudeAgents) workflowFolder(call *claudeCall) string {
	if id := text(call.answered.At("/toolUseResult/runId")); id != "" {
		return a.workflows[id]
	}
	for _, id := range slices.Sorted(maps.Keys(a.workflows)) {
		if strings.Contains(answerText(call.call), id) {
			return a.workflows[id]
		}
	}
	return ""
}

// journal returns the line at which each chain started, and notes the agents that started and have no chain.
func (a *claudeAgents) journal(dir string, chains []*chain) map[*chain]int {
	f := a.open(path.Join(dir, "journal.jsonl"))
	if f == nil {
		return nil
	}
	byID := map[string]*chain{}
	for _, c := range chains {
		byID[strings.TrimPrefix(stem(c.file.name), "agent-")] = c
	}
	started := map[*chain]int{}
	for _, line := range f.records() {
		a.account(line.Value) // the agents' answers
		id := line.field("agentId")
		if line.field("type") != "started" || id == "" {
			continue
		}
		if byID[id] == nil {
			a.gap(f, line, "the sub-agent's file agent-%s.jsonl is missing, so its turns were not compared", id)
		}
		started[byID[id]] = line.line
	}
	return started
}
