package verify

import (
	"cmp"
	"encoding/binary"
	"slices"

	"ringcheck/diagram"
)

// A thread is one way in which a relation can have read a prefix: its carry, and the node
// of the target set that what it wrote leads to.
type thread struct {
	carry
	to diagram.Node
}

func (t thread) words() [3]uint64 {
	return [3]uint64{
		uint64(t.to),
		uint64(t.self)<<32 | uint64(t.row)<<16 | uint64(t.flags),
		uint64(t.last)<<32 | uint64(t.first)<<16 | uint64(t.turn),
	}
}

// sources builds the members of from that the relation leads to some member of to. It is for
// what no link can say: the start of a chain, and that a step exists. It follows all threads at once.
func (c *checker) sources(r *relation, from, to set) set {
	scratch := c.b.Scope()
	defer scratch.Close()
	d := c.draft()
	built, nodes := map[string]diagram.Node{}, map[string]diagram.Node{}
	remember := func(memo map[string]diagram.Node, key []byte, make func() diagram.Node) diagram.Node {
		node, ok := memo[string(key)]
		if !ok {
			const entryBytes = 64
			scratch.Reserve(int64(len(key) + entryBytes))
			node = make()
			memo[string(key)] = node
		}
		return node
	}
	var build func(p int, v diagram.Node, threads []thread) diagram.Node
	build = func(p int, v diagram.Node, threads []thread) diagram.Node {
		type branch struct {
			edge diagram.Edge
			thread
		}
		var branches []branch
		var arcs []arc
		for _, t := range threads {
			arcs = r.expand(arcs[:0], p, t.carry, from.forest, v)
			for _, a := range arcs {
				if child := to.Child(t.to, int(a.to)); child != diagram.Empty {
					branches = append(branches, branch{diagram.NewEdge(int(a.from), a.child), thread{a.carry, child}})
				}
			}
		}
		c.b.Spend(int64(500 + 100*len(branches)))
		slices.SortFunc(branches, func(a, b branch) int {
			if a.edge != b.edge {
				return cmp.Compare(a.edge, b.edge)
			}
			x, y := a.words(), b.words()
			return slices.Compare(x[:], y[:])
		})
		var edges []diagram.Edge
		var key, name []byte
		var next []thread
		for branches = slices.Compact(branches); len(branches) > 0; {
			edge := branches[0].edge
			child := edge.Child()
			key, next = binary.AppendUvarint(key[:0], uint64(child)), next[:0]
			for ; len(branches) > 0 && branches[0].edge == edge; branches = branches[1:] {
				next = append(next, branches[0].thread)
				for _, word := range branches[0].words() {
					key = binary.AppendUvarint(key, word)
				}
			}
			if child != diagram.Accept {
				child = remember(built, key, func() diagram.Node { return build(p+1, child, next) })
			}
			if child != diagram.Empty {
				edge = diagram.NewEdge(edge.Value(), child)
				edges, name = append(edges, edge), binary.AppendUvarint(name, uint64(edge))
			}
		}
		return remember(nodes, name, func() diagram.Node { return d.add(edges) })
	}
	d.Roots = []diagram.Node{build(0, from.root, []thread{{to: to.root}})}
	return c.admit(&d.Forest).set(0)
}
