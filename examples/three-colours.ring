# A node that clashes with a neighbour takes any free colour: three states, choices, and rings of any length.
# Stabilizes, and falls silent, unless neighbours may move together.
param N
require N >= 3
ring N

var colour: 0..2

def free(c) = c != left.colour && c != right.colour

node all {
  repaint(c in 0..2): !free(colour) && free(c) -> colour := c
}

legitimate forall(i: colour[i] != colour[i+1])

silent
