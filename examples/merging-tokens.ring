# On an odd ring of bits, equal neighbours make a token, and two tokens that meet vanish.
# Fails from N = 5: three tokens can keep their distance. Two states, a giant core and long cycles.
param N
require N >= 3 && N % 2 == 1 "N must be odd"
ring N

var bit: bool

node all {
  pass: bit == left.bit -> bit := !bit
}

legitimate count(i: enabled(i)) == 1

progress
