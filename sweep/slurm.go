package sweep

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// An Array is a sweep as a Slurm job array. Task t of n takes shard t+1 of n, and writes a part
// of the journal of its own. It reads all the parts, so n may differ from one submission to the next.
type Array struct {
	Sweep    *Sweep
	Journal  string
	MaxTasks int
	// Program is the path of ringcheck on the cluster's nodes. Arguments are the values and flags
	// that `sweep` needs there, but for the protocol, the journal and the shard.
	Program   string
	Arguments []string
	// Sbatch holds the user's own options of sbatch.
	Sbatch []string
}

// A Job is a submitted array.
type Job struct {
	ID     string
	Tasks  int
	Folder string // holds the tasks' journals and logs
	// Failed says that sbatch waited for the tasks, and that not all of them ended well.
	Failed bool
}

// Submit sends off the tasks that hold the given cells. What Slurm has to say goes to stderr.
func (a *Array) Submit(cells []int, stderr io.Writer) (Job, error) {
	for _, option := range a.Sbatch {
		if strings.HasPrefix(option, "--ar") || strings.HasPrefix(option, "-a") || strings.HasPrefix(option, "--wr") {
			return Job{}, fmt.Errorf("the sbatch option %s would replace the sweep's own tasks: leave it out, and see --slurm-tasks", option)
		}
	}
	journal, err := filepath.Abs(a.Journal)
	if err != nil {
		return Job{}, err
	}
	if strings.Contains(journal, `\`) {
		return Job{}, fmt.Errorf("%s has a backslash, which Slurm would drop from the names of the logs: put the journal elsewhere", journal)
	}
	config, err := slurm(stderr, "scontrol", "show", "config")
	if err != nil {
		return Job{}, err
	}
	count := min(a.Sweep.Grid.Len(), a.MaxTasks, arrayLimit(config))
	if count == 0 {
		return Job{}, errors.New("this cluster allows no job arrays (MaxArraySize is 0): submit jobs that use --shard")
	}
	script, err := a.writeScript(journal, count)
	if err != nil {
		return Job{}, err
	}
	tasks := make([]int, len(cells))
	for i, cell := range cells {
		tasks[i] = cell % count
	}
	slices.Sort(tasks)
	tasks = slices.Compact(tasks)

	// The user's options come after ours, to override them.
	logs := filepath.Join(strings.ReplaceAll(partsFolder(journal), "%", "%%"), "job-%A-task-%a.log")
	options := []string{"--parsable", "--job-name=ringcheck", "--output=" + logs, "--array=" + spans(tasks)}
	answer, err := slurm(stderr, "sbatch", slices.Concat(options, a.Sbatch, []string{script})...)
	id, _, _ := strings.Cut(strings.TrimSpace(answer), ";") // a cluster's name may follow
	if id == "" && err != nil {
		return Job{}, err
	}
	return Job{ID: id, Tasks: len(tasks), Folder: partsFolder(a.Journal), Failed: err != nil}, nil
}

// writeScript saves the tasks' script, and the protocol as it is now: the user may edit it while they wait.
func (a *Array) writeScript(journal string, tasks int) (path string, err error) {
	if err := os.MkdirAll(partsFolder(journal), 0o777); err != nil {
		return "", err
	}
	folder, err := os.MkdirTemp(partsFolder(journal), "submission-")
	if err != nil {
		return "", err
	}
	protocol := filepath.Join(folder, a.Sweep.Protocol.Name+".ring")
	var script bytes.Buffer
	script.WriteString("#!/bin/sh\nexec")
	for _, word := range slices.Concat([]string{a.Program, "sweep", protocol, "--journal", journal}, a.Arguments) {
		script.WriteString(" '" + strings.ReplaceAll(word, "'", `'\''`) + "'")
	}
	fmt.Fprintf(&script, " \\\n  --shard \"$((SLURM_ARRAY_TASK_ID + 1))/%d\" --journal-part \"task-$SLURM_ARRAY_TASK_ID\"\n", tasks)
	path = filepath.Join(folder, "task.sh")
	return path, errors.Join(os.WriteFile(protocol, []byte(a.Sweep.Protocol.Source), 0o666), os.WriteFile(path, script.Bytes(), 0o666))
}

func slurm(stderr io.Writer, program string, args ...string) (string, error) {
	command := exec.Command(program, args...)
	command.Stderr = stderr
	output, err := command.Output()
	if err != nil {
		err = fmt.Errorf("--slurm: running %s: %w", program, err)
	}
	return string(output), err
}

// arrayLimit is the most tasks that the cluster with the given configuration takes in one array.
func arrayLimit(config string) int {
	limit := MaxCells
	for _, match := range regexp.MustCompile(`(?:MaxArraySize|max_array_tasks)\s*=\s*(\d+)`).FindAllStringSubmatch(config, -1) {
		if size, err := strconv.Atoi(match[1]); err == nil {
			limit = min(limit, size)
		}
	}
	return limit
}

// spans writes ascending numbers as sbatch reads them: 0-3,7.
func spans(numbers []int) string {
	var parts []string
	for first := 0; first < len(numbers); {
		last := first
		for last+1 < len(numbers) && numbers[last+1] == numbers[last]+1 {
			last++
		}
		parts = append(parts, fmt.Sprintf("%d-%d", numbers[first], numbers[last]))
		first = last + 1
	}
	return strings.Join(parts, ",")
}
