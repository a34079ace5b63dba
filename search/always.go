package search

import "ringcheck/diagram"

// Closed is a closed set, with the evidence that it is the largest if Problem.Prove.
type Closed struct {
	Set    diagram.Set
	Layers *diagram.Forest
}

// LargestClosed implements Searcher. It drops from the predicate all that can leave it.
func (s *searcher[S]) LargestClosed() Closed {
	backward := &Relation{Steps: s.Ring.Steps(), Backward: true}
	predicate := s.legitimate
	leaving := func(set S) S { return s.e.Image(backward, s.e.Minus(s.e.All(), set), set) }
	if !s.Prove {
		doomed := Reach(s.b, s.e, backward, leaving(predicate), predicate)
		return Closed{Set: s.e.Save(s.e.Minus(predicate, doomed)).Set(0)}
	}
	// A checker must see how soon each configuration can leave, which saturation does not tell.
	p := s.peel(predicate, true, func(set S) S { return s.e.Minus(set, leaving(set)) })
	return Closed{s.e.Save(p.core).Set(0), s.e.Save(p.layers[:p.depth]...)}
}
