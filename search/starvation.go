package search

import (
	"ringcheck/proof"
	"ringcheck/state"
)

// Starvation is the outcome of the search for cycles in L that starve a node.
type Starvation struct {
	Found    []Starved
	Complete bool             // no other node can starve
	Evidence []proof.Starving // if Problem.Prove and none is Found
}

// Starved holds the cycles in which one position makes no progress.
type Starved struct {
	Cycles
	Steps    state.Steps
	Position int
}

// Starvation implements Searcher.
func (s *searcher[S]) Starvation() Starvation {
	n := len(s.Ring.Nodes)
	role := state.Starved
	var evidence [][]proof.Chain
	var outcome Starvation
	if !s.Ring.NamedProgress {
		role = state.Still
		if s.byNode {
			evidence, outcome.Complete = s.stillnessSpreads()
		}
	}
	if !outcome.Complete {
		evidence, outcome.Complete = s.trials(n, func(turn *searcher[S], p int) ([]proof.Chain, func() bool) {
			if !s.Ring.MustProgress(p) {
				return nil, nil
			}
			steps := s.Ring.Steps().With(p, role)
			cycles := turn.cycles(steps, inside, false)
			if !cycles.Found {
				return cycles.Chains, nil
			}
			return nil, func() bool {
				outcome.Found = append(outcome.Found, Starved{cycles, steps, p})
				return true
			}
		})
	}
	for p, chains := range evidence {
		if s.Ring.MustProgress(p) {
			outcome.Evidence = append(outcome.Evidence, proof.Starving{Position: p, Chains: chains})
		}
	}
	return outcome
}

// stillnessSpreads tests that no cycle in L moves a node while its left neighbour is still.
// Then one still node stills them all, so none starves. It takes one peel a node, not n.
func (s *searcher[S]) stillnessSpreads() (evidence [][]proof.Chain, ok bool) {
	n := len(s.Ring.Nodes)
	return s.trials(n, func(turn *searcher[S], p int) ([]proof.Chain, func() bool) {
		if chains, _, empty := turn.clearNode(s.Ring.Steps().With(p, state.Still), (p+1)%n, inside); empty {
			return chains, nil
		}
		return nil, func() bool { return false }
	})
}
