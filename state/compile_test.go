package state_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"testing"

	"ringcheck/budget"
	"ringcheck/protocols"
	"ringcheck/state"
)

type params = map[string]int64

func compileBuiltIn(t testing.TB, name string, o state.Options) *state.Ring {
	t.Helper()
	p, err := protocols.Load(name)
	if err != nil {
		t.Fatal(err)
	}
	ring, err := state.Compile(budget.Unlimited(2), p, o)
	if err != nil {
		t.Fatal(err)
	}
	return ring
}

func TestExpectedCounts(t *testing.T) {
	lines, err := os.ReadFile("../testdata/expected.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	for line := range bytes.Lines(lines) {
		var want struct {
			Protocol, Predicate string
			Params              params
			Answer              struct{ Configurations, Legitimate int64 }
		}
		if err := json.Unmarshal(line, &want); err != nil {
			t.Fatal(err)
		}
		ring := compileBuiltIn(t, want.Protocol, state.Options{Params: want.Params, Predicate: want.Predicate})
		all, legitimate := ring.Configurations().Int64(), ring.Predicate.Count().Int64()
		if all != want.Answer.Configurations || !ring.Always && legitimate != want.Answer.Legitimate {
			t.Errorf("got %d of %d for %s", legitimate, all, line)
		}
	}
}

func BenchmarkCompile(b *testing.B) {
	for _, job := range []struct {
		name, predicate string
		n               int64
	}{
		{"dijkstra", "", 4}, {"dijkstra", "", 48}, {"dijkstra", "", 100}, {"dijkstra", "", 300}, {"dijkstra", "two_runs", 100},
		{"fich-johnen", "", 3}, {"fich-johnen", "", 13}, {"dijkstra-three-state", "", 60}, {"dijkstra-three-state", "", 5000},
		{"hsu-huang", "", 200}, {"hsu-huang", "", 5000}, {"hoepman-orientation", "", 21}, {"hoepman-orientation", "", 5000},
		{"ghosh", "", 5000}, {"huang", "", 31}, {"boulinier-petit-villain", "", 30}, {"colouring-one-way", "", 50},
		{"unison-synchronous", "", 300},
	} {
		b.Run(fmt.Sprint(job.name, job.predicate, "/N=", job.n), func(b *testing.B) {
			for b.Loop() {
				compileBuiltIn(b, job.name, state.Options{Params: params{"N": job.n}, Predicate: job.predicate})
			}
		})
	}
}
