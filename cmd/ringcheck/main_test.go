package main

import (
	"encoding/csv"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

func TestMain(m *testing.M) {
	// The race detector would have each command sleep for a second as it exits.
	_ = os.Setenv("GORACE", "atexit_sleep_ms=0 halt_on_error=1")
	testscript.Main(m, map[string]func(){"ringcheck": main})
}

// TestScripts runs testdata/*.txtar. Besides testscript's own commands there are
//
//	exits CODE ARG...    run ringcheck, which must end with that code
//	untimed FILE         save the last stdout, without the times in its JSON
//	edit FILE OLD NEW    replace the first OLD, which must be there
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": func(ts *testscript.TestScript, _ bool, args []string) {
				if got := exitCode(ts.Exec("ringcheck", args[1:]...)); strconv.Itoa(got) != args[0] {
					ts.Fatalf("exit code %d, want %s", got, args[0])
				}
			},
			"untimed": func(ts *testscript.TestScript, _ bool, args []string) {
				ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(untimed(ts.ReadFile("stdout"))), 0o644))
			},
			"edit": func(ts *testscript.TestScript, _ bool, args []string) {
				text := ts.ReadFile(args[0])
				if !strings.Contains(text, args[1]) {
					ts.Fatalf("%s lacks %s", args[0], args[1])
				}
				ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.Replace(text, args[1], args[2], 1)), 0o644))
			},
		},
	})
}

func exitCode(err error) int {
	if failure := (*exec.ExitError)(nil); errors.As(err, &failure) {
		return failure.ExitCode()
	} else if err != nil {
		return -1
	}
	return 0
}

func untimed(json string) string {
	return regexp.MustCompile(`,"seconds":[^,}]*`).ReplaceAllString(json, "")
}

func untimedCSV(t *testing.T, text string) string {
	t.Helper()
	rows, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	must(t, err)
	column := slices.Index(rows[0], "seconds")
	for _, row := range rows {
		row[column] = ""
	}
	return fmt.Sprintf("%q", rows)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// eventually waits for something that takes a moment. Its deadline only keeps a broken test from hanging.
func eventually(t *testing.T, what string, done func() bool) {
	t.Helper()
	for start := time.Now(); !done(); time.Sleep(20 * time.Millisecond) {
		if time.Since(start) > 2*time.Minute {
			t.Fatalf("gave up waiting for %s", what)
		}
	}
}

// An outcome is what one process printed.
type outcome struct{ stdout, stderr string }

// start runs a program, and returns it with a function that waits for it to end with the given code.
func start(t *testing.T, program string, args ...string) (*os.Process, func(code int) outcome) {
	t.Helper()
	command := exec.CommandContext(t.Context(), program, args...)
	var stdout, stderr strings.Builder
	command.Stdout, command.Stderr = &stdout, &stderr
	must(t, command.Start())
	return command.Process, func(code int) outcome {
		t.Helper()
		if got := exitCode(command.Wait()); got != code {
			t.Fatalf("%q: exit code %d, want %d\n%.2000s%s", args, got, code, stdout.String(), stderr.String())
		}
		return outcome{stdout.String(), stderr.String()}
	}
}

func run(t *testing.T, code int, args ...string) outcome {
	t.Helper()
	_, wait := start(t, "ringcheck", args...)
	return wait(code)
}

func (o outcome) says(t *testing.T, want string) {
	t.Helper()
	if !strings.Contains(o.stdout+o.stderr, want) {
		t.Errorf("%q is not in\n%.2000s%s", want, o.stdout, o.stderr)
	}
}
