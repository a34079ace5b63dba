package search

import (
	"ringcheck/proof"
	"ringcheck/state"
)

// Convergence implements Searcher.
func (s *searcher[S]) Convergence(slowest bool) Cycles {
	return s.cycles(s.Ring.Steps(), outside, slowest)
}

// cycles finds the cycles that count on one side of L. It looks for any cycle first, so that
// fairness costs nothing where there is none.
func (s *searcher[S]) cycles(steps state.Steps, where side, slowest bool) Cycles {
	defer s.e.Sweep(s.e.Mark())
	var cycles Cycles
	var core S
	if s.byNode {
		cycles, core = s.nodeCycles(steps, where)
	} else {
		cycles, core = s.stepCycles(steps, s.domain(where), proof.ByStep, slowest)
	}
	// Every cycle is fair under the synchronous daemon, and where every cycle moves every node.
	if !cycles.Found || s.Ring.Fairness == state.Unfair || steps.Daemon == state.Synchronous || s.Tokens {
		return s.settle(cycles, core)
	}
	s.b.Phase("fairness")
	if cycles.Complete {
		if fair := s.fairCycles(steps, core, false); fair.Found || !s.Prove {
			return fair
		}
	}
	return s.fairCycles(steps, s.domain(where), s.Prove)
}
