package gopls

import (
	"debug/buildinfo"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
)

// install has write make a file beside path, and moves it to path once it is
// whole. So a failed build loses nothing, a gopls that is running can be
// replaced, and a folder that cannot be written is known before the long part.
func install(path string, force bool, write func(file string) error) error {
	if err := checkReplaceable(path, force); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	staging, err := os.MkdirTemp(filepath.Dir(path), ".retrylint-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(staging)

	staged := filepath.Join(staging, filepath.Base(path))
	if err := write(staged); err != nil {
		return err
	}
	return os.Rename(staged, path)
}

func checkReplaceable(path string, force bool) error {
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil
	case err != nil:
		return err
	case !info.Mode().IsRegular():
		return fmt.Errorf("%s is not a regular file; -o takes the name of the binary", path)
	case !force && !isOurGopls(path):
		return fmt.Errorf("%s exists and was not built by this command; choose another name, or replace it with -force", path)
	}
	return nil
}

// isOurGopls reports whether the file is a gopls that has retrylint in it.
func isOurGopls(path string) bool {
	info, err := buildinfo.ReadFile(path)
	return err == nil && info.Path == goplsModule &&
		slices.ContainsFunc(info.Deps, func(dep *debug.Module) bool { return dep.Path == ourModule })
}
