package main

import (
	"fmt"
	"os"
	"strings"
	"syscall"
)

// kernelLimits lists the memory that other programs have left free, and what `ulimit -v` and
// `ulimit -d` leave. Zero stands for no limit.
func kernelLimits() []uint64 {
	// A thread to come takes addresses for a stack and, if libc is linked in, for a heap of its own.
	const stack, libcHeap = 8 << 20, 64 << 20
	threads := uint64(allowedCores() + 2)
	return []uint64{
		procBytes("/proc/meminfo", "MemAvailable:"),
		addressesLeft(syscall.RLIMIT_AS, "VmSize:", threads*(stack+libcHeap)),
		addressesLeft(syscall.RLIMIT_DATA, "VmData:", threads*stack),
	}
}

func addressesLeft(resource int, usedKey string, spare uint64) uint64 {
	var limit syscall.Rlimit
	if syscall.Getrlimit(resource, &limit) != nil || limit.Cur > 1<<60 {
		return 0
	}
	// Go never gives addresses back, and a table that doubles cannot reuse those of the smaller
	// ones before it. So only half of them count.
	return max((limit.Cur-min(limit.Cur, procBytes("/proc/self/status", usedKey)+spare))/2, leastLimit)
}

// procBytes reads a line such as "MemAvailable: 123 kB". It returns zero if there is none.
func procBytes(path, key string) uint64 {
	text, _ := os.ReadFile(path)
	_, rest, _ := strings.Cut(string(text), key)
	var kibibytes uint64
	_, _ = fmt.Sscan(rest, &kibibytes)
	return kibibytes << 10
}
