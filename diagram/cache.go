package diagram

import (
	"math/bits"

	"ringcheck/budget"
)

// The cache remembers results of operations. It is direct-mapped and forgets on a
// collision, and doubles whenever it has taken as many results as it has slots.
type cache struct {
	entries []cacheEntry
	stored  int
	// missWork is the extra work of a visit to tables that have outgrown the processor's caches.
	missWork int
	ops      uint32 // operation codes handed out by newOps
}

type cacheEntry struct {
	operands uint64
	op       uint32 // 0 in an unused slot
	result   Node
}

// The fixed operation codes. Transducer states and relabellings get theirs from newOps.
const (
	opUnion = iota + 1
	opIntersect
	opMinus
	fixedOps
)

// newOps reserves count consecutive operation codes and returns the first.
func (s *Store) newOps(count int) uint32 {
	first := fixedOps + s.cache.ops
	if uint64(first)+uint64(count) >= 1<<32 {
		budget.Halt(&budget.MemoryError{Need: 16 * (float64(first) + float64(count)), Limit: s.b.MemoryLimit()})
	}
	s.cache.ops += uint32(count)
	return first
}

func pair(a Node, b uint32) uint64 { return uint64(a)<<32 | uint64(b) }

func (c *cache) slot(op uint32, operands uint64) *cacheEntry {
	h := (operands + uint64(op)*0xd6e8feb86659fd93) * 0x9e3779b97f4a7c15
	h = (h ^ h>>32) * 0x2545f4914f6cdd1d
	return &c.entries[h>>32&uint64(len(c.entries)-1)]
}

func (s *Store) recall(op uint32, operands uint64) (Node, bool) {
	s.work += int64(cacheWork + s.cache.missWork)
	e := s.cache.slot(op, operands)
	return e.result, e.op == op && e.operands == operands
}

func (s *Store) remember(op uint32, operands uint64, result Node) Node {
	c := &s.cache
	*c.slot(op, operands) = cacheEntry{operands, op, result}
	if c.stored++; 2*c.stored > len(c.entries) {
		s.growCache()
	}
	return result
}

func (s *Store) growCache() {
	c := &s.cache
	old := c.entries
	c.stored = 0
	if 16*2*int64(len(old)) > s.b.MemoryLeft()/4 {
		return
	}
	c.entries = allocate[cacheEntry](s, 2*len(old))
	c.missWork = 6 * max(0, bits.Len(uint(len(old)))-16)
	for _, e := range old {
		if e.op != 0 {
			*c.slot(e.op, e.operands) = e
			c.stored++
		}
	}
	budget.Free(s.b, old)
}
