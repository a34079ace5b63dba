package report

// Plots of a panel's lengths against its first parameter.

import (
	"fmt"
	"html"
	"math"
	"strconv"
	"strings"

	"github.com/dustin/go-humanize"

	"ringcheck/check"
)

const plotWidth, plotHeight = 340, 170

// A plot has a dot for each cell, and for each daemon a line through the greatest of each row.
type plot struct {
	panel     *panel
	title     string
	values    map[place]int
	unbounded int // cells that cannot be drawn
}

// plots gives those of the worst cases and shortest cycles that a panel has.
func (p *panel) plots() []plot {
	if !p.rows.isParam() || len(p.rows.values) < 2 {
		return nil
	}
	var plots []plot
	add := func(title string, measure func(*check.Result) check.Bound) {
		pl := plot{panel: p, title: title + " against " + p.rows.title(), values: map[place]int{}}
		for at, c := range p.at {
			if c.Result == nil {
				continue
			}
			if b := measure(c.Result); b.Unbounded {
				pl.unbounded++
			} else if b.Known {
				pl.values[at] = b.Value
			}
		}
		if len(pl.values) > 0 {
			plots = append(plots, pl)
		}
	}
	add("Worst case in steps", func(r *check.Result) check.Bound { return r.WorstCaseSteps })
	add("Worst case in rounds", func(r *check.Result) check.Bound { return r.WorstCaseRounds })
	add("Steps of the shortest cycle", func(r *check.Result) check.Bound {
		if c := r.Counterexample; c != nil && c.Kind == check.Cycle && c.Minimal {
			return check.Bound{Known: true, Value: c.Steps}
		}
		return check.Bound{}
	})
	return plots
}

// tickStep returns the least of 1, 2, 5, 10, 20, ... that cuts extent into six parts or fewer.
func tickStep(extent float64) float64 {
	for unit := 1.0; ; unit *= 10 {
		for _, factor := range []float64{1, 2, 5} {
			if extent <= 6*factor*unit {
				return factor * unit
			}
		}
	}
}

// A scale takes a plot's values to pixels.
type scale struct {
	left, bottom      int
	least, most, peak float64 // the ends of the x axis, and the top of the y axis
}

func (s scale) x(v float64) int {
	const inset = 10
	return s.left + inset + int((v-s.least)/max(s.most-s.least, 1)*(plotWidth-2*inset))
}

func (s scale) y(v float64) int { return s.bottom - int(v/s.peak*plotHeight) }

func (pl plot) draw(c *canvas) {
	c.text(0, 6, pl.title, heavy)
	s := pl.axes(c)
	p := pl.panel
	c.y = s.bottom + 44
	if p.columns.daemons == nil {
		pl.series(c, s, 0, func(place) bool { return true })
	} else {
		for column := range p.columns.values {
			paint := pl.series(c, s, column, func(at place) bool { return at.column == column })
			c.markup(`<path d="M0 %dh30"%s/>`, c.y+8, paint)
			c.text(38, c.y+8, p.columns.label(column), "")
			c.y += lineHeight
		}
	}
	var notes []string
	if p.columns.isParam() {
		notes = append(notes, "A dot is a cell. The line joins the greatest over "+p.columns.title()+".")
	}
	if pl.unbounded > 0 {
		notes = append(notes, "Not drawn: "+counted(pl.unbounded, "cell")+" with no bound.")
	}
	for _, note := range notes {
		c.text(0, c.y+8, note, muted)
		c.y += lineHeight
	}
}

func (pl plot) axes(c *canvas) scale {
	peak := 1
	for _, v := range pl.values {
		peak = max(peak, v)
	}
	rows, step := pl.panel.rows, tickStep(float64(peak))
	s := scale{
		bottom: 28 + plotHeight, peak: math.Ceil(float64(peak)/step) * step,
		least: float64(rows.values[0]), most: float64(rows.values[len(rows.values)-1]),
	}
	s.left = textWidth(humanize.Commaf(s.peak)) + 8
	for v := 0.0; v <= s.peak; v += step {
		c.markup(`<path d="M%d %dh%d"%s/>`, s.left, s.y(v), plotWidth, stroke(rule, 1))
		c.text(s.left-6, s.y(v), humanize.Commaf(v), flushRight+muted)
	}
	step = tickStep(s.most - s.least)
	for i := range 7 {
		if v := (math.Ceil(s.least/step) + float64(i)) * step; v <= s.most {
			c.markup(`<path d="M%d %dv4"%s/>`, s.x(v), s.bottom, stroke(grey, 1))
			c.text(s.x(v), s.bottom+14, strconv.FormatFloat(v, 'f', 0, 64), centred+muted)
		}
	}
	c.text(s.left+plotWidth/2, s.bottom+32, rows.title(), centred+heavy)
	c.reach(s.left + plotWidth)
	return s
}

// series draws some places in the nth style, and returns the attributes of its line. The
// line breaks at a row without a value. Styles differ in their dashes as well as in colour.
func (pl plot) series(c *canvas, s scale, n int, has func(place) bool) string {
	colour := []string{blue, "#d55e00", "#00795a", dark}[n%4]
	paint := unfilled + stroke(colour, 1.5) + ` stroke-dasharray="` + []string{"none", "7 4", "2 3", "9 3 2 3"}[n%4] + `"`
	p := pl.panel
	greatest := map[int]int{}
	for _, at := range p.places {
		if v, ok := pl.values[at]; ok && has(at) {
			greatest[at.row] = max(greatest[at.row], v)
			c.markup(`<circle cx="%d" cy="%d" r="2.5"%s><title>%s: %d</title></circle>`,
				s.x(float64(p.rows.values[at.row])), s.y(float64(v)), fill(colour), html.EscapeString(cellName(p.at[at])), v)
		}
	}
	var path strings.Builder
	command := 'M'
	for row, x := range p.rows.values {
		if v, ok := greatest[row]; ok {
			fmt.Fprintf(&path, "%c%d %d", command, s.x(float64(x)), s.y(float64(v)))
			command = 'L'
		} else {
			command = 'M'
		}
	}
	c.markup(`<path d="%s"%s/>`+"\n", path.String(), paint)
	return paint
}
