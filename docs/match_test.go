package docs_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"
)

var times = regexp.MustCompile(`"seconds": ?[0-9.e+-]+|\b([0-9]+[hm] ?)*[0-9]+(\.[0-9]+)? ?(ns|µs|ms|s|seconds?)\b`)

func sameLine(a, b string) bool {
	timeless := func(line string) string { return times.ReplaceAllString(strings.TrimRight(line, " "), "TIME") }
	return timeless(a) == timeless(b)
}

func isGap(line string) bool { return strings.TrimSpace(line) == "..." }

// matches reports whether shown is output, but for times and gaps.
func matches(shown, output []string) bool {
	switch {
	case len(shown) == 0:
		return len(output) == 0
	case isGap(shown[0]):
		for skip := range len(output) + 1 {
			if matches(shown[1:], output[skip:]) {
				return true
			}
		}
		return false
	}
	return len(output) > 0 && sameLine(shown[0], output[0]) && matches(shown[1:], output[1:])
}

// refit returns output with the gaps of shown. Each stretch between gaps keeps its
// length, and is taken from where it agrees best with the output.
func refit(shown, output []string) (fresh []string) {
	kept := len(slices.DeleteFunc(slices.Clone(shown), isGap))
	if kept == len(shown) || kept >= len(output) {
		return output
	}
	for {
		gap := slices.IndexFunc(shown, isGap)
		if gap < 0 {
			return append(fresh, output[len(output)-len(shown):]...)
		}
		start := 0
		if fresh != nil {
			start = bestFit(shown[:gap], output[:len(output)-kept+gap])
		}
		fresh = append(append(fresh, output[start:start+gap]...), shown[gap])
		shown, output, kept = shown[gap+1:], output[start+gap:], kept-gap
	}
}

func bestFit(stretch, output []string) (best int) {
	most := 0
	for start := range len(output) - len(stretch) + 1 {
		agree := 0
		for i, line := range stretch {
			if sameLine(line, output[start+i]) {
				agree++
			}
		}
		if agree > most {
			best, most = start, agree
		}
	}
	return best
}

func TestMatchingAndRefitting(t *testing.T) {
	for _, c := range []struct{ shown, output, refitted string }{
		{"a|took 3 ms", "a|took 1.5 s", ""},
		{`"seconds": 0.1`, `"seconds": 2e-05`, ""},
		{"a|...|c|...", "a|b|b|c", ""},
		{"48 steps", "49 steps", "49 steps"},
		{"a", "a|b", "a|b"},
		{"a|...|z", "A|b|c|Z", "A|...|Z"},
		{"...|c|x|...", "a|b|c|d|e", "...|c|d|..."},
		{"a|b|...|z", "a|y", "a|y"},
	} {
		shown, output := strings.Split(c.shown, "|"), strings.Split(c.output, "|")
		refitted := ""
		if !matches(shown, output) {
			refitted = strings.Join(refit(shown, output), "|")
		}
		if refitted != c.refitted {
			t.Errorf("%q against %q: refitted to %q, want %q", c.shown, c.output, refitted, c.refitted)
		}
	}
}
