package report

import "strings"

// markdownEscaper disarms emphasis, code, links, HTML, entities, table cells and GitHub's maths.
func markdownEscaper() *strings.Replacer {
	var pairs []string
	for _, special := range "\\`*_[]<>&|~$#" {
		pairs = append(pairs, string(special), `\`+string(special))
	}
	return strings.NewReplacer(pairs...)
}

func sweepMarkdown(out output, panels []*panel) {
	const room, gap = 200, 3
	escape := markdownEscaper().Replace
	if len(panels) == 0 {
		out.print(noCells, "\n")
	}
	for i, p := range panels {
		if i > 0 {
			out.print("\n")
		}
		out.print("### ", escape(p.title()), "\n\n")
		for _, t := range p.tables(room, gap) {
			tableMarkdown(out, t, escape)
			out.print("\n")
		}
		keys, notes := p.footer()
		for _, k := range keys {
			out.print("- `", k.code, "` ", escape(k.meaning), "\n")
		}
		for _, note := range notes {
			out.print("- ", escape(note), "\n")
		}
	}
}

func tableMarkdown(out output, t table, escape func(string) string) {
	for r, row := range t.rows {
		for _, e := range row {
			if e.class == stabilizes {
				out.print("| **", escape(e.text), "** ")
			} else {
				out.print("| ", escape(e.text), " ")
			}
		}
		out.print("|\n")
		if r > 0 {
			continue
		}
		for _, words := range t.words {
			if words {
				out.print("|:--")
			} else {
				out.print("|--:")
			}
		}
		out.print("|\n")
	}
}
