package benchmarks

import (
	"fmt"
	"html"
	"io"
	"math"
	"slices"
	"strings"
)

// The plot has a band for each job: speed-up on the left, and on the right a bar for each
// number of workers, cut into phases. Sizes are in pixels.
const (
	plotWidth           = 1000
	curveLeft, curveLen = 60, 220
	curveHeight         = 140
	barLeft, barLen     = 400, 330
	barPitch            = 24
	legendPitch         = 150
	legendColumns       = 4
)

type plot struct {
	svg    strings.Builder
	phases []string // in order of first use, which gives each its colour
}

// WriteSVG draws the report.
func (r Report) WriteSVG(w io.Writer) error {
	var p plot
	p.text(20, 28, `font-size="15" font-weight="bold"`, "ringcheck bench on "+r.Machine.String())
	y := 64
	for _, job := range r.Jobs {
		p.text(20, y, `font-weight="bold"`, job.Job+": "+job.Answer)
		p.curve(job.Points, y+32)
		y = max(y+32+curveHeight+36, p.bars(job.Points, y+32)) + 28
	}
	_, err := fmt.Fprintf(w, `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 %[1]d %[2]d" width="%[1]d" height="%[2]d" font-family="sans-serif" font-size="12">
<rect width="100%%" height="100%%" fill="white"/>
%[3]s</svg>
`, plotWidth, y-16, p.svg.String())
	return err
}

func (p *plot) text(x, y int, attributes, text string) {
	fmt.Fprintf(&p.svg, `<text x="%d" y="%d" %s>%s</text>`+"\n", x, y, attributes, html.EscapeString(text))
}

// curve plots speed-up against workers. Both scales are logarithmic, so the ideal is a straight line.
func (p *plot) curve(points []Point, top int) {
	most, low, high := float64(max(2, points[len(points)-1].Workers)), 1.0, 0.0
	for _, point := range points {
		low, high = min(low, point.SpeedUp), max(high, point.SpeedUp, most)
	}
	x := func(workers float64) int { return curveLeft + int(curveLen*math.Log(workers)/math.Log(most)) }
	y := func(speedUp float64) int { return top + int(curveHeight*math.Log(high/speedUp)/math.Log(high/low)) }
	bottom := top + curveHeight + 6
	fmt.Fprintf(&p.svg, `<path d="M%d %dV%dH%d" fill="none" stroke="#555"/>`+"\n", curveLeft-8, top, bottom, curveLeft+curveLen+8)
	fmt.Fprintf(&p.svg, `<path d="M%d %dL%d %d" stroke="#999" stroke-dasharray="4 4"/>`+"\n", x(1), y(1), x(most), y(most))
	p.text(curveLeft-8, top-10, `fill="#555"`, "speed-up (dashed: ideal)")
	p.text(curveLeft+curveLen/2, bottom+30, `fill="#555" text-anchor="middle"`, "workers")
	var line []string
	for _, point := range points {
		workers := float64(point.Workers)
		line = append(line, fmt.Sprint(x(workers), ",", y(point.SpeedUp)))
		fmt.Fprintf(&p.svg, `<circle cx="%d" cy="%d" r="3.5" fill="#0072b2"/>`+"\n", x(workers), y(point.SpeedUp))
		p.text(x(workers), bottom+15, `text-anchor="middle"`, fmt.Sprint(point.Workers))
		p.text(curveLeft-14, y(workers)+4, `text-anchor="end"`, fmt.Sprint(point.Workers))
	}
	fmt.Fprintf(&p.svg, `<polyline points="%s" fill="none" stroke="#0072b2" stroke-width="2"/>`+"\n", strings.Join(line, " "))
}

// bars draws each point's time, cut into phases, and their legend. It returns where it ends.
func (p *plot) bars(points []Point, y int) int {
	longest := 0.0
	for _, point := range points {
		longest = max(longest, point.Seconds)
	}
	p.text(barLeft-10, y-10, `fill="#555" text-anchor="end"`, "workers")
	p.text(barLeft, y-10, `fill="#555"`, "time by phase, speed-up, configurations a second, peak memory")
	var shown []string
	for _, point := range points {
		x, length := float64(barLeft), barLen*point.Seconds/longest
		p.text(barLeft-10, y+13, `text-anchor="end"`, fmt.Sprint(point.Workers))
		p.box(x, y, length, "")
		for _, phase := range point.Phases {
			if phase.Share < visibleShare {
				continue
			}
			p.box(x, y, length*phase.Share, phase.Phase)
			x += length * phase.Share
			if !slices.Contains(shown, phase.Phase) {
				shown = append(shown, phase.Phase)
			}
		}
		p.text(barLeft+int(length)+8, y+13, "",
			fmt.Sprintf("%s, %.2f×, %s/s, %s", Duration(point.Seconds), point.SpeedUp, point.Rate, Bytes(point.Peak)))
		y += barPitch
	}
	for i, name := range append(shown, "") {
		x := barLeft + i%legendColumns*legendPitch
		if i%legendColumns == 0 {
			y += 20
		}
		p.box(float64(x), y-13, 12, name)
		if name == "" {
			name = "the rest"
		}
		p.text(x+17, y, "", name)
	}
	return y + 10
}

// box draws a piece of a bar in its phase's colour; without a phase it is grey.
func (p *plot) box(x float64, y int, width float64, phase string) {
	colour := "#ddd"
	if phase != "" {
		if !slices.Contains(p.phases, phase) {
			p.phases = append(p.phases, phase)
		}
		// Paul Tol's muted scheme, which colour-blind readers can tell apart.
		colours := []string{"#332288", "#88ccee", "#117733", "#ddcc77", "#cc6677", "#44aa99", "#882255", "#999933", "#aa4499"}
		colour = colours[slices.Index(p.phases, phase)%len(colours)]
	}
	fmt.Fprintf(&p.svg, `<rect x="%.1f" y="%d" width="%.1f" height="18" fill="%s"><title>%s</title></rect>`+"\n",
		x, y, width, colour, html.EscapeString(phase))
}
