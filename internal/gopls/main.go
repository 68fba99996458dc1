// Package gopls implements "retrylint gopls". gopls has no plugins, so the
// command builds the real gopls with one more file, which adds our analyzers.
package gopls

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"

	"github.com/retrylint/retrylint"
)

const usage = `usage: retrylint gopls -o FILE [flags]

Builds gopls with retrylint's rules in it. gopls cannot pass settings to
analyzers, so those given here are built in.

`

type options struct {
	output   string
	version  string
	force    bool
	settings retrylint.Settings
}

// Main runs the command with the arguments that follow "gopls", and returns
// the exit status.
func Main(args []string, stdout, stderr io.Writer) (exit int) {
	var opts options
	flags := opts.flagSet(stderr)
	switch err := flags.Parse(args); {
	case errors.Is(err, flag.ErrHelp):
		return 0
	case err != nil:
		return 2 // Parse has printed it
	}
	if err := opts.validate(flags.Args()); err != nil {
		fmt.Fprintf(stderr, "retrylint gopls: %v\n", err)
		return 2
	}

	// On an interrupt, return as from any failure, so that nothing is left behind.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	if err := run(ctx, opts, stdout, stderr); err != nil {
		fmt.Fprintf(stderr, "retrylint gopls: %v\n", err)
		return 1
	}
	return 0
}

func (o *options) flagSet(stderr io.Writer) *flag.FlagSet {
	flags := flag.NewFlagSet("retrylint gopls", flag.ContinueOnError)
	flags.SetOutput(stderr)
	flags.Usage = func() {
		fmt.Fprint(stderr, usage)
		flags.PrintDefaults()
	}
	flags.StringVar(&o.output, "o", "", "write the binary to `file`")
	flags.StringVar(&o.version, "version", "", "the gopls `release` to build, or latest (default: the newest tested one that your Go can build)")
	flags.BoolVar(&o.force, "force", false, "replace the -o file even if this command did not build it")
	o.settings.Register(flags)
	return flags
}

func (o *options) validate(args []string) error {
	if len(args) > 0 {
		return fmt.Errorf("unexpected argument %q; usage: retrylint gopls -o FILE [flags]", args[0])
	}
	if o.output == "" {
		return errors.New("-o FILE is required: it says where to write the new gopls")
	}
	return o.settings.Validate()
}

func run(ctx context.Context, opts options, stdout, progress io.Writer) error {
	path, err := filepath.Abs(opts.output)
	if err != nil {
		return err
	}
	if opts.version == "" {
		if opts.version, err = defaultVersion(ctx); err != nil {
			return err
		}
	}
	err = install(path, opts.force, func(binary string) error {
		return build(ctx, binary, opts.version, opts.settings, progress)
	})
	if err != nil {
		return err
	}
	return printEditorSettings(stdout, path)
}

func printEditorSettings(w io.Writer, path string) error {
	jsonPath, err := json.Marshal(path)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(w, `Built %s. Have your editor run it in place of gopls.

VS Code, in settings.json:
  "go.alternateTools": {"gopls": %s}

Neovim, in init.lua:
  vim.lsp.config("gopls", {cmd = {%q}})
`, path, jsonPath, path)
	return err
}
