package main

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// A binary is one build of retrylint.
type binary struct {
	path    string
	cache   string // the folder of its saved results, or empty
	timeout time.Duration
}

// A result is what a binary makes of a module. The sites are listed once,
// because -strict changes only their findings.
type result struct {
	Stamp                  string // the module's, at the time
	Default, Strict, Sites run
}

// A run is how one command ended.
type run struct {
	Args   []string
	Output string // compact JSON, or empty if it printed none
	Stderr string
	Exit   int    // negative if it was killed
	State  string // Exit in words
}

func openBinary(name string, opts options) (binary, error) {
	path, err := exec.LookPath(name)
	if err != nil {
		return binary{}, err
	}
	if path, err = filepath.Abs(path); err != nil {
		return binary{}, err
	}
	b := binary{path: path, timeout: opts.timeout}
	if opts.cache == "" {
		return b, nil
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return binary{}, err
	}
	b.cache = filepath.Join(opts.cache, fmt.Sprintf("%.8x", sha256.Sum256(content)))
	return b, os.MkdirAll(b.cache, 0o777)
}

// analyze returns the saved result for m if it still holds, and otherwise a new one.
func (b binary) analyze(ctx context.Context, m module) (result, error) {
	if b.cache == "" {
		return b.runAll(ctx, m)
	}
	file := filepath.Join(b.cache, url.PathEscape(m.name)+".json")
	data, err := os.ReadFile(file)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return result{}, err
	}
	var saved result
	if json.Unmarshal(data, &saved) == nil && saved.Stamp == m.stamp {
		return saved, nil
	}

	r, err := b.runAll(ctx, m)
	if err != nil {
		return result{}, err
	}
	for _, run := range r.runs() {
		if run.Exit < 0 {
			return r, nil // with more time or memory, it may end otherwise
		}
	}
	if data, err = json.Marshal(r); err != nil {
		return result{}, err
	}
	return r, os.WriteFile(file, data, 0o666)
}

func (b binary) runAll(ctx context.Context, m module) (r result, err error) {
	r.Stamp = m.stamp
	if r.Default, err = b.run(ctx, m, "-json"); err != nil {
		return r, err
	}
	if r.Strict, err = b.run(ctx, m, "-json", "-strict"); err != nil {
		return r, err
	}
	r.Sites, err = b.run(ctx, m, "sites", "-format=json")
	return r, err
}

// run runs the binary on all of m. It fails only if the binary had no chance.
func (b binary) run(ctx context.Context, m module, args ...string) (run, error) {
	limited, cancel := context.WithTimeout(ctx, b.timeout)
	defer cancel()
	var stderr strings.Builder
	cmd := exec.CommandContext(limited, b.path, append(args, "./...")...)
	cmd.Dir = m.dir
	cmd.Stderr = &stderr
	cmd.WaitDelay = time.Second // a go command that it started may hold the pipes
	stdout, err := cmd.Output()
	switch {
	case ctx.Err() != nil:
		return run{}, context.Cause(ctx)
	case cmd.ProcessState == nil:
		return run{}, err
	}

	r := run{Args: args, Stderr: stderr.String(), Exit: cmd.ProcessState.ExitCode(), State: cmd.ProcessState.String()}
	if limited.Err() != nil {
		r.Exit, r.State = -1, fmt.Sprint("timed out after ", b.timeout)
	}
	var compact bytes.Buffer
	if json.Compact(&compact, stdout) == nil {
		r.Output = compact.String()
	}
	return r, nil
}

func (r result) runs() []run { return []run{r.Default, r.Strict, r.Sites} }

// crash says how the run met a bug in retrylint, or is empty if it did not.
func (r run) crash() string {
	switch {
	case r.Exit != 0 && r.Exit != 1:
		return strings.TrimSuffix(r.State+": "+r.complaint(), ": ")
	case r.Exit == 0 && r.Output == "":
		return "printed no JSON"
	}
	for line := range strings.Lines(r.Stderr) {
		if strings.Contains(line, "internal error") {
			return strings.TrimSpace(line)
		}
	}
	return ""
}

// complaint returns the first line on standard error that is not the go
// command's note of a download.
func (r run) complaint() string {
	for line := range strings.Lines(r.Stderr) {
		if !strings.Contains(line, "go: downloading ") {
			return strings.TrimSpace(line)
		}
	}
	return ""
}
