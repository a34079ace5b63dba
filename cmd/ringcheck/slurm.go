package main

import (
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"ringcheck/sweep"
)

// submit sends what the journal lacks to Slurm, and reports whether the journal is then complete:
// it may have been already, or sbatch may have been told to wait.
func (j *sweepJob) submit(plan *sweep.Sweep, taskArgs, sbatch []string) (complete bool, err error) {
	var missing []int
	look := func() error {
		return j.withJournal(plan, func() error {
			missing = plan.Missing()
			return nil
		})
	}
	if err := look(); err != nil || len(missing) == 0 {
		return err == nil, err
	}
	program, err := os.Executable()
	if err != nil {
		return false, err
	}
	array := sweep.Array{Sweep: plan, Journal: j.journal, MaxTasks: j.tasks, Program: program, Arguments: taskArgs, Sbatch: sbatch}
	job, err := array.Submit(missing, os.Stderr)
	if err != nil {
		return false, err
	}
	if job.ID == "" {
		say("sbatch submitted no job")
		return false, nil
	}
	say(fmt.Sprintf("job %s: cells: %d, tasks: %d; journals and logs go to %s", job.ID, len(missing), job.Tasks, job.Folder))
	if err := look(); err != nil || len(missing) == 0 {
		return err == nil, err
	}
	if job.Failed {
		return false, exit{exitUndecided, fmt.Errorf("the job has ended with %d of %d cells undecided: see its logs, and run this again to retry them", len(missing), plan.Grid.Len())}
	}
	say("once it ends, run this again to see the grid, or to submit what is still missing")
	return false, nil
}

// forwarded lists the flags that the user gave and that hold for each task too.
func forwarded(command *cobra.Command) (flags []string) {
	command.Flags().Visit(func(flag *pflag.Flag) {
		if !slices.Contains([]string{"format", "journal", "slurm", "slurm-tasks"}, flag.Name) {
			flags = append(flags, "--"+flag.Name+"="+flag.Value.String())
		}
	})
	return flags
}
