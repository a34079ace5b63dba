package benchmarks

import (
	"os"
	"regexp"
	"runtime/debug"
	"syscall"
)

func processor() string {
	info, _ := os.ReadFile("/proc/cpuinfo") // without it, the processor has no name
	if name := regexp.MustCompile(`(?m)^model name\s*: (.*)`).FindSubmatch(info); name != nil {
		return string(name[1])
	}
	return ""
}

// forgetPeakMemory shrinks this process and resets its peak, since Linux starts a child's peak from there.
func forgetPeakMemory() {
	debug.FreeOSMemory()
	_ = os.WriteFile("/proc/self/clear_refs", []byte("5"), 0) // at worst, small peaks are overstated
}

func peakMemory(p *os.ProcessState) int64 { return int64(p.SysUsage().(*syscall.Rusage).Maxrss) << 10 }
