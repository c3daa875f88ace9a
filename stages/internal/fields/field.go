// Package fields remembers, for one probe, each field of each kind of object: what its name suggests, and what its
// values have shown. So a name is read once, and evidence about a field adds up from step to step.
package fields

import (
	"strings"

	"github.com/fidelity/fidelity/evidence"
	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/entity"
	"github.com/fidelity/fidelity/stages/internal/idmap"
	"github.com/fidelity/fidelity/stages/internal/names"
	"github.com/fidelity/fidelity/stages/internal/protocol"
	"github.com/fidelity/fidelity/stages/internal/protocol/resource"
)

// A Field is one name in one kind of object. The elements of an array have the array's field.
type Field struct {
	// Name is "" for a whole answer.
	Name  string
	Owner *Object
	Traits
	Reference

	// Watched says that equal values still have something to teach, and Pinned that a pass has asked to see them.
	Watched, Pinned bool
	// IsKindKey says that it is an id which is named for its owner's kind, as a host's "hostid" is.
	IsKindKey bool
	// NamesCall says that it is the id of a protocol's envelope, which is an echo and no entity's.
	NamesCall bool
	// SawEqual says that it has had one value on both sides, not counting the empty string or a very short number.
	SawEqual bool
	// States holds what passes keep about it, one value of each type.
	States []any

	next *Field // the one that followed it last time
	// inEnvelope and inEntity are the objects under it, which depend on where its owner stands.
	inEnvelope, inEntity *Object
}

// An Object is the fields seen so far on one kind of object.
type Object struct {
	Noun string
	// MayDeclareType says that it has a member which may name each object's type.
	MayDeclareType bool

	fields map[string]*Field
	first  *Field
	// hasList says that, as an envelope, it has held a list of the noun's own entities.
	hasList bool
	// inOperation says that it is part of an operation's answer, where every name stands for itself.
	inOperation bool
}

// Field returns a field by name. Members mostly come in one order, so it first tries the one after previous.
func (o *Object) Field(name string, previous *Field) *Field {
	guess := &o.first
	if previous != nil {
		guess = &previous.next
	}
	if *guess == nil || (*guess).Name != name {
		*guess = o.lookup(name)
	}
	return *guess
}

func (o *Object) lookup(name string) *Field {
	f := o.fields[name]
	if f == nil {
		f = &Field{Name: name, Owner: o, Traits: TraitsOf(name), Watched: true}
		f.IsKindKey = f.IDName && len(f.Words) > 0 && strings.HasSuffix(o.Noun, names.Stem(f.Words))
		o.fields[name] = f
		o.MayDeclareType = o.MayDeclareType || name == "type" || name == "__typename"
	}
	return f
}

// A Catalog is the kinds of object that one probe has shown.
type Catalog struct {
	// ByCollection is the judge's mode. The strict rules know a call only by its tool.
	ByCollection bool

	routes  *resource.Routes
	ids     *idmap.Collections
	objects map[string]*Object
}

// NewCatalog returns an empty catalog, whose references go through ids.
func NewCatalog(routes *resource.Routes, ids *idmap.Collections) *Catalog {
	return &Catalog{routes: routes, ids: ids, objects: map[string]*Object{}}
}

func (c *Catalog) object(noun string) *Object {
	o := c.objects[noun]
	if o == nil {
		o = &Object{Noun: noun, fields: map[string]*Field{}, inOperation: c.routes.HasOperation(noun)}
		c.objects[noun] = o
	}
	return o
}

// Seen returns a field that some answer has had, or nil.
func (c *Catalog) Seen(noun, name string) *Field {
	if o := c.objects[noun]; o != nil {
		return o.fields[name]
	}
	return nil
}

// Root returns the field that stands for the whole answer to a call.
func (c *Catalog) Root(request *evidence.Request, match evidence.Match, answer jsonview.Value) *Field {
	if root := c.graphRoot(request); root != nil {
		return root
	}
	subject := resource.Subject{Noun: c.routes.Noun(match)}
	if c.ByCollection {
		subject = c.routes.Subject(request, match)
	}
	own := c.object(subject.Noun)
	own.inOperation = own.inOperation || subject.IsOperation
	member, saysEnvelope := protocol.ResultMember(answer)
	isEnvelope := subject.IsProcedure && (protocol.IsProcedureAnswer(answer) || protocol.IsProcedureAnswer(answer.Index(0)))
	isEnvelope = isEnvelope || (saysEnvelope && own.inOperation)
	if !isEnvelope {
		return c.resultField(own, "", subject, answer)
	}
	// The envelope's id is the call's, so it is kept apart from the entities'.
	series := "rpc"
	if subject.Creates {
		series = "created" // Another operation's bare result may be a count.
	}
	envelope := c.object(idmap.FieldNoun(own.Noun, series))
	if id := envelope.Field("id", nil); c.ByCollection {
		id.Traits, id.NamesCall, id.Literal, id.bound = Traits{}, true, true, true
	}
	result := c.resultField(envelope, member, subject, answer.Get(member))
	result.inEnvelope, result.inEntity = own, own
	return envelope.Field("", nil)
}

// resultField returns the field of a call's result. A bare result of a call that creates may be the new id.
//
//	createBook answers 17, or [17]
func (c *Catalog) resultField(owner *Object, name string, subject resource.Subject, result jsonview.Value) *Field {
	isBare := result.IsScalar() || result.Index(0).IsScalar()
	if !subject.Creates || !isBare {
		return owner.Field(name, nil)
	}
	if name == "" {
		owner = c.object(idmap.FieldNoun(subject.Noun, "created"))
	}
	f := owner.Field(name, nil)
	f.BindTo(c.ids.Of(subject.Noun))
	f.IsResult = true
	return f
}

// Under returns the kind of the objects under a field. v is the first of them, or their array.
func (c *Catalog) Under(f *Field, inEntity bool, v jsonview.Value) *Object {
	known := &f.inEnvelope
	if inEntity {
		known = &f.inEntity
	}
	if *known == nil {
		*known = c.firstUnder(f, inEntity, v)
	}
	return *known
}

func (c *Catalog) firstUnder(f *Field, inEntity bool, v jsonview.Value) *Object {
	if v.Kind() == jsonview.Array {
		v = v.First()
	}
	noun := names.Stem(f.Words)
	hasListName := names.IsPlural(f.Words) || noun == "data"
	isList := !inEntity && hasListName && entity.OwnID(v).Exists()
	switch {
	case f.Name == "" || noun == "doc" || !inEntity && c.wrapsOwner(f, noun, isList):
		noun = f.Owner.Noun
	case names.Relatives[noun] || names.Wrappers[noun]:
		// A folder's "parent" is not a comment's. The cap keeps the names in a deep tree short.
		const longestOwner = 64
		noun = f.Owner.Noun[max(0, len(f.Owner.Noun)-longestOwner):] + "." + noun
	}
	o := c.object(noun)
	f.Owner.hasList = f.Owner.hasList || isList && o == f.Owner
	o.inOperation = o.inOperation || f.Owner.inOperation && !inEntity
	return o
}

// wrapsOwner reports whether a member of an envelope holds the call's own kind of entity.
//
//	GET /books: "data" and "matches" hold books; "authors" does not, nor does a second list
func (c *Catalog) wrapsOwner(f *Field, noun string, isList bool) bool {
	if names.Wrappers[noun] {
		return true
	}
	if c.routes.HasNoun(noun) || names.References[noun] || f.Owner.inOperation {
		return false
	}
	return !isList || !f.Owner.hasList
}
