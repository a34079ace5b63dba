package sweep

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"ringcheck/check"
	"ringcheck/state"
)

// journalVersion is the format of the lines that this release writes.
const journalVersion = 1

// A stamp is what a journal's line holds besides the keys of a result.
type stamp struct {
	Version     int      `json:"ringcheck_journal"`
	Fingerprint string   `json:"fingerprint"`
	SourceHash  string   `json:"source_hash"`
	Options     settings `json:"options"`
	// Source is the protocol's text. Only the first line that needs it has it.
	Source string `json:"source,omitempty"`
}

// settings are the options that shape a result and that the result does not itself name.
type settings struct {
	WorstCase bool   `json:"worst_case,omitempty"`
	Rounds    bool   `json:"rounds,omitempty"`
	All       bool   `json:"all,omitempty"`
	NoReduce  bool   `json:"no_reduce,omitempty"`
	Engine    string `json:"engine,omitempty"` // empty for auto
}

func settingsOf(o check.Options) settings {
	return settings{o.WorstCase, o.Rounds, o.All, o.NoReduce, strings.TrimPrefix(o.Engine, check.Auto)}
}

// A record is a whole line.
type record struct {
	stamp
	check.Result
}

func hash(text string) string { return fmt.Sprintf("%016x", xxhash.Sum64String(text)) }

// fingerprint names the question that r answers. It is part of the format: never change it.
func fingerprint(sourceHash string, o settings, r *check.Result) string {
	question := fmt.Appendf(nil, "%s %s %s %s %t %t %t %t %s", sourceHash, r.Daemon, r.Fairness, r.Predicate,
		o.WorstCase, o.Rounds, o.All, o.NoReduce, o.Engine)
	for _, param := range slices.SortedFunc(slices.Values(r.Params), func(p, q state.Param) int { return strings.Compare(p.Name, q.Name) }) {
		question = fmt.Appendf(question, " %s=%d", param.Name, param.Value)
	}
	return hash(string(question))
}

// A line is a result that stays in its file until it is wanted, as traces can be large.
type line struct {
	stamp
	Protocol  string        `json:"protocol"`
	Fairness  string        `json:"fairness"`
	Predicate string        `json:"predicate"`
	Verdict   check.Verdict `json:"verdict"`

	text   *io.SectionReader
	path   string
	number int
}

func (l *line) String() string { return fmt.Sprintf("%s:%d", l.path, l.number) }

// result reads the whole line, and checks its shape and its fingerprint.
func (l *line) result() (*check.Result, error) {
	text := make([]byte, l.text.Size())
	if _, err := l.text.ReadAt(text, 0); err != nil {
		return nil, err
	}
	r := new(check.Result)
	if err := json.Unmarshal(text, r); err != nil {
		return nil, err
	}
	if l.Version != 0 && fingerprint(l.SourceHash, l.Options, r) != l.Fingerprint {
		return nil, errors.New("its fingerprint does not match its parameters and options")
	}
	return r, r.Validate()
}

// An index lists the lines of some files.
type index struct {
	// plain admits lines without a stamp, as --format json prints them.
	plain   bool
	warn    func(string)
	lines   []*line
	sources map[string]string // by hash
	files   []*os.File
}

// An ending describes the end of a file.
type ending struct {
	whole        int64 // the length without a torn last line
	unterminated bool  // what is left does not end a line
}

// opening is how every line that a journal writes begins.
const opening = `{"ringcheck_journal":`

// scan adds the lines of one file. It refuses a file whose first line is not a journal's, and
// passes over damaged lines after that.
func (x *index) scan(path string, file io.ReaderAt) (ending, error) {
	lines := bufio.NewReaderSize(io.NewSectionReader(file, 0, 1<<62), 1<<16)
	var end ending
	known := false
	for number := 1; ; number++ {
		raw, err := lines.ReadBytes('\n')
		last := err == io.EOF
		if err != nil && !last {
			return end, err
		}
		// Editors put a byte-order mark first, and a power cut can leave zeros.
		text := bytes.TrimLeft(raw, "\ufeff\x00 \t\r\n")
		l := &line{path: path, number: number}
		l.text = io.NewSectionReader(file, end.whole+int64(len(raw)-len(text)), int64(len(text)))
		damage := json.Unmarshal(text, l)
		if damage == nil && (l.Verdict == "" || l.Version <= 0 && !x.plain) {
			damage = errors.New("it lacks a verdict or a format")
		}
		switch {
		case l.Version > journalVersion:
			return end, fmt.Errorf("%s: this journal has format %d, and this ringcheck reads up to %d: use a newer one", l, l.Version, journalVersion)
		case damage == nil:
			known = true
			x.add(l)
		case len(text) == 0 && (known || bytes.IndexByte(raw, 0) < 0):
			if last {
				return end, nil
			}
		case !known && !bytes.HasPrefix(text, []byte(opening)) && (!last || len(text) == 0 || !strings.HasPrefix(opening, string(text))):
			return end, x.foreign(l)
		case last && isTorn(text):
			x.warn(fmt.Sprintf("%s: the last line is cut short, and is left out", l))
			return end, nil
		default:
			known = true
			x.warn(fmt.Sprintf("%s: this line is damaged, and is left out: %v", l, damage))
		}
		end = ending{end.whole + int64(len(raw)), last}
		if last {
			return end, nil
		}
	}
}

// isTorn reports whether the text is the start of a JSON object, and nothing else that could be lost.
func isTorn(text []byte) bool {
	start := bytes.NewReader(bytes.TrimRight(text, "\x00"))
	return text[0] == '{' && json.NewDecoder(start).Decode(new(json.RawMessage)) == io.ErrUnexpectedEOF
}

func (x *index) foreign(l *line) error {
	if x.plain {
		return fmt.Errorf("%s is neither a journal nor the output of --format json: line %d is not a result as one line of JSON in UTF-8", l.path, l.number)
	}
	return fmt.Errorf("%s is not a ringcheck journal (see its line %d), so it is left as it is: name another file", l.path, l.number)
}

func (x *index) add(l *line) {
	if l.Source != "" {
		if x.sources == nil {
			x.sources = map[string]string{}
		}
		x.sources[hash(l.Source)], l.Source = l.Source, ""
	}
	x.lines = append(x.lines, l)
}

// read adds the lines of a file that is not written to.
func (x *index) read(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	x.files = append(x.files, file)
	info, err := file.Stat()
	if err != nil {
		return err
	}
	var content io.ReaderAt = file
	if info.Mode()&os.ModeNamedPipe != 0 {
		text, err := io.ReadAll(file)
		if err != nil {
			return err
		}
		content = bytes.NewReader(text)
	} else if !info.Mode().IsRegular() {
		return fmt.Errorf("%s is not a file", path)
	}
	_, err = x.scan(path, content)
	return err
}

func (x *index) close() {
	for _, file := range x.files {
		_ = file.Close() // it was only read
	}
}

// partsFolder is where the tasks of a job array keep their parts of a journal.
func partsFolder(journal string) string { return journal + ".d" }

// journalsIn lists the journals in a folder, which need not exist.
func journalsIn(folder string) ([]string, error) {
	entries, err := os.ReadDir(folder)
	if errors.Is(err, os.ErrNotExist) {
		return nil, nil
	}
	var paths []string
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) == ".jsonl" {
			paths = append(paths, filepath.Join(folder, entry.Name()))
		}
	}
	return paths, err
}
