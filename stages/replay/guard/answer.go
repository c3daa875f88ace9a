package guard

import (
	"path"
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/stages/internal/names"
	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/step"
)

// numberWords name a row's number within its parent, by which it is addressed in place of its id.
var numberWords = names.SetOf("number iid index")

// An answer is the recording's or the server's.
type answer struct {
	body    evidence.Body
	headers []evidence.Header
}

func liveAnswer(s *step.Replayed) answer { return answer{s.Record.Response, s.Record.Headers} }
func envAnswer(s *step.Replayed) answer  { return answer{s.Answer.Body, s.Answer.Headers} }

// shows reports whether an answer has a value at the end of its Location, or under a name of the wanted kind.
func (a answer) shows(value string, wanted func(names []string) bool) (found bool) {
	if location := evidence.HeaderValue(a.headers, "Location"); location != "" && evidence.DecodeSegment(path.Base(location)) == value {
		return true
	}
	if !strings.Contains(a.body.Text, value) {
		return false
	}
	result := a.body.JSON
	if member, ok := protocol.ResultMember(result); ok {
		result = result.Get(member)
	}
	eachScalar(result, nil, func(names []string, text string) { found = found || text == value && wanted(names) })
	return found
}

// isOwnID reports whether a path leads to a row's own id. An empty one does: the answer is then one bare value.
func isOwnID(path []string) bool { return len(path) == 0 || names.IsOwnID(path[len(path)-1]) }

func isNumber(path []string) bool { return numberWords[names.Last(lastWords(path))] }

func isKey(path []string) bool {
	words := lastWords(path)
	return len(path) == 0 || names.IDs.HasAny(words) || keyWords[names.Last(words)]
}
