// Package escape keeps users' text from acting as markup, or steering a terminal.
package escape

import (
	"html"
	"strconv"
	"strings"
	"unicode/utf8"
)

// Printable spells out each character that could move a cursor, end a line or turn
// text around, as Go does in a string: an escape character becomes \x1b.
func Printable(text string) string {
	if !strings.ContainsFunc(text, isHidden) {
		return text
	}
	var out strings.Builder
	for len(text) > 0 {
		r, size := utf8.DecodeRuneInString(text)
		if isHidden(r) {
			out.WriteString(strings.Trim(strconv.QuoteToASCII(text[:size]), `"`))
		} else {
			out.WriteRune(r)
		}
		text = text[size:]
	}
	return out.String()
}

func isHidden(r rune) bool { return r == utf8.RuneError || !strconv.IsGraphic(r) }

// HTML returns the text as it must stand in a page.
func HTML(text string) string { return html.EscapeString(Printable(text)) }

// markdownCharacters could start markup, an entity or a mention.
var markdownCharacters = strings.NewReplacer(
	`\`, `\\`, "`", "\\`", "*", `\*`, "_", `\_`, "[", `\[`, "]", `\]`, "|", `\|`, "~", `\~`, "$", `\$`, "!", `\!`, "#", `\#`,
	"&", "&amp;", "<", "&lt;", ">", "&gt;", "@", "@&#8203;", ":/", `:\/`, "www.", `www\.`)

// Markdown returns the text as it must stand in Markdown.
func Markdown(text string) string {
	text = markdownCharacters.Replace(Printable(text))
	if strings.HasPrefix(text, "- ") || strings.HasPrefix(text, "+ ") {
		return `\` + text
	}
	return text
}
