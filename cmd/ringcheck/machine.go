package main

import (
	"cmp"
	"os"
	"runtime"
	"strconv"

	"github.com/KimMachineGun/automemlimit/memlimit"
)

// allowedCores is how many cores the machine, the container and the Slurm job leave to this process.
func allowedCores() int {
	cores := runtime.GOMAXPROCS(0)
	if granted := slurmCores(); granted > 0 {
		return min(cores, int(granted))
	}
	return cores
}

// memoryLimit settles --memory, which is zero if it was not given. The default leaves room for a
// peak of 1.25 times as much. More than there is would only get the process killed.
func memoryLimit(given int64) int64 {
	if given == 0 {
		return allowedMemory() / 4 * 3
	}
	return min(given, allowedMemory()/10*9)
}

// allowedMemory is the tightest limit that the machine, the container and the Slurm job set.
func allowedMemory() int64 {
	// Either is zero where it sets no limit or cannot be read.
	machine, _ := memlimit.FromSystem()
	container, _ := memlimit.FromCgroup()
	job := cmp.Or(slurmNumber("SLURM_MEM_PER_NODE"), slurmNumber("SLURM_MEM_PER_CPU")*max(slurmCores(), 1)) << 20
	least := uint64(1 << 60)
	for _, limit := range append(kernelLimits(), machine, container, job) {
		if limit > 0 {
			least = min(least, limit)
		}
	}
	return int64(least)
}

func slurmCores() uint64 {
	return cmp.Or(slurmNumber("SLURM_CPUS_PER_TASK"), slurmNumber("SLURM_CPUS_ON_NODE"))
}

// slurmNumber is zero outside a job.
func slurmNumber(name string) uint64 {
	number, _ := strconv.ParseUint(os.Getenv(name), 10, 32)
	return number
}
