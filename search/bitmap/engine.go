// Package bitmap is the engine that holds a bit for each configuration.
//
// A set is a directory of blocks, indexed by the local states of the high positions.
// A block has a bit for each state of the low positions. Workers own blocks of a result
// and pull from the operands. Equal blocks are stored once and computed once.
// docs/bitmaps.md has the method and its costs.
package bitmap

import (
	"math/bits"
	"slices"
	"sync/atomic"

	"ringcheck/budget"
	"ringcheck/search"
	"ringcheck/state"
)

// A Set is an immutable set of configurations.
type Set struct {
	blocks   []*block // nil once swept
	occupied bool
	shelved  bool
	kept     bool // only during Sweep
}

// An Engine is a [search.Engine] over bitmaps.
type Engine struct {
	layout
	b       *budget.Budget
	ring    *state.Ring
	tuning  tuning
	workers []*worker
	pieces  int // how many an operation is split into

	store       store
	memo        memo
	full        *block
	sets        []*Set     // in order of creation
	directories [][]*block // of swept sets

	masks maskTable
	all   *mask
	nodes map[nodeKey]*node
	last  lastImage
}

var _ search.Engine[*Set] = (*Engine)(nil)

// tuning holds the choices that affect only speed and memory.
type tuning struct {
	cut        int
	pieceWork  int   // the least work worth handing to a worker
	slack      int64 // bytes of new blocks that never prompt a collection
	roomyShelf int64 // bytes of blocks below which compressing them is not worth the time
	quota      int64 // the most that the memo may hold
}

// New returns an engine for the ring, whose memory stays reserved until b is closed.
// It halts with a [*budget.MemoryError] if [Estimate] exceeds the memory left.
func New(b *budget.Budget, ring *state.Ring) *Engine {
	const addressable = 1 << 46
	if need := Estimate(ring); need > float64(min(b.MemoryLeft(), addressable)) {
		budget.Halt(&budget.MemoryError{Need: need, Limit: min(b.MemoryLimit(), addressable)})
	}
	return newEngine(b, ring, tuning{
		cut: chooseCut(ring.Sizes()), pieceWork: 20_000, slack: 8 << 20, roomyShelf: 256 << 20, quota: 1 << 40,
	})
}

func newEngine(b *budget.Budget, ring *state.Ring, t tuning) *Engine {
	const mostPieces, mostShards = 1024, 256
	e := &Engine{
		layout: newLayout(ring.Sizes(), t.cut), b: b, ring: ring, tuning: t,
		workers: make([]*worker, b.Workers()), nodes: map[nodeKey]*node{},
	}
	e.pieces = min(e.blocks*(internWork+e.words)/t.pieceWork+1, mostPieces)
	e.store.shards = make([]shard, min(1<<(bits.Len(uint(e.pieces))-1), mostShards))
	e.memo.buckets = budget.Make[atomic.Pointer[note]](b, 1<<bits.Len(uint(e.blocks/2)))
	e.masks.byPattern = map[string]*mask{}
	e.all = e.newMask(window{count: 1, run: e.bits}, []uint64{1})
	e.parallel(1, func(w *worker, _ int) {
		p := w.take()
		w.apply(and, p, e.all.plane, e.all.plane, 0)
		e.full = w.intern(p)
	})
	return e
}

// newSet returns a set whose directory has any contents.
func (e *Engine) newSet() *Set {
	s := &Set{}
	if last := len(e.directories) - 1; last >= 0 {
		s.blocks, e.directories = e.directories[last], e.directories[:last]
	} else {
		s.blocks = budget.Make[*block](e.b, e.blocks)
	}
	e.sets = append(e.sets, s)
	return s
}

// build returns the set whose blocks f gives. It finds their digits in the worker.
func (e *Engine) build(f func(w *worker, index int) *block) *Set {
	e.tidy()
	e.forget()
	s := e.newSet()
	var occupied atomic.Bool
	e.ranges(e.blocks, e.pieces, func(w *worker, from, to int) {
		e.high.Unpack(uint64(from), w.digits)
		found := false
		for index := from; index < to; index++ {
			b := f(w, index)
			s.blocks[index], found = b, found || b != nil
			e.advance(w.digits)
			if w.work += visitWork; w.work > spendEvery {
				w.spend()
			}
		}
		if found && !occupied.Load() {
			occupied.Store(true)
		}
	})
	s.occupied = occupied.Load()
	return s
}

// All is every configuration.
func (e *Engine) All() *Set { return e.build(func(*worker, int) *block { return e.full }) }

// Single is the set of just config.
func (e *Engine) Single(config state.Config) *Set {
	at, bit := e.locate(config)
	return e.build(func(w *worker, index int) *block {
		if index != at {
			return nil
		}
		p := w.take()
		setBits(p.words, bit, 1)
		e.survey(p)
		return w.intern(p)
	})
}

// combine applies f to the bits of two blocks.
func (w *worker) combine(a, b *block, f func(dst, a, b *plane)) *block {
	return w.once(w.recall(newRecipe(a, 0, []term{w.whole(b, 0)}), 0), func() *plane {
		p := w.take()
		f(p, w.read(a, 0), w.read(b, 1))
		return p
	})
}

// whole is the term for all of b.
func (e *Engine) whole(b *block, r route) term { return term{b, [2]*mask{e.all, e.all}, r} }

// Union is the members of a or b.
func (e *Engine) Union(a, b *Set) *Set {
	return e.build(func(w *worker, index int) *block {
		switch x, y := a.blocks[index], b.blocks[index]; {
		case x == y || y == nil || x == e.full:
			return x
		case x == nil || y == e.full:
			return y
		default:
			return w.combine(x, y, func(dst, x, y *plane) {
				w.apply(and, dst, x, x, 0)
				w.apply(and, dst, y, y, 0)
			})
		}
	})
}

// Intersect is the members of both a and b.
func (e *Engine) Intersect(a, b *Set) *Set {
	return e.build(func(w *worker, index int) *block {
		switch x, y := a.blocks[index], b.blocks[index]; {
		case x == y || x == nil || y == e.full:
			return x
		case y == nil || x == e.full:
			return y
		default:
			return w.combine(x, y, func(dst, x, y *plane) { w.apply(and, dst, x, y, 0) })
		}
	})
}

// Minus is the members of a that are not in b.
func (e *Engine) Minus(a, b *Set) *Set {
	return e.build(func(w *worker, index int) *block {
		switch x, y := a.blocks[index], b.blocks[index]; {
		case x == y || x == nil || y == e.full:
			return nil
		case y == nil:
			return x
		default:
			return w.combine(x, y, func(dst, x, y *plane) { w.apply(andNot, dst, x, y, 0) })
		}
	})
}

// Where keeps the members in which each position p meets wants[p].
func (e *Engine) Where(set *Set, wants []search.Want) *Set {
	nodes := make([]*node, len(wants))
	for p, want := range wants {
		if want != search.Either {
			nodes[p] = e.node(e.ring.Steps(), p, true)
		}
	}
	return e.build(func(w *worker, index int) *block {
		b := set.blocks[index]
		if b == nil {
			return nil
		}
		w.terms.reset()
		for p, n := range nodes {
			if n == nil {
				continue
			}
			w.work += termWork
			c := &n.cells[n.cellAt(p, w.digits)]
			m := c.enabled
			if wants[p] == search.Disabled {
				m = c.disabled
			}
			if m == nil {
				return nil
			}
			if m != e.all {
				w.terms.add(term{block: b, masks: [2]*mask{m, e.all}})
			}
		}
		return w.once(w.recall(newRecipe(b, 0, w.terms.list), 0), func() *plane {
			rest := w.take()
			w.apply(and, rest, w.read(b, 0), e.all.plane, 0)
			for _, t := range w.terms.list {
				next := w.take()
				w.meet(next, rest, t.masks)
				w.give(rest)
				rest = next
			}
			return rest
		})
	})
}

// Equal reports whether a and b have the same members.
func (e *Engine) Equal(a, b *Set) bool { return slices.Equal(a.blocks, b.blocks) }

// IsEmpty reports whether s has no member.
func (e *Engine) IsEmpty(s *Set) bool { return !s.occupied }

// Least is the first member of a non-empty set.
func (e *Engine) Least(s *Set) state.Config {
	index := slices.IndexFunc(s.blocks, func(b *block) bool { return b != nil })
	config := make(state.Config, len(e.sizes))
	e.high.Unpack(uint64(index), config[:e.cut])
	e.low.Unpack(uint64(s.blocks[index].least()), config[e.cut:])
	return config
}

// Contains reports whether config is a member of s.
func (e *Engine) Contains(s *Set, config state.Config) bool {
	index, bit := e.locate(config)
	return s.blocks[index] != nil && s.blocks[index].contains(bit)
}
