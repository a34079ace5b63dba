package diagram

// NonZero copies into s, which has the same sizes, the set of configurations where f is not 0.
func (fs *Functions) NonZero(f Func, s *Store) Node {
	op := s.newOps(1)
	var visit func(f Func, level int) Node
	visit = func(f Func, level int) Node {
		if f.IsConstant() {
			if fs.Value(f) == 0 {
				return Empty
			}
			return s.Full(level)
		}
		operands := pair(Node(f), uint32(level))
		if v, known := s.recall(op, operands); known {
			return v
		}
		edges, otherwise := fs.branches(f, level)
		rest := Empty
		if otherwise != noFunc {
			rest = visit(otherwise, level+1)
		}
		base, value := len(s.stack), 0
		fill := func(end int) {
			for ; rest != Empty && value < end; value++ {
				s.push(value, rest)
			}
		}
		for _, e := range edges {
			fill(e.Value())
			s.push(e.Value(), visit(Func(e.Child()), level+1))
			value = e.Value() + 1
		}
		fill(fs.sizes[level])
		return s.remember(op, operands, s.pop(base))
	}
	return visit(f, 0)
}

// An Assignment gives one level a value.
type Assignment struct{ Level, Value int }

// Witness returns the first path on which f is not 0, and f's value there.
// f must not be 0 everywhere.
func (fs *Functions) Witness(f Func) (path []Assignment, value int64) {
	zero := fs.Constant(0)
	for !f.IsConstant() {
		level := fs.Level(f)
		edges, otherwise := fs.branches(f, level)
		v := 0
		for f, edges = take(edges, otherwise, v); f == zero; f, edges = take(edges, otherwise, v) {
			v++
		}
		path = append(path, Assignment{level, v})
	}
	return path, fs.Value(f)
}
