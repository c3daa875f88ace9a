package judge

import (
	"slices"
	"strings"
)

// The word lists here are conventions that many APIs share. They only ever suggest: values decide.
var (
	// ownIDNames are what an entity calls its own id.
	ownIDNames = setOf("id _id ID Id uuid UUID guid GUID uid UID gid pk $oid")
	idWords    = setOf("id ids uuid uuids guid guids uid uids pk pks")
	// wrapperWords name a part of an answer, and not a kind of thing.
	wrapperWords = setOf(`data item result row record list content value doc document entry node edge hit object element
		previous current payload attribute embedded response body resource field api rest`)
	// relativeWords name another kind of thing in each kind of owner.
	relativeWords = setOf(`parent child item object target source entity resource subject key ref reference type kind
		status state from to related root original next previous`)
	// referenceWords usually name another entity.
	referenceWords = setOf(`user author owner creator editor assignee reporter reviewer approver manager sender recipient
		member customer account parent child category tag label group team project organization organisation org folder
		role comment post file media company tenant workspace product by`)
	personWords = setOf("author owner creator editor assignee reporter reviewer approver manager sender recipient by")
	// measureWords name a quantity, which is never a reference.
	measureWords = setOf(`count total size length num sum amount quantity qty price cost score rank rating year month day
		age width height weight duration limit offset page pages position index level version percent bytes seconds code`)
	// viewWords end a path without naming a kind of thing.
	viewWords = setOf("me self my search list all latest query find bulk batch create new update delete remove destroy get")
	verbWords = setOf("add fetch load set edit insert")
	timeWords = []string{"at", "time", "date", "timestamp", "created", "updated", "modified"}
	// moreTimeWords count as time names under the dates pass.
	moreTimeWords = setOf(`at time date timestamp created updated modified ts mtime ctime atime epoch expires expiry
		expiration exp iat since seen started finished edited changed datetime`)
)

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for _, word := range strings.Fields(words) {
		set[word] = true
	}
	return set
}

// IsIdentifierField reports whether the strict rules read a field of this name as an id.
func IsIdentifierField(name string) bool {
	return isOwnIdentifier(name) || slices.ContainsFunc([]string{"_id", "Id", "ID", "_uuid", "Uuid"},
		func(suffix string) bool { return strings.HasSuffix(name, suffix) })
}

func isOwnIdentifier(name string) bool { return name == "id" || name == "uuid" || name == "guid" }

func isTimeNamed(name string) bool {
	for _, word := range timeWords {
		cut := len(name) - len(word)
		if cut < 0 || !strings.EqualFold(name[cut:], word) {
			continue
		}
		if cut == 0 || name[cut-1] == '_' || name[cut-1] == '-' || isUpper(name[cut]) && name[cut+1:] == word[1:] {
			return true
		}
	}
	return false
}

// words splits a name at punctuation and at camel-case steps, in lower case.
func words(name string) []string {
	all := make([]string, 0, 2)
	start := 0
	for i := 0; i <= len(name); i++ {
		breaks := i == len(name) || !isAlnum(name[i]) && name[i] < 0x80
		if !breaks && (i == 0 || !isUpper(name[i]) || !isLower(name[i-1])) {
			continue
		}
		if start < i {
			all = append(all, strings.ToLower(name[start:i]))
		}
		if start = i; breaks {
			start++
		}
	}
	return all
}

func singular(word string) string {
	has := func(suffixes ...string) bool {
		return slices.ContainsFunc(suffixes, func(s string) bool { return strings.HasSuffix(word, s) })
	}
	switch {
	case word == "children":
		return "child"
	case word == "people":
		return "person"
	case !has("s") || has("ss", "us", "is") || len(word) < 3:
		return word
	case has("ies") && len(word) > 4:
		return word[:len(word)-3] + "y"
	case has("lves", "leaves"):
		return word[:len(word)-3] + "f"
	case has("sses", "xes", "ches", "shes", "tuses"):
		return word[:len(word)-2]
	}
	return word[:len(word)-1]
}

func isPlural(words []string) bool {
	return len(words) > 0 && singular(words[len(words)-1]) != words[len(words)-1]
}

// stem joins words into the name of a collection, so that "blogPosts" and "blog_post" give one.
func stem(words []string) string {
	if len(words) == 0 {
		return ""
	}
	last := len(words) - 1
	noun := singular(words[last])
	// "movies" and "caches" lose too much as plurals, so their singulars lose it too.
	if base, ok := strings.CutSuffix(noun, "ie"); ok && len(noun) > 3 {
		noun = base + "y"
	} else if strings.HasSuffix(noun, "che") {
		noun = noun[:len(noun)-1]
	}
	return strings.Join(words[:last], "") + noun
}

func anyIn(set map[string]bool, words []string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return set[word] })
}
