package diagram

// Product returns the set of configurations whose value at every level passes keep.
func Product(sizes []int, keep func(level, value int) bool) Set {
	f := &Forest{Sizes: sizes, Start: []uint32{0, 0, 0}}
	root := Accept
	for level := len(sizes) - 1; level >= 0; level-- {
		before := len(f.Edges)
		for value := range sizes[level] {
			if keep(level, value) {
				f.Edges = append(f.Edges, NewEdge(value, root))
			}
		}
		if len(f.Edges) == before {
			root = Empty
			break
		}
		root = Node(f.Len())
		f.Start = append(f.Start, uint32(len(f.Edges)))
	}
	f.Roots = []Node{root}
	return f.Set(0)
}

// Doubled returns the set over levels of twice the size that has the values 2v and 2v+1
// wherever s has v.
func (s Set) Doubled() Set {
	f := &Forest{Roots: []Node{s.Root}, Edges: make([]Edge, 0, 2*len(s.Edges))}
	for _, size := range s.Sizes {
		f.Sizes = append(f.Sizes, 2*size)
	}
	for _, start := range s.Start {
		f.Start = append(f.Start, 2*start)
	}
	for _, e := range s.Edges {
		f.Edges = append(f.Edges, NewEdge(2*e.Value(), e.Child()), NewEdge(2*e.Value()+1, e.Child()))
	}
	return f.Set(0)
}

// Invariant reports whether turning value v at each level into maps[level][v], a
// permutation, maps the set to itself.
func (s Set) Invariant(maps [][]uint16) bool {
	// Equal sets are one node, so each node can have only one image.
	images := make([]Node, s.Len())
	var matches func(level int, v, image Node) bool
	matches = func(level int, v, image Node) bool {
		if v <= Accept || image <= Accept {
			return v == image
		}
		if images[v] != Empty {
			return images[v] == image
		}
		images[v] = image
		for _, e := range s.Out(v) {
			if !matches(level+1, e.Child(), s.Child(image, int(maps[level][e.Value()]))) {
				return false
			}
		}
		return len(s.Out(v)) == len(s.Out(image))
	}
	return matches(0, s.Root, s.Root)
}
