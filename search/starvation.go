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
	outcome := Starvation{Complete: true}
	if s.byNode && !s.Ring.NamedProgress {
		if evidence, ok := s.stillnessSpreads(); ok {
			outcome.Evidence = evidence
			return outcome
		}
	}
	began := s.b.Spent()
	var extra Effort
	s.eachNode(func(turn *searcher[S], p int) bool {
		if outcome.Found != nil && extra.IsSpent(s.b) {
			outcome.Complete = false
			return false
		}
		role := state.Still
		if s.Ring.NamedProgress {
			role = state.Starved
		}
		steps := s.Ring.Steps().With(p, role)
		cycles := turn.cycles(steps, s.legitimate, false)
		if !cycles.Found {
			outcome.Evidence = append(outcome.Evidence, proof.Starving{Position: p, Chains: cycles.Chains})
			return true
		}
		if outcome.Found == nil {
			extra = EffortAfter(s.b, began)
		}
		outcome.Found = append(outcome.Found, Starved{cycles, steps, p})
		return true
	})
	return outcome
}

// stillnessSpreads tests that no cycle in L moves a node while its left neighbour is still.
// Then one still node stills them all, so none starves. It takes one peel a node, not n.
func (s *searcher[S]) stillnessSpreads() (evidence []proof.Starving, ok bool) {
	s.eachNode(func(turn *searcher[S], p int) bool {
		defer s.e.Sweep(s.e.Mark())
		next := (p + 1) % len(s.Ring.Nodes)
		peeled := turn.peelNode(Relation{Steps: s.Ring.Steps().With(p, state.Still)}, next, s.legitimate, s.Prove)
		if ok = peeled.empty; ok {
			evidence = append(evidence, proof.Starving{Position: p, Chains: s.chain(proof.ByNode, peeled.layers, next)})
		}
		return ok
	})
	return evidence, ok
}

// eachNode visits the positions that must make progress, until visit returns false.
func (s *searcher[S]) eachNode(visit func(turn *searcher[S], p int) bool) {
	turn := *s
	turn.b = s.b.Quiet()
	for p := range s.Ring.Nodes {
		s.b.Progress(int64(p), int64(len(s.Ring.Nodes)))
		if s.Ring.MustProgress(p) && !visit(&turn, p) {
			return
		}
	}
}
