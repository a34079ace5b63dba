package main

import (
	"fmt"
	"slices"
	"strings"

	"ringcheck/benchmarks"
)

const manyWorkers = 64

// karpFlatt is the serial share that would give this speed-up under Amdahl's law. Waiting for
// memory and noise count towards it; search/bitmap's benchmarks time the serial code itself.
func karpFlatt(speedUp float64, workers int) float64 {
	return (float64(workers)/speedUp - 1) / float64(workers-1)
}

func (s *session) workers() {
	cores := benchmarks.ThisMachine().Cores
	if cores < 2 {
		s.printf("\nOne core shows no speed-up.\n")
		return
	}
	counts := benchmarks.Doubling(cores)
	last := len(counts) - 1
	onAll := fmt.Sprintf("%d workers", cores)

	s.header("Job", "1 worker", onAll, "Speed-up", "Karp–Flatt", "64 workers / "+onAll+" (target 1.15)")
	var measured []benchmarks.Scaling
	for _, w := range benchmarks.Taking(benchmarks.Workers) {
		s.row(w.Job, func() ([]string, error) {
			scaling, err := benchmarks.Scale(s.ctx, s.binary, w, strings.Fields(w.Job), slices.Concat(counts, []int{manyWorkers}))
			if err != nil {
				return nil, err
			}
			measured = append(measured, scaling)
			one, all, many := scaling.Points[0], scaling.Points[last], scaling.Points[last+1]
			return []string{
				benchmarks.Duration(one.Seconds), benchmarks.Duration(all.Seconds),
				judged(fmt.Sprintf("%.2f", all.SpeedUp), scaling.Points[1].SpeedUp >= w.SpeedUp),
				fmt.Sprintf("%.0f%%", 100*karpFlatt(all.SpeedUp, cores)),
				ratio(many.Seconds, all.Seconds, 1.15),
			}, nil
		})
	}

	columns := []string{"Job", "Phase", "Share on 1 worker"}
	for _, count := range counts[1:] {
		columns = append(columns, fmt.Sprint("Speed-up on ", count))
	}
	s.header(append(columns, "Karp–Flatt")...)
	for _, scaling := range measured {
		for _, phase := range scaling.Points[0].Phases {
			if phase.Share < 0.01 {
				continue
			}
			cells, speedUp := []string{phase.Phase, fmt.Sprintf("%.0f%%", 100*phase.Share)}, 0.0
			for _, point := range scaling.Points[1 : last+1] {
				speedUp = phase.Seconds / point.Phase(phase.Phase).Seconds
				cells = append(cells, fmt.Sprintf("%.2f", speedUp))
			}
			s.cells(scaling.Job, append(cells, fmt.Sprintf("%.0f%%", 100*karpFlatt(speedUp, cores)))...)
		}
	}
}
