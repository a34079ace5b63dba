# A token that travels leftward, since each node reads only its right neighbour.
# Node 0 may skip a value, so it needs more values than Dijkstra's ring does.
param N
param K = 2 * N
require N >= 2 && K >= 3
ring N

var x: 0..K-1

node 0 {
  advance(by in 1..2): x == right.x -> x := (x + by) % K
}
node 1..N-1 {
  copy: x != right.x -> x := right.x
}

legitimate count(i: enabled(i)) == 1

progress
