package bitmap

import (
	"math/bits"

	"ringcheck/diagram"
)

// Load unfolds a diagram.
func (e *Engine) Load(set diagram.Set) *Set {
	return e.build(e.blocks, everywhere, func(w *worker, _ int) *block {
		v := set.Root
		for p := 0; p < e.cut && v != diagram.Empty; p++ {
			w.work += visitWork
			v = set.Child(v, int(w.digits[p]))
		}
		if v == diagram.Empty {
			return nil
		}
		return w.once(w.recall(newRecipe(nil, uint64(v), nil), 0), func() *plane {
			p := w.take()
			w.unfold(set.Forest, v, e.cut, p.words, 0, map[diagram.Node]int{})
			e.survey(p)
			return p
		})
	})
}

// unfold writes the members of v, a node of level p, from bit at on. A node that was met
// before is copied from where it was first written.
func (w *worker) unfold(f *diagram.Forest, v diagram.Node, p int, words []uint64, at int, first map[diagram.Node]int) {
	stride := w.stride(p)
	for _, edge := range f.Out(v) {
		child, to := edge.Child(), at+edge.Value()*stride
		if child == diagram.Accept {
			w.work += visitWork
			setBits(words, to, 1)
		} else if from, ok := first[child]; ok {
			w.work += recallWork + stride/32
			orBits(words, to, words, from, stride)
		} else {
			w.work += 2 * recallWork
			first[child] = to
			w.unfold(f, child, p+1, words, to, first)
		}
	}
}

// A folder turns sets into diagram nodes. It folds each distinct block once, and each
// distinct stretch of bits within blocks once.
type folder struct {
	*worker
	out     *diagram.Store
	reserve func(bytes int64)
	blocks  map[*block]diagram.Node
	long    []map[string]diagram.Node // by level
	short   []map[uint64]diagram.Node // by level, for stretches that fit a word
	edges   []diagram.Edge
	stretch []uint64
}

// Save folds sets into one forest.
func (e *Engine) Save(sets ...*Set) *diagram.Forest {
	scope := e.b.Scope()
	f := folder{out: diagram.NewStore(scope, e.sizes), reserve: scope.Reserve, blocks: map[*block]diagram.Node{}}
	for range e.sizes {
		f.long, f.short = append(f.long, map[string]diagram.Node{}), append(f.short, map[uint64]diagram.Node{})
	}
	f.stretch = make([]uint64, e.words)
	roots := make([]diagram.Node, len(sets))
	e.parallel(1, func(w *worker, _ int) {
		f.worker = w
		for i, s := range sets {
			roots[i] = f.directory(s.blocks, 0)
		}
	})
	forest := f.out.Freeze(roots...)
	scope.Close()
	e.b.Reserve(int64(8*cap(forest.Edges) + 4*cap(forest.Start)))
	return forest
}

// make returns the node of level p whose children child gives.
func (f *folder) make(p int, child func(value int) diagram.Node) diagram.Node {
	base := len(f.edges)
	for value := range f.sizes[p] {
		if v := child(value); v != diagram.Empty {
			f.edges = append(f.edges, diagram.NewEdge(value, v))
		}
	}
	v := f.out.Make(f.edges[base:])
	f.edges = f.edges[:base]
	f.charge(visitWork * f.sizes[p])
	return v
}

// directory folds the blocks that share their digits before position p.
func (f *folder) directory(blocks []*block, p int) diagram.Node {
	if p < f.cut {
		stride := f.stride(p)
		return f.make(p, func(value int) diagram.Node { return f.directory(blocks[value*stride:], p+1) })
	}
	b := blocks[0]
	if b == nil {
		return diagram.Empty
	}
	f.work += termWork
	v, ok := f.blocks[b]
	if !ok {
		v = f.split(f.read(b, 0), 0, p)
		f.reserve(mapOverhead)
		f.blocks[b] = v
	}
	return v
}

const mapOverhead = 48 // bytes for an entry

// split folds the stretch of level p that starts at bit at.
func (f *folder) split(src *plane, at, p int) diagram.Node {
	stride := f.stride(p)
	return f.make(p, func(value int) diagram.Node { return f.lookUp(src, at+value*stride, stride, p+1) })
}

// lookUp is split, for a stretch of count bits that may have been met before.
func (f *folder) lookUp(src *plane, at, count, p int) diagram.Node {
	if count <= 64 {
		word := getBits(src.words, at, count)
		if word == 0 || p == len(f.sizes) {
			return diagram.Node(word) // Empty or Accept
		}
		f.work += termWork
		v, ok := f.short[p][word]
		if !ok {
			v = f.split(src, at, p)
			f.reserve(mapOverhead)
			f.short[p][word] = v
		}
		return v
	}
	log := bits.TrailingZeros(uint(64 * f.chunkWords))
	if src.live&(2<<((at+count-1)>>log)-1)>>(at>>log) == 0 {
		return diagram.Empty
	}
	stretch := f.stretch[:(count+63)/64]
	for i := range stretch {
		stretch[i] = getBits(src.words, at+64*i, min(64, count-64*i))
	}
	f.work += recallWork + 2*len(stretch)
	v, ok := f.long[p][string(asBytes(stretch))]
	if !ok {
		f.reserve(int64(mapOverhead + 8*len(stretch)))
		key := string(asBytes(stretch))
		v = f.split(src, at, p)
		f.long[p][key] = v
	}
	return v
}
