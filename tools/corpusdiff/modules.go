package main

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
)

// A module is a Go module in one of the checkouts.
type module struct {
	name  string // its path from the folder of checkouts
	dir   string // absolute
	stamp string // changes when a file of its checkout does
}

// findModules lists the modules of the checkouts in root whose name matches only.
func findModules(root string, only *regexp.Regexp) ([]module, error) {
	root, err := filepath.Abs(root)
	if err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(root)
	if err != nil {
		return nil, err
	}
	var modules []module
	for _, entry := range entries {
		if entry.Type().IsRegular() || !only.MatchString(entry.Name()) {
			continue
		}
		dirs, stamp, err := scan(os.DirFS(filepath.Join(root, entry.Name())))
		if err != nil {
			return nil, fmt.Errorf("checkout %s: %w", entry.Name(), err)
		}
		for _, dir := range dirs {
			name := path.Join(entry.Name(), dir)
			modules = append(modules, module{name, filepath.Join(root, name), stamp})
		}
	}
	if len(modules) == 0 {
		return nil, fmt.Errorf("no checkout in %s both matches %q and has a go.mod", root, only)
	}
	return modules, nil
}

// scan returns the folders of a checkout that have a go.mod, and a hash of its
// files' names, sizes and times.
func scan(checkout fs.FS) (moduleDirs []string, stamp string, err error) {
	hash := sha256.New()
	err = fs.WalkDir(checkout, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && name != "." && hiddenFromGo(entry.Name()):
			return fs.SkipDir
		case entry.IsDir():
			return nil
		}
		if entry.Name() == "go.mod" {
			moduleDirs = append(moduleDirs, path.Dir(name))
		}
		info, err := entry.Info()
		if err != nil {
			return err
		}
		fmt.Fprintln(hash, name, info.Size(), info.ModTime().UnixNano())
		return nil
	})
	return moduleDirs, fmt.Sprintf("%x", hash.Sum(nil)), err
}

// hiddenFromGo reports whether the pattern ./... passes over a folder of this name.
func hiddenFromGo(name string) bool {
	return name == "testdata" || name == "vendor" || strings.HasPrefix(name, ".") || strings.HasPrefix(name, "_")
}
