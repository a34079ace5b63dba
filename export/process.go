package export

import (
	"fmt"
	"slices"
	"strings"

	"ringcheck/state"
)

// The model is one process. It picks any configuration, and takes steps for as long as the
// run can still be a counterexample: outside L until it enters L, and inside L until it
// leaves, or the watched node makes progress. Every configuration is initial, so no
// counterexample needs a stem. Assertions catch the finite ones, and a run that goes on
// for ever is an acceptance cycle.
//
// Under fairness a run accepts only when a counter has waited for every node in turn. Weak
// fairness waits until the node moves or is disabled. Strong fairness guesses the nodes that
// the cycle never enables, ends the run if that was wrong, and waits for each other node to move.

func (m *model) process() {
	m.line("active proctype ring() {")
	m.start()
	if m.ring.Fairness == state.Unfair {
		m.line("accept_step:")
	} else {
		m.line("step:")
	}
	m.line("  do\n  :: atomic {")
	if m.ring.Fairness == state.Strong {
		m.line("    if\n    :: %s -> break\n    :: else\n    fi;", m.anyNode(func(i int) term { return and(idle(i), m.enabled(i)) }))
	}
	m.step()
	m.judge()
	if m.ring.Fairness != state.Unfair {
		m.wait()
	}
	m.line("  }\n  od")
	if m.ring.Fairness != state.Unfair {
		m.line("  goto done;\naccept_fair:\n  turn = 0;\n  goto step;\ndone:\n  skip")
	}
	m.line("}")
}

func idle(i int) term { return atom(fmt.Sprintf("idle[%d]", i), 0, 1) }

func (m *model) anyNode(holds func(i int) term) string {
	some := truth(false)
	for i := range m.nodes {
		some = m.spend(or(some, holds(i)))
	}
	return some.text
}

func choice(options []string) string { return "if :: " + strings.Join(options, " :: ") + " fi" }

func (m *model) start() {
	m.line(`  atomic {
#ifdef ONLY
    ONLY = true;
#else
    deadlock = true; closure = true; cycle = true; not_silent = true; starvation = true;
#endif
    /* Any configuration is initial. */`)
	var watchable []string
	for i, n := range m.nodes {
		m.pick(n)
		if m.ring.MustProgress(n.position) {
			watchable = append(watchable, fmt.Sprint("watched = ", i))
		}
	}
	m.line("    inside = legitimate;")
	if m.ring.Progress {
		m.line("    if\n    :: inside -> %s\n    :: else\n    fi;", choice(watchable))
	}
	if m.ring.Fairness == state.Strong {
		for i := range m.nodes {
			m.line("    %s;", choice([]string{idle(i).text + " = false", not(m.enabled(i)).text + " -> " + idle(i).text + " = true"}))
		}
	}
	m.line("  }")
}

// pick chooses a node's local state: variable by variable, unless a `where` ties them together.
func (m *model) pick(n node) {
	byVariable := make([][]string, len(n.vars))
	var byLocal []string
	seen := map[string]bool{}
	for _, local := range n.locals {
		var assigns []string
		for v, value := range local {
			assign := n.vars[v].text + " = " + value.text
			assigns = append(assigns, assign)
			if !seen[assign] {
				seen[assign], byVariable[v] = true, append(byVariable[v], assign)
			}
		}
		byLocal = append(byLocal, strings.Join(assigns, "; "))
	}
	combinations := 1.0
	for _, options := range byVariable {
		combinations *= float64(len(options))
	}
	if combinations > float64(len(byLocal)) {
		m.line("    if\n    :: %s\n    fi;", strings.Join(byLocal, "\n    :: "))
		return
	}
	for _, options := range byVariable {
		m.line("    %s;", choice(options))
	}
}

func (m *model) step() {
	m.line("    /* The daemon picks one enabled rule. */\n    if")
	for i, n := range m.nodes {
		for _, r := range n.rules {
			body := assignments(n, r)
			if m.ring.MustProgress(n.position) && m.ring.Counted[slices.Index(m.ring.Actions, r.action.Name)] {
				body = append(body, fmt.Sprintf("progressed = (watched == %d)", i))
			}
			if m.ring.Fairness != state.Unfair {
				body = append(body, fmt.Sprintf("served = (turn == %d)", i))
			}
			label := strings.ReplaceAll(fmt.Sprintf("node %d: %.100s", i, r.label), "%", "%%")
			m.line(`    :: d_step { %s -> printf("%s\n");`+"\n                %s }", r.guard.text, label, strings.Join(body, "; "))
		}
	}
	m.line("    :: else ->\n       assert(!(!inside && deadlock));")
	if m.ring.Progress {
		m.line("       assert(!(inside && starvation));")
	}
	m.line("       break\n    fi;")
}

// assignments orders a rule's assignments so that each reads the old state. Only those that
// read anything need staging, and the last of them does not.
func assignments(n node, r rule) []string {
	var staged, computed, constants []string
	for i, assign := range slices.Backward(r.action.Assigns) {
		target, value := n.vars[assign.Var].text, r.values[i]
		switch {
		case value.constant():
			constants = slices.Insert(constants, 0, target+" = "+value.text)
		case computed == nil:
			computed = []string{target + " = " + value.text}
		default:
			stage := identifier("staged", assign.Name)
			staged = slices.Insert(staged, 0, stage+" = "+value.text)
			computed = append(computed, target+" = "+stage)
		}
	}
	return slices.Concat(staged, computed, constants)
}

// judge ends the run once it can no longer be a counterexample.
func (m *model) judge() {
	m.line(`    if
    :: !inside && cycle && !legitimate /* still outside: go on */
    :: else ->
       assert(!(inside && closure && !legitimate));`)
	if m.ring.Silent {
		m.line("       assert(!(inside && not_silent));")
	}
	if m.ring.Progress {
		m.line("       if\n       :: inside && starvation && !progressed && legitimate\n       :: else -> break\n       fi")
	} else {
		m.line("       break")
	}
	m.line("    fi;")
}

func (m *model) wait() {
	excused := "idle[turn]"
	if m.ring.Fairness == state.Weak {
		excused = m.anyNode(func(i int) term {
			return and(compare(atom("turn", 0, int64(len(m.nodes))), "==", number(int64(i))), not(m.enabled(i)))
		})
	}
	m.line(`    if
    :: served || %s -> turn++; served = false
    :: else
    fi;
    if
    :: turn == %d -> goto accept_fair
    :: else
    fi`, excused, len(m.nodes))
}
