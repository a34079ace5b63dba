package randomring

import "slices"

// A style says how a node's moves are drawn for one view of its neighbours.
type style int

const (
	settling style = iota // some states are content, and the others move to them
	copying               // take a neighbour's state, or the next one up: this passes tokens
	climbing              // as settling, but by way of other states
	wild                  // anything, moves that change nothing included
)

func (p *protocol) drawTables() bool {
	styles := []style{settling, settling, copying, climbing, wild}
	if p.lapLike() {
		styles = styles[:3]
	}
	style := styles[p.IntN(len(styles))]
	noise := []int{1 << 30, 1 << 30, 12, 4}[p.IntN(4)]
	for i := range p.nodes {
		if p.uniform && i > 0 && (i > 1 || style != copying && p.oneIn(2)) {
			p.nodes[i] = p.nodes[i-1]
			continue
		}
		p.eachView(i, func(left, right int) {
			if p.oneIn(noise) {
				p.drawView(i, left, right, styles[p.IntN(len(styles))])
			} else {
				p.drawView(i, left, right, style)
			}
		})
	}
	switch p.family {
	case StaysEnabled:
		return p.addLingeringMove()
	case MixedSides:
		return p.someNodeDepends(-1) && p.someNodeDepends(1)
	}
	return true
}

// eachView lists the neighbours' states that node i's table tells apart.
func (p *protocol) eachView(i int, visit func(left, right int)) {
	lefts, rights := 1, 1
	if p.at(i).readsLeft {
		lefts = p.at(i - 1).size
	}
	if p.at(i).readsRight {
		rights = p.at(i + 1).size
	}
	if p.modulus > 0 && p.at(i).readsLeft {
		lefts /= p.modulus
	} else if p.modulus > 0 {
		rights /= p.modulus
	}
	for view := range lefts * rights {
		visit(view/rights, view%rights)
	}
}

func (p *protocol) drawView(i, left, right int, style style) {
	node := p.at(i)
	order := p.Perm(node.size)
	content := 1
	if p.oneIn(3) {
		content += p.IntN(node.size)
	}
	if style == copying {
		wanted := right
		if node.readsLeft {
			wanted = left
		}
		if i == 0 {
			wanted += max(1, node.size/max(p.modulus, 1)%node.size)
		}
		at := slices.Index(order, wanted%node.size)
		order[0], order[at], content = order[at], order[0], 1
	}
	for rank, self := range order {
		targets := order[:content]
		switch {
		case style == wild && p.oneIn(2):
			targets = order
		case rank < content || style == wild:
			continue
		case style == climbing:
			targets = order[:rank]
		}
		for more := true; more; more = p.oneIn(4) {
			node.moves = append(node.moves, move{left, self, right, targets[p.IntN(len(targets))]})
		}
	}
}

// addLingeringMove adds a move to a state in which the node is enabled, perhaps the same one.
func (p *protocol) addLingeringMove() bool {
	node := p.at(p.IntN(len(p.nodes)))
	if len(node.moves) == 0 {
		return false
	}
	m := node.moves[p.IntN(len(node.moves))]
	m.self, m.to = p.IntN(node.size), m.self
	node.moves, p.uniform = append(slices.Clone(node.moves), m), false
	return true
}

// targets lists where node i can go in config. It is for tables without a shift.
func (p *protocol) targets(config []int, i int) []int {
	var targets []int
	n, node := len(config), p.at(i)
	for _, m := range node.moves {
		if m.self == config[i] && (!node.readsLeft || m.left == config[(i+n-1)%n]) && (!node.readsRight || m.right == config[(i+1)%n]) {
			targets = append(targets, m.to)
		}
	}
	slices.Sort(targets)
	return slices.Compact(targets)
}

// someNodeDepends reports whether the neighbour on that side matters to some node that reads only it.
func (p *protocol) someNodeDepends(side int) bool {
	n := len(p.nodes)
	for i, node := range p.nodes {
		for view := range node.size * p.at(i+side).size {
			config := make([]int, n)
			config[i] = view % node.size
			usual := p.targets(config, i)
			config[(i+side+n)%n] = view / node.size
			if !slices.Equal(usual, p.targets(config, i)) {
				return true
			}
		}
	}
	return false
}
