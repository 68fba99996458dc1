package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// replaceFile writes a file so that a crash or a full disk leaves either the
// old content or the new. It follows symbolic links, and keeps the permissions.
func replaceFile(path string, content []byte) error {
	target, perm := path, fs.FileMode(0o644)
	if info, err := os.Stat(path); err == nil {
		if !info.Mode().IsRegular() {
			return fmt.Errorf("cannot write %s: it is not a regular file", path)
		}
		if target, err = filepath.EvalSymlinks(path); err != nil {
			return err
		}
		perm = info.Mode().Perm()
	}

	tmp, err := os.CreateTemp(filepath.Dir(target), ".retrylint-*")
	if err == nil {
		defer os.Remove(tmp.Name())
		_, err = tmp.Write(content)
		err = cmp.Or(err, tmp.Chmod(perm), tmp.Sync(), tmp.Close())
	}
	if err == nil {
		err = os.Rename(tmp.Name(), target)
	}
	if err != nil {
		// The cause alone, since the temporary file's name would only confuse.
		return fmt.Errorf("cannot write %s: %w", path, cmp.Or(errors.Unwrap(err), err))
	}
	return nil
}
