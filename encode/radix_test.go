package encode

import (
	"slices"
	"testing"
)

func TestRadixCountsInOrder(t *testing.T) {
	radix, ok := NewRadix([]int{3, 1, 5, 2})
	if !ok || radix.Count() != 30 {
		t.Fatalf("count %v, fits %v", radix, ok)
	}
	var last []uint16
	for packed := range radix.Count() {
		config := make([]uint16, 4)
		radix.Unpack(packed, config)
		if radix.Pack(config) != packed || slices.Compare(last, config) >= 0 {
			t.Fatalf("%d unpacks to %v, after %v", packed, config, last)
		}
		last = config
	}
	if !slices.Equal(last, []uint16{2, 0, 4, 1}) {
		t.Errorf("the last configuration is %v", last)
	}
}

func TestRadixEndsAt64Bits(t *testing.T) {
	radix, ok := NewRadix([]int{65535, 65536, 65536, 65536})
	if !ok || radix.Pack([]uint16{65534, 65535, 65535, 65535}) != 1<<64-1<<48-1 {
		t.Error("a ring just below 2^64 is packed wrongly")
	}
	if _, ok := NewRadix([]int{65536, 65536, 65536, 65536}); ok {
		t.Error("2^64 configurations were accepted")
	}
}
