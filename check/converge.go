package check

import (
	"slices"

	"ringcheck/budget"
	"ringcheck/cycle"
	"ringcheck/diagram"
	"ringcheck/search"
	"ringcheck/state"
)

// A finding is what a search for cycles outside L came to.
type finding struct {
	search.Cycles
	// central says that the search was by laps, and so for the central daemon whatever the ring's.
	central bool
	// open says that Core holds the starts of open laps, and laps holds the cores of exact ones.
	open bool
	laps []cycle.LapCore
	// glimpsed is a cycle that was found without a core.
	glimpsed *cycle.Found
}

// converge returns a cycle outside L that counts, or nil if there is none.
func (c *checker) converge() *witness {
	c.b.Phase("convergence")
	var f finding
	if c.problem.Tokens && c.ring.Daemon != state.Synchronous && c.faults.Deadlock == nil && c.faults.Closure == nil {
		f, c.result.Engine = race(c, c.problem, append(c.lapMethods(), onBitmaps(c.problem, c.peel))...)
	} else {
		p := c.problem
		p.Tokens = false
		f, c.result.Engine = race(c, p, onDiagrams(p, c.peel), onBitmaps(p, c.peel), c.glance())
	}
	if f.central && !f.Found && c.ring.Daemon == state.Distributed {
		chains := f.Chains
		f = finding{Cycles: c.allMove()}
		f.Chains = append(chains, f.Chains...)
	}
	if !f.Found {
		c.acyclic, c.evidence.Convergence = f.Cycles, f.Chains
		return nil
	}
	c.cyclic = true
	return &witness{Found: c.shortest(f)}
}

func (c *checker) peel(s search.Searcher) finding {
	wanted := c.WorstCase || c.Rounds && c.ring.Daemon == state.Synchronous
	return finding{Cycles: s.Convergence(wanted && c.result.Counterexample == nil)}
}

func (c *checker) allMove() search.Cycles {
	return onDiagrams(c.problem, search.Searcher.AllMove).run(c.b)
}

// lapMethods lists the searches for a ring that passes tokens. Each is far quicker than the other on some rings.
func (c *checker) lapMethods() []method[finding] {
	open := onDiagrams(c.problem, func(s search.Searcher) finding {
		return finding{Cycles: s.OpenLaps(), central: true, open: true}
	}, byOpenLaps)
	// Where open laps win they win early, so later they get a smaller share.
	open.pace = func(now int64) int64 { return min(now, 5e6+now/3) }
	exact := onDiagrams[finding](c.problem, nil, byExactLaps)
	exact.run = func(b *budget.Budget) finding { return c.exactLaps(b, nil) }
	return []method[finding]{open, exact}
}

// exactLaps searches each number of tokens on an engine of its own, but for those in a small
// core, where setting engines up would be most of the work.
func (c *checker) exactLaps(b *budget.Budget, within *diagram.Set) finding {
	widths := make([]int, len(c.ring.Nodes)-1)
	for i := range widths {
		widths[i] = i + 1
	}
	together := 1
	if within != nil && len(within.Edges) < 1<<16 {
		together = 32
	}
	jobs := slices.Collect(slices.Chunk(widths, together))
	outcomes := make([][]search.Cycles, len(jobs))
	done := b.Tally(0, int64(len(jobs)))
	b.EachThatFits(len(jobs), func(i int) {
		outcomes[i] = onDiagrams(c.problem, func(s search.Searcher) []search.Cycles { return s.ExactLaps(jobs[i], within) }).run(b.Quiet())
		done()
	})
	f := finding{central: true}
	for i, outcome := range slices.Concat(outcomes...) {
		if f.Chains = append(f.Chains, outcome.Chains...); outcome.Found {
			f.Found, f.laps = true, append(f.laps, cycle.LapCore{Width: i + 1, Set: outcome.Core})
		}
	}
	return f
}

// shortest finds a cycle of the ring's daemon in a finding.
func (c *checker) shortest(f finding) cycle.Found {
	c.b.Phase("shortest cycle")
	if f.glimpsed != nil {
		return *f.glimpsed
	}
	if !f.central {
		return shortestIn(c.b, c.ring.Steps(), f.Cycles)
	}
	if f.open {
		// A cycle with its tokens bunched at the start is a cycle of open laps too.
		f = c.exactLaps(c.b, &f.Core)
		c.uses(byExactLaps)
	}
	var allMove diagram.Set
	switch c.ring.Daemon {
	case state.Central:
		return cycle.ShortestLap(c.b, c.ring, f.laps)
	case state.Distributed:
		allMove = c.allMove().Core
	}
	return cycle.ShortestJoint(c.b, c.ring, f.laps, allMove)
}

func shortestIn(b *budget.Budget, steps state.Steps, cycles search.Cycles) cycle.Found {
	return cycle.Shortest(b, cycle.Core{Steps: steps, Fairness: cycles.Fairness, Set: cycles.Core, Complete: cycles.Complete})
}
