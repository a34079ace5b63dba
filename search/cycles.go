package search

import (
	"ringcheck/budget"
	"ringcheck/proof"
	"ringcheck/state"
)

// An Effort is the point, in work, at which to stop improving a verdict that is already in hand.
type Effort int64

// EffortAfter allows a few times the work done since began, and about a second.
func EffortAfter(b *budget.Budget, began int64) Effort {
	return Effort(b.Spent() + 4*(b.Spent()-began) + 1e9)
}

// IsSpent reports whether the point has been passed.
func (e Effort) IsSpent(b *budget.Budget) bool { return b.Spent() > int64(e) }

// Convergence implements Searcher.
func (s *searcher[S]) Convergence(slowest bool) Cycles {
	return s.cycles(s.Ring.Steps(), s.outside(), slowest)
}

// cycles finds the cycles that count in domain. It looks for any cycle first, so that
// fairness costs nothing where there is none.
func (s *searcher[S]) cycles(steps state.Steps, domain S, slowest bool) Cycles {
	defer s.e.Sweep(s.e.Mark())
	var cycles Cycles
	var core S
	if s.byNode {
		cycles, core = s.nodeCycles(steps, domain, s.suspects())
	} else {
		cycles, core = s.stepCycles(steps, domain, proof.ByStep, slowest)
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
	return s.fairCycles(steps, domain, s.Prove)
}

// suspects lists positions of which every cycle moves at least one.
func (s *searcher[S]) suspects() []int {
	if s.Tokens {
		return []int{0}
	}
	positions := make([]int, len(s.Ring.Nodes))
	for p := range positions {
		positions[p] = p
	}
	return positions
}
