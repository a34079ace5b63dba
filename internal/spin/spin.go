// Package spin runs the SPIN model checker, for tests and benchmarks.
package spin

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"time"
)

// An Outcome is the result of a complete search, or of one that found an error.
type Outcome struct {
	Error   string  // in the verifier's words; empty if the model has none
	Seconds float64 // of the last command, which is the search
}

var (
	command    = regexp.MustCompile(`(?m)^ \*   ((?:spin -a|gcc|\./pan) .*)$`)
	violation  = regexp.MustCompile(`pan:1: ((?:assertion violated|acceptance cycle).*?) \(at depth`)
	incomplete = regexp.MustCompile(`not completed|too small|out of memory|MEMLIM bound`)
)

// Verify saves model as ring.pml, and runs the commands that its opening comment gives.
// The search is cut off after limit, with [context.DeadlineExceeded].
func Verify(ctx context.Context, model string, limit time.Duration) (outcome Outcome, err error) {
	folder, err := os.MkdirTemp("", "spin")
	if err != nil {
		return outcome, err
	}
	defer func() { _ = os.RemoveAll(folder) }()
	if err := os.WriteFile(filepath.Join(folder, "ring.pml"), []byte(model), 0o644); err != nil {
		return outcome, err
	}
	var output []byte
	for _, match := range command.FindAllStringSubmatch(model, -1) {
		words := strings.Fields(match[1])
		if words[0] == "./pan" {
			var cancel context.CancelFunc
			ctx, cancel = context.WithTimeout(ctx, limit)
			defer cancel()
		}
		cmd := exec.CommandContext(ctx, words[0], words[1:]...)
		cmd.Dir = folder
		start := time.Now()
		output, err = cmd.CombinedOutput()
		outcome.Seconds = time.Since(start).Seconds()
		if ctx.Err() != nil {
			return outcome, ctx.Err()
		}
		if err != nil {
			return outcome, fmt.Errorf("%s: %w\n%s", match[1], err, output)
		}
	}
	if found := violation.FindSubmatch(output); found != nil {
		outcome.Error = string(found[1])
	} else if !strings.Contains(string(output), "errors: 0") || incomplete.Match(output) {
		return outcome, fmt.Errorf("SPIN gave no verdict:\n%s", output)
	}
	return outcome, nil
}
