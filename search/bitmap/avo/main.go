// Command avo writes the AVX2 kernels of package bitmap. Run `go generate` there.
package main

import (
	"github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const parameters = "func(dst, src, mask *uint64, chunks uint64, size, offset int, shift uint) uint64"

// operands are what a kernel may read to compute one vector.
type operands struct {
	src, mask   operand.Mem    // at the vector's index plus offset
	maskInPlace operand.Mem    // at the vector's index
	right, left reg.VecVirtual // shift and 64-shift, in every lane
}

func load(from operand.Mem) reg.VecVirtual {
	v := build.YMM()
	build.VMOVDQU(from, v)
	return v
}

func and(v reg.VecVirtual, mask operand.Mem) reg.VecVirtual {
	build.VPAND(mask, v, v)
	return v
}

// funnel joins the upper bits of each word of low with the lower bits of that of high.
func (o operands) funnel(low, high reg.VecVirtual) reg.VecVirtual {
	build.VPSRLVQ(o.right, low, low)
	build.VPSLLVQ(o.left, high, high)
	build.VPOR(high, low, low)
	return low
}

func main() {
	build.ConstraintExpr("amd64,!purego")
	kernel("andAVX2", func(o operands) reg.VecVirtual { return and(load(o.src), o.mask) })
	kernel("andNotAVX2", func(o operands) reg.VecVirtual {
		v := load(o.mask)
		build.VPANDN(o.src, v, v)
		return v
	})
	kernel("maskShiftAVX2", func(o operands) reg.VecVirtual {
		return o.funnel(and(load(o.src), o.mask), and(load(o.src.Offset(8)), o.mask.Offset(8)))
	})
	kernel("shiftMaskAVX2", func(o operands) reg.VecVirtual {
		return and(o.funnel(load(o.src), load(o.src.Offset(8))), o.maskInPlace)
	})
	build.Generate()
}

func parameter(name string) reg.Register { return build.Load(build.Param(name), build.GP64()) }

func broadcast(from reg.Register) reg.VecVirtual {
	v := build.YMM()
	build.VMOVQ(from, v.AsX())
	build.VPBROADCASTQ(v.AsX(), v)
	return v
}

// kernel writes the loop that ORs value into the chosen chunks of dst, eight words at a
// time, and returns the chunks in which value was not zero.
func kernel(name string, value func(operands) reg.VecVirtual) {
	build.TEXT(name, build.NOSPLIT, parameters)
	build.Pragma("noescape")
	dst, src, maskInPlace := parameter("dst"), parameter("src"), parameter("mask")
	chunks, size, offset, shift := parameter("chunks"), parameter("size"), parameter("offset"), parameter("shift")
	mask, live, index, end, bit := build.GP64(), build.GP64(), build.GP64(), build.GP64(), build.GP64()
	build.LEAQ(operand.Mem{Base: src, Index: offset, Scale: 8}, src)
	build.LEAQ(operand.Mem{Base: maskInPlace, Index: offset, Scale: 8}, mask)
	right := broadcast(shift)
	build.NEGQ(shift)
	build.ADDQ(operand.Imm(64), shift)
	left := broadcast(shift)
	build.XORQ(live, live)
	build.TESTQ(chunks, chunks)
	build.JZ(operand.LabelRef("done"))

	build.Label("chunk")
	build.TZCNTQ(chunks, index)
	build.IMULQ(size, index)
	build.LEAQ(operand.Mem{Base: index, Index: size, Scale: 1}, end)
	seen := build.YMM()
	build.VPXOR(seen, seen, seen)

	build.Label("words")
	for _, displacement := range []int{0, 32} {
		at := func(base reg.Register) operand.Mem {
			return operand.Mem{Base: base, Index: index, Scale: 8, Disp: displacement}
		}
		v := value(operands{at(src), at(mask), at(maskInPlace), right, left})
		build.VPOR(v, seen, seen)
		build.VPOR(at(dst), v, v)
		build.VMOVDQU(v, at(dst))
	}
	build.ADDQ(operand.Imm(8), index)
	build.CMPQ(index, end)
	build.JB(operand.LabelRef("words"))

	build.BLSIQ(chunks, bit)
	build.ORQ(live, bit)
	build.VPTEST(seen, seen)
	build.CMOVQNE(bit, live)
	build.BLSRQ(chunks, chunks)
	build.JNZ(operand.LabelRef("chunk"))

	build.Label("done")
	build.VZEROUPPER()
	build.Store(live, build.ReturnIndex(0))
	build.RET()
}
