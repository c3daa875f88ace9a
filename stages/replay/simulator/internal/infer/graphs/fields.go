package graphs

import (
	"encoding/base64"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/names"
	"github.com/fidelity/fidelity/stages/internal/protocol/graphql"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/graph"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/layout"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/infer/pick"
	"github.com/fidelity/fidelity/stages/replay/simulator/internal/model"
)

// deepestPart is how many envelopes may be wrapped round rows, and how many groups round a column. It is a cap on work.
const deepestPart = 4

// findFields gives each kind its fields, and each entity in an answer its key and its cells.
func (a *api) findFields() {
	for _, r := range a.roots {
		r.target = a.targetOfRoot(r)
		for _, c := range r.calls {
			eachMember(c.Field().Arguments, func(v model.Value) {
				if r.target != nil {
					r.target.inputs = pick.AppendNew(r.target.inputs, v.Key())
				}
			})
		}
	}
	for _, k := range a.kinds {
		a.addFields(k, k.class, k.Fields, nil, 0)
		k.findTemplates()
		k.findKeyTemplate()
	}
	for _, c := range a.calls {
		c.entities = entitiesIn(c.use, nil)
	}
	a.identify()
	for _, c := range a.calls {
		for _, o := range c.entities {
			o.readCells(o, o.kind().Fields)
		}
	}
	a.findLinks()
}

// reach returns the kind of the rows that a member leads to, through any envelope, and whether there may be many.
func (m *member) reach(depth int) (target *kind, many bool) {
	c := m.class()
	if c == nil || depth > deepestPart {
		return nil, false
	}
	if c.kind != nil {
		return c.kind, m.isArray()
	}
	for _, inner := range pick.Preferring(c.members, func(inner *member) bool { return names.Stem(inner.noun) == names.Stem(m.noun) }) {
		if !graphql.IsHolder(inner.name) && (m.owner != nil || depth > 0) {
			continue // Only a root's envelope may name its rows as it likes.
		}
		if target, many := inner.reach(depth + 1); target != nil {
			return target, many || m.isArray()
		}
	}
	return nil, false
}

// rows returns the entities of a kind that a use leads to, and whether it selected them at all.
func (u *use) rows(k *kind) (rows []*object, selected bool) {
	if len(u.objects) == 0 {
		return nil, u.field.Selects
	}
	for _, o := range u.objects {
		if o.kind() != nil {
			rows, selected = append(rows, o), true
			continue
		}
		for _, inner := range o.uses {
			if target, _ := o.member(inner).reach(1); target == k {
				found, is := inner.rows(k)
				rows, selected = append(rows, found...), selected || is
				break
			}
		}
	}
	return rows, selected
}

// addFields adds the members of an entity's class, or of a group in it.
func (a *api) addFields(k *kind, c *class, fields graph.Fields, prefix []string, depth int) {
	for _, m := range c.members {
		if m.name == graphql.TypeName {
			continue
		}
		f := &graph.Field{Name: m.uses[0].field.Name, Column: columnName(prefix, m.name), Selects: m.selects()}
		target, many := m.reach(0)
		switch inner := m.class(); {
		case target != nil && m.field != nil:
			continue // It is in a group that another entity has too, and leads from that one.
		case target != nil:
			a.addLink(k, c, m, f, target, many)
		case counted(c, m) != nil:
			continue // It gets the link of the rows that it counts.
		case inner != nil && len(inner.objects) > 0 && !m.isArray() && depth < deepestPart:
			f.Group, f.GroupType = graph.Fields{}, inner.typeName
			f.Nullable = pick.Some(m.uses, func(u *use) bool { return u.value.Kind() == jsonview.Null })
			within := prefix
			if m.name != graph.Attributes {
				within = append(slices.Clip(prefix), m.name)
			}
			a.addFields(k, inner, f.Group, within, depth+1)
		default:
			k.Columns[model.Fold(f.Column)] = f
			if blank := pick.First(m.uses, func(u *use) bool { return u.value.Raw() == "null" || u.value.Raw() == "[]" }); blank != nil {
				f.Blank = blank.value
			}
		}
		fields[m.name] = f
	}
	for _, m := range c.members {
		if rows := counted(c, m); rows != nil && m.field == nil && rows.field != nil {
			m.field, m.target, m.counts = &graph.Field{Name: m.name, Target: rows.target.Type, List: &graph.List{Many: true}}, rows.target, rows
			fields[m.name], a.links = m.field, append(a.links, m)
		}
	}
}

// columnName spells a field with its groups and arguments as one name: address_city, body_format_HTML.
func columnName(prefix []string, name string) string {
	parts := strings.FieldsFunc(name, func(r rune) bool { return strings.ContainsRune(`{}[]":, #@`, r) })
	return strings.Join(slices.Concat(prefix, parts), "_")
}

// counted returns the member whose rows another one of the class only counts, or nil.
//
//	booksCount and books_aggregate count books
func counted(c *class, m *member) *member {
	if target, _ := m.reach(0); target != nil || !countWords.HasAny(names.Split(m.name)) {
		return nil
	}
	return pick.First(c.members, func(other *member) bool {
		_, many := other.reach(0)
		return many && names.Stem(other.noun) == names.Stem(m.noun)
	})
}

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

// findLastNumbers finds where the counter of each kind that has one in its keys stands at the start.
func (a *api) findLastNumbers() {
	for _, k := range pick.Filter(a.kinds, func(k *kind) bool { return k.KeyTemplate != nil }) {
		for _, row := range k.Table.Rows {
			n, _ := strconv.ParseInt(numberIn(row.Key), 10, 64) // A key of another form counts as none.
			k.LastNumber = max(k.LastNumber, n)
		}
	}
}

func entitiesIn(u *use, found []*object) []*object {
	if u == nil {
		return nil
	}
	for _, o := range u.objects {
		if o.kind() != nil {
			found = append(found, o)
		}
	}
	for _, o := range u.objects {
		for _, inner := range o.uses {
			found = entitiesIn(inner, found)
		}
	}
	return found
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

// identifyLookedUp finds the keys of the entities that were looked up by a value which only one of their kind was shown
// with, or only one below the same owner.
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
		if isTelling(u.value) && u.field.Name != graphql.TypeName && u.value.Text() != strings.ToUpper(u.value.Text()) { // Capitals are an enum's.
			values = append(values, [2]string{u.field.Name, u.value.Text()})
		}
	}
	return values
}

// keySent returns the key that a call was sent, if an object is the one row that it shows.
func (k *kind) keySent(o *object) (key model.Value) {
	c := o.in.call
	if c.root.target != k || c.entities[0] != o || o.in.value.Kind() == jsonview.Array {
		return model.Value{}
	}
	layout.Leaves(c.Field().Arguments, nil, statusDepth, false, func(at model.Path, v model.Value) {
		if at[len(at)-1] == k.Key && layout.IsKey(v) && !key.Exists() {
			key = model.Cast(v, k.KeyKind)
		}
	})
	return key
}

// readCells gives an entity the columns that it shows in one object, which is itself or a group in it.
func (o *object) readCells(in *object, fields graph.Fields) {
	for _, u := range in.uses {
		m := in.member(u)
		f := fields[m.name]
		switch {
		case f == nil, f.Template != nil:
		case f.Group != nil && len(u.objects) == 1:
			o.readCells(u.objects[0], f.Group)
		case f.Group != nil:
			o.clear(f.Group)
		case f.Target == nil && f.Selects:
			// A narrower selection would pass for a change.
			if m.isWidest(u) {
				o.cells.Set(f.Column, graphql.Plain(u.field, u.value))
			}
		case f.Target == nil:
			o.cells.Set(f.Column, u.value)
		case f.Link == graph.ToOne:
			if rows, selected := u.rows(m.target); len(rows) > 0 {
				o.cells.Set(f.Column, rows[0].key)
			} else if selected {
				o.cells.Set(f.Column, model.Null)
			}
		}
	}
}

func (o *object) clear(group graph.Fields) {
	for _, name := range slices.Sorted(maps.Keys(group)) {
		if f := group[name]; f.Group != nil {
			o.clear(f.Group)
		} else if f.Target == nil || f.Link == graph.ToOne {
			o.cells.Set(f.Column, model.Null)
		}
	}
}

func (m *member) isWidest(u *use) bool {
	return model.IsBlank(u.value) || !pick.Some(pick.Sample(m.uses, usesSearched), func(other *use) bool { return width(other.field) > width(u.field) })
}

func width(f *graphql.Field) int {
	n := 1
	for _, inner := range f.Fields {
		n += width(inner)
	}
	return n
}
