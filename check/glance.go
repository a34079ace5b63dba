package check

import (
	"ringcheck/budget"
	"ringcheck/cycle"
	"ringcheck/diagram"
	"ringcheck/search"
	"ringcheck/search/symbolic"
	"ringcheck/state"
)

// The work of the first and the last glance. At the glance's pace the last ends when the
// other methods have had about ten seconds.
const firstGlance, lastGlance = 2e7, 1.3e9

// glance returns the method that looks for a cycle without finding the core, which on a long
// ring can be far harder. It answers at once with a cycle that it can show to be shortest,
// and with another only when the other methods have had their chance. central, if not nil,
// holds the central daemon's cycles, to fall back on.
func (c *checker) glance(central *finding) method[finding] {
	pace := func(now int64) int64 { return max(0, min(now-headStart, firstGlance+now/8)) }
	return method[finding]{engine: Diagram, pace: pace, run: func(b *budget.Budget) finding {
		b = b.Scope()
		defer b.Close()
		outside := c.outside(b)
		var best *cycle.Found
		keep := func(found cycle.Found) {
			if best == nil || found.Minimal || len(found.Run.Moves) < len(best.Run.Moves) {
				best = &found
			}
		}
		for work := int64(firstGlance); work <= lastGlance && (best == nil || !best.Minimal); work *= 4 {
			b.Spend(max(0, work/4-b.Spent()))
			if found, ok := cycle.Glance(b, c.ring.Steps(), c.ring.Fairness, outside, work); ok {
				keep(found)
			}
		}
		if best == nil && central == nil {
			budget.Withdraw()
		}
		if best == nil || !best.Minimal {
			b.Spend(max(0, lastGlance-b.Spent()))
			if central != nil {
				keep(c.hasten(b, *central))
			}
		}
		return finding{Cycles: search.Cycles{Found: true}, glimpsed: best}
	}}
}

// outside returns the configurations that are not in L.
func (c *checker) outside(b *budget.Budget) diagram.Set {
	e := symbolic.New(b, c.ring)
	return e.Save(e.Minus(e.All(), e.Load(c.problem.Legitimate))).Set(0)
}

// hasten returns a cycle of the ring's own daemon, from among the configurations of the
// central daemon's shortest and those of the cycles that move every node at once.
func (c *checker) hasten(b *budget.Budget, central finding) cycle.Found {
	e := symbolic.New(b, c.ring)
	members := e.Minus(e.All(), e.All())
	if c.ring.Daemon == state.Distributed {
		if all := c.allMove(b); all.Found {
			members = e.Load(all.Core)
		}
	}
	mark := e.Mark()
	for _, config := range c.shortest(b, central).Run.Configs {
		members = e.Union(members, e.Single(config))
		e.Sweep(mark, members)
	}
	return shortestIn(b, c.ring.Steps(), search.Cycles{Core: e.Save(members).Set(0), Fairness: state.Unfair})
}
