//go:build !linux && !darwin

package benchmarks

import "os"

// Windows sets this variable.
func processor() string { return os.Getenv("PROCESSOR_IDENTIFIER") }

func forgetPeakMemory() {}

func peakMemory(*os.ProcessState) int64 { return 0 }
