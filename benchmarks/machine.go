package benchmarks

import (
	"cmp"
	"fmt"
	"runtime"

	"github.com/dustin/go-humanize/english"
)

// A Machine is the hardware that a measurement was made on.
type Machine struct {
	Processor string `json:"processor"`
	Cores     int    `json:"cores"` // that this process may use
	System    string `json:"system"`
	Go        string `json:"go"`
}

// ThisMachine describes the machine that it runs on.
func ThisMachine() Machine {
	return Machine{
		Processor: cmp.Or(processor(), "unnamed processor"),
		Cores:     runtime.GOMAXPROCS(0),
		System:    runtime.GOOS + "/" + runtime.GOARCH,
		Go:        runtime.Version(),
	}
}

func (m Machine) String() string {
	return fmt.Sprintf("%s, %s, %s, %s", m.Processor, english.Plural(m.Cores, "core", ""), m.System, m.Go)
}
