// Package budget owns what a job may use: workers, memory, time and work.
//
// Searches recurse deeply, so a limit unwinds them with a panic that [Guard]
// turns back into an error. Every exported entry point that takes a *Budget and
// returns no error must run under Guard.
package budget

import (
	"context"
	"fmt"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

// A Budget is one job's share of the machine. Its methods are safe for concurrent use.
type Budget struct {
	ctx     context.Context
	workers int
	memory  *account
	meter   *meter
	phases  *phaseLog
}

// New returns a budget that ends with ctx. watch, which may be nil, hears of progress
// from any goroutine and must be quick. Close the budget to give its memory back.
func New(ctx context.Context, workers int, memory *Memory, watch func(Status)) *Budget {
	return &Budget{
		ctx:     ctx,
		workers: max(workers, 1),
		memory:  &account{pool: memory},
		meter:   newMeter(),
		phases:  &phaseLog{watch: watch},
	}
}

// Unlimited returns a budget with no deadline and no memory limit.
func Unlimited(workers int) *Budget {
	return New(context.Background(), workers, NewMemory(1<<62), nil)
}

// Workers is how many goroutines the job may keep busy.
func (b *Budget) Workers() int { return b.workers }

// halt is the panic that unwinds a job.
type halt struct{ err error }

// Halt unwinds to the nearest Guard, which returns err.
func Halt(err error) { panic(halt{err}) }

// An InternalError is a bug in ringcheck, caught before it could become a verdict.
type InternalError struct{ Cause any }

func (e *InternalError) Error() string { return fmt.Sprint("internal error: ", e.Cause) }

// Guard runs f, and returns the limit that stopped it, or an *InternalError if it panicked.
func Guard(f func()) (err error) {
	defer func() {
		switch p := recover().(type) {
		case nil:
		case halt:
			err = p.err
		default:
			err = &InternalError{p}
		}
	}()
	f()
	return nil
}

// Poll halts with the context's cause once the job is cancelled or out of time.
func (b *Budget) Poll() {
	select {
	case <-b.ctx.Done():
		Halt(context.Cause(b.ctx))
	default:
	}
}

// Each is the worker pool. It calls f(worker, i) for every i in [0, n), handing the
// pieces out in order. worker is below Workers() and names the calling goroutine, for
// scratch space. If a call halts, no more start, and Each halts in turn.
func (b *Budget) Each(n int, f func(worker, i int)) {
	if b.workers == 1 || n <= 1 {
		for i := range n {
			b.Poll()
			f(0, i)
		}
		return
	}
	var next atomic.Int64
	var group errgroup.Group
	for worker := range min(b.workers, n) {
		group.Go(func() error {
			defer next.Store(int64(n))
			return Guard(func() {
				for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
					b.Poll()
					f(worker, i)
				}
			})
		})
	}
	if err := group.Wait(); err != nil {
		Halt(err)
	}
}

// EachThatFits is Each for pieces that need much memory and free it when they end. A piece
// that runs out of it beside others is run again alone.
func (b *Budget) EachThatFits(n int, f func(i int)) {
	again := make([]bool, n)
	b.Each(n, func(_, i int) {
		err := Guard(func() { f(i) })
		if again[i] = isMemory(err) && b.workers > 1 && n > 1; err != nil && !again[i] {
			Halt(err)
		}
	})
	for i := range again {
		if again[i] {
			f(i)
		}
	}
}
