package diagram

import "ringcheck/budget"

// A Transducer is a relation that reads a configuration level by level and writes
// another, with a small state between levels. The levels close into a ring: the first may
// guess something about the last, which the last then checks. An image is one pass,
// memoized on (node, state, guess).
type Transducer struct {
	First    [][]FirstArc // by the value read at level 0
	Rest     *Stage       // level 1
	Backward bool         // guesses are about the last value written, not the last value read
}

// An Arc writes Value and enters the state Next.
type Arc struct{ Value, Next int32 }

// Copy is the state that, under the guess with ID 0, writes all that it reads.
const Copy = 0

// A FirstArc is an arc of level 0.
type FirstArc struct {
	Arc
	Guess *Guess
}

// Rows hold the arcs of one state: those that read v are Arcs[Start[v]:Start[v+1]].
type Rows struct {
	Start []uint32
	Arcs  []Arc
}

// A Stage is one level of a transducer. Transducers with a common suffix should share its
// stages, since they then share its results. A stage belongs to one Store.
type Stage struct {
	Next *Stage // nil at the last level
	// Rows returns the arcs of a state. variant is the guess's at the last level, else 0.
	Rows   func(state int32, variant int) *Rows
	states []stageState
}

type stageState struct {
	op   uint32
	rows *Rows // for variant 0
}

// Values is a set of one level's values. Nil holds them all.
type Values []bool

// Has reports whether v is in the set.
func (set Values) Has(v int) bool { return set == nil || set[v] }

// A Guess is what the first level tells the last.
type Guess struct {
	id      uint32
	variant int
	last    Values
	// may and must are tails: some, and all, of the values with that bit are in last.
	may, must uint64
	relaxed   *Guess // the same variant with every value allowed
}

// NewGuess returns a guess that allows every last value. IDs must be distinct, and ID 0 has variant 0.
func NewGuess(id uint32, variant int) *Guess {
	g := &Guess{id: id, variant: variant, may: ^uint64(0), must: ^uint64(0)}
	g.relaxed = g
	return g
}

// Narrow returns a guess like g, which is from NewGuess, that allows only some last values.
func (g *Guess) Narrow(id uint32, last Values) *Guess {
	narrow := &Guess{id: id, variant: g.variant, last: last, must: g.must, relaxed: g}
	for v, allowed := range last {
		if allowed {
			narrow.may |= 1 << (v & 63)
		} else {
			narrow.must &^= 1 << (v & 63)
		}
	}
	return narrow
}

// Image returns all that t writes for the members of v.
func (s *Store) Image(t *Transducer, v Node) Node {
	base := len(s.stack)
	for _, e := range s.Out(v) {
		for _, arc := range t.First[e.Value()] {
			s.push(int(arc.Value), s.image(t.Rest, arc.Next, arc.Guess, t.Backward, e.Child()))
		}
	}
	return s.popMerged(base)
}

func (s *Store) image(stage *Stage, state int32, g *Guess, backward bool, v Node) Node {
	if !backward && g.last != nil {
		if tail := s.tail(v); tail&g.may == 0 {
			return Empty
		} else if tail&^g.must == 0 {
			g = g.relaxed
		}
	}
	if state == Copy && g.id == 0 {
		return v
	}
	if int(state) >= len(stage.states) || stage.states[state].op == 0 {
		s.enter(stage, state)
	}
	op, rows := stage.states[state].op, stage.states[state].rows
	key := pair(v, g.id)
	if done, ok := s.recall(op, key); ok {
		return done
	}
	base := len(s.stack)
	if stage.Next == nil {
		s.finish(stage.Rows(state, g.variant), g.last, backward, v)
	} else {
		for _, e := range s.Out(v) {
			for _, arc := range rows.Arcs[rows.Start[e.Value()]:rows.Start[e.Value()+1]] {
				s.push(int(arc.Value), s.image(stage.Next, arc.Next, g, backward, e.Child()))
			}
		}
	}
	s.charge(len(s.Out(v)))
	return s.remember(op, key, s.popMerged(base))
}

func (s *Store) enter(stage *Stage, state int32) {
	if missing := int(state) + 1 - len(stage.states); missing > 0 {
		stage.states = budget.Grow(s.b, stage.states, missing)[:state+1]
	}
	stage.states[state] = stageState{s.newOps(1), stage.Rows(state, 0)}
}

// finish pushes the edges that the last level writes for v.
func (s *Store) finish(rows *Rows, last Values, backward bool, v Node) {
	for _, e := range s.Out(v) {
		for _, arc := range rows.Arcs[rows.Start[e.Value()]:rows.Start[e.Value()+1]] {
			if backward && last.Has(int(arc.Value)) || !backward && last.Has(e.Value()) {
				s.push(int(arc.Value), Accept)
			}
		}
	}
}
