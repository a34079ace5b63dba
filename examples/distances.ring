# Each node learns its distance from node 0, the shorter way round: two-way rules over a large domain.
# Stabilizes, and falls silent, under every daemon.
param N
param D = N
require N >= 3 && D >= N / 2
ring N

var hops: 0..D

def best = min(left.hops + 1, right.hops + 1, D)

node 0 {
  anchor: hops != 0 -> hops := 0
}
node 1..N-1 {
  relax: hops != best -> hops := best
}

legitimate forall(i: hops[i] == min(i, N - i))

silent
