package benchmarks

import (
	"os"
	"regexp"
	"syscall"
)

func processor() string {
	info, _ := os.ReadFile("/proc/cpuinfo") // without it, the processor has no name
	if name := regexp.MustCompile(`(?m)^model name\s*: (.*)`).FindSubmatch(info); name != nil {
		return string(name[1])
	}
	return ""
}

func peakMemory(p *os.ProcessState) int64 { return int64(p.SysUsage().(*syscall.Rusage).Maxrss) << 10 }
