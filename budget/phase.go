package budget

import (
	"slices"
	"sync"
	"time"
)

// Status is what a job is doing.
type Status struct {
	Phase       string
	Done, Total int64 // Total is 0 where the end is not known
}

// A Timing is the wall time spent in all phases of one name.
type Timing struct {
	Phase   string  `json:"phase"`
	Seconds float64 `json:"seconds"`
}

type phaseLog struct {
	mu      sync.Mutex
	watch   func(Status)
	current string
	since   time.Time
	timings []Timing
}

// settle books the time since the last call. The caller holds the lock.
func (l *phaseLog) settle() {
	now := time.Now()
	if l.current != "" {
		l.book(Timing{l.current, now.Sub(l.since).Seconds()})
	}
	l.since = now
}

func (l *phaseLog) book(t Timing) {
	if i := slices.IndexFunc(l.timings, func(old Timing) bool { return old.Phase == t.Phase }); i >= 0 {
		l.timings[i].Seconds += t.Seconds
	} else {
		l.timings = append(l.timings, t)
	}
}

// Phase ends the current phase and starts the named one.
func (b *Budget) Phase(name string) {
	b.phases.mu.Lock()
	b.phases.settle()
	b.phases.current = name
	b.phases.mu.Unlock()
	b.Progress(0, 0)
}

// Progress reports how far the current phase has come.
func (b *Budget) Progress(done, total int64) {
	b.phases.mu.Lock()
	defer b.phases.mu.Unlock()
	if b.phases.watch != nil {
		b.phases.watch(Status{b.phases.current, done, total})
	}
}

// Timings lists the phases so far, in order of first use.
func (b *Budget) Timings() []Timing {
	b.phases.mu.Lock()
	defer b.phases.mu.Unlock()
	b.phases.settle()
	return slices.Clone(b.phases.timings)
}
