package cli

import (
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"runtime/pprof"
	"runtime/trace"
	"strings"
	"time"

	"github.com/retrylint/retrylint/internal/load"
	"github.com/retrylint/retrylint/internal/output"
)

// profile calls work under the profilers that the flags ask for.
func (o *options) profile(work func() error) error {
	if strings.Contains(o.debug, "p") {
		runtime.GOMAXPROCS(1)
	}
	work = recorded(work, o.cpuProfile, pprof.StartCPUProfile, func(io.Writer) error {
		pprof.StopCPUProfile()
		return nil
	})
	work = recorded(work, o.trace, trace.Start, func(io.Writer) error {
		trace.Stop()
		return nil
	})
	work = recorded(work, o.memProfile, func(io.Writer) error { return nil }, func(w io.Writer) error {
		runtime.GC() // the profile is as of the last collection
		return pprof.WriteHeapProfile(w)
	})
	return work()
}

// recorded wraps work in a profiler that writes to path, if there is one.
func recorded(work func() error, path string, start, stop func(io.Writer) error) func() error {
	if path == "" {
		return work
	}
	return func() error {
		file, err := os.Create(path)
		if err != nil {
			return err
		}
		if err := start(file); err != nil {
			return errors.Join(err, file.Close())
		}
		return errors.Join(work(), stop(file), file.Close())
	}
}

// printTiming serves -debug=t.
func (r *run) printTiming(t load.Timing) {
	if !strings.Contains(r.debug, "t") {
		return
	}
	ms := func(d time.Duration) time.Duration { return d.Round(time.Millisecond) }
	fmt.Fprintf(r.stderr, "%s: list %v, parse %v, type-check %v, analyze %v\n",
		output.Count(t.Packages, "package"), ms(t.List), ms(t.Parse), ms(t.Check), ms(t.Analyze))
	listing := "was not needed"
	if t.Listed {
		listing = "was run"
	}
	fmt.Fprintf(r.stderr, "%d loaded from source; go list %s\n", t.FromSource, listing)
}
