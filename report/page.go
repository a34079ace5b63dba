package report

// One HTML file that needs nothing else. Maps and plots are drawn here; page.js shows a cell
// from the data of page_data.go, and only ever sets it as text.

import (
	_ "embed"
	"encoding/json"
	"html"
	"slices"

	"ringcheck/check"
	"ringcheck/sweep"
)

var (
	//go:embed page.css
	pageStyle string
	//go:embed page.js
	pageScript string
	//go:embed page_detail.html
	pageDetail string
)

func checkPage(out output, r *check.Result) error {
	const drawnStates = 5000 // few enough to open at once; the ring has every step
	cell := sweep.CellOf(r)
	return page(out, subject(r), []*sweep.Cell{&cell}, func() {
		if all := exhibits(r); len(all) > 0 {
			out.print(`<div id="diagram" tabindex="0" `, labelled("region", "Space-time diagram"), ">")
			picture(out, labelled("img", "Space-time diagram; the ring shows the same steps"), func(c *canvas) { c.traces(all, drawnStates) })
			out.print("</div>\n")
		}
	})
}

func sweepPage(out output, panels []*panel) error {
	var cells []*sweep.Cell
	numbers := map[*sweep.Cell]int{}
	for _, p := range panels {
		for _, at := range p.places {
			numbers[p.at[at]], cells = len(cells), append(cells, p.at[at])
		}
	}
	return page(out, sweepTitle(panels), cells, func() {
		out.print(`<div id="overview">`, "\n")
		for _, p := range panels {
			panelSection(out, p, numbers)
		}
		out.print("</div>\n")
	})
}

func panelSection(out output, p *panel, numbers map[*sweep.Cell]int) {
	out.print("<section>\n<h2>", html.EscapeString(p.title()), "</h2>\n")
	out.print(`<p class="hint">Click a cell to see its trace, or move with the arrow keys and press Enter.</p><div class="map">`)
	picture(out, labelled("group", "Map of "+p.title()), func(c *canvas) { tileMap{canvas: c, panel: p, numbers: numbers}.draw() })
	out.print("</div>\n<ul>\n")
	notes := p.notes(true)
	if lacksWorstCases(p) {
		notes = append(notes, "With --worst-case, the cells that stabilize have a worst case to plot and a slowest run to show.")
	}
	for _, note := range notes {
		out.print("<li>", html.EscapeString(note), "</li>\n")
	}
	out.print("</ul>\n")
	for _, pl := range p.plots() {
		picture(out, `class="plot" `+labelled("img", pl.title+"; the map has the same numbers"), pl.draw)
	}
	out.print("</section>\n")
}

// lacksWorstCases reports whether some cell stabilizes and has no worst case.
func lacksWorstCases(p *panel) bool {
	return slices.ContainsFunc(p.cells, func(c *sweep.Cell) bool { return classOf(c.Result) == stabilizes && worstCase(c.Result) == "" })
}

func page(out output, title string, cells []*sweep.Cell, overview func()) error {
	title = html.EscapeString(title)
	out.print(`<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<title>`, title, " - ringcheck</title>\n<style>\n", pageStyle, "</style>\n</head>\n<body>\n<h1>", title, "</h1>\n<main>\n")
	overview()
	out.print(pageDetail, "</main>\n", `<script type="application/json" id="data">`)
	// The encoder escapes < and >, so no text can end the element.
	if err := json.NewEncoder(out).Encode(newPageData(cells)); err != nil {
		return err
	}
	out.print("</script>\n<script>\n", pageScript, "</script>\n</body>\n</html>\n")
	return nil
}
