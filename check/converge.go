package check

import (
	"slices"
	"sync/atomic"

	"ringcheck/budget"
	"ringcheck/cycle"
	"ringcheck/diagram"
	"ringcheck/search"
	"ringcheck/search/symbolic"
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
		f, c.result.Engine = ask(c, p, c.peel)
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
	if f.central && c.ring.Daemon != state.Central {
		return c.jointCycle(f)
	}
	return c.shortest(f)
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
	open.pace = func(now int64) int64 { return min(now, 5e6+now/4) }
	exact := onDiagrams[finding](c.problem, nil, byExactLaps)
	exact.run = func(b *budget.Budget) finding { return c.exactLaps(b, nil) }
	return []method[finding]{open, exact}
}

// exactLaps searches each number of tokens on a worker of its own.
func (c *checker) exactLaps(b *budget.Budget, within *diagram.Set) finding {
	outcomes := make([]search.Cycles, len(c.ring.Nodes)-1)
	var done atomic.Int64
	b.Progress(0, int64(len(outcomes)))
	b.Each(len(outcomes), func(_, i int) {
		outcomes[i] = onDiagrams(c.problem, func(s search.Searcher) search.Cycles { return s.ExactLaps(i+1, within) }).run(b.Quiet())
		b.Progress(done.Add(1), int64(len(outcomes)))
	})
	f := finding{central: true}
	for i, outcome := range outcomes {
		if f.Chains = slices.Concat(f.Chains, outcome.Chains); outcome.Found {
			f.Found, f.laps = true, append(f.laps, cycle.LapCore{Width: i + 1, Set: outcome.Core})
		}
	}
	return f
}

// shortest finds a cycle in a finding, under the daemon that was searched.
func (c *checker) shortest(f finding) *witness {
	c.b.Phase("shortest cycle")
	if f.open {
		// A cycle with its tokens bunched at the start is a cycle of open laps too.
		f = c.exactLaps(c.b, &f.Core)
		c.uses(byExactLaps)
	}
	if f.laps != nil {
		return &witness{Found: cycle.ShortestLap(c.b, c.ring, f.laps)}
	}
	return &witness{Found: shortestIn(c.b, c.ring.Steps(), f.Cycles)}
}

func shortestIn(b *budget.Budget, steps state.Steps, cycles search.Cycles) cycle.Found {
	return cycle.Shortest(b, cycle.Core{Steps: steps, Fairness: cycles.Fairness, Set: cycles.Core, Complete: cycles.Complete})
}

// jointEffort is the work allowed for the core of a daemon that moves several nodes at
// once, when the verdict is already known from the central daemon.
const jointEffort = 10e9

// jointCycle finds a cycle for a daemon that moves several nodes at once, given the
// central daemon's. Those are its cycles too, but seldom its shortest.
func (c *checker) jointCycle(central finding) *witness {
	c.b.Phase("core")
	var f finding
	if c.b.Try(jointEffort, func(b *budget.Budget) {
		limited := *c
		limited.b = b
		f, _ = ask(&limited, c.problem, c.peel)
	}) {
		return c.shortest(f)
	}
	// Start from the central cycle, with the cycles that move every node at once.
	lap := c.shortest(central).Run.Configs
	scope := c.b.Scope()
	defer scope.Close()
	e := symbolic.New(scope, c.ring)
	members := e.Single(lap[0])
	for mark, k := e.Mark(), 1; k < len(lap); k++ {
		members = e.Union(members, e.Single(lap[k]))
		e.Sweep(mark, members)
	}
	if c.ring.Daemon == state.Distributed {
		if all := c.allMove(); all.Found {
			members = e.Union(members, e.Load(all.Core))
		}
	}
	core := e.Save(members).Set(0)
	return c.shortest(finding{Cycles: search.Cycles{Core: core, Fairness: state.Unfair}})
}
