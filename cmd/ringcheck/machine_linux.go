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
	limits := []uint64{procBytes("/proc/meminfo", "MemAvailable:")}
	for resource, key := range map[int]string{syscall.RLIMIT_AS: "VmSize:", syscall.RLIMIT_DATA: "VmData:"} {
		var limit syscall.Rlimit
		if syscall.Getrlimit(resource, &limit) == nil && limit.Cur < 1<<60 {
			// Go never gives addresses back, and a table that doubles cannot reuse those of the
			// smaller ones before it. So only half of them count.
			limits = append(limits, (limit.Cur-min(limit.Cur, procBytes("/proc/self/status", key)))/2+2)
		}
	}
	return limits
}

// procBytes reads a line such as "MemAvailable: 123 kB". It returns zero if there is none.
func procBytes(path, key string) uint64 {
	text, _ := os.ReadFile(path)
	_, rest, _ := strings.Cut(string(text), key)
	var kibibytes uint64
	_, _ = fmt.Sscan(rest, &kibibytes)
	return kibibytes << 10
}
