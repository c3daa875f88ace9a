package model

import (
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
)

// deepestRison bounds the brackets that one value may nest.
const deepestRison = 32

// parseRison reads Rison, a spelling of JSON for URLs. The value is absent if the text is none.
//
//	(page:0,tags:!(sea,'old maps'),draft:!f) is {"page": 0, "tags": ["sea", "old maps"], "draft": false}
func parseRison(text string) Value {
	r := risonReader{rest: text}
	v := r.value(0)
	if r.rest != "" {
		return Value{}
	}
	return v
}

// A risonReader takes values from the start of a text. Each method returns an absent value for a fault.
type risonReader struct{ rest string }

// skip moves past a prefix, and reports whether it was there.
func (r *risonReader) skip(prefix string) (found bool) {
	r.rest, found = strings.CutPrefix(r.rest, prefix)
	return found
}

func (r *risonReader) value(depth int) Value {
	switch {
	case depth > deepestRison:
		return Value{}
	case r.skip("("):
		return r.object(depth)
	case r.skip("!("):
		return r.array(depth)
	case r.skip("'"):
		return r.quoted()
	case r.skip("!t"):
		return Bool(true)
	case r.skip("!f"):
		return Bool(false)
	case r.skip("!n"):
		return Null
	}
	return r.word()
}

func (r *risonReader) object(depth int) Value {
	members := Object{}
	for !r.skip(")") {
		if len(members) > 0 && !r.skip(",") {
			return Value{}
		}
		name := r.value(depth + 1)
		if !name.IsScalar() || !r.skip(":") {
			return Value{}
		}
		v := r.value(depth + 1)
		if !v.Exists() {
			return Value{}
		}
		members = append(members, Property{name.Text(), Const{v}})
	}
	return members.Eval(&Env{})
}

func (r *risonReader) array(depth int) Value {
	var elements []Value
	for !r.skip(")") {
		if len(elements) > 0 && !r.skip(",") {
			return Value{}
		}
		v := r.value(depth + 1)
		if !v.Exists() {
			return Value{}
		}
		elements = append(elements, v)
	}
	return ArrayOf(elements)
}

// quoted reads up to the closing quote. Inside, "!" escapes the next character.
func (r *risonReader) quoted() Value {
	var text []byte
	for !r.skip("'") {
		r.skip("!")
		if r.rest == "" {
			return Value{}
		}
		text, r.rest = append(text, r.rest[0]), r.rest[1:]
	}
	return Str(string(text))
}

// word reads a number, or a string that needs no quotes.
func (r *risonReader) word() Value {
	end := strings.IndexAny(r.rest+")", "'!:(), ")
	word := r.rest[:end]
	r.rest = r.rest[end:]
	if word == "" {
		return Value{}
	}
	if v, err := jsonview.Parse(word); err == nil && v.Kind() == jsonview.Number {
		return v
	}
	return Str(word)
}
