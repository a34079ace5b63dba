// Compare times ringcheck beside SPIN, and prints the tables of docs/benchmarks.md.
// Run it from the top of the repository, on a quiet machine:
//
//	go run ./benchmarks/compare [flags] [group ...]
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"ringcheck/benchmarks"
)

// A group is a table, or a few that belong together.
type group struct {
	name, about string
	run         func(*session)
}

func groups() []group {
	return []group{
		{"bitmap", "the bitmap engine without reductions", func(s *session) { s.targets("bitmap") }},
		{"diagram", "rings past enumeration", func(s *session) { s.targets("diagram") }},
		{"daemons", "other daemons, rounds and `always`", func(s *session) { s.targets("daemons") }},
		{"sweeps", "sweeps and their journals", (*session).sweeps},
		{"workers", "speed-up of each phase, and 64 workers", (*session).workers},
		{"proofs", "writing and verifying certificates", (*session).proofs},
		{"fairness", "fairness where none is needed", (*session).fairness},
		{"auto", "the default engine against each fixed one", (*session).auto},
		{"small", "every protocol on a small ring", (*session).small},
		{"spin", "each built-in against SPIN on its exported model", (*session).exported},
		{"survey", "every protocol under each daemon, with each costly flag", (*session).survey},
	}
}

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "compare:", err)
		os.Exit(1)
	}
}

func run() error {
	s := &session{out: os.Stdout, only: regexp.MustCompile("")}
	flag.StringVar(&s.binary, "binary", "", "time this ringcheck, and do not build one")
	flag.Float64Var(&s.t, "T", 0, "take T to be this many `seconds`, and do not measure it")
	flag.TextVar(s.only, "only", s.only, "run only the jobs that match this `regexp`")
	flag.Usage = func() {
		fmt.Fprintln(os.Stderr, "Usage: go run ./benchmarks/compare [flags] [group ...]\n\nGroups (default: all):")
		for _, g := range groups() {
			fmt.Fprintf(os.Stderr, "  %-10s%s\n", g.name, g.about)
		}
		fmt.Fprintln(os.Stderr, "\nFlags:")
		flag.PrintDefaults()
	}
	flag.Parse()
	chosen, err := choose(flag.Args())
	if err != nil {
		return err
	}

	var stop context.CancelFunc
	s.ctx, stop = signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	if s.scratch, err = os.MkdirTemp("", "compare"); err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(s.scratch) }()
	if s.binary == "" {
		s.binary = filepath.Join(s.scratch, "ringcheck")
		if output, err := exec.Command("go", "build", "-o", s.binary, "./cmd/ringcheck").CombinedOutput(); err != nil {
			return fmt.Errorf("%w\n%s", err, output)
		}
	}

	s.printf("Machine: %s.\n", benchmarks.ThisMachine())
	if s.t > 0 {
		s.printf("\nT is taken to be %s.\n", benchmarks.Duration(s.t))
	} else if err := s.measureT(); err != nil {
		return err
	}
	for _, g := range chosen {
		s.printf("\n### %s: %s\n", g.name, g.about)
		g.run(s)
	}
	return errors.Join(append(s.failures, s.ctx.Err())...)
}

func choose(names []string) ([]group, error) {
	all := groups()
	if len(names) == 0 {
		return all, nil
	}
	var chosen []group
	for _, name := range names {
		i := slices.IndexFunc(all, func(g group) bool { return g.name == name })
		if i < 0 {
			hint := "-h lists them"
			if strings.HasPrefix(name, "-") {
				hint = "flags come before groups"
			}
			return nil, fmt.Errorf("there is no group %q; %s", name, hint)
		}
		chosen = append(chosen, all[i])
	}
	return chosen, nil
}
