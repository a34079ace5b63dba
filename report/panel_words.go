package report

// The words above and below a panel, in every format.

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"ringcheck/check"
	"ringcheck/state"
	"ringcheck/sweep"
)

const noCells = "The sweep has no cells."

func sweepTitle(panels []*panel) string {
	var names []string
	for _, p := range panels {
		names = append(names, visible(p.cells[0].Protocol))
	}
	if len(names) == 0 {
		return noCells
	}
	return "Sweep of " + strings.Join(distinct(names), ", ")
}

// params splits a panel's parameters into those that are fixed and the names of the others.
func (p *panel) params() (fixed check.Params, varying []string) {
	for _, name := range paramNames(p.cells) {
		a := axis{name: name}.over(p.cells)
		if len(a.values) == 1 {
			fixed = append(fixed, state.Param{Name: name, Value: a.values[0]})
		} else {
			varying = append(varying, name)
		}
	}
	return fixed, varying
}

// fullest returns the result that decided the most properties, or nil if all cells were skipped.
func (p *panel) fullest() *check.Result {
	var best *check.Result
	for _, c := range p.cells {
		if c.Result != nil && (best == nil || len(c.Result.Checked) > len(best.Checked)) {
			best = c.Result
		}
	}
	return best
}

// title says what a panel's cells share: "dijkstra N=6, central daemon, no fairness".
func (p *panel) title() string {
	fixed, _ := p.params()
	title := ringName(p.cells[0].Protocol, fixed)
	if p.rows.daemons == nil && p.columns.daemons == nil {
		title += ", " + visible(string(p.cells[0].Daemon)) + " daemon"
	}
	if r := p.fullest(); r != nil {
		title += ", " + fairnessName(r.Fairness)
		if name := predicateName(r); name != "" {
			title += ", legitimate: " + name
		}
	}
	return title
}

// notes are the sentences under a panel. With codes, they give the reasons that codes cannot.
func (p *panel) notes(codes bool) []string {
	notes := []string{p.tally()}
	if a, ok := p.leastAxis(); ok && p.isPlane() {
		notes = append(notes, "Least "+a.title()+" is the least value in the grid that stabilizes.")
		notes = append(notes, p.leastDoubt(len(p.rows.values))...)
	} else if ok {
		notes = append(notes, "Least "+a.title()+" here that stabilizes: "+p.least(0)+".")
		notes = append(notes, p.leastDoubt(1)...)
	}
	if r := p.fullest(); r != nil && len(r.Checked) > 0 {
		var names []string
		for _, f := range findings(r) {
			names = append(names, f.name)
		}
		notes = append(notes, "Properties checked: "+strings.Join(names, ", ")+".")
	}
	if codes {
		notes = append(notes, p.followers()...)
	}
	return append(notes, p.reasons(codes)...)
}

func (p *panel) tally() string {
	var counts [classCount]int64
	for _, c := range p.cells {
		counts[classOf(c.Result)]++
	}
	var parts []string
	for c, n := range counts {
		word := class(c).String()
		if n > 1 {
			word = strings.TrimSuffix(word, "s") // one fails, two fail
		}
		if n > 0 {
			parts = append(parts, humanize.Comma(n)+" "+word)
		}
	}
	return counted(len(p.cells), "cell") + ": " + strings.Join(parts, ", ") + "."
}

// leastDoubt explains the marks of a least value that is not settled, if the first rows have one.
func (p *panel) leastDoubt(rows int) []string {
	for row := range rows {
		if least := p.least(row); least == "?" || strings.HasPrefix(least, "<") {
			return []string{"There <= and ? mean that a value which is unknown or not run could change it."}
		}
	}
	return nil
}

// inTermsOfRows spells a number of each cell as "N" or "N+1", where it is the rows' parameter
// plus a constant. Otherwise it gives "".
func (p *panel) inTermsOfRows(number func(*sweep.Cell) (int64, bool)) string {
	if !p.rows.isParam() || len(p.rows.values) < 2 {
		return ""
	}
	var offsets []int64
	for _, c := range p.cells {
		row, placed := p.rows.of(c)
		if n, ok := number(c); ok && placed {
			offsets = append(offsets, n-row)
		}
	}
	if len(offsets) < 2 || slices.Min(offsets) != slices.Max(offsets) {
		return ""
	}
	return p.rows.title() + strings.TrimPrefix(fmt.Sprintf("%+d", offsets[0]), "+0")
}

// followers tells of what varies although no axis shows it: the ring's size, and parameters
// that follow from others.
func (p *panel) followers() []string {
	var notes []string
	nodes := p.inTermsOfRows(func(c *sweep.Cell) (int64, bool) {
		if c.Result == nil {
			return 0, false
		}
		return int64(c.Result.Nodes), c.Result.Nodes > 0
	})
	if nodes != "" {
		notes = append(notes, "The ring has "+nodes+" nodes.")
	}
	_, varying := p.params()
	for _, name := range varying {
		if name == p.rows.name || name == p.columns.name {
			continue
		}
		if value := p.inTermsOfRows(axis{name: name}.of); value != "" {
			notes = append(notes, "In every cell "+visible(name)+" = "+value+".")
		} else {
			notes = append(notes, visible(name)+" varies too; --format csv gives its values.")
		}
	}
	return notes
}

// reasons says why cells are unknown or skipped: all such cells, or only those with no place.
func (p *panel) reasons(all bool) []string {
	const maxReasons, maxNamed = 8, 3
	var open []*sweep.Cell
	for _, c := range p.cells {
		_, placed := p.placeOf(c)
		if class := classOf(c.Result); (class == unknown || class == skipped) && (all || !placed) {
			open = append(open, c)
		}
	}
	groups := groupBy(open, outcomeOf)
	var lines []string
	for _, group := range groups[:min(len(groups), maxReasons)] {
		var names []string
		for _, c := range group[:min(len(group), maxNamed)] {
			name := assignments(c.Params)
			if p.rows.daemons != nil || p.columns.daemons != nil {
				name += " " + visible(string(c.Daemon))
			}
			names = append(names, name)
		}
		list := strings.Join(names, ", ")
		if len(group) > maxNamed {
			list += " and " + humanize.Comma(int64(len(group)-maxNamed)) + " more"
		}
		o := outcomeOf(group[0])
		lines = append(lines, list+": "+o.summary()+".")
	}
	if len(groups) > maxReasons {
		lines = append(lines, "--format csv gives "+counted(len(groups)-maxReasons, "more reason")+".")
	}
	return lines
}
