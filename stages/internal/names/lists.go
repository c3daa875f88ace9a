package names

import (
	"slices"
	"strings"

	"github.com/fidelity/fidelity/stages/internal/scalar"
)

// These lists are conventions that many APIs share. They only ever suggest: values decide.
var (
	// IDs end the name of an id: book_id, ownerUuid.
	IDs = SetOf("id ids uuid uuids guid guids uid uids pk pks")
	// Wrappers name a part of an answer, and not a kind of thing: {"data": {"items": […]}}.
	Wrappers = SetOf(`data item result row record list content value doc document entry node edge hit object element
		previous current payload attribute embedded response body resource field api rest`)
	// Relatives name another kind of thing in each kind of owner: a folder's parent is not a comment's.
	Relatives = SetOf(`parent child item object target source entity resource subject key ref reference type kind
		status state from to related root original next previous`)
	// References usually name another entity: {"author": 3}.
	References = SetOf(`user author owner creator editor assignee reporter reviewer approver manager sender recipient
		member customer account parent child category tag label group team project organization organisation org folder
		role comment post file media company tenant workspace product by`)
	// Persons usually name a user: ?assignee=3.
	Persons = SetOf("author owner creator editor assignee reporter reviewer approver manager sender recipient by")
	// Measures name a quantity, which is never a reference: {"book_count": 3}.
	Measures = SetOf(`count total size length num sum amount quantity qty price cost score rank rating year month day
		age width height weight duration limit offset page pages position index level version percent bytes seconds code`)
	// Traces name a call, and no stored thing, so each answer has a new one: {"request_id": "…"}.
	Traces = SetOf("request req trace traceparent span correlation ray incident nonce")
	// Times name an instant: {"last_seen": 1798198418}.
	Times = SetOf(`at time date timestamp created updated modified ts mtime ctime atime epoch expires expiry
		expiration exp iat since seen started finished edited changed datetime`)
	// Paging holds whole names, in lower case, of query values that count items and so name none: ?per_page=3.
	Paging = SetOf("limit offset page per_page perpage page_size pagesize size maxsize max_results maxresults start _start _end")
)

// NamesPerson reports whether some words usually name a user: assignee, created_by, assigned_to.
func NamesPerson(words []string) bool {
	isGivenTo := len(words) > 1 && Last(words) == "to" && strings.HasSuffix(words[len(words)-2], "ed")
	return isGivenTo || Persons[Singular(Last(words))]
}

// IsOwnID reports whether name is what an entity calls its own id.
func IsOwnID(name string) bool {
	switch name {
	case "id", "_id", "ID", "Id", "uuid", "UUID", "guid", "GUID", "uid", "UID", "gid", "pk", "$oid":
		return true
	}
	return false
}

// IsStrictOwnID reports whether the strict rules read a field of this name as its entity's own id.
func IsStrictOwnID(name string) bool { return name == "id" || name == "uuid" || name == "guid" }

// IsStrictID reports whether the strict rules read a field of this name as an id.
func IsStrictID(name string) bool {
	endsIn := func(suffix string) bool { return strings.HasSuffix(name, suffix) }
	return IsStrictOwnID(name) || slices.ContainsFunc([]string{"_id", "Id", "ID", "_uuid", "Uuid"}, endsIn)
}

// IsStrictTime reports whether the strict rules read a number under this name as a time.
//
//	created_at and lastModified, but not format
func IsStrictTime(name string) bool {
	for _, word := range []string{"at", "time", "date", "timestamp", "created", "updated", "modified"} {
		cut := len(name) - len(word)
		if cut < 0 || !strings.EqualFold(name[cut:], word) {
			continue
		}
		standsApart := cut == 0 || name[cut-1] == '_' || name[cut-1] == '-'
		isCapitalised := scalar.IsUpper(name[cut]) && name[cut+1:] == word[1:]
		if standsApart || isCapitalised {
			return true
		}
	}
	return false
}
