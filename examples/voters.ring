# A node may adopt the opinion of either neighbour. Fails: a border between two opinions can wander
# for ever, so most configurations lie on cycles, and the core is giant.
param N
param V = 3
require N >= 3 && V >= 2
ring N

var opinion: 1..V

node all {
  adopt(side in {-1, 1}): opinion != opinion[id + side] -> opinion := opinion[id + side]
}

legitimate forall(i: opinion[i] == opinion[i+1])

silent
