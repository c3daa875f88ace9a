package diverge

import (
	"sync"

	"github.com/sourcegraph/conc/iter"

	"github.com/fidelity/fidelity/stages/internal/secret"
)

// knowing returns a Comparer whose display also masks, wherever they show, the credentials that these runs name.
// They are searched for only once some recorded text is to be shown.
func (c *Comparer) knowing(runs ...*run) *Comparer {
	if c.display.showSecrets || c.display.known != nil {
		return c
	}
	other := *c
	other.display.known = sync.OnceValue(func() *secret.Masker {
		var all secret.Values
		for _, found := range iter.Map(runs, secretsOf) {
			all.Add(found.List()...)
		}
		return all.Masker()
	})
	return &other
}

func secretsOf(r **run) *secret.Values {
	f := secret.Finder{Values: new(secret.Values)}
	for i := range (*r).turns {
		findSecrets(f, &(*r).turns[i])
	}
	return f.Values
}

func findSecrets(f secret.Finder, t *Turn) {
	f.Text(t.Content)
	for i, call := range t.ToolCalls {
		f.Text(call.Arguments)
		if result := t.record(i).Result; result != nil {
			f.Text(result.JSON)
		}
	}
	if t.message != nil {
		for _, input := range t.message.Told {
			f.Text(input.Text)
		}
	}
}

// masker is nil if the display knows of no credential.
func (d display) masker() *secret.Masker {
	if d.known == nil {
		return nil
	}
	return d.known()
}

// withoutRuns returns a display that no longer keeps the transcripts in memory. If it may yet show recorded text, it
// first searches them for credentials.
func (d display) withoutRuns(mayShow bool) display {
	if mayShow {
		d.masker()
	} else {
		d.known = nil
	}
	return d
}
