package check

import (
	"slices"
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/names"
	"github.com/fidelity/fidelity/stages/internal/protocol/graphql"
	"github.com/fidelity/fidelity/stages/internal/sent"
	"github.com/fidelity/fidelity/stages/step"
)

// otherArgument finds an id that names another entity in two GraphQL requests, where only its field says its kind.
//
//	deleteUser(id: 1) and deleteUser(id: 12), where user 1 is user 11
func otherArgument(s *step.Normalised) []step.Remark {
	live, env := s.Sides()
	lives := argumentsOf(live.Request)
	if len(lives) == 0 {
		return nil
	}
	envs := argumentsOf(env.Request)
	if len(lives) != len(envs) {
		return nil
	}
	envSent := func() map[[2]string]bool {
		all := map[[2]string]bool{}
		for _, argument := range envs {
			all[argument] = true
		}
		return all
	}
	for i, argument := range lives {
		m := mismatch{sent.Value{Part: sent.Body, Name: argument[0], Live: argument[1], Env: envs[i][1]}, s, envSent}
		if argument[0] == envs[i][0] && m.Live != m.Env && m.namesOtherEntity() {
			return []step.Remark{{Pointer: "/body", Live: m.Live, Env: m.Env, Message: otherEntities, Decide: m.weigh}}
		}
	}
	return nil
}

// argumentsOf returns the name and the value of each argument that is named as an id. A bare id is named for its field.
func argumentsOf(request *evidence.Request) (found [][2]string) {
	graphql.Rewrite(request, func(noun, path []string, v jsonview.Value) jsonview.Value {
		words := names.SplitKey(names.Last(path))
		if !names.IDs[names.Last(words)] {
			return v
		}
		if len(words) == 1 {
			// In a nested input, as in {author: {id: 7}}, the name before says the kind.
			kind := slices.DeleteFunc(slices.Clone(path[:len(path)-1]), func(name string) bool { return name == "input" || name == "where" })
			words = slices.Concat(noun, kind, words)
		}
		found = append(found, [2]string{strings.Join(words, "_"), v.Text()})
		return v
	})
	return found
}
