package main

import (
	"fmt"
	"math"

	"ringcheck/benchmarks"
	"ringcheck/state"
)

// A column of the reach table is a measure, with the daemons under which it is a search of its own.
type column struct {
	flag    string
	applies func(state.Daemon) bool
}

// reach grows published protocols, to which nothing was tuned, until each job takes about T.
func (s *session) reach() {
	random := func(d state.Daemon) bool { return d == state.Random }
	columns := []column{
		{"", func(state.Daemon) bool { return true }},
		{"--worst-case", func(d state.Daemon) bool { return !random(d) }},
		{"--moves", func(d state.Daemon) bool { return !d.OneMover() }},
		{"--rounds", func(d state.Daemon) bool { return !random(d) && d.MayWait() }},
		{"--expected", random},
	}
	s.header("Protocol and daemon", "Answer", "Plain", "`--worst-case`", "`--moves`", "`--rounds`", "`--expected`")
	for _, w := range benchmarks.Taking(benchmarks.Reach) {
		p := protocol{name: w.Protocol()}
		for _, daemon := range []state.Daemon{state.Central, state.LocallyCentral, state.Distributed, state.Synchronous, state.Random} {
			s.row(p.name+" --daemon "+string(daemon), func() ([]string, error) {
				cells, fails := []string{""}, false
				for _, c := range columns {
					if !c.applies(daemon) || fails { // a ring that fails has no measures
						cells = append(cells, "-")
						continue
					}
					n, run, err := largest(s.t, func(n int) (timed, error) {
						return s.check(p.at(n, "--daemon", string(daemon), c.flag), timeout(s.t))
					})
					if err != nil {
						return nil, err
					}
					if c.flag == "" {
						cells[0], fails = benchmarks.Answer(&run.result), run.result.Counterexample != nil
					}
					cells = append(cells, fmt.Sprintf("N=%d, %s", n, benchmarks.Duration(run.Seconds)))
				}
				return cells, nil
			})
		}
	}
}

// largest returns a size that takes half the limit or more, or else the last that is decided, to within a fifth.
func largest(limit float64, check func(n int) (timed, error)) (n int, best timed, err error) {
	tooLarge := math.MaxInt
	for next := 4; next < tooLarge && best.Seconds < limit/2 && tooLarge > n+n/5; {
		run, err := check(next)
		if isUndecided(err) && n > 0 {
			tooLarge, next = next, max(n+1, (n+next)/2)
			continue
		} else if err != nil {
			return 0, run, err
		}
		// Taking the time to grow exponentially errs towards small steps, which waste the least.
		step := float64(next) / 2
		if growth := math.Log(run.Seconds/best.Seconds) / float64(next-n); n > 0 && growth > 0 {
			step = min(step, math.Log(0.9*limit/run.Seconds)/growth)
		}
		n, best = next, run
		next = n + max(1, min(int(step), (tooLarge-n)/2))
	}
	return n, best, nil
}
