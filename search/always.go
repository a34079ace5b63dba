package search

import "ringcheck/diagram"

// LargestClosed implements Searcher. It drops from the predicate all that can leave it.
func (s *searcher[S]) LargestClosed() (diagram.Set, *diagram.Forest) {
	backward := &Relation{Steps: s.Ring.Steps(), Backward: true}
	predicate := s.legitimate
	leaving := func(set S) S { return s.e.Image(backward, s.e.Minus(s.e.All(), set), set) }
	if !s.Prove {
		return s.e.Save(s.e.Minus(predicate, Reach(s.b, s.e, backward, leaving(predicate), predicate))).Set(0), nil
	}
	// A checker must see how soon each configuration can leave, which saturation does not tell.
	p := s.peel(predicate, true, func(set S) S { return s.e.Minus(set, leaving(set)) })
	return s.e.Save(p.core).Set(0), s.e.Save(p.layers[:p.depth]...)
}
