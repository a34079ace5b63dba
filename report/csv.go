package report

// A sweep as one row a cell, for a spreadsheet or a data frame. Columns have the names of the JSON keys.

import (
	"cmp"
	"encoding/csv"
	"slices"
	"strconv"
	"strings"

	"ringcheck/check"
	"ringcheck/sweep"
)

const csvColumns = "nodes,daemon,fairness,predicate,verdict,kind,steps,minimal,lower_bound," +
	"worst_case_steps,worst_case_rounds,configurations,legitimate,reason,engine,seconds"

func sweepCSV(out output, cells []sweep.Cell, panels []*panel) error {
	var names, leastNames []string
	leasts := map[*sweep.Cell][2]string{} // the parameter, and its least value in the cell's row
	for _, p := range panels {
		names = append(names, paramNames(p.cells)...)
		a, ok := p.leastAxis()
		if !ok {
			continue
		}
		leastNames = append(leastNames, a.name)
		least := ""
		for i, at := range p.places {
			if i == 0 || p.isPlane() && at.row != p.places[i-1].row {
				least = p.least(at.row)
			}
			leasts[p.at[at]] = [2]string{a.name, least}
		}
	}
	names, leastNames = distinct(names), distinct(leastNames)

	w := csv.NewWriter(out)
	_ = w.Write(csvHeader(names, leastNames)) // Error reports it
	for i := range cells {
		c := &cells[i]
		row := []string{inert(c.Protocol)}
		for _, name := range names {
			row = append(row, paramText(c, name))
		}
		row = append(row, csvFields(c)...)
		for _, name := range leastNames {
			if row = append(row, ""); leasts[c][0] == name {
				row[len(row)-1] = leasts[c][1]
			}
		}
		_ = w.Write(row)
	}
	w.Flush()
	return w.Error()
}

func distinct(names []string) []string {
	var first []string
	for _, name := range names {
		if !slices.Contains(first, name) {
			first = append(first, name)
		}
	}
	return first
}

func csvHeader(names, leastNames []string) []string {
	fixed := strings.Split(csvColumns, ",")
	header := []string{"protocol"}
	for _, name := range names {
		if name == "protocol" || slices.Contains(fixed, name) {
			name = "param." + name
		}
		header = append(header, inert(name))
	}
	header = append(header, fixed...)
	for _, name := range leastNames {
		header = append(header, "least_passing_"+visible(name))
	}
	return header
}

// csvFields gives the csvColumns of a cell.
func csvFields(c *sweep.Cell) []string {
	r := cmp.Or(c.Result, &check.Result{})
	var kind, steps, minimal, lowerBound, seconds string
	if x := r.Counterexample; x != nil {
		kind, steps, minimal, lowerBound = string(x.Kind), strconv.Itoa(x.Steps), strconv.FormatBool(x.Minimal), positive(x.LowerBound)
	}
	if c.Result != nil {
		seconds = strconv.FormatFloat(r.Seconds, 'f', 3, 64)
	}
	fields := []string{
		positive(r.Nodes), string(c.Daemon), string(r.Fairness), r.Predicate, classOf(c.Result).String(),
		kind, steps, minimal, lowerBound, boundText(r.WorstCaseSteps), boundText(r.WorstCaseRounds),
		r.Configurations, r.Legitimate, cmp.Or(r.Reason, c.Skipped), r.Engine, seconds,
	}
	for i, field := range fields {
		fields[i] = inert(field)
	}
	return fields
}

// inert keeps a spreadsheet from running text as a formula.
func inert(text string) string {
	text = visible(text)
	if strings.IndexAny(strings.TrimSpace(text), "=+-@") == 0 {
		return "'" + text
	}
	return text
}
