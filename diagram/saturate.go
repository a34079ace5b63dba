package diagram

import "slices"

// Saturation closes a set under rewrites that each change one level and read its
// neighbours. It closes a node's children before the node, so every node that it makes is
// closed below, and the sets on the way stay near the size of the answer. A breadth-first
// search would pass through "all within k steps", which is far larger as a diagram.

// A Rewrite changes a value to To where the next level's value is in If.
type Rewrite struct {
	To int32
	If Values
}

// A Rewriter is one level's rewrites. Like a Stage, it is shared by relations with a
// common suffix, and belongs to one Store.
type Rewriter struct {
	Next *Rewriter // nil at the last level
	// Class sorts the values of the level above into the Classes that this level tells apart.
	Class   []uint16
	Classes int
	// Variants is how many cases of level 0 the last level tells apart.
	Variants int
	// Rewrites lists them by the value that they change, or is nil if there are none.
	// variant is 0 above the last level.
	Rewrites func(class, variant int) [][]Rewrite

	firstOp uint32
	// A level is saturated by one call at a time, so it can keep that call's scratch space.
	children []Node
	queued   []bool
	queue    []int32
	used     []int32
}

// Saturate closes v, a subset of within, under the rewrites of level 1 and below that stay
// in within. variants gives the variant for each value of level 0.
func (s *Store) Saturate(r *Rewriter, variants []uint16, v, within Node) Node {
	base := len(s.stack)
	for _, e := range s.Out(v) {
		value, variant := e.Value(), 0
		if r.Variants > 1 {
			variant = int(variants[value])
		}
		s.push(value, s.saturate(r, 1, value, variant, e.Child(), s.Child(within, value)))
	}
	return s.pop(base)
}

func (s *Store) saturate(r *Rewriter, level, above, variant int, v, within Node) Node {
	if v == Empty || v == within {
		return v
	}
	if r.firstOp == 0 {
		r.firstOp = s.newOps(r.Classes * r.Variants)
		s.b.Reserve(16 * int64(s.sizes[level]))
		r.children, r.queued = make([]Node, s.sizes[level]), make([]bool, s.sizes[level])
	}
	class := 0
	if r.Classes > 1 {
		class = int(r.Class[above])
	}
	op := r.firstOp + uint32(class*r.Variants+variant)
	if done, ok := s.recall(op, pair(v, uint32(within))); ok {
		return done
	}

	bounds := s.Out(within)
	for _, e := range s.Out(v) {
		r.grow(int32(e.Value()), s.saturate(r.Next, level+1, e.Value(), variant, e.Child(), follow(bounds, e.Value())))
	}
	var rewrites [][]Rewrite
	if r.Next == nil {
		rewrites = r.Rewrites(class, variant)
	} else {
		rewrites = r.Rewrites(class, 0)
	}
	for next := 0; next < len(r.queue); next++ {
		from := r.queue[next]
		r.queued[from] = false
		if rewrites == nil {
			continue
		}
		for _, rewrite := range rewrites[from] {
			to := rewrite.To
			bound := follow(bounds, int(to))
			if bound == r.children[to] {
				continue
			}
			moved := s.Intersect(s.restrict(r.children[from], rewrite.If), bound)
			// A union of closed sets is closed.
			r.grow(to, s.Union(r.children[to], s.saturate(r.Next, level+1, int(to), variant, moved, bound)))
		}
	}

	base := len(s.stack)
	slices.Sort(r.used)
	for _, value := range r.used {
		s.push(int(value), r.children[value])
		r.children[value] = Empty
	}
	s.charge(2 * edgeWork * len(r.queue))
	r.used, r.queue = r.used[:0], r.queue[:0]
	closed := s.popLike(base, v, v)
	if closed != v {
		s.remember(op, pair(closed, uint32(within)), closed)
	}
	return s.remember(op, pair(v, uint32(within)), closed)
}

// grow sets the child on value, and queues the value if that is a change.
func (r *Rewriter) grow(value int32, child Node) {
	if child == r.children[value] {
		return
	}
	if r.children[value] == Empty {
		r.used = append(r.used, value)
	}
	r.children[value] = child
	if !r.queued[value] {
		r.queued[value], r.queue = true, append(r.queue, value)
	}
}

// restrict keeps the edges of v whose values are in keep.
func (s *Store) restrict(v Node, keep Values) Node {
	if keep == nil {
		return v
	}
	base := len(s.stack)
	for _, e := range s.Out(v) {
		if keep[e.Value()] {
			s.stack = append(s.stack, e)
		}
	}
	return s.popLike(base, v, v)
}
