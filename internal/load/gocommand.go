package load

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"slices"
	"strings"
)

func (b *build) goList(flags, patterns []string, env ...string) (listings []*listing, warnings []string, err error) {
	args := append([]string{"list", "-e", "-buildvcs=false", "-pgo=off"}, flags...)
	if b.tags != "" { // an empty flag would override GOFLAGS
		args = append(args, "-tags="+b.tags)
	}
	out, warnings, err := b.goCommand(slices.Concat(args, []string{"--"}, patterns), env...)
	if err != nil {
		return nil, nil, err
	}
	for dec := json.NewDecoder(bytes.NewReader(out)); dec.More(); {
		l := new(listing)
		if err := dec.Decode(l); err != nil {
			return nil, nil, fmt.Errorf("reading the output of go list: %w", err)
		}
		listings = append(listings, l)
	}
	return listings, warnings, nil
}

// goCommand runs the go command. If that fails, the error is its complaint.
func (b *build) goCommand(args []string, env ...string) (out []byte, warnings []string, err error) {
	var stderr strings.Builder
	cmd := exec.Command("go", args...)
	cmd.Dir, cmd.Stderr = b.dir, &stderr
	cmd.Env = append(cmd.Environ(), env...)
	out, err = cmd.Output()
	if state := cmd.ProcessState; state != nil {
		b.goTime.Add(int64(state.UserTime() + state.SystemTime()))
	}

	var complaint strings.Builder
	for line := range strings.Lines(stderr.String()) {
		if warning, ok := strings.CutPrefix(line, "go: warning: "); ok {
			warnings = append(warnings, strings.TrimSpace(warning))
		} else if !strings.HasPrefix(line, "go: downloading ") {
			complaint.WriteString(line)
		}
	}
	switch {
	case err == nil:
		return out, warnings, nil
	case complaint.Len() == 0:
		return nil, nil, fmt.Errorf("running the go command: %w", err)
	}
	return nil, nil, errors.New(oneLine(complaint.String()))
}
