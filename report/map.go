package report

// A sweep as a map of tiles. Passing is dark blue and failing light orange, which differ
// in lightness as well as in hue, and every tile carries its code.

import (
	"html"
	"slices"

	"ringcheck/sweep"
)

const (
	tileHeight = 24
	stripWidth = 900 // a line of cells wraps here

	blue   = "#1f62a8"
	orange = "#fbc98e"
)

// paints gives the attributes of a class's tile, and of the code on it.
func (c class) paints() (tile, text string) {
	switch c {
	case stabilizes:
		return fill(blue), fill(white)
	case fails:
		return fill(orange), ""
	case unknown:
		return fill(white) + stroke(dark, 1) + ` stroke-dasharray="3 2"`, heavy
	case skipped:
		return fill("#c9ccd1"), ""
	}
	return fill("#f6f7f8"), ""
}

func (c *canvas) sweep(panels []*panel) {
	if len(panels) == 0 {
		c.paragraph(noCells, "")
	}
	for i, p := range panels {
		if i > 0 {
			c.y += 2 * lineHeight
		}
		c.heading(p.title())
		tileMap{canvas: c, panel: p}.draw()
		for _, note := range p.notes(true) {
			c.paragraph(note, muted)
		}
	}
}

type tileMap struct {
	*canvas
	*panel
	// numbers, in a page, says which of the page's cells a tile opens.
	numbers   map[*sweep.Cell]int
	tileWidth int
}

func (m tileMap) draw() {
	across := m.rows
	if m.isPlane() {
		across = m.columns
	}
	m.tileWidth = tileHeight
	for i := range across.values {
		m.tileWidth = max(m.tileWidth, textWidth(across.label(i)))
	}
	for _, c := range m.cells {
		m.tileWidth = max(m.tileWidth, textWidth(outcomeOf(c).text))
	}
	m.tileWidth += 12
	if m.isPlane() {
		m.plane()
	} else {
		m.line()
	}
	m.y += 10
	m.keys()
}

func (m tileMap) plane() {
	left := textWidth(m.rows.title())
	for row := range m.rows.values {
		left = max(left, textWidth(m.rows.label(row)))
	}
	left += 10
	w, h := len(m.columns.values)*m.tileWidth, len(m.rows.values)*tileHeight
	m.text(left+w/2, m.y+8, m.columns.title(), centred+heavy)
	m.y += lineHeight
	m.text(left-8, m.y+8, m.rows.title(), flushRight+heavy)
	for column := range m.columns.values {
		m.text(left+column*m.tileWidth+m.tileWidth/2, m.y+8, m.columns.label(column), centred)
	}
	heading := m.leastHeading()
	leastX := left + w + 10 + textWidth(heading)/2
	m.text(leastX, m.y+8, heading, centred+heavy)
	m.reach(left + w + 14 + textWidth(heading))
	m.y += lineHeight + 2

	background, _ := missing.paints()
	m.rect(left, m.y, w, h, background)
	for row := range m.rows.values {
		middle := m.y + row*tileHeight + tileHeight/2
		m.text(left-8, middle, m.rows.label(row), flushRight)
		if heading != "" {
			m.text(leastX, middle, m.least(row), centred)
		}
	}
	for _, at := range m.places {
		m.cell(left+at.column*m.tileWidth, m.y+at.row*tileHeight, m.at[at])
	}
	m.y += h
}

func (m tileMap) line() {
	left := textWidth(m.rows.title()) + 8
	for strip := range slices.Chunk(m.places, max(stripWidth/m.tileWidth, 1)) {
		if m.rows.name != "" {
			m.text(0, m.y+8, m.rows.title(), heavy)
			for i, at := range strip {
				m.text(left+i*m.tileWidth+m.tileWidth/2, m.y+8, m.rows.label(at.row), centred)
			}
			m.y += lineHeight + 2
		}
		for i, at := range strip {
			m.cell(left+i*m.tileWidth, m.y, m.at[at])
		}
		m.reach(left + len(strip)*m.tileWidth)
		m.y += tileHeight + 6
	}
}

func (m tileMap) cell(x, y int, c *sweep.Cell) {
	if m.measuring {
		return
	}
	o := outcomeOf(c)
	if number, ok := m.numbers[c]; ok {
		m.markup(`<g role="button" tabindex="-1" data-cell="%d">`, number)
	} else {
		m.markup("<g>")
	}
	m.markup("<title>%s</title>", html.EscapeString(cellName(c)+": "+o.summary()))
	m.tile(x, y, o.class, o.text)
	m.markup("</g>\n")
}

func (m tileMap) tile(x, y int, c class, code string) {
	tile, text := c.paints()
	m.rect(x+1, y+1, m.tileWidth-2, tileHeight-2, tile)
	if c != missing {
		m.text(x+m.tileWidth/2, y+tileHeight/2, code, centred+text)
	}
}

// keys draws the legend, on as few lines as it fits.
func (m tileMap) keys() {
	m.reach(minProse)
	x := 0
	for _, k := range m.legend() {
		m.tileWidth = max(tileHeight, textWidth(k.code)) + 12
		w := m.tileWidth + 6 + proseWidth(k.meaning)
		if x > 0 && x+w > m.width {
			x, m.y = 0, m.y+tileHeight+2
		}
		m.tile(x, m.y, k.class, k.code)
		m.text(x+m.tileWidth+6, m.y+tileHeight/2, k.meaning, "")
		m.reach(x + w)
		x += w + 12
	}
	m.y += tileHeight + 8
}
