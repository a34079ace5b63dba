package symbolic

import "ringcheck/diagram"

// shifted returns the edge of level 0 with its configurations shifted the given number of times.
func (e *Engine) shifted(edge diagram.Edge, times int) diagram.Edge {
	if times == 0 {
		return edge
	}
	maps := e.shift.Power(times)
	if e.shifts[times] == nil {
		e.shifts[times] = e.store.NewRelabelling(maps)
	}
	return diagram.NewEdge(int(maps[0][edge.Value()]), e.store.Relabel(e.shifts[times], 1, edge.Child()))
}

// pin replaces each configuration by the pinned member of its orbit.
func (e *Engine) pin(root diagram.Node) diagram.Node {
	if e.shift == nil {
		return root
	}
	var edges []diagram.Edge
	for _, edge := range e.store.Out(root) {
		edges = append(edges, e.shifted(edge, (e.shift.Order-e.shift.Rank[edge.Value()])%e.shift.Order))
	}
	return e.store.Merge(edges)
}

// Orbits returns all the configurations that the members of a set stand for.
func (e *Engine) Orbits(set *Set) diagram.Set {
	var edges []diagram.Edge
	for times := range max(len(e.shifts), 1) {
		for _, edge := range e.store.Out(set.root) {
			edges = append(edges, e.shifted(edge, times))
		}
	}
	return e.store.Freeze(e.store.Merge(edges)).Set(0)
}
