package search

import (
	"ringcheck/proof"
	"ringcheck/state"
)

// The peel by node counts the moves of one node instead of steps: it keeps all that can
// be reached from a move of that node in the set. A cycle in which the node moves survives
// every turn, and a set that survives holds one. Otherwise the node is held still, and the
// next has its turn. It needs no premise. Its sets do not encode distances, so with
// saturation they stay small as diagrams where those of the step peel grow exponentially.

// peelNode peels domain by the moves of position p.
func (s *searcher[S]) peelNode(r Relation, p int, domain S, keep bool) peeling[S] {
	moving := &Relation{Steps: r.Moving(p), Backward: r.Backward}
	return s.peel(domain, keep, func(set S) S {
		return Reach(s.b, s.e, &r, s.e.Image(moving, set, domain), domain)
	})
}

// nodeCycles peels domain by each of the positions in turn, and finds the cycles that move any of them.
func (s *searcher[S]) nodeCycles(steps state.Steps, domain S, positions []int) (cycles Cycles, core S) {
	mark, began := s.e.Mark(), s.b.Spent()
	var extra Effort
	core = s.e.Minus(domain, domain)
	for done, p := range positions {
		if cycles.Found && extra.IsSpent(s.b) {
			return Cycles{Found: true}, core
		}
		if steps.Roles[p] == state.Still {
			continue
		}
		turn := *s
		if len(positions) > 1 {
			s.b.Progress(int64(done), int64(len(positions)))
			turn.b = s.b.Quiet()
		}
		switch peeled := turn.peelNode(Relation{Steps: steps}, p, domain, s.Prove && !cycles.Found); {
		case !peeled.empty:
			core = s.e.Union(core, turn.peelNode(Relation{Steps: steps, Backward: true}, p, peeled.core, false).core)
			if !cycles.Found {
				cycles, extra = Cycles{Found: true, Complete: true}, EffortAfter(s.b, began)
			}
		case !cycles.Found:
			cycles.Chains = append(cycles.Chains, s.chain(proof.ByNode, peeled.layers, p)...)
		}
		s.e.Sweep(mark, core)
		steps = steps.With(p, state.Still)
	}
	return cycles, core
}
