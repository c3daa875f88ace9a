package graphs

import (
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/protocol/graphql"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/graph"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// findTemplates finds the columns that only encode the row's key, such as a global id.
func (k *kind) findTemplates() {
	for _, m := range k.class.members {
		var keys, texts []string
		for _, u := range pick.Sample(m.uses, usesSearched) {
			if u.owner.key.Exists() && u.value.Kind() == jsonview.String {
				keys, texts = append(keys, u.owner.key.Text()), append(texts, u.value.Text())
			}
		}
		t := graph.TemplateOf(keys, texts)
		if f := k.Fields[m.name]; f != nil && t != nil && t.Encoding != nil && strings.HasSuffix(model.Fold(m.name), "id") {
			f.Template = t
		}
	}
}

// counterInKey finds the number in a global id, once that is decoded.
var counterInKey = regexp.MustCompile(`^\D+(\d{1,15})\D*$`)

// numberIn returns the counter that a key encodes, or "".
func numberIn(key string) string {
	decoded, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(key, "="))
	if match := counterInKey.FindSubmatch(decoded); err == nil && match != nil {
		return string(match[1])
	}
	return ""
}

// findKeyTemplate finds keys that each encode a counter, as "Qm9vazo3" does "Book:7".
func (k *kind) findKeyTemplate() {
	var numbers, keys []string
	for _, o := range pick.Sample(k.class.objects, objectsSearched) {
		if layout.IsKey(o.key) {
			numbers, keys = append(numbers, numberIn(o.key.Text())), append(keys, o.key.Text())
		}
	}
	if t := graph.TemplateOf(numbers, keys); t != nil && t.Encoding != nil && !slices.Contains(numbers, "") {
		k.KeyTemplate = t
	}
}

// findLastNumbers finds the highest counter in the initial rows' keys, for each kind whose keys encode one.
func (a *api) findLastNumbers() {
	for _, k := range pick.Filter(a.kinds, func(k *kind) bool { return k.KeyTemplate != nil }) {
		for _, row := range k.Table.Rows {
			n, _ := strconv.ParseInt(numberIn(row.Key), 10, 64) // A key of another form counts as none.
			k.LastNumber = max(k.LastNumber, n)
		}
	}
}

// identify finds the keys of the entities whose keys were not selected: in the call's arguments, or by a value that only
// one entity ever had.
func (a *api) identify() {
	for _, k := range a.kinds {
		holders := map[[2]string][]string{}
		keys := map[string]model.Value{}
		for _, o := range k.class.objects {
			if k.isSingle {
				o.key = model.Str(madeKey(k.Noun))
			}
			if !layout.IsKey(o.key) {
				o.key = k.keySent(o)
			}
			for _, at := range o.tellingValues() {
				if o.key.Exists() {
					holders[at], keys[o.key.Text()] = pick.AppendNew(holders[at], o.key.Text()), o.key
				}
			}
		}
		for _, o := range k.class.objects {
			var found []string
			for _, at := range o.tellingValues() {
				if !o.key.Exists() && len(holders[at]) == 1 {
					found = pick.AppendNew(found, holders[at][0])
				}
			}
			if len(found) == 1 && !k.Joins {
				o.key = keys[found[0]]
			}
		}
	}
	a.identifyLookedUp()
}

// identifyLookedUp finds the key of an entity that was looked up by another field. The value must have been shown for
// just one entity of its kind, or for just one below the same owner.
//
//	shelf(name: "fiction") { book(number: 3) { title } }
func (a *api) identifyLookedUp() {
	type value struct {
		*kind
		owner, name, text string
	}
	holders := map[value][]model.Value{}
	note := func(at value, key model.Value) {
		if !pick.Some(holders[at], func(other model.Value) bool { return other.Text() == key.Text() }) && len(holders[at]) <= 1 {
			holders[at] = append(holders[at], key)
		}
	}
	// The first round finds the owners, and the second what is below them.
	for range 2 {
		for _, c := range a.calls {
			for _, o := range pick.Filter(c.entities, func(o *object) bool { return o.key.Exists() }) {
				for _, u := range pick.Filter(o.uses, func(u *use) bool { return layout.IsKey(u.value) }) {
					note(value{o.kind(), "", u.field.Name, u.value.Text()}, o.key)
					note(value{o.kind(), o.ownerKey(), u.field.Name, u.value.Text()}, o.key)
				}
			}
		}
		for _, c := range pick.Filter(a.calls, func(c *call) bool { return !c.Mutates }) {
			for _, o := range c.entities {
				arguments := graph.Flatten(o.in.field.Arguments)
				if o.key.Exists() || len(arguments) != 1 || o.in.value.Kind() == jsonview.Array {
					continue
				}
				name, _ := graph.FilterMember(arguments[0].Column)
				if found := holders[value{o.kind(), o.ownerKey(), name, arguments[0].Value.Text()}]; len(found) == 1 {
					o.key = found[0]
				}
			}
		}
	}
}

// ownerKey returns the key of the nearest entity that an object is inside, or "".
func (o *object) ownerKey() string {
	for owner := o.in.owner; owner != nil; owner = owner.in.owner {
		if owner.kind() != nil {
			return owner.key.Text()
		}
	}
	return ""
}

// tellingValues returns the names and the texts of the values that may say which entity an object is.
func (o *object) tellingValues() (values [][2]string) {
	for _, u := range o.uses {
		if u.field.Name == graph.Attributes && len(u.objects) == 1 {
			values = append(values, u.objects[0].tellingValues()...)
		}
		if !isTelling(u.value) || u.field.Name == graphql.TypeName {
			continue
		}
		if isEnum := u.value.Text() == strings.ToUpper(u.value.Text()); !isEnum {
			values = append(values, [2]string{u.field.Name, u.value.Text()})
		}
	}
	return values
}

// deepestArgument is how far inside the arguments a value is looked for: {input: {id: 7}}. It is a cap on work.
const deepestArgument = 2

// keySent returns the key that a call was sent, if an object is the one row that it shows.
func (k *kind) keySent(o *object) (key model.Value) {
	c := o.in.call
	if c.root.target != k || c.entities[0] != o || o.in.value.Kind() == jsonview.Array {
		return model.Value{}
	}
	layout.Leaves(c.Field().Arguments, nil, deepestArgument, false, func(at model.Path, v model.Value) {
		if at[len(at)-1] == k.Key && layout.IsKey(v) && !key.Exists() {
			key = model.Cast(v, k.KeyKind)
		}
	})
	return key
}

// joinKey returns the key of the row that joins the rows which some columns name. It is absent if one is not given.
func (k *kind) joinKey(get func(column string) model.Value) model.Value {
	text := k.Noun
	for _, column := range k.Joined {
		if !get(column).Exists() {
			return model.Value{}
		}
		text += "\x00" + get(column).Text()
	}
	return model.Str(madeKey(text))
}

// madeKey returns a key for a row that has none. It looks like a random UUID, so a new row is learned to get a fresh one.
func madeKey(identity string) string {
	hex := fmt.Sprintf("%x", sha256.Sum256([]byte(identity)))
	return hex[:8] + "-" + hex[8:12] + "-4" + hex[13:16] + "-a" + hex[17:20] + "-" + hex[20:32]
}
