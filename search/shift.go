package search

import (
	"encoding/binary"
	"slices"
	"sync"

	"ringcheck/budget"
	"ringcheck/diagram"
	"ringcheck/state"
)

// A Shift is a symmetry of a ring: at every node at once, one variable takes its next
// value, and the last value becomes the first.
//
// It maps steps to steps and L to L, so a search needs only the pinned member of each
// orbit, in which position 0 has the first value. Runs of pinned configurations and real
// runs match step for step, so verdicts and worst cases are kept. A cycle of pinned
// configurations may close only after several turns, so shortest cycles are not.
type Shift struct {
	Variable int
	Order    int   // the number of values
	Rank     []int // for each local state of position 0, which of the values it has

	mu     sync.Mutex
	powers map[int][][]uint16
}

// FindShift returns the symmetry of the greatest order that the tables and L have, or nil.
func FindShift(b *budget.Budget, ring *state.Ring, legitimate diagram.Set) *Shift {
	var best *Shift
	for v := range ring.Variables {
		values := valuesOf(ring.Nodes[0].Locals, v)
		if len(values) < 2 || best != nil && len(values) <= best.Order {
			continue
		}
		maps := shiftMaps(ring, v, values)
		if maps == nil || !keepsMoves(b, ring, maps) || !legitimate.Invariant(maps) {
			continue
		}
		best = &Shift{Variable: v, Order: len(values), powers: map[int][][]uint16{1: maps}}
		for _, local := range ring.Nodes[0].Locals {
			rank, _ := slices.BinarySearch(values, local[v])
			best.Rank = append(best.Rank, rank)
		}
	}
	return best
}

func valuesOf(locals [][]int64, v int) []int64 {
	values := make([]int64, len(locals))
	for s, local := range locals {
		values[s] = local[v]
	}
	slices.Sort(values)
	return slices.Compact(values)
}

// shiftMaps returns each position's permutation of local states, or nil if the shift leaves a domain.
func shiftMaps(ring *state.Ring, v int, values []int64) [][]uint16 {
	maps := make([][]uint16, len(ring.Nodes))
	shared := map[*[]int64][]uint16{}
	for p, node := range ring.Nodes {
		if shared[&node.Locals[0]] == nil {
			shared[&node.Locals[0]] = shiftMap(node.Locals, v, values)
		}
		if maps[p] = shared[&node.Locals[0]]; maps[p] == nil {
			return nil
		}
	}
	return maps
}

func shiftMap(locals [][]int64, v int, values []int64) []uint16 {
	key := func(local []int64, value int64) string {
		var key []byte
		for i, other := range local {
			if i == v {
				other = value
			}
			key = binary.AppendVarint(key, other)
		}
		return string(key)
	}
	index := make(map[string]uint16, len(locals))
	for s, local := range locals {
		index[key(local, local[v])] = uint16(s)
	}
	shifted := make([]uint16, len(locals))
	for s, local := range locals {
		rank, ok := slices.BinarySearch(values, local[v])
		if ok {
			shifted[s], ok = index[key(local, values[(rank+1)%len(values)])]
		}
		if !ok {
			return nil
		}
	}
	return shifted
}

// keepsMoves reports whether the maps take each move to one of the same action.
func keepsMoves(b *budget.Budget, ring *state.Ring, maps [][]uint16) bool {
	type setting struct {
		table             *state.Table
		left, self, right *uint16
	}
	n := len(maps)
	tested := map[setting]bool{}
	for p, node := range ring.Nodes {
		t, left, self, right := node.Table, maps[(p+n-1)%n], maps[p], maps[(p+1)%n]
		key := setting{t, &left[0], &self[0], &right[0]}
		if tested[key] {
			continue
		}
		tested[key] = true
		lefts, rights := classMap(t.Left, t.LeftClasses, left), classMap(t.Right, t.RightClasses, right)
		if lefts == nil || rights == nil {
			return false
		}
		for l, shiftedLeft := range lefts {
			b.Spend(int64(10 * t.Size * t.RightClasses))
			for s, shiftedSelf := range self {
				for r, shiftedRight := range rights {
					// The maps are permutations, so inclusion all round is equality.
					images := t.At(shiftedLeft, int(shiftedSelf), shiftedRight)
					for _, m := range t.At(l, s, r) {
						if _, ok := slices.BinarySearchFunc(images, state.Move{To: self[m.To], Action: m.Action}, compareMoves); !ok {
							return false
						}
					}
				}
			}
		}
	}
	return true
}

func compareMoves(a, b state.Move) int {
	return (int(a.To)-int(b.To))<<16 + int(a.Action) - int(b.Action)
}

// classMap returns what a permutation of states does to their classes, or nil if it splits one.
func classMap(classOf []uint16, classes int, states []uint16) []int {
	images := slices.Repeat([]int{-1}, classes)
	for s, class := range classOf {
		image := int(classOf[states[s]])
		if images[class] >= 0 && images[class] != image {
			return nil
		}
		images[class] = image
	}
	return images
}

// Power returns each position's map of local states for one or more shifts in a row.
func (s *Shift) Power(times int) [][]uint16 {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.power(times)
}

func (s *Shift) power(times int) [][]uint16 {
	if s.powers[times] == nil {
		first, second := s.power(times/2), s.power(times-times/2)
		shared := map[*uint16][]uint16{}
		for p := range first {
			key := &first[p][0]
			if shared[key] == nil {
				for _, middle := range first[p] {
					shared[key] = append(shared[key], second[p][middle])
				}
			}
			s.powers[times] = append(s.powers[times], shared[key])
		}
	}
	return s.powers[times]
}

// apply returns config shifted once.
func (s *Shift) apply(config state.Config) state.Config {
	maps, shifted := s.Power(1), make(state.Config, len(config))
	for p, local := range config {
		shifted[p] = maps[p][local]
	}
	return shifted
}
