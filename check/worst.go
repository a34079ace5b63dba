package check

import (
	"fmt"

	"ringcheck/budget"
	"ringcheck/proof"
	"ringcheck/search"
	"ringcheck/state"
)

// worstSteps adds the worst case in steps, and a run that takes it, for a ring that stabilizes.
func (c *checker) worstSteps() {
	bound := c.steps()
	c.claim.Steps, c.result.WorstCaseSteps = bound, Bound(bound)
	if bound.IsNumber() {
		c.claim.Run, c.evidence.Convergence = c.acyclic.Slowest, c.acyclic.Chains
		c.replay(c.claim)
		c.result.SlowestRun = &SlowestRun{Steps: bound.Value, Trace: c.trace(*c.claim.Run)}
	}
}

func (c *checker) steps() proof.Bound {
	if c.acyclic.Unfair {
		// A fair run may go round an unfair cycle any number of times.
		return proof.Bound{Known: true, Unbounded: true}
	}
	if c.acyclic.Slowest == nil {
		c.b.Phase("worst case")
		c.acyclic, c.result.Engine = ask(c, c.problem, search.Searcher.WorstCase)
	}
	return proof.Bound{Known: true, Value: len(c.acyclic.Slowest.Moves)}
}

// worstRounds adds the worst case in rounds, for a ring that stabilizes.
func (c *checker) worstRounds() {
	if c.ring.Daemon == state.Synchronous {
		c.claim.Rounds = c.steps()
	} else {
		c.b.Phase("rounds")
		for _, node := range c.ring.Nodes {
			if node.Table.Size > search.MostOwing {
				budget.Halt(fmt.Errorf("rounds can be counted for at most %d local states, and node %d has %d",
					search.MostOwing, node.ID, node.Table.Size))
			}
		}
		owing := search.Owing(c.b, c.problem)
		if c.problem.Shift != nil {
			owing.Shift = search.FindShift(c.b, owing.Ring, owing.Legitimate)
		}
		c.claim.Rounds, _ = ask(c, owing, search.Searcher.Rounds)
	}
	c.result.WorstCaseRounds = Bound(c.claim.Rounds)
}
