package report

import (
	"strconv"
	"strings"
	"unicode"
)

// visible spells out the characters of a user's text that would act and not show: line breaks,
// terminal escapes, changes of direction. Every format starts from visible text.
func visible(s string) string {
	var b strings.Builder
	for _, r := range s {
		if unicode.IsGraphic(r) {
			b.WriteRune(r)
		} else {
			b.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return b.String()
}
