package cycle

import (
	"math/bits"
	"slices"
)

// A bitset is a set of positions or of vertices.
type bitset []uint64

func wordsFor(size int) int { return (size + 63) / 64 }

func newBitset(size int) bitset { return make(bitset, wordsFor(size)) }

func (s bitset) has(i int) bool { return s[i>>6]>>(i&63)&1 != 0 }

func (s bitset) add(i int) { s[i>>6] |= 1 << (i & 63) }

func (s bitset) remove(i int) { s[i>>6] &^= 1 << (i & 63) }

// row treats s as a table of sets of the given number of words, and returns the i-th.
func (s bitset) row(i, words int) bitset { return s[i*words : (i+1)*words] }

// first is the least member of a set that is not empty.
func (s bitset) first() int {
	i := slices.IndexFunc(s, func(word uint64) bool { return word != 0 })
	return 64*i + bits.TrailingZeros64(s[i])
}
