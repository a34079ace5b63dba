package proof

import "ringcheck/state"

// A Certificate stands alone: it holds the question, the answer, and the reasons for the answer.
type Certificate struct {
	Protocol  string // a name for the text, and no more than a label
	Source    string
	Params    []state.Param
	Predicate string
	Daemon    state.Daemon
	Fairness  state.Fairness
	Claim     Claim
	Evidence  Evidence
}

// A Claim is a verdict, in the positions of the compiled ring.
type Claim struct {
	Stabilizes bool
	// Kind is the property that fails: Deadlock, Closure, Cycle, NotSilent or Starvation.
	// It is empty if the protocol stabilizes.
	Kind string
	// Run is the counterexample, or the slowest run where Steps is a number.
	Run *state.Run
	// Starved is the position that makes no progress in a starvation cycle.
	Starved int
	// Minimal says that no shorter counterexample of this kind exists.
	Minimal bool
	// Steps and Rounds are the worst cases of a protocol that stabilizes.
	Steps, Rounds Bound
}

// The kinds of counterexample.
const (
	Deadlock   = "deadlock"
	Closure    = "closure"
	Cycle      = "cycle"
	NotSilent  = "not_silent"
	Starvation = "starvation"
)

// A Bound is a worst case. Nothing is claimed unless it is Known.
type Bound struct {
	Known, Unbounded bool
	Value            int
}

// IsNumber reports whether the worst case is claimed to be Value.
func (b Bound) IsNumber() bool { return b.Known && !b.Unbounded }
