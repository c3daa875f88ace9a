package protocol_test

import (
	"testing"

	"github.com/fidelity/fidelity/stages/internal/names"
	"github.com/fidelity/fidelity/stages/internal/protocol"
)

func TestVerbIn(t *testing.T) {
	for name, want := range map[string]protocol.Verb{
		"createAccount": protocol.Creating, "getOrCreate": protocol.Creating, "markRead": protocol.Acting, "post-list": protocol.Reading,
		"createList": protocol.Creating, "torrent-set": protocol.Updating, "getPostsByTag": protocol.Reading, "discount": protocol.NoVerb,
	} {
		if got, _ := protocol.VerbIn(names.Split(name)); got != want {
			t.Errorf("%s has the verb %d, want %d", name, got, want)
		}
	}
}
