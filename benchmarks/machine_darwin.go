package benchmarks

import (
	"os"
	"syscall"
)

func processor() string {
	name, _ := syscall.Sysctl("machdep.cpu.brand_string") // without it, the processor has no name
	return name
}

func forgetPeakMemory() {}

func peakMemory(p *os.ProcessState) int64 { return p.SysUsage().(*syscall.Rusage).Maxrss }
