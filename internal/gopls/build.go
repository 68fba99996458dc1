package gopls

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/retrylint/retrylint"
)

const (
	ourModule   = "github.com/retrylint/retrylint"
	goplsModule = "golang.org/x/tools/gopls"
	toolsModule = "golang.org/x/tools"
)

// A release is a version of gopls in the module cache.
type release struct {
	Version string
	Dir     string
}

// build compiles the given version of gopls, with our analyzers, into binary.
func build(ctx context.Context, binary, version string, s retrylint.Settings, progress io.Writer) error {
	dir, err := os.MkdirTemp("", "retrylint-gopls-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)

	fmt.Fprintf(progress, "[1/3] downloading gopls %s\n", version)
	gopls, err := download(ctx, dir, version)
	if err != nil {
		return fmt.Errorf("cannot download gopls %s: %w", version, err)
	}

	fmt.Fprintln(progress, "[2/3] adding retrylint's rules")
	if err := assemble(ctx, dir, gopls, s); err != nil {
		return fmt.Errorf("cannot add the rules to gopls %s: %w", gopls.Version, err)
	}

	fmt.Fprintln(progress, "[3/3] compiling, which takes a minute or two the first time")
	err = showElapsed(progress, func() error {
		// With -trimpath, the build cache serves the next run, in its new folder.
		_, err := goCommand(ctx, dir, "build", "-mod=mod", "-trimpath", "-buildvcs=false",
			"-ldflags=-X main.version="+gopls.Version, "-o", binary, ".")
		return err
	})
	if err != nil {
		return fmt.Errorf("cannot compile gopls %s: %w", gopls.Version, err)
	}
	return nil
}

func download(ctx context.Context, dir, version string) (release, error) {
	out, runErr := goCommand(ctx, dir, "mod", "download", "-json", goplsModule+"@"+version)
	var result struct {
		release
		Error string // with -json, most causes are here and not on standard error
	}
	jsonErr := json.Unmarshal(out, &result)
	if result.Error != "" {
		return release{}, errors.New(result.Error)
	}
	return result.release, cmp.Or(runErr, jsonErr)
}

// assemble makes dir a copy of gopls's module that requires ours and has the
// hook. An overlay would not do: go refuses one on the module cache.
func assemble(ctx context.Context, dir string, gopls release, s retrylint.Settings) error {
	if err := os.CopyFS(dir, os.DirFS(gopls.Dir)); err != nil {
		return err
	}
	if err := os.CopyFS(filepath.Join(dir, "retrylint"), retrylint.Source()); err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(dir, hookFile), hook(s), 0o666); err != nil {
		return err
	}

	// gopls uses the internal packages of x/tools, so our requirement must not
	// raise the version that it was released with.
	pinned, err := goCommand(ctx, dir, "list", "-mod=mod", "-m", "-f={{.Path}}@{{.Version}}", toolsModule)
	if err != nil {
		return err
	}
	_, err = goCommand(ctx, dir, "mod", "edit",
		"-require="+ourModule+"@v0.0.0",
		"-replace="+ourModule+"=./retrylint",
		"-replace="+toolsModule+"="+strings.TrimSpace(string(pinned)))
	return err
}

// goCommand runs go in dir, outside any workspace, and returns its standard
// output. If it fails, the error is what go said.
func goCommand(ctx context.Context, dir string, args ...string) ([]byte, error) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Dir = dir
	cmd.Env = append(cmd.Environ(), "GOWORK=off")
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	switch {
	case ctx.Err() != nil:
		return nil, errors.New("interrupted")
	case err != nil && stderr.Len() > 0:
		return out, errors.New(strings.TrimSpace(stderr.String()))
	}
	return out, err
}

// showElapsed runs step, and shows now and then that it is still running.
func showElapsed(progress io.Writer, step func() error) error {
	done := make(chan error)
	go func() { done <- step() }()

	start := time.Now()
	ticks := time.Tick(15 * time.Second)
	for {
		select {
		case err := <-done:
			return err
		case <-ticks:
			fmt.Fprintf(progress, "      still compiling after %v\n", time.Since(start).Round(time.Second))
		}
	}
}
