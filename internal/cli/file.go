package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"
)

// replaceFile gives a file new content, and creates it if need be. It writes in
// place, as gofmt does: only so does a file keep its owner, its permissions and
// its links. A full disk or an interrupt leaves the old content or the new.
func replaceFile(path string, content []byte) error {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("cannot write %s: it is not a regular file", path)
	}
	return uninterrupted(func() error {
		f, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o666)
		if err == nil {
			err = cmp.Or(overwrite(f, content), f.Close())
		}
		if err != nil {
			return fmt.Errorf("cannot write %s: %w", path, cmp.Or(errors.Unwrap(err), err))
		}
		return nil
	})
}

// overwrite puts the old content back if the new cannot be written. The file
// is cut to length last, so the room for that is never given up.
func overwrite(f *os.File, content []byte) error {
	old, err := io.ReadAll(f)
	if err != nil {
		return err
	}
	if _, err := f.WriteAt(content, 0); err != nil {
		_, restoring := f.WriteAt(old, 0)
		return cmp.Or(restoring, f.Truncate(int64(len(old))), err)
	}
	return f.Truncate(int64(len(content)))
}

var errInterrupted = errors.New("interrupted")

// uninterrupted lets work finish before a signal to stop takes effect, as an error.
func uninterrupted(work func() error) error {
	stop := make(chan os.Signal, 1)
	signal.Notify(stop, os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	err := work()
	signal.Stop(stop)
	if err == nil && len(stop) > 0 {
		return errInterrupted
	}
	return err
}
