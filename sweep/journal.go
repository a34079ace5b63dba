package sweep

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/rogpeppe/go-internal/lockedfile"
	"golang.org/x/sync/errgroup"

	"ringcheck/check"
)

// A Journal keeps finished cells. It is one file, and the parts that Slurm tasks write in a
// folder beside it. A sweep reads them all and appends to one, which it keeps locked.
//
// A line is handed to the system as its cell ends, so it outlives the process. One goroutine
// then flushes to the disk all the lines so far, so no cell waits for the disk.
type Journal struct {
	index   index
	decided map[string][]*line // by fingerprint, newest first
	file    *lockedfile.File
	dirty   chan struct{}
	flusher errgroup.Group

	mu     sync.Mutex
	size   int64
	stored map[string]bool // the hashes of the protocol texts in file
	err    error           // the first failure to write
}

// OpenJournal opens or creates a journal, and waits while another sweep has it. If part is not
// empty, new lines go to the part of that name. warn hears of waiting and of damaged lines.
func OpenJournal(path, part string, warn func(string)) (*Journal, error) {
	own := path
	if part != "" {
		own = filepath.Join(partsFolder(path), part+".jsonl")
	}
	if info, err := os.Stat(own); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s cannot be a journal: it is not a plain file", own)
	}
	waiting := time.AfterFunc(time.Second/2, func() { warn("waiting for the other sweep that is writing " + own) })
	file, err := lockedfile.OpenFile(own, os.O_RDWR|os.O_CREATE, 0o666)
	waiting.Stop()
	if err != nil {
		return nil, err
	}
	j := &Journal{index: index{warn: warn}, file: file, dirty: make(chan struct{}, 1)}
	j.flusher.Go(j.flush)
	if err := j.load(path, own); err != nil {
		return nil, errors.Join(err, j.Close())
	}
	return j, nil
}

func (j *Journal) load(path, own string) error {
	end, err := j.index.scan(own, j.file)
	if err != nil {
		return err
	}
	j.stored = map[string]bool{}
	for sourceHash := range j.index.sources {
		j.stored[sourceHash] = true
	}
	j.size = end.whole
	if err := j.file.Truncate(j.size); err != nil {
		return err
	}
	if end.unterminated {
		j.write([]byte{'\n'})
	}

	// Other parts may be in mid-line just now, and their own tasks will speak of any damage.
	j.index.warn = func(string) {}
	others, err := journalsIn(partsFolder(path))
	if err != nil {
		return err
	}
	for _, other := range append(others, path) {
		if other != own {
			if err := j.index.read(other); err != nil {
				return err
			}
		}
	}
	j.decided = map[string][]*line{}
	for _, l := range slices.Backward(j.index.lines) {
		if l.Verdict != check.Unknown {
			j.decided[l.Fingerprint] = append(j.decided[l.Fingerprint], l)
		}
	}
	return j.err
}

// answers lists the decided lines for a question, newest first. A nil journal has none.
func (j *Journal) answers(s stamp, question *check.Result) []*line {
	if j == nil {
		return nil
	}
	return j.decided[fingerprint(s.SourceHash, s.Options, question)]
}

// append adds a line. After one failure it adds no more.
func (j *Journal) append(s stamp, r *check.Result) error {
	source := s.Source
	s.Source, s.Fingerprint = "", fingerprint(s.SourceHash, s.Options, r)
	text, err := json.Marshal(record{s, *r})
	j.mu.Lock()
	defer j.mu.Unlock()
	if !j.stored[s.SourceHash] {
		j.stored[s.SourceHash], s.Source = true, source
		text, err = json.Marshal(record{s, *r})
	}
	if j.err == nil {
		if j.err = err; err == nil {
			j.write(append(text, '\n'))
		}
	}
	return j.err
}

func (j *Journal) write(text []byte) {
	if _, err := j.file.WriteAt(text, j.size); err != nil {
		j.err = fmt.Errorf("cannot write the journal: %w", err)
		_ = j.file.Truncate(j.size) // failing that, the next sweep drops the torn line
		return
	}
	j.size += int64(len(text))
	select {
	case j.dirty <- struct{}{}:
	default:
	}
}

func (j *Journal) flush() error {
	named := false
	for range j.dirty {
		if err := j.file.Sync(); err != nil {
			j.mu.Lock()
			j.err = fmt.Errorf("cannot write the journal: %w", err)
			j.mu.Unlock()
			return j.err
		}
		// A new file's name lasts only once its folder is flushed too. Not every system can do that.
		if !named {
			named = true
			if folder, err := os.Open(filepath.Dir(j.file.Name())); err == nil {
				_, _ = folder.Sync(), folder.Close()
			}
		}
	}
	return nil
}

// Close returns once every line is on the disk, and lets other sweeps in.
func (j *Journal) Close() error {
	close(j.dirty)
	j.index.close()
	return errors.Join(j.flusher.Wait(), j.file.Close())
}
