package encode

import (
	"math/bits"
	"slices"
	"sync/atomic"
)

// Bits is a set of positions or of vertices.
type Bits []uint64

// WordsFor is the length of Bits with room for size members.
func WordsFor(size int) int { return (size + 63) / 64 }

// NewBits returns an empty set with room for the members below size.
func NewBits(size int) Bits { return make(Bits, WordsFor(size)) }

// Has reports whether i is a member.
func (s Bits) Has(i int) bool { return s[i>>6]>>(i&63)&1 != 0 }

// Add makes i a member.
func (s Bits) Add(i int) { s[i>>6] |= 1 << (i & 63) }

// AddShared is Add for a set to which several workers add at once.
func (s Bits) AddShared(i int) {
	if word, bit := &s[i>>6], uint64(1)<<(i&63); atomic.LoadUint64(word)&bit == 0 {
		atomic.OrUint64(word, bit)
	}
}

// Remove takes i out.
func (s Bits) Remove(i int) { s[i>>6] &^= 1 << (i & 63) }

// Row treats s as a table of sets of the given number of words, and returns the i-th.
func (s Bits) Row(i, words int) Bits { return s[i*words : (i+1)*words] }

// First is the least member of a set that is not empty.
func (s Bits) First() int {
	i := slices.IndexFunc(s, func(word uint64) bool { return word != 0 })
	return 64*i + bits.TrailingZeros64(s[i])
}
