package fields

import (
	"cmp"

	"github.com/fidelity/fidelity/stages/internal/idmap"
	"github.com/fidelity/fidelity/stages/internal/names"
)

// A Reference is what a field has shown about whether, and where, it refers.
type Reference struct {
	// Target is the one map that the field's numbers go through.
	Target *idmap.Collection
	// Pairs are the first of its pairs of different numbers, and Equals the first numbers that were equal.
	Pairs  []*idmap.Pair
	Equals []string
	// Accepted counts the differing values that were accepted in it, and InURLs those inside its URLs.
	Accepted, InURLs int32

	// Named says that its name suggests a reference.
	Named bool
	// IsResult says that it is the bare result of a call that seems to create.
	IsResult bool
	// WasSent says that some answer had a pair here which its own two requests had too.
	WasSent bool
	// Proved says that an entity confirmed a pair of different ids here.
	Proved bool
	// Literal says that it is no reference: a quantity, or a number that stayed where its collection's ids changed.
	Literal bool
	// Weighed says that the probe has ended and the next two are known. Explained says that one collection has all its
	// pairs, and Counts that it behaves like the ids of a table that was never shown.
	Weighed, Explained, Counts bool

	bound bool
}

// BindTo makes a field a reference to a collection, whatever its name says.
func (f *Field) BindTo(target *idmap.Collection) {
	f.Target, f.bound, f.Named, f.Literal = target, true, true, false
}

// MayRefer reports whether a field's numbers are likely to be ids.
func (c *Catalog) MayRefer(f *Field, inArray bool) bool {
	c.Bind(f, inArray)
	return !f.Literal && (f.Named || f.Proved)
}

// Bind chooses a field's map by its name, the first time that it is asked.
func (c *Catalog) Bind(f *Field, inArray bool) {
	if !f.bound {
		f.bound = true
		c.bind(f, inArray)
	}
}

func (c *Catalog) bind(f *Field, inArray bool) {
	// "id" and "ids" are of the owner's kind.
	if f.OwnID || f.IDName && len(f.Words) == 0 {
		f.Target, f.Named = cmp.Or(f.Target, c.ids.Of(f.Owner.Noun)), true
		return
	}
	if isQuantityOrTime(f, inArray) {
		f.Literal = true
		return
	}
	noun, _ := c.ids.NounOf(f.Words)
	isKey := c.routes.IsKey(f.Owner.Noun, f.Name)
	f.Named = isKey || c.suggestsReference(f, noun, inArray)
	switch ownSeries := idmap.FieldNoun(f.Owner.Noun, f.Name); {
	case !f.Named:
		f.Target = &idmap.Collection{Map: idmap.Map{Name: ownSeries}} // Nothing else may look it up.
	case isKey || names.Relatives[noun] && !c.namesKind(f, noun):
		f.Target = c.ids.Of(ownSeries)
	default:
		f.Target = c.ids.Of(noun)
	}
	f.Target.NamesPerson = f.Target.NamesPerson || names.NamesPerson(f.Words)
}

// namesKind reports whether a word such as "item", which may mean anything, here means the kind of that name.
//
//	"itemid" in an item, or once items have shown
func (c *Catalog) namesKind(f *Field, noun string) bool {
	return f.Owner.inOperation && f.IDName && (noun == f.Owner.Noun || c.ids.Existing(noun).HasEntities())
}

// isQuantityOrTime reports whether a name rules a reference out.
//
//	"book_count", "created", and "books" over a single number; but not "user_created"
func isQuantityOrTime(f *Field, inArray bool) bool {
	if f.IDName {
		return false
	}
	isTime := f.StrictTime && !names.References.HasAny(f.Words)
	return f.Measure || isTime || !inArray && names.IsPlural(f.Words)
}

// suggestsReference reports whether a name is an id's, a usual one for a reference, or a collection's.
//
//	"book_id", "owner", "user_created", and "shelf" where there is a /shelves
func (c *Catalog) suggestsReference(f *Field, noun string, inArray bool) bool {
	if f.IDName || names.References[names.Singular(names.Last(f.Words))] {
		return true
	}
	if len(f.Words) > 1 && f.Words[0] == "user" {
		return true
	}
	// In {"id": 1, "vote": 3} from /votes, the 3 is the vote's value, and not another vote.
	isOwnValue := noun == f.Owner.Noun && !inArray && len(f.Words) <= 1
	return c.ids.IsCollection(noun) && !isOwnValue && !names.Wrappers[noun]
}
