package structure

import (
	"encoding/xml"
	"errors"
	"io"
	"strings"

	"github.com/fidelity/fidelity/evidence/jsonview"
	"github.com/fidelity/fidelity/stages/internal/names"
)

// maxDepth leaves a deeper document to be compared as text. Each element may take two levels of JSON.
const maxDepth = 128

func isXML(mediaType, text string) bool {
	if strings.Contains(mediaType, "html") {
		return false // A page's lines say more than its elements.
	}
	isMislabelled := strings.HasPrefix(text, "<?xml") || mediaType == "text/plain" && strings.HasPrefix(text, "<")
	return strings.HasSuffix(mediaType, "/xml") || strings.HasSuffix(mediaType, "+xml") || isMislabelled
}

type element struct {
	name       xml.Name
	attributes []xml.Attr
	children   []*element
	parent     *element
	// spaces holds the namespaces that it declares, by their prefixes.
	spaces map[string]string
	// texts holds the text before each child, and after the last.
	texts []string
}

// elements reads XML as objects. Prefixes, comments, the order of attributes and the space between elements are not kept.
//
//	<order id="7"><item>pen</item><item>ink</item></order> is {"order":{"id":"7","item":["pen","ink"]}}
func elements(text string) jsonview.Value {
	decoder := xml.NewDecoder(strings.NewReader(text))
	decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
	root := &element{texts: []string{""}}
	open := []*element{root}
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) && len(root.children) > 0 {
			var b jsonview.Builder
			root.write(&b, "")
			return b.Finish()
		}
		if err != nil || len(open) > maxDepth {
			return jsonview.Value{}
		}
		parent := open[len(open)-1]
		switch token := token.(type) {
		case xml.StartElement:
			child := &element{name: token.Name, parent: parent, texts: []string{""}}
			child.setAttributes(token.Attr)
			parent.children, parent.texts = append(parent.children, child), append(parent.texts, "")
			open = append(open, child)
		case xml.EndElement:
			open = open[:len(open)-1]
		case xml.CharData:
			parent.texts[len(parent.texts)-1] += string(token)
		}
	}
}

const schemaInstance = "http://www.w3.org/2001/XMLSchema-instance"

// setAttributes leaves out declarations, and spells a type with its namespace in place of a prefix.
//
//	xsi:type="xsd:int" is "{http://www.w3.org/2001/XMLSchema}int"
func (e *element) setAttributes(attributes []xml.Attr) {
	for _, a := range attributes {
		if a.Name.Space == "xmlns" {
			if e.spaces == nil {
				e.spaces = map[string]string{}
			}
			e.spaces[a.Name.Local] = a.Value
		} else if a.Name != (xml.Name{Local: "xmlns"}) {
			e.attributes = append(e.attributes, a)
		}
	}
	for i, a := range e.attributes {
		prefix, local, hasPrefix := strings.Cut(a.Value, ":")
		if hasPrefix && a.Name == (xml.Name{Space: schemaInstance, Local: "type"}) {
			e.attributes[i].Value = "{" + e.spaceOf(prefix) + "}" + local
		}
	}
}

// spaceOf returns a prefix's namespace, or the prefix if nothing declares it.
func (e *element) spaceOf(prefix string) string {
	for ; e != nil; e = e.parent {
		if space, ok := e.spaces[prefix]; ok {
			return space
		}
	}
	return prefix
}

// write writes an element that has only text as a string. Its namespace is written where that is not its parent's.
func (e *element) write(b *jsonview.Builder, parentSpace string) {
	if len(e.children)+len(e.attributes) == 0 && e.name.Space == parentSpace {
		b.String(e.texts[0])
		return
	}
	b.BeginObject()
	if e.name.Space != parentSpace {
		b.Key("#namespace")
		b.String(e.name.Space)
	}
	order, byName := e.groups()
	taken := map[string]bool{}
	for _, a := range e.attributes {
		name := a.Name.Local
		for byName[name] != nil || taken[name] {
			name = "@" + name
		}
		taken[name] = true
		b.Key(name)
		b.String(a.Value)
	}
	for _, name := range order {
		b.Key(name)
		e.writeGroup(b, byName[name])
	}
	if strings.TrimSpace(strings.Join(e.texts, "")) != "" {
		b.Key("#text")
		b.String(strings.Join(e.texts, "<>"))
	}
	b.End()
}

func (e *element) groups() (order []string, byName map[string][]*element) {
	byName = map[string][]*element{}
	for _, child := range e.children {
		name := child.name.Local
		if byName[name] == nil {
			order = append(order, name)
		}
		byName[name] = append(byName[name], child)
	}
	return order, byName
}

// writeGroup writes children of one name. They are an array if there are several, or if the parent is named for them,
// as <books> is for <book>.
func (e *element) writeGroup(b *jsonview.Builder, group []*element) {
	name := group[0].name.Local
	isList := len(group) > 1 || e.name.Local != name && names.StemOf(e.name.Local) == names.StemOf(name)
	if !isList {
		group[0].write(b, e.name.Space)
		return
	}
	b.BeginArray()
	for _, child := range group {
		child.write(b, e.name.Space)
	}
	b.End()
}
