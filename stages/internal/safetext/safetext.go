// Package safetext keeps recorded text from being read as markup or as a terminal's commands.
package safetext

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Terminal returns s as one line of visible characters. Control characters, characters that reorder a line, those
// that show as nothing or as a space, and bytes that are not UTF-8 are spelt as escapes, such as \n and \x1b.
func Terminal(s string) string { return spell(s, "") }

// Lines is Terminal for a text that may keep its line feeds and tabs.
func Lines(s string) string { return spell(s, "\n\t") }

func spell(s, kept string) string {
	if !strings.ContainsFunc(s, func(r rune) bool { return r == utf8.RuneError || isUnsafe(r) }) {
		return s
	}
	var out strings.Builder
	for len(s) > 0 {
		r, size := utf8.DecodeRuneInString(s)
		switch {
		case r == utf8.RuneError && size == 1:
			fmt.Fprintf(&out, `\x%02x`, s[0])
		case !isUnsafe(r) || strings.ContainsRune(kept, r):
			out.WriteRune(r)
		default:
			out.WriteString(strings.Trim(fmt.Sprintf("%+q", r), "'"))
		}
		s = s[size:]
	}
	return out.String()
}

func isUnsafe(r rune) bool {
	if r < utf8.RuneSelf {
		return r < ' ' || r == 0x7f
	}
	const blankBraille = 0x2800
	isUnseen := unicode.In(r, unicode.Cf, unicode.Z, unicode.Other_Default_Ignorable_Code_Point, unicode.Variation_Selector)
	return unicode.IsControl(r) || isUnseen || r == blankBraille || r == 0xfffe || r == 0xffff
}

// Clip returns s if it has at most n characters, and else its first n-1 and an ellipsis.
func Clip(s string, n int) string {
	count, cut := 0, 0
	for i := range s {
		count++
		if count == n {
			cut = i
		} else if count > n {
			return s[:cut] + "…"
		}
	}
	return s
}

var xmlEscaper = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;", "'", "&#39;")

// XML returns s as character data or an attribute's value, for XML 1.0 or HTML. It keeps line feeds and tabs.
func XML(s string) string { return xmlEscaper.Replace(Lines(s)) }

// Markdown returns s as one line of plain text, for a paragraph or a table's cell. Forges still link the
// addresses and @names in plain text, so prefer MarkdownCode for recorded values.
func Markdown(s string) string {
	var out strings.Builder
	for _, r := range Terminal(s) {
		switch {
		case strings.ContainsRune("<>&", r):
			out.WriteString(xmlEscaper.Replace(string(r)))
		case strings.ContainsRune("\\`*_[]|~#!$", r):
			out.WriteString(`\` + string(r))
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

// MarkdownCode returns s as a code span that is safe in a table's cell. An empty s gives nothing.
func MarkdownCode(s string) string {
	// Parsers disagree on whether a pipe after two backslashes ends the cell, so none is left there.
	return MarkdownSpan(strings.NewReplacer(`\|`, `\\x7c`, "|", `\|`).Replace(s))
}

// MarkdownSpan is MarkdownCode for outside a table, where the escape of a pipe would show.
func MarkdownSpan(s string) string {
	s = Terminal(s)
	if s == "" {
		return ""
	}
	fence := "`"
	for strings.Contains(s, fence) {
		fence += "`"
	}
	if len(fence) > 1 {
		s = " " + s + " "
	}
	return fence + s + fence
}
