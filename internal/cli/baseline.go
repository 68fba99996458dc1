package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"

	"github.com/retrylint/retrylint/internal/baseline"
	"github.com/retrylint/retrylint/internal/output"
)

// readBaseline reads the file of -baseline or -write-baseline, so that a
// wrong one is refused before the long part of the run.
func (r *run) readBaseline() error {
	switch {
	case r.baseline != "":
		data, err := os.ReadFile(r.baseline)
		if errors.Is(err, fs.ErrNotExist) {
			return fmt.Errorf("baseline %s does not exist; make it with -write-baseline", r.baseline)
		}
		if err == nil {
			r.accepted, err = baseline.Parse(data)
		}
		if err != nil {
			return fmt.Errorf("cannot use baseline %s: %w", r.baseline, err)
		}
	case r.writeBaseline != "":
		old, err := replaceable(r.writeBaseline)
		if err != nil {
			return fmt.Errorf("will not replace %s: %w", r.writeBaseline, err)
		}
		r.survey = baseline.NewSurvey(old, r.scope())
	}
	return nil
}

func (r *run) scope() baseline.Run {
	return baseline.Run{Dir: r.dir, Patterns: r.patterns, Rules: r.rules, Settings: r.settings}
}

// printStale says how many entries of -baseline are for faults that are gone.
// It says nothing after errors, which may be hiding those faults.
func (r *run) printStale() {
	if r.accepted == nil || len(r.errors) > 0 {
		return
	}
	stale, err := r.accepted.Stale(r.scope(), r.uses)
	switch {
	case err != nil:
		r.warnf("cannot count the stale entries of %s: %v", r.baseline, err)
	case stale == 1:
		r.warnf("1 entry of %s is stale: its finding is gone; drop it with -write-baseline", r.baseline)
	case stale > 1:
		r.warnf("%d entries of %s are stale: their findings are gone; drop them with -write-baseline", stale, r.baseline)
	}
}

// replaceable reads a file that is missing, empty or a baseline.
func replaceable(path string) (*baseline.Baseline, error) {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return new(baseline.Baseline), nil
	}
	if err == nil && !info.Mode().IsRegular() {
		return nil, errors.New("it is not a regular file")
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	if len(bytes.TrimSpace(data)) == 0 {
		return new(baseline.Baseline), nil
	}
	old, err := baseline.Parse(data)
	if err != nil {
		return nil, fmt.Errorf("it cannot be read as a baseline (%w); name another file, or delete this one", err)
	}
	return old, nil
}

func (r *run) saveBaseline() error {
	if len(r.errors) > 0 {
		return fmt.Errorf("baseline %s not written: the errors above may hide findings", r.writeBaseline)
	}
	updated, kept, err := r.survey.Baseline()
	if err != nil {
		return fmt.Errorf("baseline %s not written: %w", r.writeBaseline, err)
	}
	if err := replaceFile(r.writeBaseline, updated.Format()); err != nil {
		return err
	}
	note := ""
	if kept > 0 {
		note = fmt.Sprintf(", and kept %d that this run did not look for", kept)
	}
	r.warnf("wrote %s to %s%s", output.Count(updated.Len()-kept, "finding"), r.writeBaseline, note)
	return nil
}
