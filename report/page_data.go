package report

// The data of a page; page.js declares the same types. A trace is stored as what changes
// from entry to entry, and each text once, so a step costs some 25 bytes on a ring of any size.

import "ringcheck/sweep"

type pageData struct {
	Texts []string   `json:"texts"`
	Cells []pageCell `json:"cells"`

	index map[string]int // into Texts
}

// A pageCell holds indices into pageData.Texts.
type pageCell struct {
	Headline int         `json:"headline"`
	Lines    [][2]int    `json:"lines"` // a label and its text
	Traces   []pageTrace `json:"traces"`
}

type pageTrace struct {
	Caption   string   `json:"caption"`
	Variables string   `json:"variables"`
	Labels    []string `json:"labels"`  // by local state
	Colours   []string `json:"colours"` // likewise
	Nodes     int      `json:"nodes"`
	Loops     bool     `json:"loops"`
	// An entry is the text of its moves, the text of its remark, and then two numbers for
	// each node whose look has changed: the node, and its local state * markCount + its mark.
	Entries [][]int `json:"entries"`
}

func newPageData(cells []*sweep.Cell) *pageData {
	d := &pageData{Cells: make([]pageCell, len(cells)), index: map[string]int{}}
	for i, c := range cells {
		d.Cells[i] = d.cell(c)
	}
	return d
}

func (d *pageData) text(s string) int {
	i, ok := d.index[s]
	if !ok {
		i, d.Texts = len(d.Texts), append(d.Texts, s)
		d.index[s] = i
	}
	return i
}

func (d *pageData) cell(c *sweep.Cell) pageCell {
	cell := pageCell{Lines: [][2]int{}, Traces: []pageTrace{}}
	r := c.Result
	if r == nil {
		cell.Headline = d.text(cellName(c) + ": " + outcomeOf(c).summary())
		return cell
	}
	cell.Headline = d.text(headline(r))
	for _, f := range findings(r) {
		cell.Lines = append(cell.Lines, [2]int{d.text(f.outcome()), d.text(f.String())})
	}
	for _, f := range facts(r) {
		cell.Lines = append(cell.Lines, [2]int{d.text(f.label), d.text(f.text)})
	}
	for _, x := range exhibits(r) {
		cell.Traces = append(cell.Traces, d.trace(x))
	}
	return cell
}

func (d *pageData) trace(x exhibit) pageTrace {
	n := x.nodes()
	t := pageTrace{Caption: x.caption, Variables: x.variables(), Labels: x.labels(), Colours: x.colours(), Nodes: n, Loops: x.loops}
	looks, marks := make([]int, n), make([]mark, n) // all looks start as 0
	for step, e := range x.Entries {
		entry := []int{d.text(moveWords(e.Moves)), d.text(x.remark(step))}
		markNodes(marks, e)
		for node, s := range e.Config {
			if look := int(s)*int(markCount) + int(marks[node]); look != looks[node] {
				looks[node], entry = look, append(entry, node, look)
			}
		}
		t.Entries = append(t.Entries, entry)
	}
	return t
}
