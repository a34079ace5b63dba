package naive

// WorstSteps is the most steps that a run can take before it is in L. It is for protocols
// that stabilize. Under fairness there is no bound if any cycle lies outside L, since a fair
// run may go round an unfair cycle as often as it likes.
func (m *Model) WorstSteps() (steps int, bounded bool) {
	return longest(m.Legitimate.Complement().Members(), func(v int) (next []int) {
		for _, e := range m.Out[v] {
			if !m.Legitimate[e.To] {
				next = append(next, e.To)
			}
		}
		return next
	})
}

// WorstRounds is the most rounds that can start outside L. It is for protocols that stabilize.
func (m *Model) WorstRounds() (rounds int, bounded bool) {
	return longest(m.Legitimate.Complement().Members(), m.roundEnds)
}

// roundEnds lists the configurations outside L in which a round from start can end.
func (m *Model) roundEnds(start int) (ends []int) {
	type point struct {
		vertex int
		owing  Nodes
	}
	seen := map[point]bool{}
	for pending := []point{{start, m.Enabled[start]}}; len(pending) > 0; pending = pending[1:] {
		for _, e := range m.Out[pending[0].vertex] {
			to := point{e.To, pending[0].owing &^ e.Moved & m.Enabled[e.To]}
			if m.Legitimate[e.To] || seen[to] {
				continue
			}
			seen[to] = true
			if to.owing == 0 {
				ends = append(ends, e.To)
			} else {
				pending = append(pending, to)
			}
		}
	}
	return ends
}

// longest is the most vertices on a path, unless there is a cycle.
func longest(vertices []int, next func(int) []int) (most int, bounded bool) {
	const onPath = -1
	heights := map[int]int{}
	bounded = true
	var visit func(v int) int
	visit = func(v int) int {
		if heights[v] == onPath {
			bounded = false
		}
		if heights[v] == 0 && bounded {
			heights[v] = onPath
			below := 0
			for _, w := range next(v) {
				below = max(below, visit(w))
			}
			heights[v] = below + 1
		}
		return heights[v]
	}
	for _, v := range vertices {
		most = max(most, visit(v))
	}
	if !bounded {
		return 0, false
	}
	return most, true
}
