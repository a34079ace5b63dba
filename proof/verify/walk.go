package verify

import (
	"math/bits"
	"sync/atomic"

	"ringcheck/budget"
	"ringcheck/diagram"
)

// A link is one thing to be shown: whenever the relation leads from a member of from to a
// member of to, the second is in bound; or, if backward, the first is.
//
// Every test of the checker is a link. It is decided by walking the three diagrams and the
// relation together, one position at a time, in search of a pair that escapes. No set is built.
type link struct {
	relation        *relation
	from, to, bound set
	backward        bool
	// wider, if there is one, asks more, and is tried first because it is quicker to walk.
	wider *link
	// failure is the reason for refusal.
	failure string
}

// show refuses the first link that does not hold.
func (c *checker) show(links []link) {
	b := c.b.Scope()
	defer b.Close()
	walkers := make([]*walker, b.Workers())
	var done atomic.Int64
	c.each(len(links), func(worker, i int) {
		if walkers[worker] == nil {
			walkers[worker] = newWalker(b)
		}
		w, l := walkers[worker], &links[i]
		require(l.wider != nil && w.holds(l.wider) || w.holds(l), "%s", l.failure)
		b.Progress(done.Add(1), int64(len(links)))
	})
}

// each is budget.Each, except that of several refusals it is always the first that halts.
func (c *checker) each(n int, f func(worker, i int)) {
	errs := make([]error, n)
	// Pieces start in order and none is abandoned, so all before a failed one have ended too.
	failed := budget.Guard(func() {
		c.b.Each(n, func(worker, i int) {
			if errs[i] = budget.Guard(func() { f(worker, i) }); errs[i] != nil {
				budget.Halt(errs[i])
			}
		})
	})
	for _, err := range append(errs, failed) {
		if err != nil {
			budget.Halt(err)
		}
	}
}

// A walk is what a link keeps fixed. Links of one chain share it, and so share visits.
type walk struct {
	relation        *relation
	from, to, bound *forest
	backward        bool
}

type place struct {
	from, to, bound diagram.Node
	walk            uint32 // never 0
}

// A visit is a point of a walk. Once it has been left, nothing escapes from it.
type visit struct {
	place
	carry
}

type walker struct {
	b *budget.Budget
	walk
	walks  map[walk]uint32
	memo   []visit // open addressing
	visits int     // entries in memo
	arcs   []arc   // a stack
	work   int64   // not yet charged to b
}

func newWalker(b *budget.Budget) *walker {
	return &walker{b: b, memo: budget.Make[visit](b, 1<<8), walks: map[walk]uint32{}}
}

// keptVisits is the most that a walker remembers from one link to the next.
const keptVisits = 1 << 20

func (w *walker) holds(l *link) bool {
	w.walk = walk{l.relation, l.from.forest, l.to.forest, l.bound.forest, l.backward}
	if w.walks[w.walk] == 0 {
		w.walks[w.walk] = uint32(len(w.walks) + 1)
	}
	escaped := w.escapes(0, place{l.from.root, l.to.root, l.bound.root, w.walks[w.walk]}, carry{})
	if escaped || w.visits > keptVisits {
		clear(w.memo)
		w.visits, w.arcs = 0, w.arcs[:0]
	}
	return !escaped
}

func (w *walker) escapes(p int, at place, c carry) bool {
	base := len(w.arcs)
	w.arcs = w.relation.expand(w.arcs, p, c, w.from, at.from)
	if w.work += int64(50 + 10*(len(w.arcs)-base)); w.work > 1<<16 {
		w.b.Spend(w.work)
		w.work = 0
	}
	for i, end := base, len(w.arcs); i < end; i++ {
		arc := &w.arcs[i]
		// The bound is on one side of the relation. If the rest is a copy of the other
		// side, and that is the bound's own node, nothing can escape.
		next := place{from: arc.child, to: w.to.Child(at.to, int(arc.to)), walk: at.walk}
		if next.to == diagram.Empty {
			continue
		}
		var same bool
		if w.backward {
			next.bound = w.bound.Child(at.bound, int(arc.from))
			same = next.bound == next.to && w.bound == w.to
		} else {
			next.bound = w.bound.Child(at.bound, int(arc.to))
			same = next.bound == next.from && w.bound == w.from
		}
		if w.bound.full[next.bound] || same && w.relation.copies(p+1, arc.carry) {
			continue
		}
		if next.from == diagram.Accept || w.isNew(visit{next, arc.carry}) && w.escapes(p+1, next, arc.carry) {
			return true
		}
	}
	w.arcs = w.arcs[:base]
	return false
}

// isNew records a visit, and reports whether it is the first.
func (w *walker) isNew(v visit) bool {
	slot := w.slot(v)
	if slot.walk != 0 {
		return false
	}
	*slot = v
	if w.visits++; 2*w.visits > len(w.memo) {
		old := w.memo
		w.memo = budget.Make[visit](w.b, 2*len(old))
		for _, v := range old {
			if v.walk != 0 {
				*w.slot(v) = v
			}
		}
		budget.Free(w.b, old)
	}
	return true
}

// slot finds v in the memo, or else the free slot where it belongs.
func (w *walker) slot(v visit) *visit {
	mix := func(a, b uint64) uint64 {
		high, low := bits.Mul64(a^0x9e3779b97f4a7c15, b^0xd6e8feb86659fd93)
		return high ^ low
	}
	near := uint64(v.self)<<32 | uint64(v.row)<<16 | uint64(v.flags)
	wrap := uint64(v.last)<<32 | uint64(v.first)<<16 | uint64(v.turn)
	for h := mix(mix(uint64(v.from)<<32|uint64(v.to), near), mix(uint64(v.bound)<<32|uint64(v.walk), wrap)); ; h++ {
		if slot := &w.memo[h&uint64(len(w.memo)-1)]; slot.walk == 0 || *slot == v {
			return slot
		}
	}
}
