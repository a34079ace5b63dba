package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/spf13/cobra"

	"ringcheck/budget"
	"ringcheck/check"
	"ringcheck/lang"
	"ringcheck/proof"
	"ringcheck/protocols"
	"ringcheck/report"
	"ringcheck/sweep"
)

// A checkJob is what the flags of `check` ask for.
type checkJob struct {
	options check.Options
	limits  limits
	output  output
	proof   string
}

func checkCommand() *cobra.Command {
	var job checkJob
	command := &cobra.Command{
		Use:   "check PROTOCOL [NAME=VALUE]...",
		Short: "Decide whether a protocol stabilizes on one ring",
		Long: `Decide whether a protocol stabilizes on one ring. PROTOCOL is a built-in name or a .ring file.

The exit code is 0 if it stabilizes, 1 for a counterexample, 2 for bad input, and 3 if a limit
or an interrupt left it undecided.`,
		Example: `  ringcheck check dijkstra N=5 K=4
  ringcheck check my-protocol.ring N=7 --daemon distributed --worst-case
  ringcheck check dijkstra N=8 --proof n8.proof`,
		Args:              arguments(aProtocol, 1, -1),
		ValidArgsFunction: completeProtocol,
		RunE:              func(_ *cobra.Command, args []string) error { return job.run(args) },
	}
	job.addFlags(command)
	return command
}

func (j *checkJob) addFlags(command *cobra.Command) {
	addDaemonFlag(command, &j.options)
	addCheckFlags(command, &j.options)
	j.limits.addFlags(command, "the whole check")
	j.output.addFormatFlag(command, report.CheckFormats())
	command.Flags().BoolVar(&j.output.fullTrace, "full-trace", false, "leave no step and no node out of a long trace")
	command.Flags().Var((*fileName)(&j.proof), "proof", "write a certificate of the verdict to `FILE`")
}

func (j *checkJob) run(args []string) error {
	r, unproved, err := j.decide(args)
	if err != nil {
		return err
	}
	if err := j.output.result(r); err != nil {
		return err
	}
	switch {
	case unproved != nil:
		return unproved
	case r.Verdict == check.Unknown:
		return exit{code: exitUndecided}
	case r.Verdict == check.Fails:
		return exit{code: exitNo}
	}
	return nil
}

// decide checks the ring that args name, and writes its certificate if one is asked for.
// unproved says why it did not.
func (j *checkJob) decide(args []string) (r *check.Result, unproved, err error) {
	p, params, err := loadRing(args)
	if err != nil {
		return nil, nil, err
	}
	if j.options.Proof = j.proof != ""; j.options.Proof {
		if err := probeProofPath(j.proof, args[0]); err != nil {
			return nil, nil, fmt.Errorf("--proof %s: %w", j.proof, err)
		}
	}
	s := j.limits.start()
	defer s.close()

	type finding struct {
		result      *check.Result
		certificate *proof.Certificate
	}
	found, err := supervise(s, func(b *budget.Budget) (finding, error) {
		result, certificate, err := check.Run(b, p, params, j.options)
		return finding{result, certificate}, err
	})
	if stopped := (exit{}); errors.As(err, &stopped) {
		found.result, _ = check.Question(p, params, j.options)
		found.result.Reason, found.result.Seconds, err = stopped.Error(), time.Since(s.progress.started).Seconds(), nil
	}
	if err != nil || !j.options.Proof {
		return found.result, nil, err
	}
	if found.certificate == nil {
		return found.result, exit{exitUndecided, fmt.Errorf("%s was not written, as there is no verdict", j.proof)}, nil
	}
	_, err = supervise(s, func(b *budget.Budget) (any, error) { return nil, proof.WriteFile(b, j.proof, found.certificate) })
	if err != nil {
		unproved = exit{fileOrLimit(err), fmt.Errorf("%s was not written: %w", j.proof, err)}
	}
	return found.result, unproved, nil
}

const aProtocol = "a protocol: a .ring file, or one of the names that `ringcheck list` prints"

// loadRing reads the arguments PROTOCOL NAME=VALUE...
func loadRing(args []string) (*lang.Protocol, map[string]int64, error) {
	p, err := protocols.Load(args[0])
	if err != nil {
		return nil, nil, err
	}
	params, err := sweep.ParsePoint(args[1:])
	return p, params, err
}

// probeProofPath finds out before a long check that its certificate could not be kept, or
// would replace what it must not.
func probeProofPath(path, protocol string) error {
	if target, err := os.Stat(path); err == nil {
		source, err := os.Stat(protocol)
		switch {
		case !target.Mode().IsRegular():
			return errors.New("this is not a plain file")
		case filepath.Ext(path) == ".ring" || err == nil && os.SameFile(source, target):
			return errors.New("this is a protocol, and the certificate would replace it")
		case filepath.Ext(path) == ".jsonl":
			return errors.New("this is named like a journal, and the certificate would replace it")
		}
	}
	probe, err := os.CreateTemp(filepath.Dir(path), ".ringcheck-")
	if err != nil {
		return fmt.Errorf("cannot write there: %w", errors.Unwrap(err))
	}
	return errors.Join(probe.Close(), os.Remove(probe.Name()))
}

// fileOrLimit is the exit code for a failure to read or write a certificate.
func fileOrLimit(err error) int {
	if errors.As(err, new(*os.PathError)) || errors.As(err, new(*os.LinkError)) || errors.As(err, new(*proof.FormatError)) {
		return exitBadInput
	}
	return exitUndecided
}
