package state

// A Run is a sequence of real steps. Moves[k] leads from Configs[k] to Configs[k+1], so
// there is one more configuration than there are steps. A cycle ends where it began.
type Run struct {
	Configs []Config
	Moves   [][]Mover
}

// A Mover is one node's part in a step. A step lists its movers by ascending position.
type Mover struct {
	Position int
	Action   uint16
}
