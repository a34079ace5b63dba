# A ring of 27 configurations at any A and B, to time what a sweep spends on each cell.
param A
param B
ring 3

var x: 0..2

node 0 {
  advance: x == left.x -> x := (x + 1 + (A + B) % 2) % 3
}
node 1..2 {
  copy: x != left.x -> x := left.x
}

legitimate count(i: enabled(i)) == 1

progress
